// The nodes with several children.
#include <algorithm>
#include <array>

#include "htn/operators/internal/bodies.h"

namespace htn::engine {

[[gnu::always_inline]] inline bool Bodies::PeekPasses(const NodeAt& at) {
  const program::NodeCode& node = program_.nodes[at.id];
  if (node.peek == program::kNoCode) return !halted();
  const bool passes = Holds(node.peek, at.frame);
  if (!passes) actor_.SetAnswer(at.id, Outcome::kFailure);
  return passes;
}

Outcome Bodies::TickSequence(const program::NodeCode& node, const NodeAt& at, bool fresh) {
  Word& running = at.frame[node.slot];
  if (fresh) running = 0;
  for (Word i = SkipsGuards() ? running : 0; i < running; ++i) {
    if (!program_.nodes[node.first_child + i].pure || PeekPasses(at.Child(node, i))) continue;
    AbortChildren(node, at);
    return Outcome::kFailure;
  }
  for (; running < node.child_count; ++running, fresh = true) {
    if (const Outcome outcome = Tick(at.Child(node, running), fresh); outcome != Outcome::kSuccess) return outcome;
  }
  return Outcome::kSuccess;
}

Outcome Bodies::TickSelector(const program::NodeCode& node, const NodeAt& at, bool fresh) {
  Word& running = at.frame[node.slot];
  Word* left_out = &running + 1;
  if (fresh) std::fill_n(left_out, (node.child_count + 63) / 64, 0);
  bool has_running = !fresh;
  for (std::uint32_t i = has_running && SkipsGuards() ? running : 0; i < node.child_count; ++i) {
    const bool begins = !has_running || i != running;
    if (begins) {
      const bool passes = PeekPasses(at.Child(node, i));
      if (!passes) SetBit(left_out, i, false);
      if (!passes || BitAt(left_out, i)) continue;
      if (has_running) AbortChildren(node, at);
      running = i;
    }
    if (const Outcome outcome = Tick(at.Child(node, i), begins); outcome != Outcome::kFailure) return outcome;
    has_running = false;
    SetBit(left_out, i, PeekPasses(at.Child(node, i)));
  }
  return Outcome::kFailure;
}

Outcome Bodies::TickParallel(const program::NodeCode& node, const NodeAt& at, bool fresh) {
  const bool any = node.op == program::NodeOp::kParallelAny;
  Word* running = at.frame + node.slot;
  if (fresh) std::fill_n(running, (node.child_count + 63) / 64, 0);
  // With the answer settled, only the children that have reported are looked at, and each of them counts.
  Outcome answer = any ? Outcome::kFailure : Outcome::kSuccess;
  bool decided = false;
  for (std::uint32_t i = 0; i < node.child_count; ++i) {
    if (!fresh && !BitAt(running, i)) continue;
    if ((decided || settling_) && (fresh || Settled(at.Child(node, i)) == Outcome::kRunning)) continue;
    const Outcome outcome = Tick(at.Child(node, i), fresh);
    SetBit(running, i, outcome == Outcome::kRunning);
    if (decided || outcome == (any ? Outcome::kFailure : Outcome::kSuccess)) continue;
    answer = outcome;
    decided = outcome != Outcome::kRunning;
  }
  if (decided) AbortChildren(node, at);
  return answer;
}

Outcome Bodies::TickRules(const program::NodeCode& node, const NodeAt& at, bool fresh) {
  Word& running = at.frame[node.slot];
  if (fresh || !SkipsGuards()) {
    std::uint32_t number = 0;
    for (; number < node.child_count; ++number) {
      const program::Entry rest =
          program_.AfterTests(program_.nodes[node.first_child + number].test, actor_.storage().words());
      const bool failed = program_.At(rest).opcode == program::Opcode::kAnswer && program_.At(rest).flag == 0;
      if (!failed && Evaluate(rest, at.frame)) break;
    }
    if (number == node.child_count) {
      if (!fresh) AbortChildren(node, at);
      return Outcome::kFailure;
    }
    const program::NodeCode& rule = program_.nodes[node.first_child + number];
    const bool same_rule = !fresh && number == running;
    std::array<Word, program::kMaxArgumentWords> turn;
    machine_->Gather(rule.values, turn.data());
    if (same_rule && rule.keep != program::kNoCode && Evaluate(rule.keep, at.frame))
      machine_->Gather(rule.kept_values, turn.data());
    if (!same_rule || !SameArguments(rule.types, turn.data(), at.frame + rule.slot)) {
      if (!fresh) AbortChildren(node, at);
      std::copy_n(turn.begin(), rule.values.count, at.frame + rule.slot);
      running = number;
      fresh = true;
    }
  }
  const Outcome outcome = Tick(at.Child(node, running), fresh);
  if (outcome != Outcome::kRunning) DrawRoll();
  return outcome;
}

}  // namespace htn::engine
