#include "model/planner.h"

namespace htn::naive {
namespace {

Chain::const_iterator OutermostCommit(const Chain& chain) {
  return std::ranges::find_if(chain, [](const auto& frame) { return frame->method->commit; });
}

}  // namespace

bool IsCommitted(const Chain& chain) { return OutermostCommit(chain) != chain.end(); }

bool Stands(const Chain& chain, const State& state) {
  return std::all_of(IsCommitted(chain) ? OutermostCommit(chain) : chain.begin(), chain.end(),
                     [&](const auto& frame) { return Scope(state, frame->variables).Allows(frame->method->standing); });
}

Entry RestOf(const Entry& call) {
  Entry rest = call;
  std::erase_if(rest.indexes, [](const Value& value) {
    return TypeOf(value) == ValueType::kFloat || TypeOf(value) == ValueType::kVector3;
  });
  return rest;
}

std::vector<Change> Simulate(const std::vector<model::Write>& writes, const Variables& variables, State& state,
                             const std::vector<Change>* fixed) {
  const Scope scope(state, variables);
  std::vector<Change> expectations;
  for (const model::Write& write : writes) {
    const Change change = write.expected && fixed != nullptr ? (*fixed)[expectations.size()] : scope.Resolve(write);
    if (write.expected) expectations.push_back(change);
    state.written[change.entry] = change.value;
  }
  return expectations;
}

std::optional<Plan> Planner::PlanTask(const Goal& goal, const State& state, bool after_step) {
  for (const model::Method& method : state.model->tasks[goal.task].methods) {
    if (std::optional<Plan> plan = PlanMethod(goal, method, state, after_step)) return plan;
    const auto any = [](const Variables&) { return true; };
    if (method.decisive && Scope(state, AsParameters(goal.arguments)).ForEachBinding(method.guard, any)) break;
  }
  return std::nullopt;
}

std::optional<Plan> Planner::PlanMethod(const Goal& goal, const model::Method& method, const State& state,
                                        bool after_step, const Variables* to_beat) {
  std::optional<Plan> plan;
  const auto try_binding = [&](const Variables& bound) {
    if (!Scope(state, bound).Allows(method.standing)) return false;
    if (method.commit && !Stands(goal.around, state)) return false;
    Chain chain = goal.around;
    chain.push_back(std::make_shared<const Frame>(Frame{goal, &method, bound}));
    Rest rest;
    for (const model::Step& step : method.steps) rest.push_back({&step, chain});
    if (!method.finally.empty()) rest.push_back({nullptr, chain});
    rest.insert(rest.end(), goal.after.begin(), goal.after.end());
    plan = PlanRest(rest, state, after_step);
    return plan.has_value() || method.decisive;
  };
  Scope(state, AsParameters(goal.arguments)).ForEachBinding(method.guard, try_binding, to_beat);
  return plan;
}

std::optional<Plan> Planner::PlanRest(const Rest& rest, const State& state, bool after_step) {
  if (rest.empty()) return Plan();
  if (--items_left_ < 0) throw GaveUp();
  const auto& [step, chain] = rest.front();
  const Rest after(rest.begin() + 1, rest.end());
  if (step == nullptr) {
    State cleaned = state;
    Simulate(chain.back()->method->finally, chain.back()->variables, cleaned);
    return PlanAfter({{}, chain, after}, cleaned, after_step);
  }
  if (step->kind == model::StepKind::kPause) return after_step ? Plan() : PlanRest(after, state);

  const Values arguments = Scope(state, chain.back()->variables).Arguments(step->arguments);
  if (step->kind == model::StepKind::kTask) return PlanTask({step->target, arguments, chain, after}, state, after_step);
  return PlanAction({{step->target, arguments}, chain, after}, state);
}

std::optional<Plan> Planner::PlanAction(const PlanStep& step, State state) {
  const model::Action& action = state.model->actions[step.call.id];
  const Scope scope(state, AsParameters(step.call.indexes));
  if (resting_.contains(RestOf(step.call))) return std::nullopt;
  if (!scope.Allows(action.when) || !scope.Allows(action.standing) || !Stands(step.chain, state)) return std::nullopt;
  Simulate(action.on_begin, AsParameters(step.call.indexes), state);
  Simulate(action.changes, AsParameters(step.call.indexes), state);
  return PlanAfter(step, state, /*after_step=*/true);
}

std::optional<Plan> Planner::PlanAfter(const PlanStep& step, const State& state, bool after_step) {
  std::optional<Plan> plan = PlanRest(step.rest, state, after_step);
  if (plan) plan->insert(plan->begin(), step);
  return plan;
}

}  // namespace htn::naive
