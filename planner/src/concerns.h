// Finding the methods, and the places in a plan, that some changed keys can concern, without looking at each.
#pragma once

#include "frames.h"

namespace htn::engine {

/// Most domains have at most 64 keys, so this and its like take the first word out of the loop.
inline bool Meet(const Word* left, const Word* right, std::uint32_t words) {
  Word common = left[0] & right[0];
  if (words > 1) [[unlikely]] {
    for (std::uint32_t i = 1; i < words; ++i) common |= left[i] & right[i];
  }
  return common != 0;
}

/// The first method from `method` on, or else `end`, that is not in a group which reads none of the `news`.
inline std::uint32_t SkipUnconcerned(const program::Program& program, const Word* news, std::uint32_t words,
                                     std::uint32_t method, std::uint32_t end) {
  const auto skips = [&](std::size_t level, std::uint32_t size) {
    const bool unconcerned = method % size == 0 && method + size <= end &&
                             !Meet(news, program.Set(program.group_reads[level][method / size]), words);
    method += unconcerned ? size : 0;
    return unconcerned;
  };
  constexpr std::uint32_t kGroup = program::kMethodsInGroup;
  while (method % kGroup == 0 && (skips(1, kGroup * kGroup) || skips(0, kGroup))) {
  }
  return method;
}

/// Steps from a place in a plan to those that it is inside, and passes over a long run of tail calls, as in a route or
/// a loop, if the task that began it reads none of the keys.
class ConcernedCallers {
 public:
  /// With null `keys` it passes over nothing.
  ConcernedCallers(const program::Program& program, const Word* frames, const Word* keys, std::uint32_t words)
      : program_(program), frames_(frames), keys_(keys), words_(words) {}

  Place After(Place place) {
    const bool may_skip = keys_ != nullptr && TaskAt(place.frame).deep;
    return program::CallerOf(frames_ + (may_skip ? OutermostUnconcerned(place.frame) : place.frame));
  }

 private:
  static constexpr std::uint32_t kShortestRun = 8;

  const program::TaskCode& TaskAt(std::uint32_t frame) const {
    return program_.tasks[TaskOf(program_, frames_ + frame)];
  }
  bool Concerns(std::uint32_t frame) const { return Meet(keys_, program_.Set(TaskAt(frame).reads.keys), words_); }

  // The earlier frames that end with this one are its callers. Among them lie those of finished steps, so the look is
  // given up, for good, where it would cost more than it saves.
  std::uint32_t OutermostUnconcerned(std::uint32_t frame) {
    const program::Descent descent = program::DescentOf(frames_ + frame);
    std::uint32_t run = descent.depth - program::DescentOf(frames_ + descent.returning_frame).depth;
    if (run < kShortestRun || Concerns(frame)) return frame;
    for (std::uint32_t outer = descent.returning_frame; run-- > 0; outer += TaskAt(outer).frame_words) {
      if (TaskAt(outer).deep && program::DescentOf(frames_ + outer).returning_frame == descent.returning_frame &&
          !Concerns(outer))
        return outer;
    }
    keys_ = nullptr;
    return frame;
  }

  const program::Program& program_;
  const Word* frames_;
  const Word* keys_;
  std::uint32_t words_;
};

}  // namespace htn::engine
