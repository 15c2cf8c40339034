// Running the one operator of a plain step, without walking a body. The shortcuts and whole turns both do.
#pragma once

#include "htn/operators/internal/bodies.h"
#include "record.h"

namespace htn::engine {

/// Begins the step at the cursor, in the agent's one activation.
inline Outcome BeginSoleOperator(AgentRecord& agent) {
  const Runtime& runtime = agent.runtime();
  Runner& plan = agent.plan;
  const Place place = plan.place();
  const StepInfo& step = runtime.steps[place.site];
  const program::Site& site = runtime.program.sites[place.site];
  Word* frame = plan.step_memory(runtime.change_words);
  std::array<Word, program::kMaxArgumentWords> arguments;
  runtime.program.Gather(site.arguments, plan.frames() + place.frame, frame);
  runtime.program.Gather(step.operator_arguments, frame, arguments.data());
  const Token token = frame[step.token_slot] = agent.NewToken();
  agent.activations.front() = {token, step.operator_id, 0, Outcome::kRunning};
  agent.SetAnswer(step.node, Outcome::kRunning);
  plan.action = site.target;
  const Runtime::Callbacks& callbacks = runtime.callbacks[step.operator_id];
  Call call(agent, callbacks.signature, token, 0);
  return callbacks.binding->begin(call, Arguments(agent.schema(), callbacks.signature->parameters, arguments.data()));
}

inline Outcome TickSoleOperator(AgentRecord& agent) {
  Activation& activation = agent.activations.front();
  const Runtime::Callbacks& callbacks = agent.runtime().callbacks[activation.id];
  if (!callbacks.binding->tick) return Outcome::kRunning;
  Call call(agent, callbacks.signature, activation.token, ++activation.ticks);
  return callbacks.binding->tick(call);
}

}  // namespace htn::engine
