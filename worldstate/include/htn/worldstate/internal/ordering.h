// The true entries of a Bool key, in the order in which bindings try them.
#pragma once

#include <array>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "htn/worldstate/declarations.h"
#include "htn/worldstate/internal/row_map.h"

namespace htn {

/// For each value of the given indexes, the sorted list of the other indexes' values. A long list that is written in
/// the middle is split into leaves, so that a write moves one leaf's rows at most.
class Ordering {
 public:
  /// What the host may write. A list can hold twice as many, which leaves room for effects.
  static constexpr std::size_t kMostEntries = std::size_t{1} << 25;

  /// `count` rows, each of the indexes that were not given.
  struct List {
    const Word* rows;
    std::size_t count;
  };

  /// What a reader of split lists keeps from one `Find` to the next. Any contents will do.
  struct Window {
    std::uint32_t leaf = 0;
    std::array<Word, 64> words;
  };

  Ordering(std::span<const Type> indexes, std::uint32_t given, std::pmr::memory_resource* memory);

  /// For one given index, or none and a zero, when `width` are left. False if the caller must use `Find`.
  bool FindQuickly(Word given, std::uint32_t width, List& list) const {
    Word word = only_place_;
    if (given_ != 0) [[likely]] {
      if (!places_.Covers(given, given)) [[unlikely]]
        return false;
      word = *places_.DenseFinderOf<1>()(given);
    }
    const auto place = std::bit_cast<Place>(word);
    list = {pool_.data() + std::size_t{place.first} * width, place.count};
    return !place.split;
  }

  /// Only the `wanted` rows from `position` on may be read, and they must fit the window. Valid until the next change
  /// of either.
  List Find(const Word* given, std::size_t position, std::size_t wanted, Window& window) const {
    const Place place = PlaceOf(given);
    return place.split ? FindInLeaves(place, position, wanted, window) : List{RowAt(place.first), place.count};
  }

  /// The position of the first row whose first index is not below `lowest`.
  std::size_t Seek(const Word* given, Word lowest) const;

  /// Notes that an entry of the key has become true, or false.
  void Update(const Word* entry, bool now_true);

  void Clear();

 private:
  // A list lies within a block of 2^size_class rows that is aligned to its size. The rows of a split one are `Leaf`s.
  struct Place {
    Word first : 32;
    Word count : 26;
    Word size_class : 5;
    Word split : 1;
  };

  // Its rows start at the start of a block. None is empty.
  struct Leaf {
    std::uint32_t first;
    std::uint32_t end;  // The position in the list of the row after its last.
  };

  Place PlaceOf(const Word* given) const {
    return std::bit_cast<Place>(given_ == 0 ? only_place_ : *places_.Find(given));
  }
  Word* RowAt(std::size_t row) { return pool_.data() + row * width_; }
  const Word* RowAt(std::size_t row) const { return pool_.data() + row * width_; }
  Word SignOf(std::uint32_t column) const { return Word{signed_} >> column << 63; }

  // A binary search of the numbers below `count`, with no branch to mispredict. Gives `count` if all pass.
  template <class Passes>
  static std::uint32_t FirstFailing(std::uint32_t count, Passes passes) {
    std::uint32_t first = 0;
    for (; count > 1; count -= count / 2) first += count / 2 & -std::uint32_t{passes(first + count / 2 - 1)};
    return first + (count != 0 && passes(first));
  }

  // ordering.cc
  bool Less(const Word* left, const Word* right) const;
  std::uint32_t LowerBound(std::uint32_t first, std::uint32_t count, const Word* row) const;
  void UpdateList(Place& place, const Word* row, bool now_true);
  void OpenGap(Place& place, std::uint32_t at);
  void CloseGap(Place& place, std::uint32_t at);
  void Put(std::size_t at, const Word* row);
  void Move(std::size_t from, std::size_t to, std::size_t count);
  std::uint32_t Allocate(std::uint32_t size_class);
  void Release(std::uint32_t row, std::uint32_t size_class);

  // ordering_leaves.cc
  Leaf LeafAt(Place place, std::uint32_t number) const { return std::bit_cast<Leaf>(*RowAt(place.first + number)); }
  std::uint32_t StartOf(Place place, std::uint32_t number) const {
    return number == 0 ? 0 : LeafAt(place, number - 1).end;
  }
  std::uint32_t SizeOf(Place place, std::uint32_t number) const {
    return LeafAt(place, number).end - StartOf(place, number);
  }
  void SetLeaf(Place place, std::uint32_t number, Leaf leaf) {
    *RowAt(place.first + number) = std::bit_cast<Word>(leaf);
  }
  std::uint32_t LeafFor(Place place, const Word* row) const;
  List FindInLeaves(Place place, std::size_t position, std::size_t wanted, Window& window) const;
  void Split(Place& place);
  void UpdateLeaves(Place& place, const Word* row, bool now_true);
  void HalveLeaf(Place& place, std::uint32_t number);
  void JoinIfSmall(Place& place, std::uint32_t left);

  // What a search reads comes first, to share a cache line.
  std::pmr::vector<Word> pool_;
  std::uint8_t arity_;
  std::uint8_t width_;
  std::uint16_t given_;
  std::uint16_t signed_ = 0;        // A bit for each column of a row that holds Ints.
  std::uint32_t last_written_ = 0;  // A row of the pool, near which the next write often lies.
  Word only_place_ = 0;             // In place of `places_`, when no index is given.
  RowMap places_;
  std::pmr::vector<std::uint32_t> free_blocks_;  // The head of a chain for each size class.
};

}  // namespace htn
