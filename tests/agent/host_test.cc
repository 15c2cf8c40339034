// What the host binds, what it is told, and what it can ask.
#include <limits>

#include "agent/rig.h"

namespace htn {
namespace {

using std::chrono::seconds;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr const char* kCaller = R"(extern Near(e: EntityId): Bool
operator Walk(speed: Float)
event Bark(line: Tag)
operator Unused
always sequence { check Near(#1), Bark("hi"), Walk(2) })";

std::string BindingErrors(const Registry& registry) {
  return std::string(MakeRuntime(Compile(kCaller).domain, registry).status().message());
}

TEST(BindingTest, NamesEverythingUsedThatIsMissing) {
  EXPECT_THAT(BindingErrors({}),
              AllOf(HasSubstr("domain.htn:1:8: error: extern 'Near' is not bound"),
                    HasSubstr("domain.htn:2:10: error: operator 'Walk' is not bound"),
                    HasSubstr("domain.htn:3:7: error: event 'Bark' is not bound"), Not(HasSubstr("Unused"))));
}

TEST(BindingTest, NamesEveryWrongType) {
  Registry registry;
  registry.BindExtern("Near", [](EntityId) { return 1.0F; });
  registry.BindOperator("Walk", [](std::int64_t) { return Outcome::kRunning; });
  registry.BindEvent("Bark", [] {});
  EXPECT_THAT(BindingErrors(registry), AllOf(HasSubstr("gives (Bool), but the host's function gives (Float)"),
                                             HasSubstr("takes (Float), but the host's function takes (Int)"),
                                             HasSubstr("takes (Tag), but the host's function takes ()")));
}

TEST(BindingTest, AnEntryWithNoFunctionIsMissing) {
  Registry registry;
  registry.operators["Walk"].OnAbort([](Call&) {});
  registry.events["Bark"].MainThreadOnly();
  registry.externs["Near"].result = ValueType::kBool;
  EXPECT_THAT(BindingErrors(registry),
              AllOf(HasSubstr("'Walk' is not bound"), HasSubstr("'Bark' is not bound"), HasSubstr("'Near' is not")));
}

TEST(BindingTest, ADomainThatDidNotCompileIsAnError) { EXPECT_FALSE(MakeRuntime(Compile("key").domain, {}).ok()); }

TEST(BindingTest, PassesEveryTypeAndTheAgentsIdentity) {
  Rig rig(R"(
    enum Post { gate, tower }
    operator All(a: Bool, b: Int, c: Float, d: Vector3, e: EntityId, f: Post, g: Uuid, h: String)
    always All(true, -2, 0.5, vec(1, 2, 3), #4, tower, uuid("01000000-0000-0000-0000-000000000000"), "Halt")
  )");
  rig.registry.BindOperator(
      "All", [](Call& call, bool a, std::int64_t b, float c, Vector3 d, EntityId e, Tag f, Uuid g, std::string_view h) {
        *static_cast<std::vector<Value>*>(call.user_data()) = {a, b, c, d, e, f, g, std::string(h), call.entity()};
        return Outcome::kRunning;
      });
  std::vector<Value> seen;
  AgentOptions options;
  options.entity = {9};
  options.user_data = &seen;
  rig.Start(options).Tick();
  EXPECT_EQ(seen, (std::vector<Value>{true, Int(-2), 0.5F, Vector3{1, 2, 3}, EntityId{4}, Tag("tower"), Uuid{{1}},
                                      std::string("Halt"), EntityId{9}}));
}

class LookoutTest : public ::testing::Test, public Rig {
 protected:
  LookoutTest()
      : Rig(R"(
          key mark: Int
          extern Sees(e: EntityId): Bool
          operator Aim
          root task Live { method aim when Sees(#1) and Sees(#2) while Sees(#1) { Track } }
          action Track { do Aim }
        )") {}

  void Answer(const std::function<absl::StatusOr<Value>()>& answer) {
    registry.BindExtern("Sees", [answer](EntityId) { return answer(); });
    Start();
  }
};

TEST_F(LookoutTest, AnExternIsAskedOnceATickForTheSameArguments) {
  int asked = 0;
  bool sees = true;
  Answer([&] { return ++asked, Value(sees); });
  EXPECT_EQ(Tick(), "begin Aim");
  EXPECT_EQ(asked, 2);
  EXPECT_EQ(Tick(), "");
  EXPECT_EQ(asked, 3);
  sees = false;
  EXPECT_EQ(Tick(), "abort Aim");
  EXPECT_EQ(asked, 4);
}

TEST_F(LookoutTest, AgentsDoNotShareAnswers) {
  registry.BindExtern("Sees", [](const Query& query, EntityId) { return query.entity == EntityId{1}; });
  const std::shared_ptr<Runtime> runtime = NewRuntime();
  for (const std::uint64_t id : {1, 2}) {
    AgentOptions who;
    who.entity = {id};
    agent.emplace(runtime, who).Tick();
    EXPECT_EQ(agent->step().has_value(), id == 1);
  }
}

TEST_F(LookoutTest, AnExternsErrorIsAFault) {
  Answer([] { return absl::InternalError("no physics"); });
  EXPECT_FALSE(agent->Tick());
  EXPECT_THAT(notices, ElementsAre(AllOf(HasSubstr("domain.htn:5:"), HasSubstr("Sees"), HasSubstr("no physics"))));
}

TEST_F(LookoutTest, AnAnswerOfTheWrongTypeIsAFault) {
  Answer([] { return Int(1); });
  EXPECT_FALSE(agent->Tick());
  EXPECT_THAT(notices, ElementsAre(AllOf(HasSubstr("Sees"), HasSubstr("Bool"))));
}

TEST_F(LookoutTest, AnExternCannotWriteTheState) {
  const Key<std::int64_t> mark = domain->schema()->Resolve<std::int64_t>("mark").value();
  Answer([&] { return Value(!agent->state().Set(mark, 1)); });
  EXPECT_EQ(Tick(), "begin Aim");
  EXPECT_EQ(Get("mark"), Int(0));
  EXPECT_THAT(notices, ::testing::Contains(HasSubstr("an extern may not write")));
}

TEST(SinkTest, ARefusedWriteWarnsAndChangesNothing) {
  Rig rig("key alert: Bool  key health: Float");
  WorldState& state = rig.Start().state();
  const std::uint64_t revision = state.revision();
  EXPECT_FALSE(state.Set("alert", "true"));
  EXPECT_FALSE(state.Set("alret", true));
  EXPECT_FALSE(state.Set("health", std::numeric_limits<float>::quiet_NaN()));
  EXPECT_FALSE(state.Set("now", 5));
  EXPECT_FALSE(state.Set("roll", -1));
  EXPECT_EQ(state.revision(), revision);
  EXPECT_EQ(rig.Get("alert"), Value(false));
  EXPECT_THAT(rig.notices, ElementsAre(HasSubstr("'alert'"), HasSubstr("alret"), HasSubstr("NaN"), HasSubstr("clock"),
                                       HasSubstr("negative")));
  EXPECT_THAT(rig.kinds, ::testing::Each(Problem::Kind::kWarning));
}

constexpr const char* kDivider = R"(key divisor: Int = 1
key other: Int
operator Work(amount: Int)
operator Hum
always Hum
root task Live { method live while 6 / divisor > 0 { Do } }
action Do { do Work(6 / divisor) })";

TEST(SinkTest, OneAgentOfThreeFaultsAndIsNamed) {
  Rig rig(kDivider);
  const std::shared_ptr<Runtime> runtime = rig.NewRuntime();
  std::vector<Agent> agents;
  for (const std::uint64_t id : {1, 2, 3}) {
    AgentOptions options;
    options.entity = {id};
    agents.emplace_back(runtime, options).state().Set("divisor", id == 2 ? 0 : 2);
  }
  std::vector<bool> clean;
  for (Agent& agent : agents) clean.push_back(agent.Tick());  // NOLINT(performance-inefficient-vector-operation)
  EXPECT_THAT(clean, ElementsAre(true, false, true));
  EXPECT_EQ(rig.TakeLog(), "begin Hum, begin Work(3), begin Hum, begin Hum, begin Work(3)");
  EXPECT_THAT(rig.notices, ElementsAre(AllOf(HasSubstr("domain.htn:6:"), HasSubstr("agent #2: division by zero"))));
}

TEST(SinkTest, AFaultAbortsThePlanWhichWaitsForAChange) {
  Rig rig(kDivider);
  rig.Start();
  rig.Tick();
  rig.Set("divisor", 0);
  EXPECT_EQ(rig.Tick(), "abort Work");
  EXPECT_FALSE(rig.ticked_cleanly);
  EXPECT_EQ(rig.agent->Label(), "stopped by a fault: Hum");
  rig.Tick(seconds(1));
  EXPECT_THAT(rig.kinds, ElementsAre(Problem::Kind::kFault));
  rig.Set("other", 1);
  rig.Tick();
  EXPECT_EQ(rig.kinds.size(), 2);
  rig.Set("divisor", 3);
  EXPECT_EQ(rig.Tick(), "begin Work(2)");
  EXPECT_TRUE(rig.ticked_cleanly);
}

TEST(SinkTest, AnAlwaysNodeThatFaultsIsAbortedAloneAndBeginsAgain) {
  Rig rig(R"(
    key divisor: Int = 1
    operator A  operator B
    always sequence { check 1 / divisor == 1, A }
    always B
  )");
  rig.Start();
  rig.Tick();
  rig.Set("divisor", 0);
  EXPECT_EQ(rig.Tick(), "abort A");
  EXPECT_FALSE(rig.ticked_cleanly);
  rig.Set("divisor", 1);
  EXPECT_EQ(rig.Tick(), "begin A");
}

TEST(SinkTest, AnActionThatFaultsAnywhereCleansUpOnce) {
  for (const std::string clauses :
       {"do sequence { Work(1), Work(1 / divisor) }", "do sequence { check 1 / divisor == 1, Work(1), Work(2) }",
        "do invert { sequence { Work(1), check 1 / divisor == 1 } }", "until 1 / divisor == 2 do repeat { Work(1) }",
        "effect quotient = 1 / divisor do Work(1)", "on failure quotient = 1 / divisor do invert { Work(1) }"}) {
    for (const std::string user : {"root task Live { method live { Use } }", "always cooldown 9s { Use }"}) {
      SCOPED_TRACE(absl::StrCat(user, " ", clauses));
      Rig rig(absl::StrCat("key divisor: Int = 1  key quotient: Int  key users: Int  operator Work(n: Int) ", user,
                           " action Use { on begin users += 1  on abort users -= 1 ", clauses, " }"));
      rig.Start();
      rig.Tick();
      rig.Complete("Work");
      rig.Set("divisor", 0);
      rig.Tick();
      EXPECT_THAT(rig.kinds, ElementsAre(Problem::Kind::kFault));
      EXPECT_EQ(rig.Get("users"), Int(0));
    }
  }
}

TEST(SinkTest, NoWriteOfAListThatFaultsIsApplied) {
  Rig rig(
      "key a: Int  key b: Int  action Both { on begin a = 1, b = 1 / b  on abort a -= 1  do wait 1s }  always Both");
  rig.Start();
  rig.Tick();
  EXPECT_FALSE(rig.ticked_cleanly);
  EXPECT_EQ(rig.Get("a"), Int(0));
}

TEST(SinkTest, AnOperatorsErrorFailsOnlyItsStep) {
  Rig rig(kDivider);
  rig.registry.BindOperator("Work", [](Call& call, std::int64_t) { return call.Fail("no such clip"); });
  rig.Start();
  rig.Tick();
  rig.Tick();
  EXPECT_THAT(rig.notices, ElementsAre(HasSubstr("domain.htn:3:10: error: 'Work': no such clip")));
  rig.Tick(seconds(1));
  EXPECT_EQ(rig.notices.size(), 2);
}

TEST(SinkTest, ALimitNamesTheRecursion) {
  Rig rig("key go: Bool = true  root task Spin { method on when go { Spin, Spin }  method off { } }");
  rig.options.limits.depth = 50;
  rig.Start();
  rig.Tick();
  EXPECT_THAT(rig.kinds, ElementsAre(Problem::Kind::kLimit));
  EXPECT_THAT(rig.notices, ElementsAre(HasSubstr("depth limit of 50 while recursing in Spin")));
}

TEST(SinkTest, AnEndlessTickEndsWithAWarning) {
  Rig rig("key n: Int  root task Live { method on { Count, pause, Live } }  action Count { effect n += 1 }");
  rig.Start();
  rig.Tick();
  EXPECT_EQ(rig.Get("n"), Int(1000));
  EXPECT_THAT(rig.notices, ElementsAre(HasSubstr("warning: the tick was ended after 1000 steps")));
}

TEST(InspectionTest, GivesTheStepThePlanAndALabel) {
  Rig rig(R"(
    operator Work(n: Int)
    root task Live { method day { Do(1), Shift(2), Do(4) } }
    task Shift(n: Int) { method long { Do(n), Do(n + 1) } }
    action Do(n: Int) { do Work(n) }
  )");
  const Agent& agent = rig.Start();
  EXPECT_FALSE(agent.step());
  EXPECT_TRUE(agent.plan().empty());
  rig.Tick();
  rig.Complete("Work");
  rig.Tick();
  EXPECT_THAT(agent.step()->arguments(), ElementsAre(Int(2)));
  EXPECT_EQ(agent.Label(), "Live.day > Shift.long > Do(2): Work");
  const Plan plan = agent.plan();
  rig.agent.reset();
  EXPECT_EQ(plan.ToString(), "[Do(2), Do(3), Do(4)]");
  std::vector<std::string> nodes;
  for (const PlanNode& node : plan.Decomposition()) nodes.push_back(node.text);
  EXPECT_THAT(nodes, ElementsAre("Live", "Shift(2)", "Do(2)", "Do(3)", "Do(4)"));
}

TEST(InspectionTest, GivesEachNodesLastAnswer) {
  Rig rig(R"(
    key dark: Bool
    operator Light  operator Look
    tree Watch { selector { sequence { check dark, Light }, sequence { check true, Look } } }
    root task Live { method live { Guard } }
    action Guard { do Watch }
  )");
  const Agent& agent = rig.Start();
  const auto statuses = [&] {
    std::vector<int> all;
    for (const std::string path : {"", "/sequence/Light", "/sequence#2/check", "/sequence#2/Look"}) {
      all.push_back(agent.NodeStatus("Watch/selector" + path).value());
    }
    return all;
  };
  EXPECT_THAT(statuses(), ElementsAre(-1, -1, -1, -1));
  rig.Tick();
  EXPECT_THAT(statuses(), ElementsAre(0, -1, 1, 0));
  EXPECT_EQ(agent.NodeStatus("Guard"), 0);
  rig.Set("dark", true);
  rig.Tick();
  EXPECT_THAT(statuses(), ElementsAre(0, 0, 1, -1));
  EXPECT_EQ(agent.NodeStatus("Watch/nothing"), std::nullopt);
  EXPECT_EQ(agent.NodeStatus(""), std::nullopt);
}

constexpr const char* kSeasons = R"(
  operator Grow  operator Reap
  machine Year history 3 {
    state Spring max 1s -> Summer do Grow
    state Summer max 1s -> Autumn
    state Autumn max 1s -> Spring do Reap
  }
  always Year
)";

TEST(InspectionTest, RemembersTheLastChangesOfState) {
  Rig rig(kSeasons);
  const Agent& agent = rig.Start();
  EXPECT_THAT(agent.History("Year"), IsEmpty());
  rig.Tick();
  EXPECT_THAT(agent.History("Year"), ElementsAre(FieldsAre("Year", "", "Spring", 0)));
  for (int tick = 0; tick < 4; ++tick) rig.Tick(seconds(1));
  EXPECT_THAT(agent.History("Year"), ElementsAre(FieldsAre("Year", "Summer", "Autumn", 2'000'000),
                                                 FieldsAre("Year", "Autumn", "Spring", 3'000'000),
                                                 FieldsAre("Year", "Spring", "Summer", 4'000'000)));
  EXPECT_THAT(agent.History("Month"), IsEmpty());
}

TEST(InspectionTest, AChangeThatTheCallbackAsksForIsReportedNext) {
  Rig rig(kSeasons);
  std::vector<std::string> changes;
  rig.options.on_state_change = [&](Call& call, const StateChange& change) {
    if (change.to == "Summer") call.state().Set("Year", Tag("Autumn"));
    changes.push_back(std::string(change.from) + ">" + std::string(change.to));
  };
  rig.Start();
  rig.Tick();
  EXPECT_EQ(rig.Tick(seconds(1)), "abort Grow, begin Reap");
  EXPECT_THAT(changes, ElementsAre(">Spring", "Spring>Summer", "Summer>Autumn"));
}

TEST(RollTest, FollowsTheSeedAndTheWeights) {
  Rig rig(R"(
    key heads: Int
    key picked[Int]: Int
    root task Live { method live { Toss } }
    action Toss { effect heads += if(chance(0.25), 1, 0), picked[pick(1: 0, 0: 1, 3: 2)] += 1 }
  )");
  const auto run = [&](std::uint64_t seed) {
    AgentOptions options;
    options.seed = seed;
    Agent& agent = rig.Start(options);
    for (int tick = 0; tick < 4000; ++tick) agent.Tick();
    const auto count = [](const std::optional<Value>& value) { return boost::variant2::get<std::int64_t>(*value); };
    return std::vector{count(rig.Get("heads")), count(agent.state().Get("picked", {0})),
                       count(agent.state().Get("picked", {1}))};
  };
  const auto about_a_quarter = AllOf(::testing::Gt(900), ::testing::Lt(1100));
  const std::vector<std::int64_t> first = run(1);
  EXPECT_THAT(first, ElementsAre(about_a_quarter, about_a_quarter, 0));
  EXPECT_EQ(run(1), first);
  EXPECT_NE(run(2), first);
}

}  // namespace
}  // namespace htn
