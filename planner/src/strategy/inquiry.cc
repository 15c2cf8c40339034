#include "strategy/inquiry.h"

#include "htn/planner/internal/solver.h"

namespace htn::strategy {

void Answer(program::Inquiry& inquiry, program::MachineHost& host) {
  Solver solver(inquiry.domain, inquiry.state, host, inquiry.task, inquiry.arguments,
                {.limits = inquiry.limits, .steps_taken = inquiry.steps, .asks_for_rests = inquiry.has_rests});
  Solver::Status status = Solver::Status::kPlan;
  for (std::uint64_t i = 0; i <= inquiry.answer && status == Solver::Status::kPlan; ++i) {
    status = solver.Advance(program::kNoBudget);
  }
  if (status == Solver::Status::kPlan) status = solver.WriteScript(inquiry.script);
  inquiry.steps = solver.steps();
  if (status == Solver::Status::kProblem) {
    inquiry.problem = solver.problem();
    return;
  }
  inquiry.halt = status == Solver::Status::kPlan ? program::Halt::kTrue : program::Halt::kFalse;
}

}  // namespace htn::strategy
