// The candidates of a `by`: each is its order, a number that breaks ties, and its variables.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "htn/worldstate/internal/word.h"

namespace htn::program {

inline constexpr std::uint32_t kCandidateHeader = 2;

/// The stretch of the ranking stack that holds the candidates not yet tried.
struct Ranking {
  std::uint32_t begin;
  std::uint32_t end : 31;
  std::uint32_t is_heap : 1;
};

/// Up to this many words, looking at every candidate each time beats keeping a heap.
inline constexpr std::uint32_t kShortRanking = 128;

/// Writes the header of the candidate at offset `at`. The first word sorts as the value does.
inline void SetOrder(Word* candidate, std::int64_t value, std::uint32_t at) {
  candidate[0] = static_cast<Word>(value) ^ Word { 1 } << 63;
  candidate[1] = at;
}

/// The two zeros tie, and a NaN comes last. A Float leaves room to break ties in the first word.
inline void SetOrder(Word* candidate, float value, std::uint32_t at) {
  const auto bits = std::bit_cast<std::uint32_t>(value + 0.0F);
  candidate[0] = Word{HoldsNan(value) ? ~std::uint32_t{0} : bits ^ ((0 - (bits >> 31)) | 0x80000000U)} << 32 | at;
}

/// Removes the best candidate, of which there is at least one, and copies out its `count` variables.
Ranking TakeBest(Word* stack, Ranking ranking, std::uint32_t count, Word* variables);

/// The same, but it strikes the candidate out and moves none, so the lowest word says where it is. False if none is
/// left.
inline bool TakeBestOfFewFloats(Word* stack, Ranking ranking, std::uint32_t count, Word* variables) {
  Word best = ~Word{0};
  for (std::size_t at = ranking.begin, end = ranking.end; at < end; at += kCandidateHeader + count)
    best = std::min(best, stack[at]);
  if (best == ~Word{0}) return false;
  Word* candidate = stack + static_cast<std::uint32_t>(best);
  *candidate = ~Word{0};
  for (std::uint32_t i = 0; i < count; ++i) variables[i] = candidate[kCandidateHeader + i];
  return true;
}

}  // namespace htn::program
