#include "htn/worldstate/internal/row_map.h"

#include <algorithm>
#include <bit>

namespace htn {
namespace {

// The longest array that so many entries may take.
Word DenseLimit(std::size_t count) { return 16 + 8 * count; }

// Too few for a call of `memmove` to pay. The empty `asm` keeps the compiler from making one of the loop.
[[gnu::always_inline]] inline void CopyFew(const Word* from, std::size_t count, Word* to) {
  for (std::size_t i = 0; i < count; ++i) {
    Word word = from[i];
    asm("" : "+r"(word));
    to[i] = word;
  }
}

// Whether so few entries are left in so many places that going through those would be most of a `Clear`.
bool IsFarTooLarge(std::size_t places, std::size_t count) { return places > 4096 && places > 64 * count; }

}  // namespace

RowMap::RowMap(std::uint32_t arity, std::uint32_t width, Cell initial, std::pmr::memory_resource* memory)
    : arity_(arity), width_(width), dense_(memory), initial_(initial), hashed_(memory) {}

const Word* RowMap::FindHashed(const Word* row) const {
  if (width_ == 1 && arity_ == 1) return FindHashed(row, {1, 1});
  if (width_ == 1 && arity_ == 2) return FindHashed(row, {2, 1});
  return FindHashed(row, {arity_, width_});
}

Cell RowMap::Exchange(const Word* row, Cell value) {
  if (width_ == 1 && arity_ == 1) return Exchange(row, value, {1, 1});
  if (width_ == 1 && arity_ == 2) return Exchange(row, value, {2, 1});
  return Exchange(row, value, {arity_, width_});
}

[[gnu::always_inline]] inline Cell RowMap::Exchange(const Word* row, Cell value, Shape shape) {
  const bool is_initial = IsInitial(value.data(), shape.width);
  const auto exchange_at = [&](const Word* held) {
    const Cell old{held[0], shape.width == 2 ? held[1] : 0};
    CopyFew(value.data(), shape.width, const_cast<Word*>(held));
    return old;
  };
  const auto find_dense = [&]() __attribute__((always_inline)) {
    return shape.arity > 1 ? nullptr : FindDense(shape.arity == 0 ? 0 : *row, shape.width);
  };
  const Word* dense = find_dense();
  if (dense == nullptr && (hashed_count_ == 0 || 2 * hashed_count_ > slot_mask_)) [[unlikely]] {
    if (IsInitial(FindHashed(row))) {
      if (is_initial) return initial_;
      MakeRoom(row);
      dense = find_dense();
    }
  }
  if (dense != nullptr) {
    dense_count_ += static_cast<int>(IsInitial(dense, shape.width)) - static_cast<int>(is_initial);
    return exchange_at(dense);
  }
  Word* slot = const_cast<Word*>(SlotOf(row, shape));
  const bool was_initial = IsInitial(slot + shape.arity, shape.width);
  CopyFew(row, shape.arity, slot);
  const Cell old = exchange_at(slot + shape.arity);
  hashed_count_ += static_cast<int>(was_initial) - static_cast<int>(is_initial);
  if (is_initial && !was_initial) Erase(slot, shape);
  return old;
}

// Moves later rows back rather than leave a marker, so that a map in steady use never needs rebuilding.
[[gnu::always_inline]] inline void RowMap::Erase(const Word* held, Shape shape) {
  const std::size_t words = shape.arity + shape.width;
  std::size_t slot = (held - hashed_.data()) / words;
  for (std::size_t next = (slot + 1) & slot_mask_;; next = (next + 1) & slot_mask_) {
    held = &hashed_[next * words];
    if (IsInitial(held + shape.arity, shape.width)) break;
    if (((next - HomeOf(held, shape.arity)) & slot_mask_) < ((next - slot) & slot_mask_)) continue;
    CopyFew(held, words, &hashed_[slot * words]);
    slot = next;
  }
  CopyFew(initial_.data(), shape.width, &hashed_[slot * words + shape.arity]);
}

void RowMap::MakeRoom(const Word* row) {
  if (arity_ <= 1 && hashed_count_ == 0 && Widen(arity_ == 0 ? 0 : *row)) return;
  if (hashed_.empty() || 2 * hashed_count_ > slot_mask_) Rebuild();
}

// Offsets wrap around, so the array may span zero as an Int or as an EntityId.
bool RowMap::Widen(Word index) {
  if (dense_count_ == 0) {
    if (dense_size_ == 0) ResetDense(index, 1);
    dense_base_ = index;
    return true;
  }
  const Word above = index - (dense_base_ + dense_size_ - 1);
  const Word below = dense_base_ - index;
  const Word needed = std::min(above, below);
  if (needed > DenseLimit(dense_count_) || dense_size_ + needed > DenseLimit(dense_count_)) return false;
  const Word added = std::max(needed, dense_size_ / 2);
  const std::pmr::vector<Word> old = std::move(dense_);
  const Word shift = below < above ? added : 0;
  ResetDense(dense_base_ - shift, dense_size_ + added);
  std::copy(old.begin(), old.end(), &dense_[shift * width_]);
  return true;
}

// Gives the array the stretch that holds the most entries, and leaves room to hash as many again as there are.
void RowMap::Rebuild() {
  const std::vector<Word> entries = Entries();
  const std::size_t count = size();
  std::size_t best_first = 0;
  std::size_t best_count = 0;
  std::vector<Word> indexes;
  if (arity_ == 1) {
    for (std::size_t at = 0; at < entries.size(); at += stride()) indexes.push_back(entries[at]);
    // A stretch with half of the entries reaches the middle one, so those far from that need no sorting.
    std::nth_element(indexes.begin(), indexes.begin() + count / 2, indexes.end(), std::less<std::int64_t>());
    const Word lowest = count == 0 ? 0 : indexes[count / 2] - DenseLimit(count);
    std::erase_if(indexes, [&](Word index) { return index - lowest > 2 * DenseLimit(count); });
    std::sort(indexes.begin(), indexes.end(), std::less<std::int64_t>());
    for (std::size_t first = 0, last = 0; last < indexes.size(); ++last) {
      while (indexes[last] - indexes[first] >= DenseLimit(count)) ++first;
      if (last - first + 1 > best_count) best_first = first, best_count = last - first + 1;
    }
  }
  if (2 * best_count < count) best_count = 0;
  ResetDense(best_count == 0 ? 0 : indexes[best_first],
             best_count == 0 ? 0 : indexes[best_first + best_count - 1] - indexes[best_first] + 1);
  ResetHashed(std::bit_ceil(std::max<std::size_t>({4, 2 * (count - best_count) + 2, count / 2})));
  dense_count_ = hashed_count_ = 0;
  for (std::size_t at = 0; at < entries.size(); at += stride()) {
    const Word* row = &entries[at];
    if (const Word* dense = FindDense(*row, width_)) {
      CopyFew(row + arity_, width_, const_cast<Word*>(dense));
      ++dense_count_;
    } else {
      CopyFew(row, stride(), const_cast<Word*>(SlotOf(row, {arity_, width_})));
      ++hashed_count_;
    }
  }
}

void RowMap::ResetDense(Word base, Word size) {
  dense_base_ = base;
  dense_size_ = size;
  dense_.resize(size * width_);
  for (std::size_t at = 0; at < dense_.size(); at += width_) CopyFew(initial_.data(), width_, &dense_[at]);
}

void RowMap::ResetHashed(std::size_t slots) {
  slot_mask_ = slots - 1;
  hashed_.resize(slots * stride());
  for (std::size_t at = arity_; at < hashed_.size(); at += stride()) CopyFew(initial_.data(), width_, &hashed_[at]);
}

void RowMap::Clear() {
  if (dense_count_ != 0)
    ResetDense(dense_base_, IsFarTooLarge(dense_size_, dense_count_) ? dense_size_ / 4 : dense_size_);
  if (hashed_count_ != 0) ResetHashed(IsFarTooLarge(slot_mask_, hashed_count_) ? (slot_mask_ + 1) / 4 : slot_mask_ + 1);
  dense_count_ = hashed_count_ = 0;
}

std::vector<Word> RowMap::Entries() const {
  std::vector<Word> entries(size() * stride());
  ForEach([&, next = entries.data()](const Word* row, const Word* value) mutable {
    CopyFew(row, arity_, next);
    CopyFew(value, width_, next + arity_);
    next += stride();
  });
  return entries;
}

}  // namespace htn
