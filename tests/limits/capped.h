// Runs a test's body under a cap on memory and on processor time, so that a limit that fails to refuse cannot run wild.
#pragma once

#include <absl/base/config.h>

#include <cstddef>
#include <functional>

#include "cli/command_test.h"

namespace htn::test {

#if defined(ABSL_HAVE_ADDRESS_SANITIZER) || defined(ABSL_HAVE_THREAD_SANITIZER)
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;

/// The body runs in a child process, and the commands that it starts inherit the caps. A sanitizer reserves more
/// addresses than any cap would allow, so there only the time is capped.
void UnderCaps(const std::function<void()>& body, std::size_t bytes = 1024 * kMebibyte);

/// Matches a run that ends with `status`, and whose first message has a line, a column and `cause`.
::testing::Matcher<CommandResult> RefusesAtAPlace(int status, const std::string& cause);

}  // namespace htn::test
