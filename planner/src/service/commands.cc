// Posting work to the thread that calls Tick, and doing it there.
#include <absl/container/flat_hash_set.h>

#include "service/core.h"
#include "turn.h"

namespace htn::engine {

Lane* ServiceCore::StationOfThisThread() const {
  const std::thread::id self = std::this_thread::get_id();
  for (const std::unique_ptr<Lane>& lane : lanes) {
    if (lane->thread.load(std::memory_order_relaxed) == self) return lane.get();
  }
  return nullptr;
}

void ServiceCore::Post(Command command) {
  if (Lane* lane = StationOfThisThread()) return lane->outbox->commands.push_back(std::move(command));
  if (main_thread_.load(std::memory_order_relaxed) == std::this_thread::get_id())
    return frame_commands_.push_back(std::move(command));
  const std::scoped_lock lock(posted_mutex_);
  posted_.push_back(std::move(command));
}

void ServiceCore::Notify(const Notice& notice) {
  if (!options.sink) return;
  Lane* lane = StationOfThisThread();
  if (lane == nullptr) return options.sink(notice);
  lane->outbox->notices.emplace_back(
      [this, problem = notice.problem, domain = notice.domain.shared_from_this(), entity = notice.entity,
       user_data = notice.user_data] { options.sink({problem, *domain, entity, user_data}); });
}

void ServiceCore::ApplyPosted() {
  if (applying) return;
  {
    const std::scoped_lock lock(posted_mutex_);
    std::swap(posted_, taken_);
  }
  ApplyAll(taken_);
}

void ServiceCore::ApplyPostedForSave() {
  ApplyPosted();
  {
    const std::scoped_lock lock(posted_mutex_);
    std::vector<Command> work;
    for (Command& command : posted_)
      (std::holds_alternative<std::function<void()>>(command) ? work : taken_).push_back(std::move(command));
    posted_ = std::move(work);
  }
  ApplyAll(taken_);
}

void ServiceCore::DiscardPosted() {
  const std::scoped_lock lock(posted_mutex_);
  posted_.clear();
}

void ServiceCore::ApplyAll(std::vector<Command>& commands) {
  applying = true;
  for (Command& command : commands) std::visit([&](auto& held) { Apply(held); }, command);
  commands.clear();
  applying = false;
}

void ServiceCore::Apply(PostedWrite& write) {
  const Slot* slot = Find(write.agent);
  if (slot == nullptr) return;
  const absl::Status status =
      slot->record->TrySet(write.crc ? KeyName(*write.crc) : KeyName(write.name), write.indexes, write.value);
  if (!status.ok()) slot->record->Warn("write refused: " + std::string(status.message()));
}

void ServiceCore::Apply(PostedReport& posted) {
  const Busy guard(*this);
  if (const Slot* slot = Find(posted.agent)) slot->record->Accept(posted.report);
}

void ServiceCore::Apply(PostedReplan& posted) {
  if (const Slot* slot = Find(posted.agent)) slot->record->RequestReplan();
}

// An operator's answer is a report, which its agent sees in the next frame. One that has answered is not aborted.
void ServiceCore::MakeMainThreadCalls() {
  const Busy guard(*this);
  absl::flat_hash_set<std::pair<std::uint32_t, Token>> answered;
  for (MainThreadCall& deferred : main_thread_calls_) {
    Slot* slot = Find(deferred.agent);
    if (slot == nullptr) continue;
    slot->record->deferring = false;
    HostCall& call = deferred.call;
    if (answered.contains({deferred.agent.index, call.token})) continue;
    AgentRecord& agent = *slot->record;
    const model::Signature& signature = SignatureOf(agent.domain(), call);
    std::array<Word, program::kMaxArgumentWords> words;
    Word* end = words.data();
    for (std::size_t i = 0; i < deferred.arguments.size(); ++i) {
      const auto* text = boost::variant2::get_if<std::string>(&deferred.arguments[i]);
      const Type type = signature.parameters[i].type;
      const Cell cell =
          text != nullptr ? Cell{WordOf(text), 0} : agent.schema().Pack(deferred.arguments[i], type, nullptr);
      end = std::copy_n(cell.begin(), WidthOf(type.value), end);
    }
    call.arguments = words.data();
    agent.ticking = true;
    const Outcome outcome = Invoke(agent, call);
    agent.ticking = false;
    if (outcome == Outcome::kRunning || call.kind == CallKind::kAbort || call.kind == CallKind::kEmit) continue;
    if (agent.Find(call.token) != nullptr) {
      agent.Accept({call.token, outcome == Outcome::kSuccess});
    } else {
      answered.emplace(deferred.agent.index, call.token);
    }
  }
  for (const MainThreadCall& made : main_thread_calls_) {
    if (const Slot* slot = Find(made.agent)) Settle(*slot->record);
  }
  main_thread_calls_.clear();
}

}  // namespace htn::engine
