// How steps and operators begin and end, also when the host's callbacks interfere.
#include <limits>
#include <set>
#include <thread>

#include "agent/rig.h"
#include "htn/planner/snapshot.h"
#include "record.h"

namespace htn {
namespace {

using std::chrono::seconds;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* kPorter = R"(
  key alarm: Bool
  key open: Bool = true
  key carried: Int
  key dropped: Int
  key shifts: Int
  operator Carry
  operator Rest
  operator Run
  root task Live {
    method flee while alarm { Flee }
    method work while open finally shifts += 1 { Deliver, Relax }
  }
  action Flee { do Run }
  action Deliver { effect carried += 1  on abort dropped += 1  timeout 5s  do Carry }
  action Relax { do Rest }
)";

class PorterTest : public ::testing::Test, public Rig {
 protected:
  PorterTest() : Rig(kPorter) {}

  void StartCarrying() {
    Start();
    ASSERT_EQ(Tick(), "begin Carry");
  }
};

TEST_F(PorterTest, EachEndingAbortsOnceWithTheStateReadable) {
  const std::shared_ptr<Runtime> without_deliver = MakeRuntime(Compile("key carried: Int").domain, {}).value();
  const std::map<std::string, std::function<void()>> endings = {
      {"takeover", [&] { Set("alarm", true), agent->Tick(); }},
      {"while", [&] { Set("open", false), agent->Tick(); }},
      {"timeout", [&] { agent->Tick(seconds(5)); }},
      {"reset", [&] { agent->Reset(); }},
      {"reload", [&] { EXPECT_TRUE(ReloadAgent(*agent, without_deliver).ok()); }},
      {"destruction", [&] { agent.reset(); }},
      {"assignment", [&] { *agent = Agent(NewRuntime()); }}};
  std::vector<Value> seen;
  reactions["abort Carry"] = [&](Call& call) { seen.push_back(call.state().Get("carried").value()); };
  for (const auto& [name, end] : endings) {
    StartCarrying();
    Set("carried", 7);
    end();
    EXPECT_EQ(seen.size(), 1) << name;
    agent.reset();
    EXPECT_THAT(std::exchange(seen, {}), ElementsAre(Int(7))) << name;
    TakeLog();
  }
}

TEST_F(PorterTest, AnOperatorThatHasReportedIsNotAbortedByTheAgentsEnd) {
  StartCarrying();
  Complete("Carry");
  agent.reset();
  EXPECT_EQ(TakeLog(), "");
}

TEST_F(PorterTest, AStaleReportLeavesTheNewTokenRunning) {
  StartCarrying();
  const Token first = tokens["Carry"];
  Set("open", false);
  EXPECT_EQ(Tick(), "abort Carry");
  Set("open", true);
  EXPECT_EQ(Tick(), "begin Carry");
  agent->Complete(first, false);
  EXPECT_EQ(Tick(), "");
  EXPECT_THAT(agent->running_operators(), ElementsAre(::testing::FieldsAre("Carry", ::testing::Ne(first))));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("warning: ignored a report with token 1")));
}

TEST_F(PorterTest, OnlyTheFirstReportCountsAndUnknownTokensWarn) {
  StartCarrying();
  Complete("Carry", true);
  Complete("Carry", false);
  agent->Complete(0, true);
  agent->Complete(999, true);
  EXPECT_EQ(Tick(), "begin Rest");
  EXPECT_THAT(kinds, ::testing::ElementsAreArray(std::vector(3, Problem::Kind::kWarning)));
  EXPECT_TRUE(ticked_cleanly);
}

TEST_F(PorterTest, CompletingFromAbortIsIgnored) {
  reactions["abort Carry"] = [&](Call& call) { agent->Complete(call.token(), true); };
  StartCarrying();
  Set("alarm", true);
  EXPECT_EQ(Tick(), "abort Carry, begin Run");
  EXPECT_EQ(Tick(), "");
  EXPECT_EQ(Get("carried"), Int(0));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("ignored a report")));
}

