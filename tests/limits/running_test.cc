// The rows of docs/limits.md for a search, a tick and an agent, each at its default.
#include "agent/rig.h"
#include "limits/capped.h"
#include "record.h"
#include "support/repeated.h"

namespace htn::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

using SearchLimitTest = CommandTest;

TEST_F(SearchLimitTest, Depth) {
  Write("d.htn", "action A { }  task Count(n: Int) { method end when n == 1 { }  method on { Count(n - 1), A } }");
  const auto body = [&] {
    EXPECT_THAT(Htn("plan d.htn --task 'Count(250000)'"), Prints(::testing::SizeIs(2 * 249'999)));
    EXPECT_THAT(Htn("plan d.htn --task 'Count(250001)'"), RefusesAtAPlace(3, "depth limit of 250000 .* Count"));
  };
  UnderCaps(body, 256 * kMebibyte);
}

TEST_F(SearchLimitTest, Steps) {
  if (kSanitized) GTEST_SKIP();
  Write("d.htn", "task Try(n: Int) { method m when ?i in 1..n and i * i < 0 { } }");
  UnderCaps([&] {
    EXPECT_THAT(Htn("plan d.htn --task 'Try(19999000)'"), Ends(1, "d.htn: no plan"));
    EXPECT_THAT(Htn("plan d.htn --task 'Try(2000000000)'"), RefusesAtAPlace(3, "limit of 20000000 steps"));
  });
}

TEST_F(SearchLimitTest, Stacks) {
  if (kSanitized) GTEST_SKIP();
  Write("d.htn", "key k: Int  action A(n: Int) { }  root task T { method m { " + Repeated("A(k) ", 1000) + "T } }");
  UnderCaps([&] { EXPECT_THAT(Htn("plan d.htn"), RefusesAtAPlace(3, "limit of 268435456 bytes")); });
}

TEST_F(SearchLimitTest, TablesOfAStrategy) {
  Write(
      "d.htn",
      "key k: Int  action A { effect k += 1 }  root thorough task T { method end when k < 0 { }  method m { A, T } }");
  UnderCaps([&] { EXPECT_THAT(Htn("plan d.htn --max-memory 1MB"), RefusesAtAPlace(3, "limit of 1048576 bytes")); });
}

TEST(StateLimitTest, TrueEntriesOfABoundKey) {
  if (kSanitized) GTEST_SKIP();
  const auto body = [] {
    constexpr std::int64_t kMost = 33'554'432;
    WorldState state(Compile("key seen[Int]: Bool  task T { method m when seen[?i] { } }").domain->schema());
    const KeyInfo* key = state.schema().Find("seen");
    const auto write = [&](Word index, Word value) { return state.Write({key, &index, {value, 0}}); };
    bool accepted = true;
    for (Word index = 0; index < kMost; ++index) accepted &= write(index, 1).ok();
    EXPECT_TRUE(accepted);
    EXPECT_THAT(std::string(write(kMost, 1).message()), HasSubstr("key 'seen' is at the limit of 33554432"));
    EXPECT_EQ(state.Get("seen", {kMost}), Value(false));
    EXPECT_TRUE(write(5, 1).ok() && write(kMost - 1, 0).ok() && write(kMost, 1).ok());
  };
  UnderCaps(body, 4096 * kMebibyte);
}

TEST(TickLimitTest, Steps) {
  const auto notices = [](int steps) {
    Rig rig("operator O  action A { }  action B { do O }  root task T { method m { " + Repeated("A ", steps - 1) +
            "B } }");
    rig.Start().Tick();
    return rig.notices;
  };
  UnderCaps([&] {
    EXPECT_THAT(notices(1000), IsEmpty());
    EXPECT_THAT(notices(1001), ElementsAre(HasSubstr("the tick was ended after 1000 steps")));
  });
}

TEST(TickLimitTest, TasksAsNodes) {
  const auto notices = [](int tasks) {
    Rig rig(absl::StrCat(Numbered("task T$ { method m { A$ } }  action A$ { do T& }\n", tasks), "operator T", tasks,
                         "  always T0"));
    rig.Start().Tick();
    return rig.notices;
  };
  UnderCaps([&] {
    EXPECT_THAT(notices(16), IsEmpty());
    EXPECT_THAT(notices(17), ElementsAre(HasSubstr("depth limit of 16")));
  });
}

TEST(TickLimitTest, ChangesThatCallbacksAskFor) {
  UnderCaps([] {
    Rig rig("machine M { state On  state Off }  always M");
    int changes = 0;
    rig.options.on_state_change = [&](Call& call, const StateChange& change) {
      ++changes;
      call.state().Set("M", Tag(change.to == "On" ? "Off" : "On"));
    };
    rig.Start().Tick();
    EXPECT_EQ(changes, 1 + 100);  // The first is the machine's start.
    rig.Tick();
    EXPECT_EQ(changes, 1 + 200);
  });
}

TEST(AgentLimitTest, Streaks) {
  UnderCaps([] {
    Rig rig("key door: Int  action Try(n: Int) { retry 1us  do check false }  always Try(door)");
    const Agent& agent = rig.Start();
    auto fail_after = [&, door = 0](Duration elapsed) mutable {
      rig.Set("door", ++door);
      rig.Tick(elapsed);
      return agent.record().memories->rests.all().size() - 1;  // That one still rests.
    };
    for (int failure = 0; failure < 1030; ++failure) fail_after(Duration(1));
    EXPECT_EQ(fail_after(Duration(1)), 1024);
    EXPECT_EQ(fail_after(std::chrono::seconds(121)), 32);
  });
}

}  // namespace
}  // namespace htn::test
