// Telling whether something has been seen before, without keeping it.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "htn/worldstate/internal/word.h"

namespace htn::strategy {

/// Two independent hashes of a list of words.
struct Fingerprint {
  Word high = 0x243f6a8885a308d3U;
  Word low = 0x13198a2e03707344U;

  Fingerprint With(Word word) const { return {Mix(high ^ word), Mix(low + word * 0x9e3779b97f4a7c15U)}; }
  Fingerprint With(std::uint32_t first, std::uint32_t second) const { return With(Word{first} << 32 | second); }
  Fingerprint With(std::span<const Word> words) const {
    Fingerprint print = *this;
    for (const Word word : words) print = print.With(word);
    return print;
  }

  void Toggle(Fingerprint other) {
    high ^= other.high;
    low ^= other.low;
  }
};

/// Numbers by fingerprint. It compares 95 bits, so a billion entries have a chance of about 1 in 10^11 of a mix-up.
class FingerprintMap {
 public:
  /// The number that it has for this, which is `number` if it had none; and whether it had none.
  std::pair<std::uint32_t, bool> Insert(Fingerprint print, std::uint32_t number = 0) {
    if (size_ * 3 >= slots_.size() * 2) Grow();
    const Slot wanted{print.high, static_cast<std::uint32_t>(print.low) | 1, number};
    Slot& slot = SlotOf(wanted);
    if (slot.low != 0) return {slot.number, false};
    slot = wanted;
    ++size_;
    return {number, true};
  }

  std::size_t bytes() const { return slots_.size() * sizeof(Slot); }

 private:
  struct Slot {
    Word high;
    std::uint32_t low;  // Zero if the slot is free.
    std::uint32_t number;
  };

  Slot& SlotOf(const Slot& wanted) {
    for (std::size_t at = wanted.high;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.low == 0 || (slot.high == wanted.high && slot.low == wanted.low)) return slot;
    }
  }

  void Grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.empty() ? 64 : slots_.size() * 2));
    for (const Slot& slot : old) {
      if (slot.low != 0) SlotOf(slot) = slot;
    }
  }

  std::vector<Slot> slots_;
  std::size_t size_ = 0;
};

template <class... Vectors>
std::size_t BytesOf(const Vectors&... vectors) {
  return ((vectors.capacity() * sizeof(typename Vectors::value_type)) + ...);
}

}  // namespace htn::strategy
