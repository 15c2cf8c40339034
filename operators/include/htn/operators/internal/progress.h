// What a running node keeps, at its `slot` in its behaviour's frame.
//
//   operator           its token, then any arguments that had to be worked out
//   call               the frame of what it calls, parameters first
//   task               the address of its plan's runner
//   wait, timeout      the deadline
//   cooldown           the duration
//   sequence, rules    the running child's number
//   selector           that, then a bit for each child that is left out
//   parallel           a bit for each running child
//   repeat             the runs that are left, and whether the child is running
//   tree with `every`  whether the child is running
//   rule               its turn: bindings, then its body's arguments
//   machine            the state, when it was entered, whether its body is running, and since when each `for` has held
#pragma once

#include <cstdint>
#include <functional>

#include "htn/domain/internal/program.h"

namespace htn::engine {

/// The words of a machine's progress.
inline constexpr std::uint32_t kStateSlot = 0;
inline constexpr std::uint32_t kEnteredSlot = 1;
inline constexpr std::uint32_t kRunningSlot = 2;

/// A node in one use of its behaviour.
struct NodeAt {
  std::uint32_t id;
  Word* frame;
  Word place;  ///< A hash of the calls that led here.

  NodeAt Child(const program::NodeCode& node, Word number = 0) const {
    return {static_cast<std::uint32_t>(node.first_child + number), frame, place};
  }
  NodeAt Callee(const program::NodeCode& call) const {
    return {call.target, frame + call.slot, place * 31 + call.identity};
  }
};

inline bool BitAt(const Word* bits, std::uint32_t number) { return (bits[number / 64] >> (number % 64) & 1) != 0; }

inline void SetBit(Word* bits, std::uint32_t number, bool value) {
  bits[number / 64] = (bits[number / 64] & ~(Word{1} << (number % 64))) | Word{value} << (number % 64);
}

/// Calls `visit` with each running child of a running node, in order.
template <class Visit>
void ForRunningChildren(const program::NodeCode& node, const NodeAt& at, Visit visit) {
  const Word* progress = at.frame + node.slot;
  using enum program::NodeOp;
  switch (node.op) {
    case kCall:
      return visit(at.Callee(node));
    case kSequence:
    case kSelector:
    case kRules:
      return visit(at.Child(node, progress[0]));
    case kParallelAll:
    case kParallelAny:
      for (std::uint32_t i = 0; i < node.child_count; ++i) {
        if (BitAt(progress, i)) visit(at.Child(node, i));
      }
      return;
    case kMachine:
      if (progress[kRunningSlot] != 0) visit(at.Child(node, progress[kStateSlot]));
      return;
    default:
      if (node.op == kRepeat && progress[1] == 0) return;
      if (node.op == kTree && node.values.count != 0 && progress[0] == 0) return;
      if (node.child_count != 0) visit(at.Child(node));
  }
}

/// Whether two values are the same for the purpose of carrying on: equal, or the same NaN.
inline bool SameArgument(Type type, const Word* left, const Word* right) {
  return (left[0] == right[0] && (WidthOf(type.value) == 1 || left[1] == right[1])) ||
         SameValue(type.value, left, right);
}

/// The same for packed lists. `type_of` gives the type of each of `items`.
template <class Items, class TypeOfItem = std::identity>
bool SameArguments(const Items& items, const Word* left, const Word* right, TypeOfItem type_of = {}) {
  for (std::uint32_t at = 0; const auto& item : items) {
    const Type type = std::invoke(type_of, item);
    if (!SameArgument(type, left + at, right + at)) return false;
    at += WidthOf(type.value);
  }
  return true;
}

}  // namespace htn::engine
