// What is the same for every kind of node: ticking, reports and aborting.
#include <algorithm>
#include <array>

#include "htn/operators/internal/bodies.h"

namespace htn::engine {
namespace {

using program::NodeCode;
using program::NodeOp;

Outcome Inverted(Outcome outcome) {
  return outcome == Outcome::kRunning ? outcome : outcome == Outcome::kSuccess ? Outcome::kFailure : Outcome::kSuccess;
}

}  // namespace

Outcome Bodies::Tick(const NodeAt& at, bool fresh) {
  const NodeCode& node = program_.nodes[at.id];
  const bool settles =
      !fresh && !settling_ && node.op != NodeOp::kOperator && HasReports() && Settled(at) != Outcome::kRunning;
  if (settles) settling_ = true;
  const Outcome outcome = TickKind(node, at, fresh);
  if (settles) settling_ = false;
  if (fresh == (outcome == Outcome::kRunning)) Disturb();
  actor_.SetAnswer(at.id, outcome);
  return outcome;
}

Outcome Bodies::TickKind(const NodeCode& node, const NodeAt& at, bool fresh) {
  Word& progress = at.frame[node.slot];
  switch (node.op) {
    case NodeOp::kOperator:
      return fresh ? BeginOperator(node, at.frame) : Conclude(progress, TickOperator(progress));
    case NodeOp::kEvent:
      return Emit(node, at.frame);
    case NodeOp::kCall:
      return !fresh || Compute(node.values, at.frame, &progress) ? Tick(at.Callee(node), fresh) : Outcome::kFailure;
    case NodeOp::kTask:
      return TickTask(node, at, fresh);
    case NodeOp::kCheck:
      return Holds(node.test, at.frame) ? Outcome::kSuccess : Outcome::kFailure;
    case NodeOp::kWaitUntil:
      return (fresh || !SkipsGuards()) && Holds(node.test, at.frame) ? Outcome::kSuccess : Outcome::kRunning;
    case NodeOp::kWait:
      if (fresh) progress = After(actor_.now(), ComputeInt(node.values, at.frame));
      return HasCome(static_cast<std::int64_t>(progress)) ? Outcome::kSuccess : Outcome::kRunning;
    case NodeOp::kSequence:
      return TickSequence(node, at, fresh);
    case NodeOp::kSelector:
      return TickSelector(node, at, fresh);
    case NodeOp::kParallelAll:
    case NodeOp::kParallelAny:
      return TickParallel(node, at, fresh);
    case NodeOp::kRules:
      return TickRules(node, at, fresh);
    case NodeOp::kInvert:
      return Inverted(Tick(at.Child(node), fresh));
    case NodeOp::kRepeat:
      return TickRepeat(node, at, fresh);
    case NodeOp::kCooldown:
      return TickCooldown(node, at, fresh);
    case NodeOp::kTimeout:
      return TickTimeout(node, at, fresh);
    case NodeOp::kMachine:
      return TickMachine(node, at, fresh);
    case NodeOp::kAction:
      return TickAction(node, at, fresh);
    default:
      return node.values.count != 0 && node.op == NodeOp::kTree ? TickThrottled(node, at, fresh)
                                                                : Tick(at.Child(node), fresh);
  }
}

void Bodies::TickForever(const NodeAt& at, Word& running) {
  const bool was_running = running != 0;
  if (!was_running && SkipsGuards()) return;
  running = Word{Tick(at, !was_running) == Outcome::kRunning};
  if (was_running && running == 0) running = Word{Tick(at, /*fresh=*/true) == Outcome::kRunning};
}

bool Bodies::HasReports() const {
  return std::any_of(actor_.activations.begin(), actor_.activations.end(),
                     [](const Activation& activation) { return activation.report != Outcome::kRunning; });
}

// The answer that reports give a running node with no further child to try; kRunning if they give none.
Outcome Bodies::Settled(const NodeAt& at) {
  const NodeCode& node = program_.nodes[at.id];
  const Word* progress = at.frame + node.slot;
  if (node.op == NodeOp::kOperator) return actor_.Find(*progress)->report;
  if (node.op == NodeOp::kMachine) return Outcome::kRunning;
  if (node.op == NodeOp::kParallelAll || node.op == NodeOp::kParallelAny) return SettledParallel(node, at);
  Outcome answer = Outcome::kRunning;
  ForRunningChildren(node, at, [&](const NodeAt& child) { answer = Settled(child); });
  const bool goes_on = answer == Outcome::kSuccess
                           ? (node.op == NodeOp::kSequence && *progress + 1 < node.child_count) ||
                                 (node.op == NodeOp::kRepeat && *progress != 1)
                           : node.op == NodeOp::kSelector;
  return goes_on ? Outcome::kRunning : node.op == NodeOp::kInvert ? Inverted(answer) : answer;
}

Outcome Bodies::SettledParallel(const NodeCode& node, const NodeAt& at) {
  const Outcome decisive = node.op == NodeOp::kParallelAny ? Outcome::kSuccess : Outcome::kFailure;
  Outcome answer = Inverted(decisive);
  ForRunningChildren(node, at, [&](const NodeAt& child) {
    const Outcome settled = Settled(child);
    if (answer != decisive && settled != Inverted(decisive)) answer = settled;
  });
  return answer;
}

void Bodies::TickOperators(const NodeAt& at) {
  const NodeCode& node = program_.nodes[at.id];
  if (node.op == NodeOp::kTask) TickOperatorsOfPlan(at.frame[node.slot]);
  if (node.op != NodeOp::kOperator)
    return ForRunningChildren(node, at, [&](const NodeAt& child) { TickOperators(child); });
  const auto token = static_cast<Token>(at.frame[node.slot]);
  if (const Outcome outcome = TickOperator(token); outcome != Outcome::kRunning) actor_.Find(token)->report = outcome;
}

void Bodies::AbortChildren(const NodeCode& node, const NodeAt& at) {
  ForRunningChildren(node, at, [&](const NodeAt& child) { Abort(child); });
}

void Bodies::Abort(const NodeAt& at) {
  const NodeCode& node = program_.nodes[at.id];
  Disturb();
  AbortChildren(node, at);
  if (node.op == NodeOp::kOperator) AbortOperator(at.frame[node.slot]);
  if (node.op == NodeOp::kTask) AbortPlan(at.frame[node.slot]);
  if (node.op == NodeOp::kCooldown) StartCooldown(node, at.frame);
  if (node.op == NodeOp::kAction) Apply(program_.actions[node.target].on_abort, at.frame, /*cleans_up=*/true);
  if (node.op == NodeOp::kMachine) {
    Apply(program_.behaviours[node.target].states[at.frame[node.slot]].on_exit, at.frame, /*cleans_up=*/true);
  }
  actor_.SetIdle(at.id);
}

}  // namespace htn::engine
