// Queries that run over batches of candidates, at every length around a batch's, against plain loops.
#include <absl/strings/str_format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "htn/compiler/compiler.h"
#include "htn/planner/planner.h"

namespace htn {
namespace {

constexpr const char* kBatchedDomain = R"(
key me: Vector3
key least: Int
key enemy[Int]: Bool
key position[Int]: Vector3
key armour[Int]: Int
key speed[Int]: Float
action Hit(e: Int) { }
task Clobber { method m when armour[-1] + armour[-2] + 1000 > least and speed[-1] + 1000.0 > 0.0 { } }
task Near { method m when enemy[?e] and distance(position[e], me) < 6.0 by distance(position[e], me) { Hit(e) } }
task Tally {
  method m {
    Hit(count(enemy[?e])), Hit(count(enemy[?e] and armour[e] > least + 2)), Hit(if(any(enemy[?e] and speed[e] > 4.5), 1, 0)),
    Hit(if(all(enemy[?e] and armour[e] == 5, speed[e] < 5.0), 1, 0))
  }
}
task Fit { method m when enemy[?e] and armour[e] >= max(least, 1) and speed[e] < length(me) { Clobber, Hit(e) } }
)";

struct Candidate {
  std::int64_t id;
  Vector3 at;
  std::int64_t armour;
  float speed;
};

std::vector<std::string> EveryPlan(Planner& planner, WorldState& state, const std::string& task) {
  std::vector<std::string> plans;
  for (const PlanResult* result = &planner.First(state, {task, {}}); result->status == PlanStatus::kPlan;
       result = &planner.Next()) {
    plans.push_back(result->plan.ToString());
  }
  return plans;
}

std::vector<std::string> HitsOn(const std::vector<Candidate>& candidates, const auto& wanted) {
  std::vector<std::string> plans;
  for (const Candidate& candidate : candidates) {
    if (wanted(candidate)) plans.push_back("[Hit(" + std::to_string(candidate.id) + ")]");
  }
  return plans;
}

TEST(Batches, YieldTheSameBindingsAsPlainLoops) {
  const Compilation compilation = Compile(kBatchedDomain);
  ASSERT_TRUE(compilation.ok()) << compilation.Report();
  Planner planner(compilation.domain);
  std::mt19937 random(1);
  const auto small = [&] { return static_cast<float>(random() % 6); };
  for (const std::int64_t gap : {1, 1'000'003}) {
    for (const std::int64_t count : {0, 1, 2, 3, 4, 5, 6, 7, 8, 15, 16, 17, 33, 63, 64, 65, 128, 150}) {
      SCOPED_TRACE(testing::Message() << count << " candidates, " << gap << " apart");
      WorldState state(compilation.domain->schema());
      state.Set("me", Vector3{0, 0, 3});
      std::vector<Candidate> candidates;
      for (std::int64_t i = 0; i < count; ++i) {
        const Candidate& next = candidates.emplace_back(
            Candidate{(i - 2) * gap, {small(), small(), small()}, static_cast<std::int64_t>(small()), small()});
        state.Set("enemy", {next.id}, true);
        state.Set("position", {next.id}, next.at);
        state.Set("armour", {next.id}, next.armour);
        state.Set("speed", {next.id}, next.speed);
      }
      EXPECT_EQ(EveryPlan(planner, state, "Fit"),
                HitsOn(candidates, [](const Candidate& one) { return one.armour >= 1 && one.speed < 3; }));
      const auto tally = [&](const auto& wanted) { return std::ranges::count_if(candidates, wanted); };
      EXPECT_EQ(planner.Search(state, {"Tally", {}}).plan.ToString(),
                absl::StrFormat("[Hit(%d), Hit(%d), Hit(%d), Hit(%d)]", count,
                                tally([](const Candidate& one) { return one.armour > 2; }),
                                tally([](const Candidate& one) { return one.speed > 4.5; }) > 0,
                                tally([](const Candidate& one) { return one.armour == 5 && one.speed >= 5; }) == 0));
      const auto square = [](const Candidate& one) {
        return one.at.x * one.at.x + one.at.y * one.at.y + (one.at.z - 3) * (one.at.z - 3);
      };
      std::ranges::stable_sort(candidates, {}, square);
      EXPECT_EQ(EveryPlan(planner, state, "Near"),
                HitsOn(candidates, [&](const Candidate& one) { return square(one) < 36; }));
    }
  }
}

}  // namespace
}  // namespace htn
