// What a machine has found, as the host sees it.
#pragma once

#include <span>
#include <vector>

#include "frames.h"
#include "htn/planner/planner.h"

namespace htn::engine {

/// kFault or kLimit.
inline PlanStatus StatusOf(const Problem& problem) {
  return problem.kind == Problem::Kind::kLimit ? PlanStatus::kLimit : PlanStatus::kFault;
}

/// A plan that owns its words, of those steps that are actions. The arguments are those of `Plan::Borrow`.
inline Plan CopyPlan(const Domain& domain, std::span<const Word> frames, std::span<const Word> steps, bool paused,
                     bool under_way) {
  std::vector<Word> actions;
  AppendActions(domain.program(), steps, actions);
  Plan borrowed;
  borrowed.Borrow(domain, frames, actions, paused, under_way);
  return {borrowed};
}

}  // namespace htn::engine
