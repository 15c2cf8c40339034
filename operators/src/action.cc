// Running an action: as a node, and the parts that a plan's step shares with that.
#include <utility>

#include "htn/operators/internal/bodies.h"

namespace htn::engine {
namespace {

constexpr std::int64_t kDefaultRetry = 1'000'000;

}  // namespace

void Bodies::StartDeadline(const program::ActionCode& action, Word* frame) {
  if (action.timeout.count != 0) frame[action.deadline_slot] = After(actor_.now(), ComputeInt(action.timeout, frame));
}

// Its report, or else its `until`.
Outcome Bodies::SettleAction(const program::ActionCode& action, const NodeAt& at) {
  const NodeAt body = at.Child(program_.nodes[at.id]);
  if (HasReports() && Settled(body) != Outcome::kRunning) return Tick(body, /*fresh=*/false);
  if (action.until == program::kNoCode || SkipsGuards() || !Holds(action.until, at.frame)) return Outcome::kRunning;
  Abort(body);
  return Outcome::kSuccess;
}

Outcome Bodies::TickActionBody(const program::ActionCode& action, const NodeAt& at, bool fresh) {
  const NodeAt body = at.Child(program_.nodes[at.id]);
  if (action.until != program::kNoCode && (fresh || !SkipsGuards()) && Holds(action.until, at.frame)) {
    if (!fresh) Abort(body);
    return Outcome::kSuccess;
  }
  const Outcome outcome = Tick(body, fresh);
  if (outcome != Outcome::kRunning || action.timeout.count == 0 ||
      !HasCome(static_cast<std::int64_t>(at.frame[action.deadline_slot]))) {
    return outcome;
  }
  Abort(at);
  timed_out_ = true;
  return Outcome::kFailure;
}

void Bodies::NoteSuccess(std::uint32_t action, Word* frame) {
  if (faulted_) [[unlikely]] {
    Apply(program_.actions[action].on_abort, frame, /*cleans_up=*/true);
    return;
  }
  if (actor_.memories == nullptr || actor_.memories->rests.empty()) return;
  actor_.memories->rests.NoteSuccess(Rests::KeyOf(actor_.domain(), action, frame));
}

bool Bodies::NoteFailure(std::uint32_t action, Word* frame) {
  const program::ActionCode& code = program_.actions[action];
  const bool aborted = std::exchange(timed_out_, false);
  if (!halted()) Apply(code.on_failure, frame);
  if (halted()) {
    if (!aborted) Apply(code.on_abort, frame, /*cleans_up=*/true);
    return false;
  }
  const std::int64_t retry = ComputeInt(code.retry, frame, kDefaultRetry);
  if (retry <= 0 || halted()) return false;
  Rests& rests = actor_.MakeMemories().rests;
  rests.NoteFailure(Rests::KeyOf(actor_.domain(), action, frame), action, actor_.now(), retry);
  NoteNewRest();
  return true;
}

Outcome Bodies::TickAction(const program::NodeCode& node, const NodeAt& at, bool fresh) {
  const program::ActionCode& action = program_.actions[node.target];
  Outcome outcome = Outcome::kRunning;
  if (fresh) {
    if (halted() || IsResting(node.target, at.frame) || !Holds(action.when, at.frame) ||
        !Holds(action.standing, at.frame)) {
      return Outcome::kFailure;
    }
    Disturb();
    Apply(action.on_begin, at.frame);
    if (faulted_) return Outcome::kFailure;
    StartDeadline(action, at.frame);
    if (node.child_count == 0) outcome = Outcome::kSuccess;
  } else if (outcome = SettleAction(action, at);
             outcome == Outcome::kRunning && !SkipsGuards() && !Holds(action.standing, at.frame)) {
    Abort(at);
    return Outcome::kFailure;
  }
  if (outcome == Outcome::kRunning) outcome = TickActionBody(action, at, fresh);
  if (outcome == Outcome::kFailure) NoteFailure(node.target, at.frame);
  if (outcome == Outcome::kSuccess) {
    Apply(action.effects, at.frame);
    NoteSuccess(node.target, at.frame);
  }
  return outcome;
}

}  // namespace htn::engine
