// Reports of operators, which may come from any thread.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "htn/operators/operator.h"

namespace htn::engine {

/// One word, which holds a single report by itself. The first time that two are waiting it becomes, for good, the
/// address of a queue.
class Inbox {
 public:
  struct Report {
    Token token;
    bool success;
  };

  Inbox() = default;
  Inbox(const Inbox&) = delete;
  Inbox& operator=(const Inbox&) = delete;
  ~Inbox();

  void Post(Report report);

  bool empty() const {
    const std::uint64_t word = word_.load(std::memory_order_acquire);
    return word == 0 || (!IsReport(word) && !QueueAt(word)->waiting.load(std::memory_order_acquire));
  }

  /// Takes the oldest report. Only the agent's own thread may.
  bool Take(Report& report);

 private:
  struct Queue {
    std::mutex mutex;
    std::vector<Report> reports;
    std::size_t taken = 0;
    std::atomic<bool> waiting = true;
  };

  static bool IsReport(std::uint64_t word) { return (word & 1) != 0; }
  static Queue* QueueAt(std::uint64_t word) {
    return reinterpret_cast<Queue*>(static_cast<std::uintptr_t>(word));  // NOLINT(performance-no-int-to-ptr)
  }

  std::atomic<std::uint64_t> word_ = 0;
};

}  // namespace htn::engine
