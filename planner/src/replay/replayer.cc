#include "replay/replayer.h"

#include <algorithm>

#include "snapshot/transfer.h"
#include "turn.h"

namespace htn::engine {

Replayer::Replayer(const Segment& segment, const std::shared_ptr<const Domain>& domain, Narrator& narrator,
                   ReplayedAgent& result)
    : segment_(segment),
      narrator_(narrator),
      result_(result),
      runtime_(std::make_shared<Runtime>(domain, BindStandIns(domain->model()), MakeOptions(),
                                         segment.start.in_service ? static_cast<Coordinator*>(this) : nullptr)),
      workspace_(*domain, runtime_->limits, runtime_->memory),
      group_(domain->schema()) {}

Replayer::~Replayer() {
  if (agent_ != nullptr) agent_->Free();
}

void Replayer::Run() {
  Storage* group = segment_.start.in_service ? &group_ : nullptr;
  Losses dropped;
  RestoreState(segment_.start.shared, group_, Keys::kShared, dropped);
  agent_ = AgentRecord::Create(*runtime_, {.entity = result_.entity, .seed = 0}, group);
  Restore(segment_.start.agent, *agent_, *runtime_, group, dropped);
  agent_->SetTap(this);
  narrator_.Start(*agent_);
  for (const Dropped& item : std::move(dropped).Take())
    narrator_.Say(TraceLine::Kind::kWarning, "warning: this domain has no place for '" + item.name + "'", {}, 0);
  while (playing() && agent_ != nullptr) PlayNext();
  ExpectNothingDeferred();
  if (result_.divergence) narrator_.Diverged(*result_.divergence);
}

void Replayer::ExpectNothingDeferred() {
  if (!deferred_.empty()) Diverge({}, PhraseOf(*runtime_->domain, deferred_.front()));
}

bool Replayer::SameEvent(const LogEvent& left, const LogEvent& right) {
  // An argument may be a NaN.
  const auto same = [](const Value& one, const Value& other) { return one == other || ToText(one) == ToText(other); };
  return left.kind == right.kind && left.name == right.name && left.number == right.number &&
         std::ranges::equal(left.values, right.values, same);
}

void Replayer::Diverge(const LogEvent& recorded, std::string replayed) {
  if (result_.divergence) return;
  result_.divergence = {agent_ == nullptr ? 0 : agent_->now(), result_.ticks, PhraseOf(*runtime_->domain, recorded),
                        std::move(replayed)};
}

const LogEvent& Replayer::Take() {
  const LogEvent& event = segment_.events[next_++];
  if (event.opens() || event.closes()) looks_ = 0;
  narrator_.Hear(event);
  return event;
}

// Does what the next callback did, and gives its kReturn.
const LogEvent& Replayer::PlayCallback() {
  const LogEvent& callback = Take();
  while (playing() && agent_ != nullptr && !next().closes()) PlayNext();
  if (!playing() || !next().closes()) return callback;
  if (callback.kind == LogEvent::kExtern) answers_[PhraseOf(*runtime_->domain, callback)] = &next();
  return Take();
}

// For an event that the agent is not waiting for.
void Replayer::PlayNext() {
  if (next().kind == LogEvent::kTurn) return PlayTurn();
  if (next().kind == LogEvent::kNotice || next().kind == LogEvent::kExtern) {
    PlayCallback();
  } else if (!next().is_callback()) {
    PlayInput(Take());
  } else if (!in_turn_) {
    PlayMainThreadCall();
  } else {
    Diverge(next(), "nothing");
  }
}

// Plays what an edited domain has passed by, and says whether the agent then does what it did.
bool Replayer::CatchUpWith(const LogEvent& actual) {
  const auto is_compared = [](const LogEvent& event) {
    return event.closes() || (event.opens() && event.kind != LogEvent::kNotice && event.kind != LogEvent::kExtern);
  };
  while (playing() && !is_compared(next())) PlayNext();
  if (playing() && SameEvent(next(), actual)) return true;
  Diverge(playing() ? next() : LogEvent(), PhraseOf(*runtime_->domain, actual));
  return false;
}

void Replayer::PlayInput(const LogEvent& event) {
  if (event.kind == LogEvent::kSharedNews || event.kind == LogEvent::kSharedHeard) agent_->NoteSharedChange();
  switch (event.kind) {
    case LogEvent::kElapse:
      ExpectNothingDeferred();
      AdvanceClock(*agent_, static_cast<std::int64_t>(event.number));
      return;
    case LogEvent::kWrite:
    case LogEvent::kSharedWrite:
    case LogEvent::kSharedHeard:
      return PlayEntry(event);
    case LogEvent::kSharedNews:
      if (const KeyInfo* key = agent_->schema().Find(event.name)) agent_->MarkChanged(*key);
      return;
    case LogEvent::kTouch:
      return agent_->BumpRevision(1);
    case LogEvent::kReplan:
      return agent_->RequestReplan();
    case LogEvent::kStopRequest:
      agent_->stopping = true;
      agent_->ending = static_cast<AgentRecord::Ending>(event.flags);
      return;
    case LogEvent::kReport:
      return agent_->Accept({static_cast<Token>(event.number), (event.flags & 1) != 0});
    default:
      return;
  }
}

void Replayer::PlayEntry(const LogEvent& event) {
  const Schema& schema = agent_->schema();
  const KeyInfo* key = schema.Find(event.name);
  const std::span<const Value> indexes(event.values.data(), event.values.size() - 1);
  const Value& value = event.values.back();
  if (key == nullptr || !agent_->Check(*key, indexes, value).ok() ||
      (key->shared && segment_.start.in_service) == (event.kind == LogEvent::kWrite)) {
    if (event.kind != LogEvent::kSharedHeard)
      narrator_.Say(TraceLine::Kind::kWarning, "warning: this domain has no place for that write", {}, 0);
    return;
  }
  if (event.kind == LogEvent::kWrite) return agent_->TrySet(*key, indexes, value).IgnoreError();
  std::array<Word, kMaxIndexes> row{};
  for (std::size_t i = 0; i < indexes.size(); ++i) row[i] = schema.Pack(indexes[i], key->indexes[i], nullptr)[0];
  const Entry entry{key, row.data(), schema.Pack(value, key->type, &group_.MakeStrings())};
  if (event.kind == LogEvent::kSharedHeard) return void(agent_->Announce(entry, nullptr));
  group_.Exchange(entry);
}

void Replayer::PlayTurn() {
  if (agent_->ticking) return Diverge(next(), "a tick that goes on");
  const LogEvent& event = Take();
  const auto has = [&](std::uint32_t flag) { return (event.flags & flag) != 0; };
  if (has(LogEvent::kWoken)) agent_->wake_at = Actor::kAtOnce;
  allowance = {.steps = event.number - 1, .slices = has(LogEvent::kInSlices)};
  wants_before_acting = has(LogEvent::kRouted);
  in_turn_ = true;
  Turn turn(*agent_, has(LogEvent::kInFrame) ? static_cast<Station*>(this) : nullptr);
  switch (static_cast<TurnKind>(event.flags & LogEvent::kTurnKindBits)) {
    case TurnKind::kTick:
      ++result_.ticks;
      turn.RunTick();
      return;
    case TurnKind::kDeliberation:
      turn.RunDeliberation();
      return;
    case TurnKind::kCheck:
      turn.IsPlanPossible();
      return;
    case TurnKind::kStop:
      turn.End();
      return;
    case TurnKind::kWithdraw:
      return turn.Withdraw();
    case TurnKind::kWithdrawPart: {
      Names labels;
      for (const Value& label : std::span(event.values).subspan(2))
        labels.emplace_back(*boost::variant2::get_if<std::string>(&label));
      return turn.Withdraw(event.values[0] == Value(true), event.values[1] == Value(true), labels);
    }
  }
}

void Replayer::PlayMainThreadCall() {
  const LogEvent& call = next();
  if (deferred_.empty() || !SameEvent(call, deferred_.front()))
    return Diverge(call, deferred_.empty() ? "nothing" : PhraseOf(*runtime_->domain, deferred_.front()));
  deferred_.pop_front();
  agent_->deferring = false;
  agent_->ticking = true;
  const auto outcome = static_cast<Outcome>(PlayCallback().flags);
  agent_->ticking = false;
  // The service leaves out the calls of an operator that was aborted, if it has answered meanwhile.
  const bool answers = call.kind == LogEvent::kBegin || call.kind == LogEvent::kOperatorTick;
  if (answers && outcome != Outcome::kRunning && agent_->Find(call.number) == nullptr)
    std::erase_if(deferred_, [&](const LogEvent& later) { return later.number == call.number; });
}

}  // namespace htn::engine
