// Searches that do not fit in a frame.
#include "record.h"
#include "service/crew.h"

namespace htn {
namespace {

// Planning `dig` takes a number of steps that grows with `depth`.
constexpr const char* kDigger = R"(
  key depth: Int = 400
  key ordered: Bool
  key awake: Bool = true
  key spade: Bool = true
  key mood: Int
  operator Idle
  operator Strike(left: Int)
  root task Live {
    method dig when ordered { Dig(depth) }
    method idle while awake { Loaf }
  }
  task Dig(left: Int) {
    method done when left == 0 and spade and mood >= 0 { }
    method on when left > 0 { Hit(left), Dig(left - 1) }
  }
  action Hit(left: Int) { do Strike(left) }
  action Loaf { do Idle }
)";

ServiceOptions WithBudget(std::uint64_t steps) {
  ServiceOptions options;
  options.search_budget = steps;
  return options;
}

// An agent that idled, and has been searching for some frames.
AgentHandle StartDigging(Crew& crew) {
  const AgentHandle agent = crew.Spawn(1);
  EXPECT_EQ(crew.Tick(), "#1 begin Idle");
  crew.Set(agent, "ordered", true);
  for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(crew.Tick(), "");
  EXPECT_EQ(crew->stats().waiting, 1U);
  return agent;
}

std::string TickUntilDecided(Crew& crew) {
  std::string log = crew.Tick();
  for (int frame = 0; frame < 1000 && crew->stats().waiting != 0; ++frame) log += crew.Tick();
  EXPECT_EQ(crew->stats().waiting, 0U);
  return log;
}

TEST(BudgetTest, AtMost32SearchesGoOnInSlicesAndTheOthersGetTheirTurn) {
  Crew crew(kDigger, WithBudget(2000));
  std::vector<AgentRef> agents;
  for (Word entity = 1; entity <= 50; ++entity) {
    agents.push_back(crew.Get(crew.Spawn(entity)));
    agents.back().state().Set("ordered", true);
  }
  const auto is_sliced = [](AgentRef agent) {
    const engine::Deliberation* deliberation = agent.record().plan.deliberation();
    return deliberation != nullptr && deliberation->search != nullptr;
  };
  std::ptrdiff_t most = 0;
  for (int frame = 0; frame < 200; ++frame) {
    crew.Tick();
    most = std::max(most, std::ranges::count_if(agents, is_sliced));
  }
  EXPECT_EQ(most, 32);
  for (const AgentRef agent : agents) EXPECT_EQ(agent.step().value().ToString(), "Hit(400)");
}

TEST(BudgetTest, AlwaysNodesHearWhatIsWrittenWhileAnInactiveAgentWaits) {
  ServiceOptions options = WithBudget(16);
  options.inactive_period = 4;
  for (int frames_before = 0; frames_before < 4; ++frames_before) {
    Crew crew(kDigger + std::string("key bell: Bool  operator Ring  always sequence { wait until bell, Ring }"),
              options);
    const AgentHandle agent = crew.Spawn(1);
    crew.Set(agent, "ordered", true);
    for (int frame = 0; frame < 3; ++frame) crew.Tick();
    crew->SetMode(agent, Mode::kInactive);
    for (int frame = 0; frame < frames_before; ++frame) crew.Tick();
    crew.Set(agent, "bell", true);
    std::string log;
    for (int frame = 0; frame < 4; ++frame) log += crew.Tick();
    EXPECT_EQ(log, "#1 begin Ring") << frames_before;
  }
}

TEST(BudgetTest, TheStepRunsOnUntilTheSlicedSearchGivesTheUnslicedPlan) {
  Crew crew(kDigger, WithBudget(64));
  const AgentHandle agent = StartDigging(crew);
  std::string log;
  for (int frame = 0; frame < 100 && log.empty(); ++frame) {
    const std::uint64_t before = crew->stats().search_steps;
    log = crew.Tick();
    EXPECT_LE(crew->stats().search_steps - before, 64U + 4);
  }
  EXPECT_EQ(log, "#1 abort Idle, #1 begin Strike(400)");
  Planner planner(crew->DomainOf(crew.role));
  EXPECT_EQ(crew.Get(agent).plan().ToString(), planner.Search(crew.Get(agent).state()).plan.ToString());
}

TEST(BudgetTest, AResultThatTheWorldHasOvertakenIsNotUsed) {
  Crew crew(kDigger, WithBudget(64));
  crew.Set(StartDigging(crew), "spade", false);
  EXPECT_EQ(TickUntilDecided(crew), "");
}

TEST(BudgetTest, AnImpossiblePlanIsDroppedWhileTheSearchWaits) {
  Crew crew(kDigger, WithBudget(64));
  crew.Set(StartDigging(crew), "awake", false);
  EXPECT_EQ(crew.Tick(), "#1 abort Idle");
  EXPECT_EQ(TickUntilDecided(crew), "#1 begin Strike(400)");
  crew.Set(crew->Find(EntityId{1}), "spade", false);
  EXPECT_EQ(crew.Tick(), "#1 abort Strike");
}

TEST(BudgetTest, ASearchEndsThoughItsKeysChangeInEveryFrame) {
  Crew crew(kDigger, WithBudget(64));
  const AgentHandle agent = StartDigging(crew);
  std::string log;
  for (int frame = 0; frame < 200 && log.empty(); ++frame) {
    crew.Set(agent, "depth", 400 + frame);
    log = crew.Tick();
  }
  EXPECT_EQ(log, "#1 abort Idle, #1 begin Strike(" + std::to_string(crew.Read(agent, "depth")) + ")");
}

TEST(BudgetTest, LongSearchesDoNotHoldUpShortOnesAndAllEnd) {
  Crew crew(kDigger, WithBudget(1000));
  for (Word entity = 0; entity < 40; ++entity) crew.Set(crew.Spawn(entity), "ordered", true);
  crew.Tick();
  crew.Spawn(99);
  EXPECT_THAT(crew.Tick(), ::testing::HasSubstr("#99 begin Idle"));
  crew->Despawn(crew->Find(EntityId{5}));
  TickUntilDecided(crew);
  for (const AgentHandle agent : crew->agents()) EXPECT_NE(crew.TokenOf(agent), 0U);
}

TEST(BudgetTest, TwoAgentsInTheSameRecursionAtOnceBothGetWholePlans) {
  Crew crew(R"(
    key from: Int
    operator Say(n: Int)
    action Tell(n: Int) { do Say(n) }
    root task Live { method m { Count(from, 200) } }
    task Count(n: Int, left: Int) { method end when left == 0 { }  method on { Count(n + 1, left - 1), Tell(n) } })",
            WithBudget(32));
  const std::array agents = {crew.Spawn(1), crew.Spawn(2)};
  crew.Set(agents[1], "from", 1000);
  for (int frame = 0; frame < 5; ++frame) crew.Tick();
  ASSERT_EQ(crew->stats().waiting, 2);
  for (int frame = 0; frame < 100; ++frame) crew.Tick();
  for (const AgentHandle agent : agents) {
    const Plan plan = crew.Get(agent).plan();
    ASSERT_EQ(plan.size(), 200);
    for (int i = 0; i < 200; ++i)
      EXPECT_EQ(plan[i].ToString(), absl::StrCat("Tell(", crew.Read(agent, "from") + 199 - i, ")"));
  }
}

