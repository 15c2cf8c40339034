#include "recording/transcriber.h"

#include "coordinator.h"
#include "htn/operators/internal/bodies.h"
#include "htn/planner/internal/entries.h"

namespace htn::engine {

LogEvent EventOf(const Domain& domain, const HostCall& call) {
  const model::Signature& signature = SignatureOf(domain, call);
  LogEvent event{.kind = LogEvent::kBegin, .name = signature.name, .number = call.token};
  if (call.kind == CallKind::kTick) event.kind = LogEvent::kOperatorTick;
  if (call.kind == CallKind::kAbort) event.kind = LogEvent::kAbort;
  if (call.kind == CallKind::kEmit) event.kind = LogEvent::kEmit;
  if (event.kind == LogEvent::kBegin || event.kind == LogEvent::kEmit)
    event.values = Arguments(*domain.schema(), signature.parameters, call.arguments).values();
  return event;
}

LogEvent EndOfTurn(AgentRecord& agent) {
  const std::optional<Step> step = AgentRef(&agent).step();
  return step ? LogEvent{LogEvent::kEnd, step->name(), step->arguments()} : LogEvent{LogEvent::kEnd};
}

void Transcriber::Attach(AgentRecord& agent) {
  agent_ = &agent;
  agent.SetTap(this);
  Restart();
}

void Transcriber::Detach() {
  if (agent_ != nullptr) std::exchange(agent_, nullptr)->SetTap(nullptr);
}

void Transcriber::Restart() {
  // A replay would need the answers that a search under way has had already.
  if (Deliberation* deliberation = agent_->plan.deliberation();
      deliberation && !agent_->domain().model().externs.empty())
    deliberation->search = nullptr;
  scribe_.StartSegment(*agent_);
  between_segments_ = engine_has_control_ = stopped_ = false;
  now_ = agent_->now();
  RememberMarks();
  ending_.reset();
}

void Transcriber::Add(LogEvent event) {
  if (between_segments_) return;
  if (agent_ != nullptr && agent_->now() != now_) {
    LogEvent elapse{.kind = LogEvent::kElapse, .number = static_cast<std::uint64_t>(agent_->now() - now_)};
    now_ = agent_->now();
    scribe_.Log(elapse);
  }
  if (event.opens() || event.closes()) looks_ = 0;
  scribe_.Log(event);
}

void Transcriber::AddEntry(LogEvent::Kind kind, const Entry& entry) {
  Row row = Unpack(agent_->schema(), entry);
  row.indexes.push_back(std::move(row.value));
  Add({kind, entry.key->name, std::move(row.indexes)});
}

void Transcriber::RememberMarks() {
  revision_ = agent_->revision();
  replan_requested_ = agent_->replan_requested;
  ending_ = agent_->stopping ? std::optional(AgentRecord::Ending{agent_->ending}) : std::nullopt;
}

void Transcriber::LogNewMarks() {
  if (agent_ == nullptr) return;
  if (agent_->revision() != revision_) Add({LogEvent::kTouch});
  if (agent_->replan_requested && !replan_requested_) Add({LogEvent::kReplan});
  if (agent_->stopping && ending_ != AgentRecord::Ending{agent_->ending})
    Add({.kind = LogEvent::kStopRequest, .flags = static_cast<std::uint32_t>(agent_->ending)});
  RememberMarks();
}

void Transcriber::Open(LogEvent event) {
  if (between_segments_) return;
  engine_has_control_ ? RememberMarks() : LogNewMarks();
  outer_.push_back(std::exchange(engine_has_control_, event.kind == LogEvent::kTurn));
  Add(std::move(event));
}

void Transcriber::Close(LogEvent event) {
  if (outer_.empty()) return;
  engine_has_control_ ? RememberMarks() : LogNewMarks();
  engine_has_control_ = outer_.back();
  outer_.pop_back();
  Add(std::move(event));
}

void Transcriber::Calls(const HostCall& call) { Open(EventOf(agent_->domain(), call)); }

void Transcriber::Announces(const RememberedChange& change) {
  const StateChange described = Describe(agent_->domain(), change);
  Open({LogEvent::kStateChange, described.machine, {std::string(described.from), std::string(described.to)}});
}

void Transcriber::Notifies(const Problem& problem) {
  Open({.kind = LogEvent::kNotice, .name = problem.message, .flags = static_cast<std::uint32_t>(problem.kind)});
}

void Transcriber::Asks(std::uint32_t id, const Word* arguments) {
  const model::Signature& signature = agent_->domain().model().externs[id];
  Open({LogEvent::kExtern, signature.name, Arguments(agent_->schema(), signature.parameters, arguments).values()});
}

void Transcriber::Returned(Outcome outcome) {
  Close({.kind = LogEvent::kReturn, .flags = static_cast<std::uint32_t>(outcome)});
}

void Transcriber::Answered(const absl::StatusOr<Value>& answer) {
  if (answer.ok()) return Close({.kind = LogEvent::kReturn, .values = {*answer}});
  const std::string message(answer.status().message());
  Close({.kind = LogEvent::kReturn, .name = message, .number = static_cast<std::uint64_t>(answer.status().code())});
}

bool Transcriber::LooksForReports() {
  ++looks_;
  return false;
}

void Transcriber::Accepts(Inbox::Report report) {
  Add({.kind = LogEvent::kReport,
       .number = report.token,
       .flags = (engine_has_control_ ? looks_ * 2 : 0) + (report.success ? 1 : 0)});
}

void Transcriber::Writes(const Entry& entry) {
  ++revision_;
  AddEntry(LogEvent::kWrite, entry);
}

void Transcriber::BeginsTurn(TurnKind kind, const Station* station, const Withdrawal& part) {
  // Only now is it certain that a load or a change of domain is complete.
  if (between_segments_) Restart();
  if (agent_->group() != nullptr) {
    for (const KeyInfo& key : agent_->schema().keys()) {
      if (key.shared && BitAt(agent_->words(), key.id)) Add({LogEvent::kSharedNews, key.name});
    }
  }
  LogEvent event{.kind = LogEvent::kTurn, .flags = static_cast<std::uint32_t>(kind)};
  if (agent_->wake_at == Actor::kAtOnce) event.flags |= LogEvent::kWoken;
  if (station != nullptr) {
    event.number = station->allowance.steps + 1;
    event.flags |= LogEvent::kInFrame | (station->allowance.slices ? LogEvent::kInSlices : 0) |
                   (station->wants_before_acting ? LogEvent::kRouted : 0);
  }
  if (kind == TurnKind::kWithdrawPart) event.values = {part.step, part.methods};
  for (const std::string_view label : part.always_labels) event.values.emplace_back(std::string(label));
  Open(std::move(event));
}

void Transcriber::Stops(const Station* station) {
  if (between_segments_ || !engine_has_control_) BeginsTurn(TurnKind::kStop, station, {});
  stopped_ = true;
}

void Transcriber::EndsTurn() {
  if (between_segments_ || !engine_has_control_) return;
  Close(EndOfTurn(*agent_));
  if (stopped_) ending_.reset();
  stopped_ = stopped_ && agent_->ending == AgentRecord::Ending::kReset;
}

void Transcriber::Rebuilt() {
  if (std::exchange(stopped_, false)) return RememberMarks();
  // A sink may have done this, from inside a notice.
  for (; !outer_.empty(); outer_.pop_back()) {
    LogEvent closing{LogEvent::kReturn};
    scribe_.Log(closing);
  }
  between_segments_ = true;
}

}  // namespace htn::engine
