#include "cli/watchdog.h"

#include <absl/strings/str_cat.h>

#include <chrono>
#include <cstdlib>

#include "cli/console.h"

namespace htn::cli {

Watchdog::Watchdog(std::optional<double> seconds, const std::string& subject, const char* doubt) {
  if (!seconds) return;
  thread_ = std::thread([this, seconds, subject, doubt] {
    std::unique_lock lock(mutex_);
    if (woken_.wait_for(lock, std::chrono::duration<double>(*seconds), [this] { return dismissed_; })) return;
    ShowProgress("");
    PrintError(subject, absl::StrCat("the search reached the time limit of ", *seconds, " s; ", doubt));
    std::_Exit(static_cast<int>(ExitStatus::kFaultOrLimit));
  });
}

Watchdog::~Watchdog() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    dismissed_ = true;
  }
  woken_.notify_one();
  thread_.join();
}

}  // namespace htn::cli
