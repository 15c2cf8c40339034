#include "htn/testing/explain.h"

#include <filesystem>

#include "agent/rig.h"
#include "htn/testing/coverage.h"
#include "htn/testing/dump.h"
#include "htn/testing/internal/scene.h"

namespace htn {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

std::string WhyText(const std::string& source, const ExplainOptions& options = {}, const std::string& about = "") {
  const auto domain = DomainOrFail(Compile(source, "d"));
  WorldState state(domain->schema());
  const Explanation explanation = Explainer(domain, {}, options).Explain(state);
  return Render(about.empty() ? explanation : About(explanation, *domain, about).value(), *domain);
}

std::string GuardSource() { return ReadFile("examples/guard.htn").value(); }

constexpr const char* kSleeper = R"(key has_key: Bool  key beds: Int
  root task Sleep { method indoors { Prepare, Unlock, LieDown }  method outdoors when beds < 0 { } }
  task Prepare { method nothing { }  method fetch { TakeKey } }
  action TakeKey { effect has_key = true, beds -= 1 }
  action Unlock { when has_key }
  action LieDown { when beds > 0 /* made */ or
                        not has_key })";

TEST(ExplainTest, ShowsBacktrackingSimulatedValuesAndTheFurthestAttempt) {
  EXPECT_EQ(WhyText(kSleeper), R"(Sleep failed
  rejected indoors
    Prepare
      undid nothing
        later, Unlock failed: has_key is false (d:5)
      undid fetch
        TakeKey
    Unlock
    LieDown failed: beds > 0 or not has_key: beds is -1, has_key is true (d:6)
  rejected outdoors: beds < 0: beds is 0 (d:2)
no plan; the furthest attempt planned [TakeKey, Unlock], and then at d:2:
LieDown failed: beds > 0 or not has_key: beds is -1, has_key is true (d:6)
)");
}

TEST(ExplainTest, NarrowsToOneName) {
  EXPECT_THAT(WhyText(kSleeper, {}, "Sleep.outdoors"),
              ::testing::StartsWith("Sleep failed\n  rejected outdoors: beds < 0: beds is 0 (d:2)\nno plan"));
}

TEST(ExplainTest, BlamesAWhileFromFurtherOut) {
  EXPECT_THAT(WhyText(R"(key fuel: Int = 1
                         root task T { method m when ?n in 0..0 while fuel > n { Burn, Inner } }
                         task Inner { method m { Burn } }  action Burn { effect fuel -= 1 })"),
              HasSubstr("Burn failed: fuel > n: fuel is 0, n is 0 (d:2)"));
}

TEST(ExplainTest, KeepsAStrategysOwnSearchOutOfTheTree) {
  EXPECT_THAT(WhyText(R"(key n: Int  root task T { method m { Pick, Need } }
                         thorough task Pick { method m when ?i in 1..2 { Take(i) } }
                         action Take(i: Int) { effect n = i }  action Need { when n == 2 })"),
              HasSubstr("later, Need failed: n == 2: n is 1 (d:3)\n      chose m with i = 2\n"));
}

TEST(ExplainTest, SummarisesALargeSearchAndKeepsItsFurthestAttempt) {
  const std::string text = WhyText(R"(
    root task T { method m when ?a in 1..60 { U(a) } }
    task U(a: Int) { method m when ?b in 1..60 { First(a * 100 + b), Second } }
    action First(n: Int) { when n == 4242 }  action Second { when now > 0 })",
                                   {.most_bindings = 1});
  EXPECT_THAT(text, AllOf(HasSubstr("rejected m with a = 1; and 40 more bindings\n"),
                          HasSubstr("rejected m with a = 42; and 18 more bindings\n"),
                          HasSubstr("the furthest attempt planned [First(4242)]")));
  EXPECT_LT(std::ranges::count(text, '\n'), 20);
}

TEST(ExplainTest, SaysWhenItStoppedRecording) {
  EXPECT_EQ(WhyText("root task T { method m { A, A, A } }  action A { }", {.most_recorded = 3}),
            "T\n  stopped in m\n    A\n... the search was too large to follow to its end\nplan: [A, A, A]\n");
}

