// Counters that reach their ends, and a clock that has run for a month.
#include <limits>

#include "htn/planner/snapshot.h"
#include "service/core.h"
#include "service/crew.h"

namespace htn {
namespace {

constexpr std::uint32_t kLastNumber = std::numeric_limits<std::uint32_t>::max();
constexpr Duration kMonth = std::chrono::days(30);

void SaveAndLoad(Crew& crew) {
  EXPECT_THAT(crew->Load(crew->Save().value()).value(), ::testing::IsEmpty());
  crew.TakeLog();
}

TEST(LongevityTest, TokensWrapAroundInPlansNodesAndSnapshots) {
  for (const char* source : {"operator Do  root task Live { method m { Act, Act, Act } }  action Act { do Do }",
                             "operator Do  always Do", "operator MainDo  always MainDo"}) {
    Crew crew(source);
    const AgentHandle agent = crew.Spawn(1);
    crew.Get(agent).record().last_token = kLastNumber - 2;
    std::vector<Token> tokens;
    for (int round = 0; round < 4; ++round) {
      crew.Tick();
      tokens.push_back(crew.TokenOf(agent));
      if (round == 1) SaveAndLoad(crew);
      if (round == 2) crew->PostComplete(agent, kLastNumber, /*success=*/false);
      crew.Get(agent).Complete(tokens.back(), /*success=*/true);
    }
    EXPECT_THAT(tokens, ::testing::ElementsAre(kLastNumber - 1, kLastNumber, 1, 2)) << source;
    EXPECT_THAT(crew.notices, ::testing::ElementsAre(::testing::HasSubstr("ignored a report with token 4294967295")));
  }
}

TEST(LongevityTest, OperatorsAreListedAsTheyBeganAcrossTheWrap) {
  Crew crew("operator First  operator Second  always parallel { First, Second }");
  const AgentRef agent = crew.Get(crew.Spawn(1));
  agent.record().last_token = kLastNumber - 1;
  crew.Tick();
  EXPECT_EQ(agent.Label(), "idle: First, Second");
}

TEST(LongevityTest, AnOperatorsTicksWrapAround) {
  for (const char* source :
       {"operator Do  root task Live { method m { Act } }  action Act { do Do }", "operator Do  always Do"}) {
    std::vector<std::uint32_t> ticks;
    Registry registry;
    registry.BindOperator("Do", [] { return Outcome::kRunning; }).OnTick([&](Call& call) {
      ticks.push_back(call.ticks());
      return Outcome::kRunning;
    });
    Agent agent(MakeRuntime(DomainOrFail(Compile(source)), registry).value());
    agent.Tick();
    agent.record().activations.front().ticks = kLastNumber - 1;
    for (int frame = 0; frame < 3; ++frame) agent.Tick();
    EXPECT_THAT(ticks, ::testing::ElementsAre(kLastNumber, 0, 1)) << source;
  }
}

TEST(LongevityTest, APlaceWhoseGenerationsRunOutIsRetired) {
  Crew crew("operator Do  always Do");
  const AgentHandle first = crew.Spawn(1);
  crew->Despawn(first);
  crew->core().slots[first.index].generation = kLastNumber;
  const AgentHandle last = crew.Spawn(2);
  ASSERT_EQ(last, (AgentHandle{first.index, kLastNumber}));
  SaveAndLoad(crew);
  EXPECT_TRUE(crew->Despawn(last));
  SaveAndLoad(crew);
  EXPECT_NE(crew.Spawn(3).index, first.index);
  for (const AgentHandle stale : {first, last, AgentHandle()}) EXPECT_FALSE(crew->IsAlive(stale));
}

TEST(LongevityTest, RevisionsAndFramesCountPast32BitsAndThroughSnapshots) {
  Crew crew("key n: Int  operator Do  root task Live { method m { Act } }  action Act { do Do }");
  const AgentHandle agent = crew.Spawn(1);
  crew.Get(agent).record().BumpRevision(kLastNumber);
  crew->core().frame = kLastNumber;
  crew.Set(agent, "n", 1);
  crew.Tick();
  SaveAndLoad(crew);
  EXPECT_EQ(crew.Get(agent).state().revision(), Word{1} << 32);
  EXPECT_EQ(crew->stats().frames, Word{1} << 32);
}

TEST(LongevityTest, AFailedActionsStreakIsForgottenOnlyWhenItIsOldAndOneOfMany) {
  constexpr auto kLasting = static_cast<std::int64_t>(engine::Rests::kLastingStreaks);
  for (const auto& [others, gap, rest] : {std::tuple(kLasting - 1, kMonth, 2), std::tuple(kLasting, 100 * kSecond, 2),
                                          std::tuple(kLasting, 130 * kSecond, 1)}) {
    Crew crew("key door: Int  operator Open  action Try(n: Int) { do Open }  always Try(door)");
    const AgentHandle agent = crew.Spawn(1);
    const auto fail_at = [&](std::int64_t door) {
      crew.Set(agent, "door", door);
      crew.answers["#1 begin Open"] = Outcome::kFailure;
      EXPECT_EQ(crew.Tick(Duration(1)), "#1 begin Open");
    };
    for (std::int64_t door = 0; door <= others; ++door) fail_at(door);
    crew.answers.clear();
    crew.Tick(gap);
    crew.Set(agent, "door", 0);
    crew.Complete(agent);
    crew.Tick({});
    crew->PostComplete(agent, crew.TokenOf(agent), /*success=*/false);
    crew.Tick({});
    EXPECT_EQ(crew.Tick(rest * kSecond - Duration(1)), "") << others << " " << gap.count();
    EXPECT_EQ(crew.Tick(Duration(1)), "#1 begin Open") << others << " " << gap.count();
  }
}

TEST(LongevityTest, AGroupsOldTextsDoNotGrowWithTheAgentsOfOtherGroups) {
  constexpr GroupId kGroups = 50;
  Crew crew("shared key order: String");
  for (Word entity = 0; entity < 4000; ++entity) crew.Spawn(entity, entity % kGroups);
  for (int frame = 0; frame < 30; ++frame) {
    for (GroupId group = 0; group < kGroups; ++group) crew.Shared(group).Set("order", std::string(1000 + frame, '!'));
    crew.Tick();
  }
  int texts = 0;
  for (GroupId group = 0; group < kGroups; ++group)
    crew.Shared(group).storage().strings()->ForEach([&](Word) { ++texts; });
  EXPECT_LT(texts, 8 * kGroups);
}

// Each thing that reads the clock, with spans that no Float could add to a month.
constexpr const char* kClockwork = R"(
  import "std/timer"
  key noise: Bool = true
  key since: Int
  operator Hang(n: Int)
  event Ring(n: Int)
  root task Live { method m { Stall } }
  action Stall { timeout 7us  retry 3us  do Hang(0) }
  action Dash { when Timer.Ready("dash")  effect Timer.ready_at["dash"] = now + 11us  do Ring(1) }
  tree Glance every 13us { Ring(2) }
  machine Mood {
    state Calm min 4us on enter since = now do Hang(1)
    state Alert max 9us -> Wary
    state Wary
    Calm -> Alert when noise for 5us
    Wary -> Calm when time_in(Mood) >= 2us and (now - since) / 1000000.0 > 0.00002
  }
  always Dash
  always Glance
  always Mood
  always sequence { wait 17us, Ring(3) }
  always cooldown 6us { Ring(4) }
  always timeout 19us { Hang(2) }
)";

std::string RunClockwork(Duration start, bool restarts) {
  Crew crew(kClockwork);
  const AgentHandle agent = crew.Spawn(1);
  std::string log = crew.Tick(start);
  for (int tick = 1; tick <= 60; ++tick) {
    if (restarts) SaveAndLoad(crew);
    absl::StrAppend(&log, "\n", tick, ": ", crew.Tick(Duration(1)));
  }
  for (const StateChange& change : crew.Get(agent).History("Mood"))
    absl::StrAppend(&log, "\n", std::string(change.to), " at ", change.at - start.count());
  EXPECT_EQ(crew.Read(agent, "now"), start.count() + 60);
  EXPECT_THAT(crew.notices, ::testing::IsEmpty());
  return log;
}

TEST(LongevityTest, EveryTimerIsExactAfterAMonthAndACenturyAlsoThroughSnapshots) {
  const std::string at_first = RunClockwork({}, /*restarts=*/false);
  EXPECT_THAT(at_first, ::testing::HasSubstr("Alert at 6\nWary at 15\nCalm at 21"));
  for (const Duration start : {kMonth, 1200 * kMonth}) {
    for (const bool restarts : {false, true}) EXPECT_EQ(RunClockwork(start, restarts), at_first);
  }
}

TEST(LongevityTest, SensorsAndMotionKeepTheirTimesAfterAMonth) {
  Crew crew("key n: Int");
  int senses = 0;
  Duration moved{};
  crew->AddSensor(Duration(10), [&](AgentRef) { ++senses; });
  crew->AddMotionController([&](AgentRef, Duration elapsed) { moved += elapsed; });
  crew.Spawn(1);
  crew.Tick(kMonth);
  for (int tick = 0; tick < 100; ++tick) crew.Tick(Duration(1));
  EXPECT_EQ(senses, 11);
  EXPECT_EQ(moved, kMonth + Duration(100));
}

TEST(LongevityTest, TheClockStopsAtItsEnd) {
  Crew crew("event Ring  always sequence { wait 1s, Ring }");
  const AgentHandle agent = crew.Spawn(1);
  crew.Tick(Duration::max());
  crew.Tick(Duration::max());
  SaveAndLoad(crew);
  EXPECT_EQ(crew.Read(agent, "now"), Duration::max().count());
}

}  // namespace
}  // namespace htn
