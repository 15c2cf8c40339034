// The nodes that call out: operators, events and tasks.
#include <array>

#include "htn/operators/internal/bodies.h"

namespace htn::engine {
namespace {

Outcome CallBinding(Actor& actor, const HostCall& call) {
  const Environment& environment = *actor.environment;
  const model::Signature& signature = SignatureOf(*environment.domain, call);
  const Arguments arguments(actor.schema(), signature.parameters, call.arguments);
  Call context(actor, &signature, call.token, call.ticks);
  if (call.kind == CallKind::kEmit) {
    environment.bindings.event_at(call.id).emit(context, arguments);
    return Outcome::kSuccess;
  }
  const OperatorBinding& binding = environment.bindings.operator_at(call.id);
  if (call.kind == CallKind::kTick) return binding.tick(context);
  if (call.kind == CallKind::kResume && binding.resume) return binding.resume(context, arguments);
  if (call.kind != CallKind::kAbort) return binding.begin(context, arguments);
  if (binding.abort) binding.abort(context);
  return Outcome::kFailure;
}

}  // namespace

Outcome Invoke(Actor& actor, const HostCall& call) {
  Tap* const tap = actor.tap();
  if (tap == nullptr) [[likely]]
    return CallBinding(actor, call);
  tap->Calls(call);
  const Outcome outcome = CallBinding(actor, call);
  tap->Returned(outcome);
  return outcome;
}

Outcome Bodies::CallHost(const HostCall& call) {
  const Bindings& bindings = actor_.environment->bindings;
  const bool for_main_thread = call.kind == CallKind::kEmit ? bindings.event_at(call.id).main_thread_only
                                                            : bindings.operator_at(call.id).main_thread_only;
  if ((for_main_thread || actor_.deferring) && Defer(call)) [[unlikely]] {
    return Outcome::kRunning;
  }
  return Invoke(actor_, call);
}

Outcome Bodies::BeginOperator(const program::NodeCode& node, Word* frame) {
  std::array<Word, program::kMaxArgumentWords> scratch;
  Word* arguments = node.end_slot > node.slot + 1 ? frame + node.slot + 1 : scratch.data();
  if (!Compute(node.values, frame, arguments)) return Outcome::kFailure;
  const Token token = actor_.NewToken();
  actor_.activations.push_back({token, node.target, 0, Outcome::kRunning});
  frame[node.slot] = token;
  Disturb();
  return Conclude(token, CallHost({CallKind::kBegin, node.target, token, 0, arguments}));
}

Outcome Bodies::TickOperator(Token token) {
  Activation& activation = *actor_.Find(token);
  if (activation.report != Outcome::kRunning || halted() ||
      !actor_.environment->bindings.operator_at(activation.id).tick) {
    return activation.report;
  }
  return CallHost({CallKind::kTick, activation.id, token, ++activation.ticks, nullptr});
}

// A callback may have reported through `Complete` instead of answering.
Outcome Bodies::Conclude(Token token, Outcome answer) {
  if (actor_.TakeReports()) Disturb();
  Activation* activation = actor_.Find(token);
  if (answer == Outcome::kRunning) answer = activation->report;
  if (answer != Outcome::kRunning) actor_.Forget(activation);
  return answer;
}

void Bodies::AbortOperator(Token token) {
  actor_.TakeReports();
  Activation* found = actor_.Find(token);
  const Activation activation = *found;
  actor_.Forget(found);
  if (activation.report == Outcome::kRunning)
    CallHost({CallKind::kAbort, activation.id, token, activation.ticks, nullptr});
}

Outcome Bodies::Emit(const program::NodeCode& node, Word* frame) {
  std::array<Word, program::kMaxArgumentWords> arguments;
  if (!Compute(node.values, frame, arguments.data())) return Outcome::kFailure;
  Disturb();
  CallHost({CallKind::kEmit, node.target, 0, 0, arguments.data()});
  return Outcome::kSuccess;
}

Outcome Bodies::TickTask(const program::NodeCode& node, const NodeAt& at, bool fresh) {
  std::array<Word, program::kMaxArgumentWords> arguments;
  if (fresh && !Compute(node.values, at.frame, arguments.data())) return Outcome::kFailure;
  return TickPlan(node, at, fresh ? arguments.data() : nullptr);
}

}  // namespace htn::engine
