// The true entries of a Bool key, in the order in which bindings try them.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "htn/worldstate/declarations.h"
#include "htn/worldstate/internal/row_map.h"

namespace htn {

/// Whether one row of indexes comes before another. Ints are signed; every other index is not.
bool RowLess(std::span<const Type> types, const Word* left, const Word* right);

/// For each value of the given indexes, the sorted list of the other indexes' values.
class Ordering {
 public:
  /// `count` rows, each of the indexes that were not given.
  struct List {
    const Word* rows;
    std::size_t count;
  };

  Ordering(std::span<const Type> indexes, std::uint32_t given, std::pmr::memory_resource* memory);

  /// For one given index, or none and a zero, when `width` are left. False if the caller must use `Find`.
  bool FindQuickly(Word given, std::uint32_t width, List& list) const {
    if (stale_ || (given_ != 0 && !places_.Covers(given, given))) return false;
    list = ListAt(given_ == 0 ? only_place_ : *places_.DenseFinderOf<1>()(given), width);
    return true;
  }

  /// `table` holds the key's entries. Valid until the next change.
  List Find(const Word* given, const RowMap& table) {
    Refresh(table);
    return ListAt(PlaceOf(given), width_);
  }

  /// Notes that an entry of `table` has become true, or false.
  void Update(const Word* row, bool now_true, const RowMap& table);

  /// Catches up with `table` if updates were put off. After it, and until a change, finding changes nothing.
  void Refresh(const RowMap& table) {
    if (stale_) Rebuild(table);
  }

  void Clear();

 private:
  // A list lies within a block of 2^size_class rows that is aligned to its size.
  struct Place {
    Word first : 32;
    Word count : 27;
    Word size_class : 5;
  };

  List ListAt(Word word, std::uint32_t width) const {
    const auto place = std::bit_cast<Place>(word);
    return {pool_.data() + std::size_t{place.first} * width, place.count};
  }

  Word PlaceOf(const Word* given) const { return given_ == 0 ? only_place_ : *places_.Find(given); }
  Word* RowAt(std::size_t row) { return pool_.data() + row * width_; }
  void Apply(const Word* row, bool now_true);
  void OpenGap(Place& place, std::uint32_t at);
  void CloseGap(Place& place, std::uint32_t at);
  void Move(std::size_t from, std::size_t to, std::size_t count);
  std::uint32_t Allocate(std::uint32_t size_class);
  void Release(Place place);
  void Rebuild(const RowMap& table);

  // What a search reads comes first, to share a cache line.
  std::pmr::vector<Word> pool_;
  bool stale_ = false;
  std::uint8_t width_;
  std::uint16_t given_;
  Word only_place_ = 0;  // In place of `places_`, when no index is given.
  std::span<const Type> indexes_;
  RowMap places_;
  std::pmr::vector<std::uint32_t> free_blocks_;  // The head of a chain for each size class.
  std::size_t moved_rows_ = 0;
};

}  // namespace htn
