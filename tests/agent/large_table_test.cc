// Every way of binding, on a key whose list has been split by writes in its middle.
#include <numeric>
#include <random>

#include "agent/rig.h"
#include "htn/planner/planner.h"

namespace htn {
namespace {

TEST(LargeTableTest, BindingsComeInOrderWhateverTheOrderOfTheWrites) {
  constexpr std::int64_t kItems = 9000;
  const auto domain = DomainOrFail(Compile(R"(
    key item[Int]: Bool  key weight[Int]: Int  key total: Int
    action Take(i: Int) { effect item[i] = false, total += 1 }
    action Check(count: Int) { when total == count }
    task Odd { method all { for item[?i] and i % 2 == 1 { Take(i) }, Check(count(item[?j])) } }
    task Heavy { method last when item[?i] and weight[i] > 0 and weight[i] < 9 { Take(i), Check(if(i > 8990, 1, 0)) } }
    task Lightest { method best when item[?i] and weight[i] > 0 by weight[i] { Take(i) } })"));
  std::vector<std::int64_t> items(kItems);
  std::iota(items.begin(), items.end(), 0);
  std::shuffle(items.begin(), items.end(), std::mt19937(1));
  WorldState state(domain->schema());
  for (const std::int64_t item : items) {
    state.Set("item", {item}, true);
    state.Set("weight", {item}, item == 7777 ? 1 : item % 5 * 2);
  }
  Planner planner(domain);
  const auto first_argument = [&](const char* task, std::size_t step) {
    const PlanResult& result = planner.Search(state, {task, {}});
    return step < result.plan.size() ? result.plan[step].arguments()[0] : Value(false);
  };
  EXPECT_EQ(first_argument("Odd", 3000), Int(6001));
  EXPECT_EQ(first_argument("Odd", kItems / 2), Int(kItems / 2));
  EXPECT_EQ(first_argument("Heavy", 0), Int(8991));
  EXPECT_EQ(first_argument("Lightest", 0), Int(7777));
}

}  // namespace
}  // namespace htn
