#include "testing/probe.h"

#include "frames.h"
#include "htn/operators/arguments.h"
#include "results.h"
#include "strategy/inquiry.h"

namespace htn {

Probe::Probe(const Domain& domain, const engine::Bindings& bindings, const Query& query, const Limits& limits,
             const engine::Rests* rests)
    : domain_(domain),
      bindings_(bindings),
      rests_(rests),
      state_(query.state),
      query_{state_, query.entity, query.user_data},
      machine_(domain, limits, std::pmr::new_delete_resource()) {
  machine_.Attach(state_.storage(), state_.storage(), *this);
  machine_.set_resting(rests == nullptr ? 0 : rests->resting_bits());
}

PlanResult Probe::SearchFromRoot() {
  engine::StartTask(machine_, domain_.program(), domain_.model().root_task, {});
  const program::Halt halt = machine_.Search(program::kNoBudget);
  machine_.Undo();
  PlanResult result;
  if (halt == program::Halt::kProblem) {
    result.problem = machine_.problem();
    result.status = engine::StatusOf(result.problem);
  } else if (halt == program::Halt::kTrue) {
    result.plan =
        engine::CopyPlan(domain_, machine_.frames(), machine_.steps(), machine_.paused(), /*under_way=*/false);
    result.status = PlanStatus::kPlan;
  }
  return result;
}

absl::StatusOr<Value> Probe::CallExtern(std::uint32_t id, const Word* arguments) {
  absl::StatusOr<Value> answer = bindings_.Ask(id, query_, arguments);
  const model::Signature& signature = domain_.model().externs[id];
  const Schema& schema = *domain_.schema();
  if (answer.ok() && schema.Check(*answer, signature.result).ok()) {
    answers_.emplace(signature.name + Arguments(schema, signature.parameters, arguments).ToString(),
                     schema.Format(*answer, signature.result));
  }
  return answer;
}

void Probe::Solve(program::Inquiry& inquiry) { strategy::Answer(inquiry, *this); }

bool Probe::IsResting(std::uint32_t action, const Word* arguments) {
  return rests_ != nullptr && rests_->IsResting(engine::Rests::KeyOf(domain_, action, arguments));
}

}  // namespace htn