TEST_F(PorterTest, CompletingFromBeginOrTickCountsAtOnce) {
  reactions["begin Carry"] = [&](Call& call) { agent->Complete(call.token(), true); };
  registry.operators["Rest"].OnTick([&](Call& call) {
    if (call.ticks() == 2) agent->Complete(call.token(), true);
    return Outcome::kRunning;
  });
  Start();
  EXPECT_EQ(Tick(), "begin Carry, begin Rest");
  EXPECT_EQ(Tick(), "");
  EXPECT_EQ(Tick(), "begin Carry, begin Rest");
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(PorterTest, AWriteFromACallbackIsNewsOnTheNextTick) {
  reactions["begin Carry"] = [](Call& call) { call.state().Set("alarm", true); };
  registry.operators["Run"].OnTick([](Call& call) {
    call.state().Set("alarm", false);
    return Outcome::kRunning;
  });
  StartCarrying();
  EXPECT_EQ(Tick(), "abort Carry, begin Run");
  EXPECT_EQ(Tick(), "");
  EXPECT_EQ(Tick(), "abort Run, begin Carry");
}

TEST(LifecycleTest, AStepThatAnAbortMakesImpossibleDoesNotBegin) {
  Rig rig(R"(
    key alarm: Bool
    key holding: Bool = true
    operator Carry  operator Throw  operator Run
    root task Live {
      method fight when alarm { Attack }
      method flee when alarm { Flee }
      method work { Deliver }
    }
    action Attack { when holding  do Throw }
    action Flee { do Run }
    action Deliver { do Carry }
  )");
  rig.reactions["abort Carry"] = [](Call& call) { call.state().Set("holding", false); };
  rig.Start();
  rig.Tick();
  rig.Set("alarm", true);
  EXPECT_EQ(rig.Tick(), "abort Carry, begin Run");
}

TEST(LifecycleTest, AnAbortThatWritesAndAsksForAReplanGetsOneNewPlan) {
  Rig rig(R"(
    key alarm: Bool  key noted: Bool  key shouts: Int  operator Walk  operator Run
    root task Live { method flee when alarm { Shout, Flee }  method roam { Stroll } }
    action Shout { effect shouts += 1  do check true }  action Flee { do Run }  action Stroll { do Walk })");
  rig.reactions["abort Walk"] = [&](Call& call) {
    call.state().Set("noted", true);
    rig.agent->RequestReplan();
  };
  rig.Start();
  EXPECT_EQ(rig.Tick(), "begin Walk");
  rig.Set("alarm", true);
  EXPECT_EQ(rig.Tick(), "abort Walk, begin Run");
  EXPECT_EQ(rig.Get("shouts"), Int(1));
}

TEST_F(PorterTest, AReplanFromACallbackStartsOverOnTheNextTick) {
  reactions["begin Rest"] = [](Call& call) { call.RequestReplan(); };
  StartCarrying();
  Complete("Carry");
  EXPECT_EQ(Tick(), "begin Rest");
  EXPECT_EQ(Tick(), "abort Rest, begin Carry");
}

TEST_F(PorterTest, ResetRestoresTheStateAndKeepsTheClockAndTokens) {
  StartCarrying();
  Set("carried", 7);
  Tick(seconds(2));
  agent->Reset();
  EXPECT_EQ(TakeLog(), "abort Carry");
  EXPECT_EQ(Get("carried"), Int(0));
  EXPECT_EQ(Get("dropped"), Int(0));
  EXPECT_EQ(Get("now"), Int(2'000'000));
  EXPECT_EQ(Tick(), "begin Carry");
  EXPECT_EQ(tokens["Carry"], 2);
}

TEST_F(PorterTest, AResetFromACallbackHappensAsTheTickEnds) {
  reactions["abort Carry"] = [&](Call& call) {
    agent->Reset();
    EXPECT_EQ(call.state().Get("alarm"), Value(true));
  };
  StartCarrying();
  Set("alarm", true);
  EXPECT_EQ(Tick(), "abort Carry");
  EXPECT_EQ(Get("alarm"), Value(false));
  reactions.clear();
  EXPECT_EQ(Tick(), "begin Carry");
}

TEST_F(PorterTest, ATickFromACallbackOrBackwardsIsRefused) {
  reactions["begin Carry"] = [&](Call&) { EXPECT_FALSE(agent->Tick(seconds(1))); };
  StartCarrying();
  EXPECT_FALSE(agent->Tick(seconds(-1)));
  EXPECT_EQ(Get("now"), Int(0));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("own callbacks"), HasSubstr("negative")));
}

TEST_F(PorterTest, TheSoleOperatorsTickMayDestroyTheAgent) {
  registry.operators["Carry"].OnTick([&](Call&) {
    agent.reset();
    return Outcome::kRunning;
  });
  StartCarrying();
  EXPECT_EQ(Tick(), "abort Carry");
}

