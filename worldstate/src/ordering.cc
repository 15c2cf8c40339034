#include "htn/worldstate/internal/ordering.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace htn {
namespace {

// Up to this many rows, shifting a list costs less than planning how.
constexpr std::uint32_t kShortList = 64;

// Sorting costs about as much for each entry as moving this many rows.
constexpr std::size_t kMovesPerSortedRow = 1024;

}  // namespace

bool RowLess(std::span<const Type> types, const Word* left, const Word* right) {
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (left[i] == right[i]) continue;
    const Word sign = types[i].value == ValueType::kInt ? Word{1} << 63 : 0;
    return (left[i] ^ sign) < (right[i] ^ sign);
  }
  return false;
}

Ordering::Ordering(std::span<const Type> indexes, std::uint32_t given, std::pmr::memory_resource* memory)
    : pool_(memory),
      width_(indexes.size() - std::popcount(given)),
      given_(given),
      indexes_(indexes),
      places_(std::popcount(given), 1, {}, memory),
      free_blocks_(memory) {}

// Many writes in the middle of long lists are cheaper to sort once, when they are next read.
void Ordering::Update(const Word* row, bool now_true, const RowMap& table) {
  stale_ |= moved_rows_ > kMovesPerSortedRow * (table.size() + 1);
  if (!stale_) Apply(row, now_true);
}

void Ordering::Apply(const Word* row, bool now_true) {
  std::array<Word, kMaxIndexes> given;
  std::array<Word, kMaxIndexes> rest;
  std::array<Type, kMaxIndexes> rest_types;
  for (std::size_t i = 0, given_count = 0; i < indexes_.size(); ++i) {
    if ((given_ >> i & 1) != 0) {
      given[given_count++] = row[i];
    } else {
      rest[i - given_count] = row[i];
      rest_types[i - given_count] = indexes_[i];
    }
  }
  auto place = std::bit_cast<Place>(PlaceOf(given.data()));
  std::uint32_t at = 0;
  for (std::uint32_t end = place.count; at < end;) {
    const std::uint32_t middle = (at + end) / 2;
    if (RowLess({rest_types.data(), width_}, RowAt(place.first + middle), rest.data())) {
      at = middle + 1;
    } else {
      end = middle;
    }
  }
  if (now_true) {
    OpenGap(place, at);
    std::copy_n(rest.begin(), width_, RowAt(place.first + at));
  } else {
    CloseGap(place, at);
  }
  if (given_ == 0) {
    only_place_ = std::bit_cast<Word>(place);
  } else {
    places_.Exchange(given.data(), {std::bit_cast<Word>(place), 0});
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
    Release(old);
  }
  ++place.count;
}

void Ordering::CloseGap(Place& place, std::uint32_t at) {
  if (--place.count == 0) {
    Release(place);
    place = {};
  } else if (at < place.count / 2) {
    Move(place.first, place.first + 1, at);
    ++place.first;
  } else {
    Move(place.first + at + 1, place.first + at, place.count - at);
  }
}

void Ordering::Move(std::size_t from, std::size_t to, std::size_t count) {
  if (count == 0) return;
  std::memmove(RowAt(to), RowAt(from), count * width_ * sizeof(Word));
  if (count > kShortList) moved_rows_ += count;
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
  for (; end < block; end += end & -end) {
    Release({.first = end, .count = 0, .size_class = static_cast<Word>(std::countr_zero(end))});
  }
  return block;
}

void Ordering::Release(Place place) {
  const std::uint32_t block = place.first & ~((1U << place.size_class) - 1);
  *RowAt(block) = free_blocks_[place.size_class];
  free_blocks_[place.size_class] = block;
}

void Ordering::Clear() {
  only_place_ = 0;
  places_.Clear();
  pool_.clear();
  free_blocks_.clear();
  stale_ = false;
  moved_rows_ = 0;
}

void Ordering::Rebuild(const RowMap& table) {
  Clear();
  const std::vector<Word> entries = table.Entries();
  std::vector<const Word*> rows;
  for (std::size_t at = 0; at < entries.size(); at += indexes_.size() + 1) rows.push_back(&entries[at]);
  std::sort(rows.begin(), rows.end(),
            [&](const Word* left, const Word* right) { return RowLess(indexes_, left, right); });
  for (const Word* row : rows) Apply(row, true);
  moved_rows_ = 0;
}

}  // namespace htn
