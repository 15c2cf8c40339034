// Planning from a state.
#include "context.h"

namespace htn::c {
namespace {

const PlanResult& SearchIn(htn_context* context, Planner& planner, WorldState& state, const Goal& goal) {
  // What an extern asks of the service waits for the next tick.
  const engine::ServiceCore::Busy guard(*context->core);
  return planner.Search(state, goal);
}

void HandOut(htn_context* context, const Plan& plan, std::vector<const char*>& action_names) {
  context->steps.resize(plan.size());
  context->got_plan.Clear();
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const Step step = plan[i];
    const char*& name = action_names[step.action()];
    if (name == nullptr) name = context->Intern(step.name());
    context->steps[i].name = name;
    step.ReadArguments([&](const Arguments& arguments) {
      context->steps[i].argument_count = arguments.size();
      for (std::size_t at = 0; at < arguments.size(); ++at) context->got_plan.Add(ArgumentAt(arguments, at));
    });
  }
  context->got_plan.Link(context->steps);
}

}  // namespace

extern "C" {

htn_status htn_create_state(htn_context* context, htn_domain domain, htn_state* state) {
  if (!Enter(context, __func__, {{"state", state}})) return Failure(context);
  const std::shared_ptr<const Domain> found = context->FindDomain(domain);
  if (found == nullptr) return Failure(context);
  *state = context->states.Add({found, WorldState(found->schema())});
  return HTN_OK;
}

htn_status htn_search(htn_context* context, htn_state state, const char* task, const htn_value* arguments,
                      size_t argument_count, htn_plan* plan) {
  Goal goal{task == nullptr ? "" : task, {}};
  if (!EnterIdle(context, __func__, {{"arguments", arguments, argument_count}, {"plan", plan}}) ||
      context->FindState(state) == nullptr ||
      !context->ToValues("argument", arguments, argument_count, goal.arguments)) {
    return Failure(context);
  }
  engine::AgentRecord* agent = context->PeekAgent(state);
  FreeState* created = context->states.Find(state);
  if (agent == nullptr && created == nullptr)
    return context->Fail(HTN_ERROR_HANDLE, "shared keys are not a whole state to plan from");
  WorldState& searched = agent != nullptr ? *agent : created->state;
  const Domain& domain = agent != nullptr ? agent->domain() : *created->domain;
  DomainPlanner& kept = context->planners.try_emplace(&domain, domain, context->service.registry()).first->second;
  const PlanResult& result = SearchIn(context, kept.planner, searched, goal);
  if (result.status == PlanStatus::kFault || result.status == PlanStatus::kLimit)
    return context->Fail(HTN_ERROR_SEARCH, Render(result.problem, domain));

  HandOut(context, result.plan, kept.action_names);
  *plan = {context->steps.data(), context->steps.size(), result.found(), result.plan.paused()};
  return HTN_OK;
}

}  // extern "C"
}  // namespace htn::c