// Runs a busy agent, and has the callback of that number destroy or reset it. False if there are not so many.
bool StopFromCallback(int fatal_call, bool destroys) {
  static const auto domain = DomainOrFail(Compile(R"(
    key zero: Int
    extern Ask: Bool
    operator Work(label: String)
    event Tell
    machine Mood { state A max 1s -> B do Work("a")  state B max 1s -> A do Side }
    always Mood
    always timeout 1s { parallel { Work("b"), sequence { Tell, Work("c") } } }
    always check now < 2s or 1 / zero == 0
    root task Live { method live when Ask finally zero = 0 { Step("d"), Step("e") } }
    task Side { method side { Step("f") } }
    action Step(label: String) { do Work(label) }
  )"));
  SCOPED_TRACE(absl::StrCat(destroys ? "destroyed" : "reset", " by call ", fatal_call));
  std::set<Token> running;
  int calls = 0;
  std::optional<Agent> agent;
  const auto count = [&] {
    if (++calls == fatal_call) destroys ? agent.reset() : agent->Reset();
  };
  const auto begin = [&](Call& call, std::string_view) {
    EXPECT_LT(calls, fatal_call);
    running.insert(call.token());
    count();
    return Outcome::kRunning;
  };
  const auto end = [&](Call& call) {
    EXPECT_EQ(running.erase(call.token()), 1);
    count();
  };
  Registry registry;
  registry.BindExtern("Ask", [&] { return count(), true; });
  registry.BindEvent("Tell", count);
  registry.BindOperator("Work", begin).OnAbort(end).OnTick([&](Call& call) {
    call.ticks() == 2 ? end(call) : count();
    return call.ticks() == 2 ? Outcome::kSuccess : Outcome::kRunning;
  });
  RuntimeOptions options;
  options.sink = [&](const Notice&) { count(); };
  options.on_state_change = [&](Call&, const StateChange&) { count(); };
  // The agent holds the last reference to its runtime, which holds the very callback that destroys it.
  agent.emplace(MakeRuntime(domain, registry, options).value());
  for (int tick = 0; tick < 4 && calls < fatal_call; ++tick) agent->Tick(seconds(1));
  const bool stopped = calls >= fatal_call;
  EXPECT_EQ(running.empty(), stopped);
  fatal_call = 0;
  agent.reset();
  return stopped;
}

TEST(LifecycleTest, EveryKindOfCallbackMayDestroyOrResetTheAgent) {
  for (const bool destroys : {true, false}) {
    int fatal_call = 1;
    while (StopFromCallback(fatal_call, destroys)) ++fatal_call;
    EXPECT_GT(fatal_call, 20);
  }
}

TEST_F(PorterTest, TheTraceIsTheSameWhenEachTickHasItsOwnThread) {
  Start();
  std::vector<std::string> trace;
  for (const bool open : {true, false, true}) {
    std::jthread([&] {
      Set("open", open);
      trace.push_back(Tick());
    }).join();
  }
  EXPECT_THAT(trace, ElementsAre("begin Carry", "abort Carry", "begin Carry"));
  EXPECT_EQ(tokens["Carry"], 2);
}

TEST_F(PorterTest, AMovedAgentCarriesOn) {
  StartCarrying();
  Agent moved(std::move(*agent));
  agent.reset();
  moved.Complete(tokens["Carry"], true);
  moved.Tick();
  EXPECT_EQ(TakeLog(), "begin Rest");
}

TEST(LifecycleTest, TokensWrapAroundPastZeroAndThoseInUse) {
  Rig rig("operator Long  operator Short  always Long  always Short");
  Agent& agent = rig.Start();
  rig.Tick();
  agent.record().last_token = std::numeric_limits<Token>::max() - 1;
  std::vector<Token> tokens;
  for (int i = 0; i < 2; ++i) {
    rig.Complete("Short");
    EXPECT_EQ(rig.Tick(), "begin Short");
    tokens.push_back(rig.tokens["Short"]);
  }
  EXPECT_THAT(tokens, ElementsAre(std::numeric_limits<Token>::max(), 2));
}

TEST_F(PorterTest, TheClockIsExactAfterThirtyDays) {
  Start();
  EXPECT_EQ(Tick(std::chrono::days(30)), "begin Carry");
  EXPECT_EQ(Tick(seconds(5) - Duration(1)), "");
  EXPECT_EQ(Tick(Duration(1)), "abort Carry");
  EXPECT_EQ(Tick(seconds(1) - Duration(1)), "");
  EXPECT_EQ(Tick(Duration(1)), "begin Carry");
}

TEST(LifecycleTest, AMethodTakesOverWhetherItWasSkippedOrFailedHalfWay) {
  for (const std::string key : {"wanted", "possible"}) {
    Rig rig(R"(
      key wanted: Bool = true
      key possible: Bool = true
      operator Good  operator Poor
      root task Live { method good when wanted { First, Second }  method poor { Fallback } }
      action First { do Good }
      action Second { when possible }
      action Fallback { do Poor }
    )");
    rig.Start().state().Set(key, false);
    EXPECT_EQ(rig.Tick(), "begin Poor");
    rig.Set(key, true);
    EXPECT_EQ(rig.Tick(), "abort Poor, begin Good");
  }
}

TEST(LifecycleTest, AnInstantActionRunsOnceATick) {
  Rig rig("key runs: Int  root task Live { method live { Count } }  action Count { effect runs += 1 }");
  rig.Start();
  for (int tick = 0; tick < 3; ++tick) rig.Tick();
  EXPECT_EQ(rig.Get("runs"), Int(3));
}

TEST(LifecycleTest, AGuardAndThreeInstantOperatorsFinishInOneTick) {
  Rig rig("key ok: Bool = true  operator Do(n: Int)  always sequence { check ok, Do(1), Do(2), Do(3) }");
  for (const char* entry : {"begin Do(1)", "begin Do(2)", "begin Do(3)"}) {
    rig.reactions[entry] = [&](Call&) { rig.Complete("Do"); };
  }
  rig.Start();
  EXPECT_EQ(rig.Tick(), "begin Do(1), begin Do(2), begin Do(3)");
  EXPECT_EQ(rig.agent->NodeStatus("always/sequence"), 1);
}

TEST(LifecycleTest, APlanIsDroppedWhenThePartAfterAPauseIsImpossible) {
  Rig rig(R"(
    key arrived: Bool
    key open: Bool
    operator Walk  operator Knock
    root task Live { method visit when not arrived { Go, pause, Greet, Enter } }
    action Go { effect arrived = true  do Walk }
    action Greet { do Knock }
    action Enter { when open }
  )");
  rig.Start();
  EXPECT_EQ(rig.Tick(), "begin Walk");
  EXPECT_TRUE(rig.agent->plan().paused());
  rig.Complete("Walk");
  EXPECT_EQ(rig.Tick(), "");
  EXPECT_EQ(rig.agent->Label(), "idle");
}

TEST(LifecycleTest, OnlyAnEagerAgentIsInterruptedByItsOwnEffects) {
  for (const bool eager : {false, true}) {
    Rig rig(R"(
      key armed: Bool
      operator Take  operator Walk  operator Fight
      root task Live { method fight when armed { Attack }  method prepare { Arm, Go } }
      action Arm { effect armed = true  do Take }
      action Go { do Walk }
      action Attack { do Fight }
    )");
    AgentOptions options;
    options.eager = eager;
    rig.Start(options);
    rig.Tick();
    rig.Complete("Take");
    EXPECT_EQ(rig.Tick(), eager ? "begin Fight" : "begin Walk");
  }
}

TEST(LifecycleTest, KeysBeyondTheSixtyFourthAreNewsOnlyOfThemselves) {
  std::string source = R"(
    operator Stand(at: Int)
    root task Live { method high when k150 { Go(150) }  method own when k70 { Go(70) }  method low { Arm, Go(0) } }
    action Arm { effect k70 = true }
    action Go(at: Int) { do Stand(at) }
  )";
  for (int key = 0; key < 200; ++key) absl::StrAppend(&source, "key k", key, ": Bool\n");
  Rig rig(source);
  rig.Start();
  EXPECT_EQ(rig.Tick(), "begin Stand(0)");
  for (int key = 0; key < 200; ++key) {
    if (key == 70 || key == 150) continue;
    rig.Set(absl::StrCat("k", key), true);
    ASSERT_EQ(rig.Tick(), "") << key;
  }
  rig.agent->state().Set(rig.domain->schema()->Resolve<bool>("k150").value(), true);
  EXPECT_EQ(rig.Tick(), "abort Stand, begin Stand(150)");
}

}  // namespace
}  // namespace htn
