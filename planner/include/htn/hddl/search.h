// Planning an HDDL problem.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <ostream>

#include "htn/hddl/compiled.h"
#include "htn/planner/internal/solver.h"

namespace htn::hddl {

/// An unordered search of the network. If that lasts, a scout beside it solves the relaxed problem, and then searches
/// towards what that plan needed. A relaxed problem with no plan proves that the real one has none.
class Search final : private program::MachineHost {
 public:
  /// `problem` must outlive it. The limit on steps is each search's own; when memory runs short, the scout gives way.
  Search(const Compiled& problem, const Limits& limits);

  /// Does a few milliseconds' work, the same on every run. Call it until the status is not kSearching.
  Solver::Status Advance();

  /// After kPlan: writes it in the competition's format.
  void WritePlan(std::ostream& out) const { problem_.WritePlan(script_, out); }

  /// After kProblem: the limit that was reached.
  const Problem& problem() const { return main_.solver.problem(); }

  std::uint64_t steps() const { return main_.solver.steps() + scout_steps_; }
  std::size_t states() const { return main_.solver.states() + (scout_ ? scout_->solver.states() : 0); }
  std::size_t bytes() const { return main_.solver.bytes() + (scout_ ? scout_->solver.bytes() : 0); }

 private:
  struct Attempt {
    Attempt(const Compiled& problem, program::MachineHost& host, const Solver::Options& options);

    Storage state;
    Solver solver;
  };

  absl::StatusOr<Value> CallExtern(std::uint32_t id, const Word* arguments) override;
  Solver::Status Step(Solver& solver);
  Solver::Status AdvanceScout();
  void StartScout(const Compiled& problem, std::span<const program::Milestone> milestones);
  Solver::Status DismissScout();

  const Compiled& problem_;
  Limits limits_;
  Attempt main_;
  std::unique_ptr<Compiled> relaxed_;  // While the scout is solving it.
  std::optional<Attempt> scout_;
  std::uint64_t scout_steps_ = 0;
  bool scout_is_done_ = false;
  program::Script script_;
};

}  // namespace htn::hddl
