// Ends the program when its time is up.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

namespace htn::cli {

/// Searches count steps and never look at a clock, so that they repeat. This looks for them, from another thread.
class Watchdog {
 public:
  /// Unless it is destroyed within `seconds`, prints an error about `subject`, with what is left in `doubt`, and exits
  /// with the status for a limit.
  Watchdog(std::optional<double> seconds, const std::string& subject, const char* doubt = "there may still be a plan");
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

 private:
  std::mutex mutex_;
  std::condition_variable woken_;
  bool dismissed_ = false;
  std::thread thread_;
};

}  // namespace htn::cli
