// An agent can stay in a recursion for ever, and forgetting the calls that it has passed changes nothing that it does.
#include <absl/strings/str_replace.h>

#include "agent/rig.h"
#include "htn/planner/snapshot.h"
#include "model/vocabulary.h"

namespace htn {
namespace {

constexpr const char* kWalker = R"(
  key steps: Int
  key alarm: Int = -1
  key barred: Int = -1
  key done: Int
  key mark[Int]: Bool
  operator Move(n: Int)
  operator Run(n: Int)
  action Walk(n: Int) { effect steps += 1  do Move(n) }
  action Flee(n: Int) { do Run(n) }
  task Stride(n: Int) { method stride finally done += 1 { Walk(n) } }
)";

constexpr std::uint32_t kTightDepth = 30;

// Gives the calls of the last tick.
std::string WalkOn(Rig& rig, int rounds) {
  std::string log;
  for (int round = 0; round < rounds && rig.ticked_cleanly; ++round) {
    if (rig.tokens.contains("Move")) rig.Complete("Move");
    log = rig.Tick();
  }
  return log;
}

TEST(TailCallTest, AnEndlessRecursionStaysShallow) {
  for (const char* tasks : {
           "root task T { method m { Walk(0), pause, T } }",
           "root task T { method flee when alarm >= 0 { Flee(0) }  method m while barred < 0 { Stride(0), pause, T } }",
           "root task T { commit method m { Walk(0), pause, Walk(1), U } }  task U { method m { Walk(2), T } }",
           R"(root task T by score {
                method a score steps % 2 { Walk(0), pause, T }
                method b score 0.5 { Walk(1), pause, T }
              })",
           R"(root task Live { method m finally done = 0 { T(0), Flee(0) } }
              task T(n: Int) {
                method flee when alarm >= 0 { Flee(alarm) }
                method end when n < 0 { }
                method m { Walk(n), pause, T(n + 1) }
              })",
           R"(root task Live { method m { T(0) } }
              task T(n: Int) { method flee when alarm == n { Flee(n) }  method m while barred != n { Walk(n), pause, T((n + 1) % 5) } })",
           "root task Live { method m { for ?i in 1..1000 { Walk(i), pause } } }",
           "task T { method m { Walk(0), pause, T } }  always T",
       }) {
    Rig rig(std::string(kWalker) + tasks);
    rig.options.limits.depth = kTightDepth;
    rig.Start();
    EXPECT_THAT(WalkOn(rig, 301), ::testing::StartsWith("begin Move")) << tasks;
    EXPECT_THAT(rig.notices, ::testing::IsEmpty()) << tasks;
    EXPECT_EQ(rig.Get("steps"), Int(300)) << tasks;
  }
}

TEST(TailCallTest, SoDoesOneWhoseGoalKeepsMovingAway) {
  Rig rig(std::string(kWalker) + "root task T { method end when steps > done + 2 { }  method m { Walk(0), T } }");
  rig.options.limits.depth = kTightDepth;
  rig.Start().Tick();
  for (int round = 1; round <= 100; ++round) {
    rig.Set("done", round);
    rig.Tick();
    ASSERT_EQ(WalkOn(rig, 1), "begin Move(0)");
  }
  EXPECT_THAT(rig.notices, ::testing::IsEmpty());
}

TEST(TailCallTest, CallsThatDifferStillCount) {
  Rig rig(std::string(kWalker) + R"(
    root task Live { method m { T(0) } }
    task T(n: Int) { method flee when alarm == n { Flee(n) }  method m { Walk(n), pause, T(n + 1) } })");
  rig.Start();
  EXPECT_EQ(WalkOn(rig, 41), "begin Move(40)");
  rig.Set("alarm", 17);
  EXPECT_EQ(rig.Tick(), "abort Move, begin Run(17)");
}

// The same run, with `Tail` as nothing or as a task that does nothing. The latter leaves no call a tail call.
std::string RunWith(const std::string& tail, std::uint64_t seed, bool restarts) {
  Rig rig(kWalker + absl::StrReplaceAll(R"(
    task Nothing { method m { } }
    root task Live { method m { T(0), Stride(99) }  method idle { Walk(-1) } }
    task T(n: Int) {
      method flee when alarm == n { Flee(n), pause, U(n) Tail }
      method marked when mark[?m] by abs(m - n) margin 2 while mark[m] { Stride(m), pause, T(m) Tail }
      method nest when steps % 23 == 22 { Walk(n), pause, U(n), Stride(50) }
      method end when steps % 61 == 60 { }
      method on while barred != n { Walk(n), pause, Stride(n), U((n + 1) % 4) Tail }
    }
    task U(n: Int) {
      commit method firm when steps % 97 == 96 { Walk(n), pause, T(n) Tail }
      method m while barred != 9 { optional { Walk(n + 10) }, T(n) Tail }
    })",
                                        {{"Tail", tail}}));
  rig.Start();
  test::Dice dice(seed);
  std::string log;
  for (int tick = 0; tick < 300; ++tick) {
    if (dice.Chance(8)) rig.Set("alarm", dice.Between(0, 20));
    if (dice.Chance(4)) rig.Set("barred", dice.Between(0, 20));
    if (dice.Chance(4)) rig.agent->state().Set("mark", {dice.Between(0, 5)}, dice.Chance(30));
    for (const RunningOperator& running : rig.agent->running_operators()) {
      if (dice.Chance(80)) rig.agent->Complete(running.token, true);
    }
    absl::StrAppend(&log, rig.Tick(), "; done ", ToText(rig.Get("done")), "\n");
    if (!restarts || tick % 10 != 0) continue;
    EXPECT_THAT(LoadAgent(*rig.agent, SaveAgent(*rig.agent).value()).value(), ::testing::IsEmpty());
    rig.TakeLog();
  }
  return log;
}

TEST(TailCallTest, ARunIsTheSameAsWithEveryCallKept) {
  for (std::uint64_t seed = 0; seed < 6; ++seed)
    ASSERT_EQ(RunWith("", seed, seed % 2 == 0), RunWith(", Nothing", seed, false)) << "seed " << seed;
}

}  // namespace
}  // namespace htn
