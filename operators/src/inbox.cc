#include "htn/operators/internal/inbox.h"

#include <memory>

namespace htn::engine {
namespace {

std::uint64_t Encode(Inbox::Report report) { return std::uint64_t{report.token} << 32 | (report.success ? 3U : 1U); }
Inbox::Report Decode(std::uint64_t word) { return {static_cast<Token>(word >> 32), (word & 2) != 0}; }

}  // namespace

Inbox::~Inbox() {
  if (const std::uint64_t word = word_.load(); !IsReport(word)) delete QueueAt(word);
}

void Inbox::Post(Report report) {
  std::uint64_t word = word_.load(std::memory_order_acquire);
  while (word == 0 || IsReport(word)) {
    if (word == 0) {
      if (word_.compare_exchange_weak(word, Encode(report))) return;
      continue;
    }
    auto* queue = new Queue;
    queue->reports = {Decode(word), report};
    if (word_.compare_exchange_strong(word, reinterpret_cast<std::uintptr_t>(queue))) return;
    delete queue;
  }
  Queue& queue = *QueueAt(word);
  const std::scoped_lock lock(queue.mutex);
  queue.reports.push_back(report);
  queue.waiting.store(true, std::memory_order_release);
}

bool Inbox::Take(Report& report) {
  std::uint64_t word = word_.load(std::memory_order_acquire);
  if (IsReport(word) && word_.compare_exchange_strong(word, 0)) {
    report = Decode(word);
    return true;
  }
  if (word == 0) return false;
  Queue& queue = *QueueAt(word);
  const std::scoped_lock lock(queue.mutex);
  if (queue.reports.empty()) return false;
  report = queue.reports[queue.taken++];
  if (queue.taken == queue.reports.size()) {
    queue.reports.clear();
    queue.taken = 0;
    queue.waiting.store(false, std::memory_order_release);
  }
  return true;
}

}  // namespace htn::engine
