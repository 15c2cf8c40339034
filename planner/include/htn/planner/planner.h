// Planning from a state, with no agent.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "htn/domain/problem.h"
#include "htn/operators/registry.h"
#include "htn/planner/plan.h"
#include "htn/worldstate/world_state.h"

namespace htn {

/// A task to plan. With no name, the root task.
struct Goal {
  std::string task;
  std::vector<Value> arguments;
};

enum class PlanStatus : std::uint8_t {
  kPlan,  ///< It may have no steps.
  kNoPlan,
  kFault,      ///< An evaluation stopped, or the state or the goal does not fit the domain.
  kLimit,      ///< One of the `Limits` was reached. There may be a plan.
  kSearching,  ///< The budget of `Start` or `Resume` is spent.
};

enum class PlanOrder : std::uint8_t { kDepthFirst, kCheapestFirst };

struct PlanResult {
  PlanStatus status = PlanStatus::kNoPlan;
  Plan plan;                        ///< Empty unless the status is kPlan.
  Problem problem;                  ///< Of kFault and kLimit.
  std::uint64_t search_steps = 0;   ///< As budgets and `Limits::steps` count them.
  std::optional<double> cost = {};  ///< The sum of the steps' costs, if the cheapest plan was asked for.
  bool cut_short = false;  ///< With `cost`: the budget or a limit ended the looking, so there may be a cheaper plan.

  bool found() const { return status == PlanStatus::kPlan; }
};

/// Holds the memory of one search at a time, so a warm one allocates nothing. A result is valid until the next search;
/// copy it to keep it. Use one planner for each thread.
class Planner {
 public:
  /// `domain` must not be null. Only the registry's externs are used. Calling one that it lacks is a fault.
  explicit Planner(std::shared_ptr<const Domain> domain, const Registry& registry = {}, const Limits& limits = {});
  Planner(Planner&& other) noexcept;
  Planner& operator=(Planner&& other) noexcept;
  ~Planner();

  const Domain& domain() const;

  /// The first plan, depth-first and in order. The search borrows `state`, and leaves its values and revision as they
  /// were. A state of another domain, or a goal that does not fit this one, is a fault.
  const PlanResult& Search(WorldState& state);
  const PlanResult& Search(WorldState& state, const Goal& goal);

  /// The same search, for at most `budget` steps at a time. While the status is kSearching it works on its own copy of
  /// the state, so `state` is free for other use, and the plan is the one for the state as it was at `Start`.
  const PlanResult& Start(WorldState& state, const Goal& goal, std::uint64_t budget);
  /// Unless the status is kSearching, gives the last result again.
  const PlanResult& Resume(std::uint64_t budget);

  /// The plan whose actions cost least, and of several the first. It borrows `state` as `Search` does. Once it has a
  /// plan, it looks for a cheaper only until `budget` steps have passed or a limit is near, and gives the best so far.
  const PlanResult& Cheapest(WorldState& state, const Goal& goal = {},
                             std::uint64_t budget = std::numeric_limits<std::uint64_t>::max());

  /// Every plan, one at a time, from a copy of the state. `Next` gives kNoPlan after the last, and after any other use
  /// of the planner. Two decompositions are two plans, even with the same steps. The limits hold for the whole list.
  const PlanResult& First(WorldState& state, const Goal& goal = {}, PlanOrder order = PlanOrder::kDepthFirst);
  const PlanResult& Next();

  /// For the engine: the value of an expression that stands directly in one of the domain's tests. Empty on a fault
  /// or a limit, which is then in `problem`.
  std::optional<Value> Evaluate(const model::Expr& expression, WorldState& state, Problem& problem);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace htn
