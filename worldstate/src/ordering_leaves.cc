// The lists of an ordering that are split into leaves.
#include <algorithm>

#include "htn/worldstate/internal/ordering.h"

namespace htn {
namespace {

constexpr std::uint32_t kLeafClass = 10;
constexpr std::uint32_t kLeafRows = 1 << kLeafClass;

}  // namespace

// The last leaf that does not begin after the row, or else the first.
std::uint32_t Ordering::LeafFor(Place place, const Word* row) const {
  return FirstFailing(place.count - 1,
                      [&](std::uint32_t before) { return !Less(row, RowAt(LeafAt(place, before + 1).first)); });
}

Ordering::List Ordering::FindInLeaves(Place place, std::size_t position, std::size_t wanted, Window& window) const {
  const std::size_t count = LeafAt(place, place.count - 1).end;
  if (position >= count) return {pool_.data(), count};
  std::uint32_t& number = window.leaf;
  if (number >= place.count || position < StartOf(place, number) || position >= LeafAt(place, number).end)
    number = FirstFailing(place.count, [&](std::uint32_t at) { return LeafAt(place, at).end <= position; });
  const auto row_in = [&](std::uint32_t leaf, std::size_t at) {
    return RowAt(LeafAt(place, leaf).first + at - StartOf(place, leaf));
  };
  const Word* rows = row_in(number, position);
  if (const std::size_t end = std::min(count, position + wanted); end > LeafAt(place, number).end) {
    rows = window.words.data();
    for (std::size_t at = position; at < end; ++at) {
      if (at == LeafAt(place, number).end) ++number;
      std::copy_n(row_in(number, at), width_, &window.words[(at - position) * width_]);
    }
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): where the list would begin if it were whole.
  return {reinterpret_cast<const Word*>(reinterpret_cast<std::uintptr_t>(rows) - position * width_ * sizeof(Word)),
          count};
}

// The list's block is cut into leaves where it lies.
void Ordering::Split(Place& place) {
  const std::uint32_t first = place.first;
  const std::uint32_t end = first + place.count;
  const std::uint32_t capacity = 1U << place.size_class;
  const std::uint32_t block = first & ~(capacity - 1);
  place = {.first = 0, .count = 0, .size_class = 0, .split = 1};
  for (std::uint32_t leaf = block; leaf < block + capacity; leaf += kLeafRows) {
    if (leaf + kLeafRows <= first || leaf >= end) {
      Release(leaf, kLeafClass);
      continue;
    }
    if (leaf < first) Move(first, leaf, leaf + kLeafRows - first);
    OpenGap(place, place.count);
    SetLeaf(place, place.count - 1, {leaf, std::min(leaf + kLeafRows, end) - first});
  }
}

void Ordering::UpdateLeaves(Place& place, const Word* row, bool now_true) {
  std::uint32_t number = LeafFor(place, row);
  if (now_true && SizeOf(place, number) == kLeafRows) {
    HalveLeaf(place, number);
    number = LeafFor(place, row);
  }
  const std::uint32_t first = LeafAt(place, number).first;
  const std::uint32_t size = SizeOf(place, number);
  const std::uint32_t at = LowerBound(first, size, row);
  const Word change = std::bit_cast<Word>(Leaf{.first = 0, .end = now_true ? 1U : ~0U});
  for (std::size_t word = (std::size_t{place.first} + number) * width_,
                   end = (std::size_t{place.first} + place.count) * width_;
       word < end; word += width_)
    pool_[word] += change;
  if (now_true) {
    Move(first + at, first + at + 1, size - at);
    Put(first + at, row);
  } else if (size == 1) {
    Release(first, kLeafClass);
    CloseGap(place, number);
  } else {
    Move(first + at + 1, first + at, size - at - 1);
    last_written_ = first + at;
    if (number + 1 < place.count) JoinIfSmall(place, number);
    if (number > 0) JoinIfSmall(place, number - 1);
  }
}

void Ordering::HalveLeaf(Place& place, std::uint32_t number) {
  const Leaf full = LeafAt(place, number);
  const Leaf upper{Allocate(kLeafClass), full.end};
  Move(full.first + kLeafRows / 2, upper.first, kLeafRows / 2);
  OpenGap(place, number + 1);
  SetLeaf(place, number, {full.first, full.end - kLeafRows / 2});
  SetLeaf(place, number + 1, upper);
}

// So that the memory follows the rows.
void Ordering::JoinIfSmall(Place& place, std::uint32_t left) {
  const Leaf kept = LeafAt(place, left);
  const Leaf right = LeafAt(place, left + 1);
  if (right.end - StartOf(place, left) > kLeafRows / 2) return;
  Move(right.first, kept.first + SizeOf(place, left), right.end - kept.end);
  SetLeaf(place, left, {kept.first, right.end});
  Release(right.first, kLeafClass);
  CloseGap(place, left + 1);
}

}  // namespace htn
