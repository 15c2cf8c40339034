// The entries of one indexed key.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <vector>

#include "htn/worldstate/internal/word.h"

namespace htn {

/// A map from a row of words to a value, in which every row starts with the same initial value. Rows of one word that
/// lie close together are a plain array; the others are hashed. Abseil's maps need the row's length at compile time.
class alignas(64) RowMap {
 public:
  RowMap(std::uint32_t arity, std::uint32_t width, Cell initial, std::pmr::memory_resource* memory);

  /// The value of a row of one word, or null if that is not in the array.
  const Word* FindDense(Word index, std::uint32_t width) const {
    const Word offset = index - dense_base_;
    return offset < dense_size_ ? dense_.data() + offset * width : nullptr;
  }

  /// `Find` for rows of one word, as a function that keeps the array's bounds at hand.
  template <std::uint32_t kWidth>
  auto FinderOf() const {
    return [this, base = dense_base_, size = dense_size_, cells = dense_.data()](Word index) {
      if (index - base < size) [[likely]]
        return cells + (index - base) * kWidth;
      return FindOutside(index);
    };
  }

  /// Whether the array holds every index of a sorted list, given the first and the last.
  bool Covers(Word first, Word last) const {
    return first - dense_base_ <= last - dense_base_ && last - dense_base_ < dense_size_;
  }

  /// `FinderOf` for indexes that the array covers.
  template <std::uint32_t kWidth>
  auto DenseFinderOf() const {
    constexpr Word kBytes = kWidth * sizeof(Word);
    return [origin = reinterpret_cast<std::uintptr_t>(dense_.data()) - dense_base_ * kBytes](Word index) {
      return reinterpret_cast<const Word*>(origin + index * kBytes);  // NOLINT(performance-no-int-to-ptr)
    };
  }

  /// `FinderOf` with no branch and no call, for as long as `is_dense`.
  auto BranchlessFinder() const {
    return [base = dense_base_, size = dense_size_, cells = reinterpret_cast<std::uintptr_t>(dense_.data()),
            initial = reinterpret_cast<std::uintptr_t>(initial_.data())](Word index) {
      const Word offset = index - base;
      const std::uintptr_t inside = cells + offset * sizeof(Word);
      return reinterpret_cast<const Word*>(__builtin_expect_with_probability(offset < size, 1, 0.5) ? inside : initial);
    };
  }
  bool is_dense() const { return hashed_count_ == 0; }

  /// Valid until the next change.
  const Word* Find(const Word* row) const {
    const Word* value = FindDense(arity_ == 0 ? 0 : *row, width_);
    return value != nullptr ? value : FindHashed(row);
  }

  /// Gives the value that was there.
  Cell Exchange(const Word* row, Cell value);

  /// Keeps the memory.
  void Clear();

  /// Each row that does not hold the initial value, followed by its value, in no particular order.
  std::vector<Word> Entries() const;

  std::uint32_t arity() const { return arity_; }
  std::uint32_t width() const { return width_; }
  std::size_t size() const { return dense_count_ + hashed_count_; }

 private:
  std::size_t stride() const { return arity_ + width_; }
  bool IsInitial(const Word* value) const {
    return value[0] == initial_[0] && (width_ == 1 || value[1] == initial_[1]);
  }
  std::size_t HomeOf(const Word* row) const;
  std::size_t SlotOf(const Word* row) const;
  const Word* FindHashed(const Word* row) const;
  [[gnu::pure]] const Word* FindOutside(Word index) const;
  void EraseSlot(std::size_t slot);
  void Insert(const Word* row, Cell value);
  bool Widen(Word index);
  void Rebuild();
  void ResetDense(Word base, Word size);
  void ResetHashed(std::size_t slots);

  // What a search reads comes first, to share a cache line.
  Word dense_base_ = 0;
  Word dense_size_ = 0;
  std::uint32_t hashed_count_ = 0;
  std::uint8_t arity_;
  std::uint8_t width_;
  std::pmr::vector<Word> dense_;
  Cell initial_;
  std::pmr::vector<Word> hashed_;  // Open addressing; a slot with the initial value is free.
  std::uint32_t slot_mask_ = 0;
  std::uint32_t dense_count_ = 0;
};

}  // namespace htn
