// More keys than change bits, more methods than one group holds, and long runs of tail calls.
#include "agent/rig.h"

namespace htn {
namespace {

constexpr int kAlarms = 600;

std::string ManyAlarms() {
  std::string keys = "key unread: Int  operator Work(n: Int)  action Do(n: Int) { do Work(n) }\n";
  std::string methods;
  for (int i = 0; i < kAlarms; ++i) {
    absl::StrAppend(&keys, "key alarm", i, ": Bool\n");
    absl::StrAppend(&methods, "method m", i, " when alarm", i, " { Do(", i, ") }\n");
  }
  return absl::StrCat(keys, "root task Live { ", methods, " method idle { Do(-1) } }");
}

TEST(LargeDomainTest, EachMethodTakesOverOnItsOwnNewsAlone) {
  Rig rig(ManyAlarms());
  rig.Start();
  EXPECT_EQ(rig.Tick(), "begin Work(-1)");
  for (int i = 0; i < kAlarms; ++i) {
    rig.Set("unread", i + 1);
    EXPECT_EQ(rig.Tick(), "");
    rig.Set(absl::StrCat("alarm", i), true);
    EXPECT_EQ(rig.Tick(), absl::StrCat("abort Work, begin Work(", i, ")"));
    rig.Set(absl::StrCat("alarm", i), false);
    rig.Complete("Work");
    EXPECT_EQ(rig.Tick(), "begin Work(-1)");
  }
}

TEST(LargeDomainTest, NewsReachesEachTaskAroundALongRecursion) {
  for (const auto& [key, reaction] :
       {std::pair("alarm", "abort Work, begin Work(-1)"), std::pair("ride", "abort Work, begin Work(-2)"),
        std::pair("blocked", "abort Work, begin Work(-3)"), std::pair("bored", "")}) {
    Rig rig(R"(
      key alarm: Bool  key ride: Bool  key blocked: Bool  key bored: Bool
      operator Work(n: Int)
      action Do(n: Int) { do Work(n) }
      action Skip { }
      root task Live { method flee when alarm { Do(-1) }  method go { Prepare(2), Travel }  method stay { Do(-3) } }
      task Prepare(n: Int) {
        method sulk when bored { Do(-4) }  method done when n == 0 { }  method on when n > 0 { Skip, Prepare(n - 1) }
      }
      task Travel { method ride when ride { Do(-2) }  method walk while not blocked { Walk(50) } }
      task Walk(n: Int) { method there when n == 0 { }  method on { Do(n), Walk(n - 1) } })");
    rig.Start();
    for (int step = 50; step > 20; --step) {
      if (step != 50) rig.Complete("Work");
      ASSERT_EQ(rig.Tick(), absl::StrCat("begin Work(", step, ")"));
    }
    rig.Set(key, true);
    EXPECT_EQ(rig.Tick(), reaction) << key;
  }
}

}  // namespace
}  // namespace htn
