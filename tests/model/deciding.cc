// Which step comes now.
#include <utility>

#include "model/plan_runner.h"

namespace htn::naive {

PlanRunner::Decision PlanRunner::Decide() {
  if (!has_plan_ || MustStartOver()) return SearchFromRoot();
  if (!step_ && rest_.empty()) return OrFromRoot({Plan(), {}});
  const Chain& inside = step_ ? step_->chain : rest_.front().chain;
  const bool committed = IsCommitted(inside);
  if (!committed) {
    if (Decision better = FindBetter(inside); better.plan) return OrFromRoot(std::move(better));
  } else if (!news_.keys.empty()) {
    context_->Reach(Situation::kNewsWaitsForCommit);
  }
  if (!step_) return PlanTheRest();
  if (committed || StepCanGoOn()) return {Plan{*step_}, {}};
  context_->Reach(Situation::kRestImpossible);
  return SearchFromRoot();
}

// A task as a node ends where the root task would start over: when its plan runs out.
PlanRunner::Decision PlanRunner::OrFromRoot(Decision decision) {
  return decision.plan && (!decision.plan->empty() || role_ == Role::kNode) ? std::move(decision) : SearchFromRoot();
}

bool PlanRunner::MustStartOver() const {
  const bool broken =
      step_ && !(ScopeOf(step_->call).Allows(ActionOf(step_->call).standing) && Stands(step_->chain, state()));
  if (broken) context_->Reach(Situation::kWhileBroken);
  return broken || replan_requested_ || SlotChangedInCommit();
}

// Outside a `commit` method, a slot's `while` is like any other.
bool PlanRunner::SlotChangedInCommit() const {
  if (!step_ && rest_.empty()) return false;
  const Chain& inside = step_ ? step_->chain : rest_.front().chain;
  return IsCommitted(inside) && std::ranges::any_of(inside, [this](const auto& frame) {
           return frame->method->holds_slot && !Scope(state(), frame->variables).Allows(frame->method->standing);
         });
}

PlanRunner::Decision PlanRunner::FindBetter(const Chain& inside) {
  const News news = std::exchange(news_, {});
  for (const auto& frame : inside) {
    for (const model::Method& method : context_->model().tasks[frame->goal.task].methods) {
      const bool own_rival = &method == frame->method;
      if (&method > frame->method || (own_rival && !method.guard.margin)) break;
      if (!Concerns(news, method, context_->model())) {
        if (!news.keys.empty()) context_->Reach(Situation::kUnconcernedMethodLeftAlone);
        continue;
      }
      const std::optional<Plan> plan = NewPlanner().PlanMethod(frame->goal, method, state(), /*after_step=*/false,
                                                               own_rival ? &frame->variables : nullptr);
      if (!plan) continue;
      context_->Reach(frame == inside.front() ? Situation::kTakeover : Situation::kInnerTakeover);
      if (own_rival) context_->Reach(Situation::kRivalBindingWon);
      if (plan->empty()) context_->Reach(Situation::kEmptyTakeover);
      return {plan, [this, goal = frame->goal] { return PlanAnew(goal); }};
    }
  }
  return {};
}

PlanRunner::Decision PlanRunner::PlanAnew(const Goal& goal) {
  return OrFromRoot({NewPlanner().PlanTask(goal, state()), [this, goal] { return PlanAnew(goal); }});
}

PlanRunner::Decision PlanRunner::PlanTheRest() {
  if (rest_.front().step->kind == model::StepKind::kPause) context_->Reach(Situation::kResumedAfterPause);
  return OrFromRoot({NewPlanner().PlanRest(rest_, state()), {}});
}

bool PlanRunner::StepCanGoOn() const {
  State after = state();
  Simulate(ActionOf(step_->call).changes, AsParameters(step_->call.indexes), after, &running_->expectations);
  return NewPlanner().PlanRest(rest_, after, /*after_step=*/true).has_value();
}

PlanRunner::Decision PlanRunner::SearchFromRoot() {
  news_ = {};
  replan_requested_ = false;
  const std::optional<Plan> plan = NewPlanner().PlanTask({task_.id, task_.indexes, {}, {}}, state());
  if (!plan || plan->empty()) return {plan, {}};
  const PlanStep& first = plan->front();
  const void* what =
      first.call.id == kNoId ? static_cast<const void*>(first.chain.back()->method) : &ActionOf(first.call);
  looped_ = !first_actions_.insert(what).second;
  if (looped_) {
    context_->Reach(Situation::kLoopGuard);
    return {};
  }
  if (running_ && running_->call == first.call) context_->Reach(Situation::kStepCarried);
  return {plan, [this, what] {
            first_actions_.erase(what);
            return SearchFromRoot();
          }};
}

}  // namespace htn::naive
