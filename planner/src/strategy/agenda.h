// The order in which a search takes up what it has left to do.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "htn/worldstate/internal/word.h"
#include "strategy/fingerprints.h"

namespace htn::strategy {

struct Order {
  enum class Methods : std::uint8_t { kWritten, kReversed, kShortest, kShuffled };

  Methods methods = Methods::kWritten;

  /// The job with the lowest weighted sum comes first, and the newest among equals. With no weights, it is depth-first.
  std::uint32_t work_weight = 0;      ///< Of the fewest methods and actions that are still to come.
  std::uint32_t distance_weight = 0;  ///< Of the milestones that do not hold.
  std::uint32_t depth_weight = 0;     ///< Of each turn of a recursion that has not ended.
  std::uint32_t stale_weight = 0;     ///< Of each such turn that gave no entry a value that is new to its call.
  std::uint32_t answer_weight = 0;    ///< Of each answer that its call has given already.
  std::uint32_t most_answers = 1;     ///< That count.

  bool shuffles_bindings = false;
  Word seed = 0;
};

struct Job {
  enum class Kind : std::uint8_t {
    kExpand,  ///< Takes the next choice of expansion `first`.
    kEnter,   ///< Begins the method of trace `second`, which is a choice of expansion `first`.
    kResume,  ///< Hands answer `second` to caller `first`.
  };

  Kind kind;
  std::uint32_t first;
  std::uint32_t second;
  std::uint32_t age = 0;
  Word cost = 0;
};

/// The cheapest job first, and the newest among equals.
class Agenda {
 public:
  bool empty() const { return stack_.empty() && heap_.empty(); }

  void Push(Job job) {
    job.age = ++pushed_;
    if (stack_.empty() || job.cost <= stack_.back().cost) {
      stack_.push_back(job);
    } else {
      PutBack(job);
    }
  }

  /// It keeps its age.
  void PutBack(const Job& job) {
    heap_.push_back(job);
    std::ranges::push_heap(heap_, kComesLater);
  }

  Job Pop() {
    const bool from_heap = stack_.empty() || (!heap_.empty() && kComesLater(stack_.back(), heap_.front()));
    if (from_heap) std::ranges::pop_heap(heap_, kComesLater);
    std::vector<Job>& jobs = from_heap ? heap_ : stack_;
    const Job job = jobs.back();
    jobs.pop_back();
    return job;
  }

  std::size_t bytes() const { return BytesOf(stack_, heap_); }

 private:
  static constexpr auto kComesLater = [](const Job& left, const Job& right) {
    return left.cost != right.cost ? left.cost > right.cost : left.age < right.age;
  };

  // Jobs that come in the reverse of their order lie on a stack, so that a depth-first order never pays for the heap.
  std::vector<Job> stack_;
  std::vector<Job> heap_;
  std::uint32_t pushed_ = 0;
};

}  // namespace htn::strategy
