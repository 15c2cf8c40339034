#include "htn/worldstate/internal/row_map.h"

#include <algorithm>
#include <bit>

namespace htn {
namespace {

// The longest array that so many entries may take.
Word DenseLimit(std::size_t count) { return 16 + 8 * count; }

}  // namespace

RowMap::RowMap(std::uint32_t arity, std::uint32_t width, Cell initial, std::pmr::memory_resource* memory)
    : arity_(arity), width_(width), dense_(memory), initial_(initial), hashed_(memory) {}

const Word* RowMap::FindHashed(const Word* row) const {
  if (width_ == 1 && arity_ == 1) return FindHashed(row, {1, 1});
  if (width_ == 1 && arity_ == 2) return FindHashed(row, {2, 1});
  return FindHashed(row, {arity_, width_});
}

Cell RowMap::Exchange(const Word* row, Cell value) {
  const Word* dense = FindDense(arity_ == 0 ? 0 : *row, width_);
  Word* held = const_cast<Word*>(dense != nullptr ? dense : FindHashed(row));
  const Cell old{held[0], width_ == 2 ? held[1] : 0};
  const bool was_initial = IsInitial(held);
  const bool is_initial = IsInitial(value.data());
  if (dense != nullptr || !(was_initial || is_initial)) {
    held[0] = value[0];
    if (width_ == 2) held[1] = value[1];
    dense_count_ += static_cast<int>(was_initial) - static_cast<int>(is_initial);
  } else if (!was_initial) {
    EraseSlot((held - hashed_.data()) / stride());
  } else if (!is_initial) {
    Insert(row, value);
  }
  return old;
}

// Moves later rows back rather than leave a marker, so that a map in steady use never needs rebuilding.
void RowMap::EraseSlot(std::size_t slot) {
  for (std::size_t next = (slot + 1) & slot_mask_;; next = (next + 1) & slot_mask_) {
    const Word* held = &hashed_[next * stride()];
    if (IsInitial(held + arity_)) break;
    if (((next - HomeOf(held, arity_)) & slot_mask_) < ((next - slot) & slot_mask_)) continue;
    std::copy_n(held, stride(), &hashed_[slot * stride()]);
    slot = next;
  }
  std::copy_n(initial_.begin(), width_, &hashed_[slot * stride() + arity_]);
  --hashed_count_;
}

void RowMap::Insert(const Word* row, Cell value) {
  if (arity_ <= 1 && hashed_count_ == 0 && Widen(arity_ == 0 ? 0 : *row)) {
    Exchange(row, value);
  } else if (hashed_.empty() || 2 * hashed_count_ > slot_mask_) {
    Rebuild();
    Exchange(row, value);
  } else {
    Word* held = SlotOf(row);
    std::copy_n(value.begin(), width_, std::copy_n(row, arity_, held));
    ++hashed_count_;
  }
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
    std::sort(indexes.begin(), indexes.end(), std::less<std::int64_t>());
    for (std::size_t first = 0, last = 0; last < count; ++last) {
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
      std::copy_n(row + arity_, width_, const_cast<Word*>(dense));
      ++dense_count_;
    } else {
      std::copy_n(row, stride(), SlotOf(row));
      ++hashed_count_;
    }
  }
}

void RowMap::ResetDense(Word base, Word size) {
  dense_base_ = base;
  dense_size_ = size;
  dense_.resize(size * width_);
  for (std::size_t at = 0; at < dense_.size(); at += width_) std::copy_n(initial_.begin(), width_, &dense_[at]);
}

void RowMap::ResetHashed(std::size_t slots) {
  slot_mask_ = slots - 1;
  hashed_.resize(slots * stride());
  for (std::size_t at = arity_; at < hashed_.size(); at += stride())
    std::copy_n(initial_.begin(), width_, &hashed_[at]);
}

void RowMap::Clear() {
  if (dense_count_ != 0) ResetDense(dense_base_, dense_size_);
  if (hashed_count_ != 0) ResetHashed(slot_mask_ + 1);
  dense_count_ = hashed_count_ = 0;
}

std::vector<Word> RowMap::Entries() const {
  std::vector<Word> entries;
  entries.reserve(size() * stride());
  for (Word offset = 0; offset < dense_size_; ++offset) {
    const Word* value = &dense_[offset * width_];
    if (IsInitial(value)) continue;
    if (arity_ == 1) entries.push_back(dense_base_ + offset);
    entries.insert(entries.end(), value, value + width_);
  }
  for (std::size_t at = 0; at < hashed_.size(); at += stride()) {
    const Word* row = &hashed_[at];
    if (!IsInitial(row + arity_)) entries.insert(entries.end(), row, row + stride());
  }
  return entries;
}

}  // namespace htn