TEST(ExplainTest, ShowsWhereAFaultOrALimitStoppedIt) {
  EXPECT_EQ(WhyText("key n: Int  root task T { method m when 1 / n > 0 { } }"),
            "T\n  stopped in m\nstopped: division by zero: 1 / 0 (d:1)\n");
  const std::string text = WhyText("root task T { method m { T } }", {.limits = {.depth = 20'000}});
  EXPECT_THAT(text, HasSubstr("... 39800 lines are left out\nstopped: the search reached its depth limit"));
}

// The traced code is a second compilation, and must plan as the first does.
TEST(ExplainTest, AgreesWithEveryPlanThatATestAsserts) {
  int compared = 0;
  for (const char* folder : {"examples", "tests/domains"}) {
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      if (file.path().extension() != ".htn") continue;
      const auto domain = DomainOrFail(CompileFile(file.path()));
      for (const model::Test& test : domain->model().tests) {
        if (test.statements.empty() || !test.statements.back().task) continue;
        VisitTest(domain, test, {}, [&](const TestScene& scene) {
          const Explanation explanation = Explain(scene, {});
          EXPECT_EQ(explanation.status == PlanStatus::kNoPlan ? "none" : explanation.plan, scene.got) << test.name;
          ++compared;
        });
      }
    }
  }
  EXPECT_GT(compared, 20);
}

TEST(ReplanTest, NamesTheCauseAndOnlyTheWritesThatItRead) {
  Rig rig(R"(key danger: Bool  key open: Bool  key near: Bool = true  key weather: Int  operator Go  operator Run
             root task Live { method flee while danger { Flee }  method leave { Walk, Pass }  }
             action Flee { do Run }  action Walk { do Go }  action Pass { when open and weather < 9 })");
  const Agent& agent = rig.Start();
  agent.WatchReplans();
  const auto after = [&](const std::string& key, bool value) {
    rig.Set("near", !value);
    rig.Set(key, value);
    rig.Tick(std::chrono::milliseconds(100));
    return Render(agent.LastReplan().value());
  };
  rig.Tick();
  EXPECT_FALSE(agent.LastReplan().has_value());
  EXPECT_EQ(after("open", true),
            "last replan, at 100ms: a plan became possible after open = true; [] became [Walk, Pass]");
  EXPECT_THAT(after("danger", true), EndsWith("took over after danger = true; [Walk, Pass] became [Flee]"));
  EXPECT_THAT(after("danger", false), HasSubstr("a while became false after danger = false; [Flee] became"));
  EXPECT_THAT(after("open", false), EndsWith("impossible after open = false; [Walk, Pass] became []"));
  after("danger", true);
  rig.Complete("Run", /*success=*/false);
  EXPECT_THAT(after("danger", true), EndsWith("a step failed; [Flee] became []"));
  EXPECT_THAT(Why(agent), HasSubstr("Flee failed: it is resting after a failure"));
  rig.Tick(std::chrono::seconds(1));
  EXPECT_THAT(agent.LastReplan().value().ended_rests, ElementsAre("Flee"));
}

TEST(ReplanTest, WatchingChangesNothingThatAnAgentDoes) {
  for (const auto& file : std::filesystem::directory_iterator("tests/domains")) {
    const auto domain = DomainOrFail(CompileFile(file.path()));
    for (const model::Test& test : domain->model().tests)
      VisitTest(domain, test, {}, [&](const TestScene& scene) { EXPECT_EQ(Render(scene.result, *domain), ""); });
  }
}

TEST(LiveAgentTest, IsExplainedAndDumped) {
  Rig rig(GuardSource());
  Agent& agent = rig.Start();
  agent.Tick();

  agent.WatchReplans();
  agent.state().Set("enemy", {EntityId{7}}, true);
  agent.Tick(std::chrono::seconds(1));
  const std::string why = Why(agent);
  const std::string test = DumpAsTest(agent, "seen in the game");

  EXPECT_THAT(why, HasSubstr("at 1s: a better method took over after enemy[#7] = true; [GoTo(tower), LookAround]"));
  EXPECT_THAT(test, EndsWith("  set enemy[#7] = true\n  plan => [Shoot(#7)]\n}\n"));
  EXPECT_THAT(DomainOrFail(Compile(GuardSource() + test)), PassesItsTests());
}

TEST(LiveAgentTest, ADumpHoldsTheClockAMachinesStateAndExterns) {
  const std::string source = R"(extern Seen(e: EntityId): Bool  key mark[Int]: Bool  key name: String
    machine Mood { state Calm on enter mark[1] = true  state Alert on enter mark[1] = false  Calm -> Alert }
    always Mood
    root task Live { method m when now > 1s and Mood is Alert and not mark[1] and Seen(#3) { Say(name) } }
    action Say(text: String) { do wait 9s })";
  Rig rig(source);
  rig.registry.BindExtern("Seen", [](EntityId) { return true; });
  rig.Start();
  rig.Set("name", std::string("a \"b\""));
  rig.Tick();
  rig.Tick(std::chrono::seconds(2));
  const std::string test = DumpAsTest(*rig.agent, "t");
  EXPECT_THAT(test, HasSubstr("plan => [Say("));
  EXPECT_THAT(DomainOrFail(Compile(source + test)), PassesItsTests());
}

TEST(CoverageTest, TellsTwoTransitionsBetweenTheSameStatesApart) {
  const auto domain = DomainOrFail(Compile(R"(key a: Bool  key b: Bool  operator Op
    rules R { rule first when a do Op  rule second do Op }
    machine M { state X do R  state Y  X -> Y when a  X -> Y when b }
    always M
    test "t" { tick  set b = true  tick })"));
  const std::vector<CoveredPart> parts = MeasureCoverage(*domain).value();
  std::vector<std::string> lines;
  lines.reserve(parts.size());
  for (const CoveredPart& part : parts) lines.push_back((part.reached ? "+" : "-") + part.name);
  EXPECT_THAT(lines, ElementsAre("-R.first", "+R.second", "-M: X -> Y", "+M: X -> Y"));
}

}  // namespace
}  // namespace htn
