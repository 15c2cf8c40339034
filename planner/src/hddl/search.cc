#include "htn/hddl/search.h"

#include <vector>

namespace htn::hddl {
namespace {

constexpr std::uint64_t kStepsPerTurn = 50'000;

// Most problems are solved before this, and never pay for compiling a relaxed one.
constexpr std::uint64_t kStepsBeforeScout = 200'000;

// The scout has one part in so many of the steps.
constexpr std::uint64_t kScoutParts = 4;

}  // namespace

Search::Attempt::Attempt(const Compiled& problem, program::MachineHost& host, const Solver::Options& options)
    : state(problem.InitialState()),
      solver(problem.domain(), state, host, problem.domain().model().root_task, {}, options) {}

Search::Search(const Compiled& problem, const Limits& limits)
    : problem_(problem),
      limits_(limits),
      main_(problem, *this, {.limits = limits, .milestones = problem.milestones()}) {}

absl::StatusOr<Value> Search::CallExtern(std::uint32_t /*id*/, const Word* /*arguments*/) {
  return absl::InternalError("HDDL has no externs");
}

Solver::Status Search::Advance() {
  const bool is_scouts_turn = !scout_is_done_ && steps() >= kStepsBeforeScout + scout_steps_ * kScoutParts;
  return is_scouts_turn ? AdvanceScout() : Step(main_.solver);
}

Solver::Status Search::Step(Solver& solver) {
  const Solver::Status status = solver.Advance(kStepsPerTurn);
  return status == Solver::Status::kPlan ? solver.WriteScript(script_) : status;
}

Solver::Status Search::AdvanceScout() {
  if (!scout_) {
    relaxed_ = problem_.Relaxed();
    if (relaxed_ == nullptr) return DismissScout();
    StartScout(*relaxed_, {});
  }
  const std::uint64_t before = scout_->solver.steps();
  const Solver::Status status = Step(scout_->solver);
  scout_steps_ += scout_->solver.steps() - before;
  if (status == Solver::Status::kPlan && relaxed_ != nullptr) {
    std::vector<program::Milestone> milestones = relaxed_->WishesOf(script_);
    milestones.insert(milestones.end(), problem_.milestones().begin(), problem_.milestones().end());
    StartScout(problem_, milestones);
    relaxed_ = nullptr;
    return Solver::Status::kSearching;
  }
  const bool is_crowded = status == Solver::Status::kSearching && bytes() > limits_.bytes;
  return status == Solver::Status::kProblem || is_crowded ? DismissScout() : status;
}

void Search::StartScout(const Compiled& problem, std::span<const program::Milestone> milestones) {
  program::MachineHost& host = *this;
  scout_.emplace(problem, host, Solver::Options{.limits = limits_, .shallow_first = true, .milestones = milestones});
}

Solver::Status Search::DismissScout() {
  scout_.reset();
  relaxed_ = nullptr;
  scout_is_done_ = true;
  return Solver::Status::kSearching;
}

}  // namespace htn::hddl
