// The passes and the orders may lose no plan, and make none up. The reference is the model as it was read, in one
// order.
#include <gtest/gtest.h>

#include <cstdlib>

#include "hddl/random_hddl.h"
#include "hddl/solving.h"

namespace htn::test {
namespace {

TEST(HddlRandom, AgreesWithTheModelAsItWasRead) {
  const char* count = std::getenv("HTN_RANDOM_PROBLEMS");
  std::array<int, 2> outcomes{};
  for (int seed = 0; seed < (count == nullptr ? 200 : std::stoi(count)); ++seed) {
    RandomHddl random(seed);
    const std::string domain = random.Domain();
    const std::string problem = random.Problem();
    const Solver::Status wanted = StatusWithoutPasses(ReadHddl(domain, problem));
    if (wanted == Solver::Status::kProblem) continue;
    const bool has_plan = wanted == Solver::Status::kPlan;
    ++outcomes[has_plan ? 1 : 0];
    const std::string got = SolveHddl(domain, problem);
    ASSERT_TRUE(got.starts_with(has_plan ? "==>" : "no plan")) << got << "\n" << domain << "\n" << problem;
    if (!has_plan) continue;
    std::vector<Diagnostic> errors;
    const auto relaxed = hddl::Compiled::From(ReadHddl(domain, problem), errors)->Relaxed();
    Storage state = relaxed->InitialState();
    ASSERT_NE(StatusOf(relaxed->domain(), state), Solver::Status::kNoPlan) << domain << "\n" << problem;
  }
  EXPECT_GT(outcomes[0], 30);
  EXPECT_GT(outcomes[1], 30);
}

}  // namespace
}  // namespace htn::test
