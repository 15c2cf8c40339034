// Reading a plan's frames and steps.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "htn/domain/internal/machine.h"

namespace htn::engine {

using program::Place;

/// Calls `visit` with a place and then with each that it is inside, innermost first, until one answers false.
template <class Visit>
void ForChain(const program::Program& program, const Word* frames, Place place, Visit visit) {
  while (program.sites[place.site].kind != program::SiteKind::kRoot && visit(place))
    place = program::CallerOf(frames + place.frame);
}

/// The first written step that is left after this one.
inline std::optional<Place> NextItem(const program::Program& program, const Word* frames, Place place) {
  std::optional<Place> next;
  ForChain(program, frames, place, [&](Place around) {
    if (!program.sites[around.site].is_last) next = Place{around.site + 1, around.frame};
    return !next;
  });
  return next;
}

inline std::uint32_t TaskOf(const program::Program& program, const Word* frame) {
  return program.sites[program::CallerOf(frame).site].target;
}

inline std::uint32_t EndOfFrame(const program::Program& program, const Word* frames, std::uint32_t frame) {
  return frame + program.tasks[TaskOf(program, frames + frame)].frame_words;
}

inline void LinkRootFrame(const program::TaskCode& code, std::uint32_t task, Word* frame) {
  frame[0] = std::bit_cast<Word>(Place{task, 0});
  if (code.standing_slot != 0) frame[code.standing_slot] = 0;
  if (code.deep) frame[1] = std::bit_cast<Word>(program::Descent{1, 0});
}

/// Fills in the words before a frame's parameters, as the call at `caller` would have.
void LinkFrame(const program::Program& program, Word* frames, std::uint32_t frame, Place caller);

/// Has the machine start a search of a task. Its packed arguments are copied.
[[gnu::always_inline]] inline void StartTask(program::Machine& machine, const program::Program& program,
                                             std::uint32_t task, std::span<const Word> arguments) {
  const program::TaskCode& code = program.tasks[task];
  Word* frame = machine.LoadFrames({}, code.frame_words);
  LinkRootFrame(code, task, frame);
  for (std::size_t i = 0; i < arguments.size(); ++i) frame[code.parameters_slot + i] = arguments[i];
  machine.StartSearch(code.code, 0);
}

/// Not zero at the step with which a task `by cost` enters its methods.
inline std::uint32_t CostBudgetAt(const program::Program& program, Place place) {
  return program.methods[program.sites[place.site].method].source->cost_budget;
}

/// Has a search that starts in the middle of a task `by cost` look for the cheapest way to finish that.
void KeepMinimising(program::Machine& machine, const program::Program& program, const Word* frames,
                    std::uint32_t frame);

/// Has the Strings of a plan point into `pool`.
void KeepStrings(const Domain& domain, std::span<Word> frames, std::span<const Word> steps, StringPool& pool);

/// Appends the steps that are actions.
void AppendActions(const program::Program& program, std::span<const Word> steps, std::vector<Word>& actions);

}  // namespace htn::engine
