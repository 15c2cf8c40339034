#include "limits/capped.h"

#include <gtest/gtest-spi.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

namespace htn::test {

void UnderCaps(const std::function<void()>& body, std::size_t bytes) {
  constexpr rlim_t kSeconds = kSanitized ? 120 : 30;
  std::fflush(nullptr);
  const pid_t child = fork();
  ASSERT_NE(child, -1);
  if (child == 0) {
    const rlimit time{kSeconds, kSeconds};
    const rlimit memory{bytes, bytes};
    EXPECT_EQ(setrlimit(RLIMIT_CPU, &time), 0);
    EXPECT_TRUE(kSanitized || setrlimit(RLIMIT_AS, &memory) == 0);
    [&]() noexcept { body(); }();  // An exception must not return to the parent's list of tests.
    std::fflush(nullptr);
    std::_Exit(::testing::Test::HasFailure() ? EXIT_FAILURE : EXIT_SUCCESS);
  }
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0) << "the capped body failed, or was killed";
}

::testing::Matcher<CommandResult> RefusesAtAPlace(int status, const std::string& cause) {
  return ::testing::FieldsAre(status, "", ::testing::ContainsRegex("^[^\n]+:[0-9]+:[0-9]+: error: [^\n]*" + cause));
}

namespace {

using CapTest = CommandTest;

TEST_F(CapTest, ABodyThatFailsIsAFailure) {
  EXPECT_NONFATAL_FAILURE(UnderCaps([] { std::_Exit(EXIT_FAILURE); }), "the capped body failed");
}

TEST_F(CapTest, ACommandThatMeetsTheCapSaysSo) {
  if (kSanitized) GTEST_SKIP();
  Write("loop.htn", "action A { }  root task Loop { method again { A, Loop, A } }");
  const auto body = [&] {
    EXPECT_THAT(Htn("plan loop.htn --max-depth 4000000000 --max-steps 4000000000 --max-memory 8GB"),
                Ends(3, "htn: error: stopped, because the system has no more memory"));
  };
  UnderCaps(body, 128 * kMebibyte);
}

}  // namespace
}  // namespace htn::test
