// A tick from its start to its end.
#include "turn.h"

#include <algorithm>

namespace htn::engine {
namespace {

using Pace = AgentRecord::Pace;
using Ending = AgentRecord::Ending;

}  // namespace

program::Machine& Turn::BorrowMachine() {
  workspace_ = station_ == nullptr ? runtime_.Borrow() : &station_->WorkspaceFor(agent_);
  Storage& own = agent_.storage();
  workspace_->machine.Attach(
      own, station_ != nullptr && own.schema().has_shared_keys() ? station_->SharedFor(agent_) : own.group(), *this);
  workspace_->machine.ForgetExterns();
  return workspace_->machine;
}

bool Turn::RunTick() {
  Begin(TurnKind::kTick);
  agent_.TakeReports();
  const std::uint32_t action = agent_.plan.action;
  const bool bodies_have_news = Meets(agent_.words(), program_.always_reads.keys) ||
                                (action != kNoId && Meets(agent_.words(), program_.actions[action].body_reads.keys));
  Deliver();
  undisturbed_ = !bodies_have_news && agent_.now() < agent_.wake_at;
  if (!undisturbed_) agent_.wake_at = kNever;
  if (agent_.memories != nullptr) EndRests();
  for (const std::uint32_t node : program_.always) {
    TickForever({node, agent_.always_memory(), 0}, agent_.always_running(node));
    if (!faulted_) continue;
    AbortAlways(node);
    any_fault_ = std::exchange(faulted_, false);
  }
  RunMainPlan();
  return End();
}

bool Turn::RunAfterReport() {
  agent_.TakeReports();
  if (agent_.activations.front().report != Outcome::kRunning && !agent_.stopping) {
    agent_.wake_at = kNever;
    RunMainPlan();
  }
  return End();
}

bool Turn::RunBetweenSteps() {
  agent_.wake_at = kNever;
  Disturb();
  RunMainPlan();
  return End();
}

// Only the plans keep the news, so the next tick must look at every guard of the bodies.
void Turn::DeliverBetweenTicks() {
  if (Deliver() != 0) agent_.wake_at = Actor::kAtOnce;
}

bool Turn::RunDeliberation() {
  Begin(TurnKind::kDeliberation);
  deliberating_only_ = true;
  DeliverBetweenTicks();
  RunMainPlan();
  return End();
}

// What it finds is not lost: the news stays, and an impossible plan is looked at again by the tick that follows.
bool Turn::IsPlanPossible() {
  Begin(TurnKind::kCheck);
  Runner& plan = agent_.plan;
  DeliverBetweenTicks();
  const bool possible =
      plan.stage != Runner::Stage::kRunning || (WhilesHold(plan) && SlotsHold(plan) && RestHolds(plan));
  plan.doubted |= !possible;
  if (plan.may_be_deep) ForgetTailCalls(plan);
  deliberating_only_ = true;
  return End() && possible;
}

void Turn::RunMainPlan() {
  Runner& plan = agent_.plan;
  if (RootOf(plan) != kNoId) Follow(plan);
  if (faulted_) {
    DropPlan(plan);
    EndDeliberation(plan);
    Deliver();
    Clear(Stale(plan));
    plan.idle = plan.troubled = true;
    plan.doubted = plan.requested = false;
  }
  if (plan.may_be_deep) ForgetTailCalls(plan);
  if (station_ != nullptr && station_->wants_before_acting && !acted_ && !deliberating_only_)
    station_->BeforeActing(agent_);
}

bool Turn::HasNothingPending() const {
  const Runner& plan = agent_.plan;
  if (plan.doubted || plan.requested || plan.waiting || agent_.replan_requested || agent_.eager) return false;
  if (agent_.extras != nullptr || (station_ != nullptr && station_->wants_before_acting)) return false;
  if (agent_.memories != nullptr && !agent_.memories->rests.empty()) return false;
  return !Any(plan.news()) && !Any(Stale(plan)) && (plan.extras == nullptr || plan.extras->ended_rests.empty());
}

// Works out how little the next ticks can get away with.
void Turn::PlanNextTick() {
  const Runner& plan = agent_.plan;
  const bool running = plan.stage == Runner::Stage::kRunning;
  if (running && runtime_.steps[plan.place().site].plain && HasNothingPending()) [[likely]] {
    agent_.concern = plan.place().site;
    agent_.pace = Pace::kPlain;
    return;
  }
  const program::ActionCode* action = running ? &program_.actions[plan.action] : nullptr;
  const bool simple = running && action->sole_operator && program_.always.empty();
  bool at_once = agent_.replan_requested || agent_.eager || (!plan.waiting && (plan.doubted || plan.requested));
  if (!simple) at_once |= eventful_ || agent_.revision() != start_revision_ || program_.always_reads.calls_extern;
  agent_.concern = program_.sites.size() + kAlwaysOnly;
  if (running) {
    const program::Site& site = program_.sites[plan.place().site];
    agent_.concern = plan.place().site;
    at_once |= action->body_reads.calls_extern || site.while_calls_extern;
    // News that waited for a `commit` method is judged once the agent has left it.
    const bool has_news = Any(plan.news()) || (plan.extras != nullptr && !plan.extras->ended_rests.empty());
    at_once |= has_news && !IsCommitted(plan, plan.place());
  } else if (const std::uint32_t root = RootOf(plan); root != kNoId) {
    agent_.concern = root;
    at_once |= !(plan.idle || plan.waiting) || (program_.tasks[root].reads.calls_extern && !plan.troubled);
  }
  if (plan.waiting || (plan.troubled && !running)) agent_.concern = program_.sites.size() + kEverything;
  if (agent_.memories != nullptr) agent_.wake_at = std::min(agent_.wake_at, agent_.memories->rests.next_end());
  if (at_once) agent_.wake_at = Actor::kAtOnce;
  agent_.pace = Pace::kNothing;
  for (const Activation& activation : agent_.activations) {
    const OperatorBinding& binding = runtime_.bindings.operator_at(activation.id);
    if (binding.tick) agent_.pace = simple && !binding.main_thread_only ? Pace::kTickOperator : Pace::kWalk;
  }
  if (agent_.tapped || (station_ != nullptr && station_->wants_before_acting)) agent_.pace = Pace::kWalk;
}

void Turn::Leave() {
  if (agent_.tapped) [[unlikely]]
    agent_.agent_tap()->EndsTurn();
  if (workspace_ != nullptr && station_ == nullptr) runtime_.GiveBack(workspace_);
  agent_.ticking = false;
}

bool Turn::End() {
  if (agent_.stopping) [[unlikely]] {
    if (agent_.tapped) agent_.agent_tap()->Stops(station_);
    AbortEverything();
  }
  Leave();
  const bool clean = !any_fault_ && !faulted_;
  if (agent_.stopping) [[unlikely]] {
    agent_.stopping = false;
    const Ending ending = agent_.ending;
    agent_.ending = Ending::kNone;
    agent_.wake_at = Actor::kAtOnce;
    if (ending == Ending::kReset) agent_.Rebuild(runtime_, agent_.group());
    if (ending == Ending::kDestroy) agent_.Free();
    return clean;
  }
  PlanNextTick();
  agent_.TidyStrings();
  return clean;
}

void Turn::AbortAlways(std::uint32_t node) {
  if (std::exchange(agent_.always_running(node), 0) != 0) Abort({node, agent_.always_memory(), 0});
}

void Turn::AbortEverything() {
  DropPlan(agent_.plan);
  EndDeliberation(agent_.plan);
  agent_.plan.idle = false;
  for (const std::uint32_t node : program_.always) AbortAlways(node);
}

void Turn::Stop(Ending ending) {
  agent_.stopping = true;
  agent_.ending = ending;
  End();
}

void Turn::Withdraw() {
  Begin(TurnKind::kWithdraw);
  AbortEverything();
  Leave();
}

void Turn::Withdraw(bool step, bool methods, std::span<const std::string_view> always_labels) {
  Begin(TurnKind::kWithdrawPart, {step, methods, always_labels});
  if (step || methods) DropStep(agent_.plan);
  if (methods) CloseMethods(agent_.plan, 0);
  if (step || methods) agent_.plan.stage = Runner::Stage::kNowhere;
  for (const std::uint32_t node : program_.always) {
    if (std::ranges::find(always_labels, program_.nodes[node].label) != always_labels.end()) AbortAlways(node);
  }
  Leave();
}

}  // namespace htn::engine
