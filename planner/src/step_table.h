// What a tick needs to know of a step, gathered in one cache line.
#pragma once

#include <vector>

#include "htn/operators/internal/bindings.h"

namespace htn::engine {

/// For each site, and then for `kAlwaysOnly` and `kEverything`. Keys are given as change bits.
struct alignas(64) StepInfo {
  Word relevant = 0;  ///< All that can matter at this step. For a task's root: to an agent with no plan of it.
  Word rest = 0;      ///< What its method has still to do reads, with the `while`s and this step's own changes.
  Word above = 0;     ///< What the methods that could take over from its method read.
  const program::ActionCode* action = nullptr;
  std::uint32_t method = 0;
  std::uint32_t node = 0;  ///< The operator's, if that is all of its body.
  std::uint32_t operator_id = 0;
  std::uint32_t token_slot = 0;
  program::Values operator_arguments;

  /// One operator, with constant effects, and no timeout, expectation, clean-up or `always` node to think of.
  bool plain = false;
  bool begins_plainly = false;  ///< Its operator's arguments need no code either.
  bool meets_extern = false;
  bool is_root = false;
};

/// How far beyond the sites lie the entries whose `relevant` is what the `always` nodes read, and every key.
inline constexpr std::uint32_t kAlwaysOnly = 0;
inline constexpr std::uint32_t kEverything = 1;

static_assert(sizeof(StepInfo) == 64);

std::vector<StepInfo> DescribeSteps(const Domain& domain, const Bindings& bindings);

/// The change bits of a set of keys.
Word BitsOf(const Domain& domain, program::SetId keys);

/// Whether the tests with which a method's code begins fail, so that searching it would give no plan.
inline bool FailsAtOnce(const program::Program& program, program::Entry entry, const Word* state) {
  return program.AfterTests(entry, state) == 0;  // The program starts with a Backtrack.
}

/// Applies an action's `plain_effects`. False, with nothing changed, if one would overflow.
inline bool ApplyPlainEffects(const program::ActionCode& action, Word* state) {
  for (const program::Change& change : action.plain_effects) {
    if (Word result = 0; !change.Apply(state[change.offset / sizeof(Word)], result)) return false;
  }
  for (const program::Change& change : action.plain_effects) {
    Word& word = state[change.offset / sizeof(Word)];
    change.Apply(word, word);
  }
  return true;
}

}  // namespace htn::engine