TEST(BudgetTest, ChecksThatCannotWaitDoNotStarveTheQueues) {
  Crew crew(kDigger);
  const AgentHandle busy = crew.Spawn(1);
  crew.Set(busy, "ordered", true);
  crew.Tick();
  crew->SetSearchBudget(64);
  const AgentHandle late = crew.Spawn(2);
  crew.Set(late, "depth", 100);
  crew.Set(late, "ordered", true);
  for (int frame = 1; frame < 30; ++frame) {
    crew.Set(busy, "mood", frame);
    crew.Tick();
  }
  EXPECT_NE(crew.TokenOf(late), 0U);
}

TEST(BudgetTest, APausedAgentGoesOnLaterAndLiftingTheBudgetEndsTheWait) {
  Crew crew(kDigger, WithBudget(64));
  const AgentHandle agent = StartDigging(crew);
  crew->SetMode(agent, Mode::kPaused);
  EXPECT_EQ(TickUntilDecided(crew), "");
  crew->SetMode(agent, Mode::kActive);
  EXPECT_EQ(crew.Tick(), "");
  const std::string saved = crew->Save().value();
  crew->SetSearchBudget(0);
  EXPECT_EQ(crew.Tick(), "#1 abort Idle, #1 begin Strike(400)");
  ASSERT_TRUE(crew->Load(saved).ok());
  EXPECT_EQ(TickUntilDecided(crew), "#1 abort Strike, #1 resume Idle, #1 abort Idle, #1 begin Strike(400)");
}

}  // namespace
}  // namespace htn
