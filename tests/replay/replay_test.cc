#include "htn/testing/replay.h"

#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "agent/rig.h"
#include "htn/planner/recorder.h"
#include "htn/planner/service.h"

namespace htn {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr const char* kLookout = R"(domain Lookout
enum Post { gate, tower }
key enemy[EntityId]: Bool
extern Visible(e: EntityId): Bool
operator Walk(to: Post)
operator Fire(at: EntityId)
root task Live {
  method fight when enemy[?e] and Visible(e) { Shoot(e) }
  method patrol { Go(tower) }
}
action Shoot(e: EntityId) { effect enemy[e] = false  do Fire(e) }
action Go(to: Post) { do Walk(to) }
)";

std::string RecordLookout() {
  Rig rig(kLookout);
  rig.registry.BindExtern("Visible", [](EntityId enemy) { return enemy.id == 7; });
  Agent& agent = rig.Start({.entity = EntityId{3}, .seed = {}});
  Recorder recorder;
  EXPECT_TRUE(recorder.Attach(agent).ok());
  rig.Tick();
  Recorder::Note(agent, "ambush");
  agent.state().Set("enemy", {EntityId{7}}, true);
  rig.Tick(Duration(16'000));
  rig.Complete("Walk");
  rig.Complete("Fire");
  rig.Tick(Duration(16'000));
  return recorder.Save().value();
}

void ExpectLookoutsTrace(const std::string& recording) {
  const ReplayedAgent agent = Replay(recording).value().at(0);
  std::string trace;
  for (const TraceLine& line : agent.trace) trace += line.ToString() + "\n";
  EXPECT_EQ(agent.entity, EntityId{3});
  EXPECT_EQ(agent.ticks, 3);
  EXPECT_FALSE(agent.divergence);
  EXPECT_EQ(trace, R"(     0.000  start in Lookout: idle
     0.000  begin Walk(tower), token 1
     0.000  step Go(tower)
     0.000  note: ambush
     0.000  set enemy[#7] = true
     0.016  extern Visible(#7) = true
     0.016  abort Walk, token 1
     0.016  begin Fire(#7), token 2
     0.016  step Shoot(#7)
     0.032  ignore a stale report of Walk(tower), token 1
     0.032  complete Fire(#7), token 2
     0.032  begin Walk(tower), token 3
     0.032  step Go(tower)
)");
}

ReplayedAgent ReplayEdited(const std::string& from, const std::string& to) {
  ReplayOptions options;
  options.domains = {DomainOrFail(Compile(absl::StrReplaceAll(kLookout, {{from, to}})))};
  return Replay(RecordLookout(), options).value().at(0);
}

// HTN_SAVE_TO=FILE makes a new version's fixture.
TEST(Replay, RepeatsARunWithoutItsHost) {
  if (const char* path = std::getenv("HTN_SAVE_TO")) std::ofstream(path, std::ios::binary) << RecordLookout();
  ExpectLookoutsTrace(RecordLookout());
}

TEST(Replay, ReadsARecordingOfVersion1) { ExpectLookoutsTrace(ReadFile("tests/replay/lookout-v1.htnrec").value()); }

TEST(Replay, SaysWhereAnEditedDomainDiverges) {
  EXPECT_FALSE(ReplayEdited("key enemy", "key mood: Int\nkey enemy").divergence);
  EXPECT_EQ(ReplayEdited("and Visible", "and not Visible").divergence.value().ToString(),
            "diverged in tick 2, at 0.016s\n  recorded: abort Walk, token 1\n  replayed: step Go(tower)");
  EXPECT_EQ(ReplayEdited("Go(tower)", "Go(gate)").divergence.value().replayed, "begin Walk(gate), token 1");
  EXPECT_EQ(ReplayEdited("Visible(e) {", "Visible(#9) {").divergence.value().replayed,
            "ask Visible(#9), to which the recording has no answer");
}

TEST(Replay, RefusesADamagedRecordingWithTheCause) {
  const std::string whole = RecordLookout();
  EXPECT_EQ(Replay("domain Lookout").status().message(), "this is not a recording");
  for (std::size_t at = 8; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] ^= 4;
    EXPECT_EQ(Replay(flipped).status().message(), "this recording is cut off or corrupt");
    EXPECT_EQ(Replay(whole.substr(0, at)).status().message(), "this recording is cut off or corrupt");
  }
}

TEST(Replay, RepeatsReportsFromAnotherThreadAtTheirPlaceInTheTick) {
  Rig rig("operator A\noperator B\nalways parallel { A, B }");
  std::atomic<Token> latest = 0;
  for (const char* name : {"A", "B"}) {
    rig.registry.BindOperator(name, [&](Call& call) {
      latest = call.token();
      return Outcome::kRunning;
    });
  }
  Agent& agent = rig.Start();
  Recorder recorder;
  ASSERT_TRUE(recorder.Attach(agent).ok());
  std::atomic<bool> done = false;
  std::thread worker([&] {
    for (Token token = 1; token <= 200; ++token) {
      while (latest < token) std::this_thread::yield();
      agent.Complete(token, true);
    }
    done = true;
  });
  for (; !done; std::this_thread::yield()) rig.Tick();
  worker.join();
  rig.Tick();
  const ReplayedAgent replayed = Replay(recorder.Save().value()).value().at(0);
  EXPECT_FALSE(replayed.divergence) << replayed.divergence->ToString();
  EXPECT_EQ(std::ranges::count(replayed.trace, TraceLine::Kind::kSuccess, &TraceLine::kind), 200);
}

TEST(Recorder, IsUsedBetweenTicksAndOncePerAgent) {
  Rig rig("operator Work\nalways Work");
  Agent& agent = rig.Start();
  std::optional<Recorder> recorder(std::in_place);
  rig.reactions["begin Work"] = [&](Call& /*call*/) {
    EXPECT_TRUE(absl::IsFailedPrecondition(recorder->Save().status()));
    EXPECT_TRUE(absl::IsFailedPrecondition(recorder->Detach(agent)));
  };
  ASSERT_TRUE(recorder->Attach(agent).ok());
  EXPECT_TRUE(absl::IsAlreadyExists(Recorder().Attach(agent)));
  EXPECT_EQ(rig.Tick(), "begin Work");
  ASSERT_TRUE(recorder->Detach(agent).ok());
  rig.Tick();
  EXPECT_EQ(Replay(recorder->Save().value()).value().at(0).ticks, 1);
  ASSERT_TRUE(recorder->Attach(agent).ok());
  recorder.reset();
  EXPECT_TRUE(Recorder().Attach(agent).ok());
}

TEST(Recorder, FollowsAServiceThroughSpawnsAndLoadsUntilItIsDetached) {
  const Rig rig("operator Run\nalways Run");
  Service service(rig.registry);
  const Role role = service.AddDomain(rig.domain).value();
  const auto spawn = [&](std::uint64_t entity) {
    return service.Spawn(role, {.entity = EntityId{entity}, .seed = {}}).value();
  };
  Recorder first;
  ASSERT_TRUE(first.Attach(service).ok());
  Recorder recorder = std::move(first);
  EXPECT_TRUE(recorder.Attach(*service.Get(spawn(1))).ok());
  service.Post([&] { spawn(2); });
  service.Tick({});
  ASSERT_TRUE(service.Load(service.Save().value()).ok());
  service.Tick({});
  service.Tick({});
  ASSERT_TRUE(recorder.Detach(service).ok());
  spawn(3);
  service.Tick({});
  std::vector<std::string> tracks;
  const std::vector<ReplayedAgent> agents = Replay(recorder.Save().value()).value();
  for (const ReplayedAgent& agent : agents) {
    EXPECT_FALSE(agent.divergence);
    tracks.push_back(absl::StrCat(ToText(agent.entity), " for ", agent.ticks));
  }
  EXPECT_THAT(tracks, ElementsAre("#1 for 1", "#2 for 1", "#1 for 2", "#2 for 2"));

  ASSERT_TRUE(Recorder().Attach(service).ok());
  EXPECT_TRUE(recorder.Attach(*service.Get(spawn(4))).ok());
}

TEST(Recorder, AttachesAWholeService) {
  const Rig rig("shared key alarm: Bool\noperator Run\nalways sequence { wait until alarm, Run }");
  Service service(rig.registry);
  const Role role = service.AddDomain(rig.domain).value();
  Recorder recorder;
  for (const std::uint64_t entity : {4, 5}) {
    ASSERT_TRUE(service.Spawn(role, {.entity = EntityId{entity}, .seed = {}}).ok());
    ASSERT_TRUE(recorder.Attach(service).ok());
  }
  service.SharedKeys(role)->Set("alarm", true);
  service.Tick({});
  const std::string recording = recorder.Save().value();
  EXPECT_EQ(Replay(recording).value().size(), 2);
  ReplayOptions options;
  options.entity = EntityId{5};
  const std::vector<ReplayedAgent> agents = Replay(recording, options).value();
  ASSERT_EQ(agents.size(), 1);
  const auto says = [](const auto& text) { return ::testing::Field(&TraceLine::text, text); };
  EXPECT_THAT(agents[0].trace,
              ElementsAre(says(StartsWith("start")), says("shared alarm = true"), says(HasSubstr("Run"))));
}

TEST(Replay, ASharedWriteIsNewsOfEveryKeyToAnEagerAgent) {
  for (const std::string expectation : {"", "expect noise = 1"}) {
    const auto domain = DomainOrFail(Compile(R"(
      shared key noise: Int  key awake: Bool = true  extern Sees(): Bool  operator Do(n: Int)
      root task Live { method chase when awake and Sees() { Act(1) }  method idle { Act(0) } }
      action Act(n: Int) { )" + expectation + " do Do(n) }"));
    bool sees = false;
    Registry registry;
    registry.BindExtern("Sees", [&] { return sees; });
    registry.BindOperator("Do", [](std::int64_t /*n*/) { return Outcome::kRunning; });
    Service service(registry);
    const AgentRef agent = *service.Get(
        service.Spawn(service.AddDomain(domain).value(), {.entity = {}, .seed = 0, .eager = true}).value());
    Recorder recorder;
    ASSERT_TRUE(recorder.Attach(agent).ok());
    service.Tick({});
    sees = true;
    agent.state().Set("noise", 1);
    service.Tick({});
    EXPECT_EQ(agent.step().value().ToString(), "Act(1)");
    EXPECT_FALSE(Replay(recorder.Save().value()).value().at(0).divergence) << expectation;
  }
}

}  // namespace
}  // namespace htn
