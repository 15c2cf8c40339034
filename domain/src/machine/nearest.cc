// Scores candidates by their distance, four at a time.
//
// The high half of a score is the `Closeness` of the distance. The low half is the complement of its own offset, which
// breaks ties and says where it is. Scores are compared as doubles, which every vector unit can do. On the ranking
// stack lie the score to beat; twice over, the last one taken; and then groups of four scores, each followed by its
// four candidates.
#include <array>
#include <cmath>
#include <cstring>

#include "machine/cpu.h"

namespace htn::program {
namespace {

constexpr std::size_t kLanes = 4;
constexpr std::size_t kGroupWords = 2 * kLanes;
constexpr std::size_t kLastTaken = 1;
constexpr std::uint32_t kFirstGroup = 3;
constexpr std::size_t kMostWords = kFirstGroup + 2 * kBatchSize;

using Floats = float __attribute__((vector_size(16)));
using Halves = std::uint32_t __attribute__((vector_size(16)));
using ScorePair = double __attribute__((vector_size(16)));

struct Points {
  Floats x;
  Floats y;
  Floats z;
};

template <class Lanes>
HTN_INLINE Lanes LoadLanes(const Word* words) {
  Lanes lanes;
  std::memcpy(&lanes, words, sizeof(lanes));
  return lanes;
}

HTN_INLINE Points Transposed(Floats a, Floats b, Floats c, Floats d) {
  const Floats ab = __builtin_shufflevector(a, b, 0, 4, 1, 5);
  const Floats cd = __builtin_shufflevector(c, d, 0, 4, 1, 5);
  return {__builtin_shufflevector(ab, cd, 0, 1, 4, 5), __builtin_shufflevector(ab, cd, 2, 3, 6, 7),
          __builtin_shufflevector(__builtin_shufflevector(a, b, 2, 6, 3, 7), __builtin_shufflevector(c, d, 2, 6, 3, 7),
                                  0, 1, 4, 5)};
}

HTN_INLINE Floats Lengths(Points points) {
  const Floats squares = Dot(points, points);
#ifdef __SSE__
  return __builtin_ia32_sqrtps(squares);
#else
  return Floats{std::sqrt(squares[0]), std::sqrt(squares[1]), std::sqrt(squares[2]), std::sqrt(squares[3])};
#endif
}

HTN_INLINE ScorePair Higher(ScorePair a, ScorePair b) { return a > b ? a : b; }

// Keeping it in vector form spares the next choice a trip through the integer registers.
HTN_INLINE Word TakeHighest(ScorePair pair, Word* stack) {
  const ScorePair both = Higher(pair, ScorePair{pair[1], pair[0]});
  std::memcpy(stack + kLastTaken, &both, sizeof(both));
  return std::bit_cast<Word>(both[0]);
}

// Gives the highest score. The first group is the short one; its spare lanes repeat a candidate, and score nothing.
template <class Find>
HTN_INLINE Word Score(Ordering::List list, Find find, const Word* from, Word* stack) {
  Word* group = stack + kFirstGroup;
  constexpr std::uint32_t kAll = 0x7fffffff;
  static constexpr std::array<Halves, kLanes> kUsedLanes{
      {{kAll, 0, 0, 0}, {kAll, kAll, 0, 0}, {kAll, kAll, kAll, 0}, {kAll, kAll, kAll, kAll}}};
  const auto point = LoadLanes<Floats>(from);
  const Points origin = Transposed(point, point, point, point);
  const std::size_t last_lane = (list.count - 1) % kLanes;
  const Word* const end = list.rows + list.count;
  const Word* next = list.rows + last_lane + 1;
  std::array<Word, kLanes> candidates{list.rows[0], list.rows[last_lane != 0], list.rows[last_lane & 2], next[-1]};
  Halves used = kUsedLanes[last_lane];
  Halves low = ~(Halves{0, 1, 2, 3} + kFirstGroup);
  ScorePair best{};
  while (true) {
    const auto at = [&](std::size_t lane) { return LoadLanes<Floats>(find(group[kLanes + lane] = candidates[lane])); };
    const Floats distances = Lengths(Difference(Transposed(at(0), at(1), at(2), at(3)), origin));
    const Halves high = Closeness(std::bit_cast<Halves>(distances)) & used;
    const auto first = std::bit_cast<ScorePair>(__builtin_shufflevector(low, high, 0, 4, 1, 5));
    const auto second = std::bit_cast<ScorePair>(__builtin_shufflevector(low, high, 2, 6, 3, 7));
    std::memcpy(group, &first, sizeof(first));
    std::memcpy(group + 2, &second, sizeof(second));
    best = Higher(best, Higher(first, second));
    if (next == end) return TakeHighest(best, stack);
    candidates = {next[0], next[1], next[2], next[3]};
    next += kLanes, group += kGroupWords, low -= kGroupWords;
    used = kUsedLanes.back();
  }
}

}  // namespace

HTN_INLINE const Instruction* Machine::TakeNearest(const Instruction* take, Word score, const Word* stack,
                                                   Word stretch) {
  if (score <= stack[0]) {
    ranking_top_ = static_cast<std::uint32_t>(stretch);
    return TargetOf(take);
  }
  *At(take->b) = stack[~static_cast<std::uint32_t>(score) + kLanes];
  ranking_top_ = stretch >> 32;
  return take + 1;
}

template <class Find>
HTN_INLINE const Instruction* Machine::ScoreList(const Instruction* nearest, Ordering::List list, Find find) {
  const Word begin = ranking_top_;
  const Word stretch = (begin + kFirstGroup + (list.count + kLanes - 1) / kLanes * kGroupWords) << 32 | begin;
  Word* stack = ranking_.data() + begin;
  const Instruction* take = TargetOf(nearest);
  *At(take->a) = stretch;
  stack[0] = *At(ReachOf(nearest).floor);
  return TakeNearest(take, Score(list, find, At(nearest->b), stack), stack, stretch);
}

[[gnu::noinline]] const Instruction* Machine::ScoreAnyList(const Instruction* nearest) {
  const Ordering::List list = FindList(nearest->number, At(nearest->a), 0, kBatchSize);
  if (list.count == 0) return TargetOf(TargetOf(nearest));
  if (list.count > kBatchSize) return reinterpret_cast<const Instruction*>(&ReachOf(nearest) + 1);
  RankingWithRoom(ranking_top_ + kMostWords);
  return ScoreList(nearest, list, TableAt(ReachOf(nearest).table).FinderOf<2>());
}

// What is common calls nothing, and so need not save registers.
const Instruction* Machine::ScoreNearest(const Instruction* nearest) {
  const RowMap& points = TableAt(ReachOf(nearest).table);
  if (Ordering::List list{}; orderings_[nearest->number].FindQuickly(*At(nearest->a), 1, list) &&
                             list.count - 1 < kBatchSize && ranking_top_ + kMostWords <= ranking_room_ &&
                             points.Covers(list.rows[0], list.rows[list.count - 1])) [[likely]]
    return ScoreList(nearest, list, points.DenseFinderOf<2>());
  return ScoreAnyList(nearest);
}

const Instruction* Machine::TakeNextNearest(const Instruction* take) {
  const Word stretch = *At(take->a);
  Word* stack = ranking_.data() + static_cast<std::uint32_t>(stretch);
  const Word* const end = ranking_.data() + (stretch >> 32);
  const Word* group = stack + kFirstGroup;
  const auto last = LoadLanes<ScorePair>(stack + kLastTaken);
  const auto left = [&](const Word* at) {
    const auto pair = LoadLanes<ScorePair>(at);
    return pair < last ? pair : ScorePair{};
  };
  ScorePair best{};
  do {
    best = Higher(best, Higher(left(group), left(group + 2)));
  } while ((group += kGroupWords) != end);
  return TakeNearest(take, TakeHighest(best, stack), stack, stretch);
}

}  // namespace htn::program
