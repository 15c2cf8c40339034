// Inputs that are too regular for a fuzzer to come upon.
#include <absl/strings/substitute.h>
#include <gmock/gmock.h>

#include "fuzz/material.h"
#include "htn/planner/planner.h"
#include "snapshot/codec.h"
#include "snapshot/transfer.h"

namespace htn::test {
namespace {

using ::testing::HasSubstr;

std::string SnapshotOf(engine::AgentImage& image) {
  engine::Encoder encoder;
  encoder.Write(image);
  return std::move(encoder).Finish(engine::kAgentSignature);
}

TEST(RareInputs, AStrategysPlanThatDoublesAtEachLevelIsALimit) {
  std::string text = "root thorough task T { method m { T0 } }  action T60 { }";
  for (int i = 0; i < 60; ++i) text += absl::Substitute(" task T$0 { method m { T$1, T$1 } }", i, i + 1);
  const std::shared_ptr<const Domain> domain = CachedDomain(text);
  ASSERT_NE(domain, nullptr);
  WorldState state(domain->schema());
  Planner planner(domain, {}, {.bytes = 1'000'000});
  EXPECT_THAT(planner.Search(state).problem.message, HasSubstr("limit of 1000000 bytes"));
}

TEST(RareInputs, ASnapshotOfVeryManyUnknownKeysListsEachOnce) {
  Agent agent(MakeRuntime(CachedDomain("key k: Int"), {}).value());
  Strings names;
  for (int i = 0; i < 20'000; ++i) names.push_back(std::to_string(i));
  engine::AgentImage image = Capture(agent.record());
  for (const std::string& name : names) image.state.push_back({name, 0, {}});
  image.state.push_back({names[0], 0, {}});
  EXPECT_EQ(LoadAgent(agent, SnapshotOf(image)).value().size(), names.size());
}

// The image's plan, with a copy of `inner` for that of the task which runs as a node in it.
engine::RunnerImage Around(engine::RunnerImage outer, const engine::RunnerImage& inner) {
  engine::NodeImage* node = outer.step.data();
  while (node->plan.empty()) node = node->children.data();
  node->plan = {inner};
  return outer;
}

TEST(RareInputs, ASnapshotCannotTakeNestedPlansPastTheirLimit) {
  std::string notices;
  RuntimeOptions options;
  options.sink = [&](const Notice& notice) { notices += notice.problem.message; };
  const auto domain = CachedDomain("root task T { method m { A } }  action A { do sequence { wait 1s, T } }");
  Agent agent(MakeRuntime(domain, {}, options).value());
  agent.Tick();
  agent.Tick(std::chrono::seconds(1));
  engine::AgentImage image = Capture(agent.record());
  const engine::RunnerImage level = image.plan;
  for (int i = 0; i < 20; ++i) image.plan = Around(level, image.plan);
  ASSERT_TRUE(LoadAgent(agent, SnapshotOf(image)).ok());
  EXPECT_FALSE(agent.Tick(std::chrono::seconds(1)));
  EXPECT_THAT(notices, HasSubstr("depth limit of 16"));
}

}  // namespace
}  // namespace htn::test
