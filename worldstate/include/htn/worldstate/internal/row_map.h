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
    return [this, base = dense_base_, size = dense_size_, cells = dense_.data()](Word index)
               __attribute__((always_inline)) {
                 if (index - base < size) [[likely]]
                   return cells + (index - base) * kWidth;
                 return FindHashed(&index, {1, kWidth});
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

  /// `FinderOf` with no branch, for as long as `is_dense`.
  auto BranchlessFinder() const {
    return [base = dense_base_, size = dense_size_, cells = reinterpret_cast<std::uintptr_t>(dense_.data()),
            initial = reinterpret_cast<std::uintptr_t>(initial_.data())](Word index) {
      const Word offset = index - base;
      const std::uintptr_t inside = cells + offset * sizeof(Word);
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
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

  /// Gives `visit` each row that does not hold the initial value, and its value, in no particular order.
  template <class Visit>
  void ForEach(Visit visit) const {
    for (Word offset = 0; offset < dense_size_ && dense_count_ != 0; ++offset) {
      const Word index = dense_base_ + offset;
      if (const Word* value = &dense_[offset * width_]; !IsInitial(value)) visit(&index, value);
    }
    for (std::size_t at = 0; at < hashed_.size() && hashed_count_ != 0; at += stride()) {
      if (const Word* row = &hashed_[at]; !IsInitial(row + arity_)) visit(row, row + arity_);
    }
  }

  /// Those rows, each followed by its value.
  std::vector<Word> Entries() const;

  std::uint32_t arity() const { return arity_; }
  std::uint32_t width() const { return width_; }
  std::size_t size() const { return dense_count_ + hashed_count_; }

 private:
  // Callers that know it pass constants, which unrolls the loops below.
  struct Shape {
    std::size_t arity;
    std::size_t width;
  };

  std::size_t stride() const { return arity_ + width_; }
  bool IsInitial(const Word* value, std::size_t width) const {
    return value[0] == initial_[0] && (width == 1 || value[1] == initial_[1]);
  }
  bool IsInitial(const Word* value) const { return IsInitial(value, width_); }

  std::size_t HomeOf(const Word* row, std::size_t arity) const {
    Word hash = 0;
    for (std::size_t i = 0; i < arity; ++i) {
      hash = (hash ^ row[i]) * 0x9e3779b97f4a7c15U;
      hash ^= hash >> 32;
    }
    return (hash * 0xbf58476d1ce4e5b9U >> 32) & slot_mask_;
  }

  // The row's slot, or the free one where it would go.
  [[gnu::always_inline]] const Word* SlotOf(const Word* row, Shape shape) const {
    for (std::size_t slot = HomeOf(row, shape.arity);; slot = (slot + 1) & slot_mask_) {
      const Word* held = &hashed_[slot * (shape.arity + shape.width)];
      Word difference = 0;
      for (std::size_t i = 0; i < shape.arity; ++i) difference |= held[i] ^ row[i];
      if (difference == 0 || IsInitial(held + shape.arity, shape.width)) return held;
    }
  }

  [[gnu::always_inline]] const Word* FindHashed(const Word* row, Shape shape) const {
    return hashed_count_ == 0 ? initial_.data() : SlotOf(row, shape) + shape.arity;
  }
  const Word* FindHashed(const Word* row) const;
  Cell Exchange(const Word* row, Cell value, Shape shape);
  void Erase(const Word* held, Shape shape);
  void MakeRoom(const Word* row);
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
