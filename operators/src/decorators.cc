// The nodes that put a count or a time on one child.
#include "htn/operators/internal/bodies.h"

namespace htn::engine {

Outcome Bodies::TickRepeat(const program::NodeCode& node, const NodeAt& at, bool fresh) {
  Word& runs_left = at.frame[node.slot];
  Word& running = at.frame[node.slot + 1];
  if (fresh) {
    const std::int64_t count = ComputeInt(node.values, at.frame, kNever);
    if (count <= 0) return Outcome::kSuccess;
    runs_left = count;
    running = 0;
  }
  while (true) {
    const bool was_running = running != 0;
    const Outcome outcome = Tick(at.Child(node), !was_running);
    running = Word{outcome == Outcome::kRunning};
    if (outcome != Outcome::kSuccess) return outcome;
    if (node.values.count != 0) {
      Disturb();
      if (--runs_left == 0) return Outcome::kSuccess;
    }
    if (!was_running) return Outcome::kRunning;
  }
}

bool Bodies::IsCooling(std::uint32_t node) {
  const Word end =
      actor_.memories == nullptr ? Memories::kNoStamp : *actor_.memories->stamps.Find(&program_.nodes[node].identity);
  return end != Memories::kNoStamp && !HasCome(static_cast<std::int64_t>(end));
}

void Bodies::StartCooldown(const program::NodeCode& node, const Word* frame) {
  const std::int64_t end = After(actor_.now(), std::max<std::int64_t>(0, static_cast<std::int64_t>(frame[node.slot])));
  actor_.MakeMemories().stamps.Exchange(&node.identity, ToCell(end));
  Disturb();
}

Outcome Bodies::TickCooldown(const program::NodeCode& node, const NodeAt& at, bool fresh) {
  if (fresh && IsCooling(at.id)) return Outcome::kFailure;
  if (fresh) at.frame[node.slot] = ComputeInt(node.values, at.frame);
  const Outcome outcome = Tick(at.Child(node), fresh);
  if (outcome == Outcome::kSuccess || (outcome == Outcome::kFailure && !fresh)) StartCooldown(node, at.frame);
  return outcome;
}

Outcome Bodies::TickTimeout(const program::NodeCode& node, const NodeAt& at, bool fresh) {
  if (fresh) at.frame[node.slot] = After(actor_.now(), ComputeInt(node.values, at.frame));
  const Outcome outcome = Tick(at.Child(node), fresh);
  if (outcome != Outcome::kRunning || !HasCome(static_cast<std::int64_t>(at.frame[node.slot]))) return outcome;
  AbortChildren(node, at);
  return Outcome::kFailure;
}

// A tree with `every`.
Outcome Bodies::TickThrottled(const program::NodeCode& node, const NodeAt& at, bool fresh) {
  Word& running = at.frame[node.slot];
  if (fresh) running = 0;
  if (!settling_) {
    RowMap& stamps = actor_.MakeMemories().stamps;
    const Word last_look = *stamps.Find(&at.place);
    if (last_look == Memories::kNoStamp ||
        HasCome(After(static_cast<std::int64_t>(last_look), ComputeInt(node.values, at.frame)))) {
      stamps.Exchange(&at.place, ToCell(actor_.now()));
      Disturb();
    } else {
      if (running != 0) TickOperators(at.Child(node));
      if (running == 0 || Settled(at.Child(node)) == Outcome::kRunning) return Outcome::kRunning;
    }
  }
  const Outcome outcome = Tick(at.Child(node), running == 0);
  running = Word{outcome == Outcome::kRunning};
  return outcome;
}

}  // namespace htn::engine
