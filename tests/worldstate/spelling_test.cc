#include "htn/worldstate/internal/spelling.h"

#include <gtest/gtest.h>

namespace htn {
namespace {

constexpr std::string_view kKnownNames[] = {"wealth", "health", "Guard.Ammo", "x"};

TEST(DidYouMeanTest, FindsTheNearestName) {
  for (const char* slip : {"helth", "heatlh", "healthy", "HEALTH"}) {
    EXPECT_EQ(DidYouMean(slip, kKnownNames), "; did you mean 'health'?") << slip;
  }
  EXPECT_EQ(DidYouMean("ammo", kKnownNames), "; did you mean 'Guard.Ammo'?");
}

TEST(DidYouMeanTest, SaysNothingOfDistantNames) {
  EXPECT_EQ(DidYouMean("stamina", kKnownNames), "");
  EXPECT_EQ(DidYouMean("y", kKnownNames), "");
  EXPECT_EQ(DidYouMean(std::string(1'000'000, 'h'), kKnownNames), "");
}

}  // namespace
}  // namespace htn
