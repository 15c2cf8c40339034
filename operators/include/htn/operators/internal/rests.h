// The actions that have failed, and how long each stays out of plans.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <limits>
#include <memory_resource>
#include <vector>

#include "htn/domain/domain.h"

namespace htn::engine {

inline constexpr std::int64_t kNever = std::numeric_limits<std::int64_t>::max();

/// The time that lies `span` after `start`, or the last one there is.
inline std::int64_t After(std::int64_t start, std::int64_t span) {
  std::int64_t sum = 0;
  return __builtin_add_overflow(start, span, &sum) ? (span > 0 ? kNever : 0) : sum;
}

class Rests {
 public:
  /// A streak of failures outlasts its rest, and its arguments may name an entity that will never be seen again. So
  /// only the latest few are kept for good, and a bounded number of others for a while.
  static constexpr std::size_t kLastingStreaks = 32;
  static constexpr std::size_t kMostStreaks = 1024;
  static constexpr std::int64_t kStreakLife = 120'000'000;

  static constexpr int kMostDoublings = 6;

  struct Rest {
    Word key;  ///< A hash of the action's name and of the arguments that count.
    std::int64_t until;
    std::uint32_t action;
    std::uint8_t failures;
    bool ended;
  };

  explicit Rests(std::pmr::memory_resource* memory) : rests_(memory) {}

  static Word KeyOf(const Domain& domain, std::uint32_t action, const Word* arguments);

  bool IsResting(Word key) const;
  void NoteFailure(Word key, std::uint32_t action, std::int64_t now, std::int64_t retry);
  void NoteSuccess(Word key);

  /// Ends the rests that are due, and says each one's action.
  void EndDue(std::int64_t now, absl::FunctionRef<void(std::uint32_t)> on_end);

  bool empty() const { return rests_.empty(); }
  std::int64_t next_end() const { return next_end_; }

  /// A bit for each resting action, at its number modulo 64.
  Word resting_bits() const { return resting_bits_; }

  /// For saving and loading.
  const std::pmr::vector<Rest>& all() const { return rests_; }
  void Restore(const Rest& rest);

 private:
  std::size_t LowerBound(Word key) const;
  void Summarise(const Rest& rest);
  void ForgetOldest(std::size_t count);

  std::pmr::vector<Rest> rests_;  // By key.
  std::int64_t next_end_ = kNever;
  Word resting_bits_ = 0;
};

}  // namespace htn::engine
