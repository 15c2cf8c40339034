// Domains with more keys than change bits, and more methods than one group holds.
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

}  // namespace
}  // namespace htn
