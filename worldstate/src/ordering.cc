#include "htn/worldstate/internal/ordering.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace htn {
namespace {

// Up to this many rows, shifting a list costs less than planning how.
constexpr std::uint32_t kShortList = 64;

// A write that would move more rows than this splits its list.
constexpr std::uint32_t kMostMovedRows = 1024;

// A `Place` could not count many more.
constexpr std::uint32_t kLongestWholeList = 1 << 25;

}  // namespace

Ordering::Ordering(std::span<const Type> indexes, std::uint32_t given, std::pmr::memory_resource* memory)
    : pool_(memory),
      arity_(indexes.size()),
      width_(indexes.size() - std::popcount(given)),
      given_(given),
      places_(std::popcount(given), 1, {}, memory),
      free_blocks_(memory) {
  for (std::uint32_t i = 0, column = 0; i < arity_; ++i) {
    if ((given >> i & 1) == 0) signed_ |= (indexes[i].value == ValueType::kInt ? 1 : 0) << column++;
  }
}

bool Ordering::Less(const Word* left, const Word* right) const {
  std::uint32_t i = 0;
  while (i + 1 < width_ && left[i] == right[i]) ++i;
  return (left[i] ^ SignOf(i)) < (right[i] ^ SignOf(i));
}

// Writes come in order, are taken back, or take the first row.
std::uint32_t Ordering::LowerBound(std::uint32_t first, std::uint32_t count, const Word* row) const {
  const auto search = [&](auto is_below) -> std::uint32_t {
    if (count == 0 || !is_below(0)) return 0;
    if (is_below(count - 1)) return count;
    constexpr std::uint32_t kNear = 4;
    const std::uint32_t near = last_written_ - first - kNear / 2;
    if (near < count && near + kNear < count && is_below(near) && !is_below(near + kNear))
      return near + FirstFailing(kNear, [&](std::uint32_t at) { return is_below(near + at); });
    return FirstFailing(count, is_below);
  };
  if (width_ != 1) return search([&](std::uint32_t at) { return Less(RowAt(first + at), row); });
  return search([rows = RowAt(first), sign = SignOf(0), wanted = *row](std::uint32_t at) {
    return (rows[at] ^ sign) < (wanted ^ sign);
  });
}

std::size_t Ordering::Seek(const Word* given, Word lowest) const {
  std::array<Word, kMaxIndexes> row;
  for (std::uint32_t i = 0; i < width_; ++i) row[i] = i == 0 ? lowest : SignOf(i);
  const Place place = PlaceOf(given);
  if (!place.split) return LowerBound(place.first, place.count, row.data());
  const std::uint32_t leaf = LeafFor(place, row.data());
  return StartOf(place, leaf) + LowerBound(LeafAt(place, leaf).first, SizeOf(place, leaf), row.data());
}

void Ordering::Update(const Word* entry, bool now_true) {
  if (given_ == 0) {
    auto place = std::bit_cast<Place>(only_place_);
    UpdateList(place, entry, now_true);
    only_place_ = std::bit_cast<Word>(place);
    return;
  }
  std::array<Word, kMaxIndexes> given;
  std::array<Word, kMaxIndexes> rest;
  for (std::size_t i = 0, given_count = 0; i < arity_; ++i)
    ((given_ >> i & 1) != 0 ? given[given_count++] : rest[i - given_count]) = entry[i];
  Place place = PlaceOf(given.data());
  UpdateList(place, rest.data(), now_true);
  places_.Exchange(given.data(), {std::bit_cast<Word>(place), 0});
}

[[gnu::always_inline]] inline void Ordering::UpdateList(Place& place, const Word* row, bool now_true) {
  if (place.split) return UpdateLeaves(place, row, now_true);
  const std::uint32_t count = place.count;
  const std::uint32_t at = LowerBound(place.first, count, row);
  if (std::min(at, count - at) > kMostMovedRows || count == kLongestWholeList) [[unlikely]] {
    Split(place);
    UpdateLeaves(place, row, now_true);
  } else if (now_true) {
    OpenGap(place, at);
    Put(place.first + at, row);
  } else {
    CloseGap(place, at);
    last_written_ = place.first + at;
  }
}

// A long list keeps room at both ends and moves its shorter side, so working from either end costs nothing.
void Ordering::OpenGap(Place& place, std::uint32_t at) {
  const std::uint32_t count = place.count;
  if (count == 0) place.first = Allocate(0);
  const std::uint32_t capacity = 1U << place.size_class;
  const std::uint32_t block = place.first & ~(capacity - 1);
  const bool is_long = count > kShortList;
  const bool room_before = place.first > block;
  const bool room_after = place.first + count < block + capacity;
  const bool leftwards = is_long ? at < count / 2 : !room_after;
  if (leftwards ? room_before : room_after) {
    if (leftwards) {
      Move(place.first, place.first - 1, at);
      --place.first;
    } else {
      Move(place.first + at, place.first + at + 1, count - at);
    }
  } else {
    const Place old = place;
    place.size_class += count >= capacity / 2 ? 1 : 0;
    place.first = Allocate(place.size_class) + (is_long ? ((1U << place.size_class) - count) / 2 : 0);
    Move(old.first, place.first, at);
    Move(old.first + at, place.first + at + 1, count - at);
    Release(old.first, old.size_class);
  }
  ++place.count;
}

void Ordering::CloseGap(Place& place, std::uint32_t at) {
  if (--place.count == 0) {
    Release(place.first, place.size_class);
    place = {};
  } else if (at < place.count / 2) {
    Move(place.first, place.first + 1, at);
    ++place.first;
  } else {
    Move(place.first + at + 1, place.first + at, place.count - at);
  }
}

void Ordering::Move(std::size_t from, std::size_t to, std::size_t count) {
  if (count != 0) std::memmove(RowAt(to), RowAt(from), count * width_ * sizeof(Word));
}

void Ordering::Put(std::size_t at, const Word* row) {
  last_written_ = at;
  *RowAt(at) = *row;
  if (width_ > 1) std::copy_n(row, width_, RowAt(at));
}

std::uint32_t Ordering::Allocate(std::uint32_t size_class) {
  if (free_blocks_.size() <= size_class) free_blocks_.resize(size_class + 1, kNoId);
  if (const std::uint32_t block = free_blocks_[size_class]; block != kNoId) {
    free_blocks_[size_class] = *RowAt(block);
    return block;
  }
  const std::size_t capacity = std::size_t{1} << size_class;
  std::size_t end = pool_.size() / width_;
  const std::size_t block = (end + capacity - 1) & ~(capacity - 1);
  pool_.resize((block + capacity) * width_);
  for (; end < block; end += end & -end) Release(end, std::countr_zero(end));
  return block;
}

void Ordering::Release(std::uint32_t row, std::uint32_t size_class) {
  const std::uint32_t block = row & ~((1U << size_class) - 1);
  *RowAt(block) = free_blocks_[size_class];
  free_blocks_[size_class] = block;
}

void Ordering::Clear() {
  only_place_ = 0;
  places_.Clear();
  pool_.clear();
  free_blocks_.clear();
}

}  // namespace htn
