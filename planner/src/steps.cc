// Following a plan: finishing the step that ran, and running the next ones.
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "plain_step.h"
#include "turn.h"

namespace htn::engine {
namespace {

using Stage = Runner::Stage;

constexpr std::uint32_t kMostNestedPlans = 16;

}  // namespace

// The outcome matters only to a task that runs as a node.
Outcome Turn::Follow(Runner& runner) {
  Round round;
  if (runner.stage == Stage::kRunning && !deliberating_only_ && !halted()) {
    const Outcome outcome = SettleAction(program_.actions[runner.action], StepNode(runner));
    if (outcome != Outcome::kRunning) EndRunningStep(runner, round, outcome);
  }
  for (std::uint32_t count = 0; !halted(); ++count) {
    if (count == kMostStepsInTick) {
      agent_.Warn(absl::StrCat("the tick was ended after ", kMostStepsInTick, " steps"));
      break;
    }
    if (awaiting_shared_ == &runner && AwaitSharedEffects(runner)) [[unlikely]]
      return Outcome::kRunning;
    const Decision decision = agent_.journal() == nullptr ? Decide(runner, round) : DecideWatched(runner, round);
    if (halted()) break;
    if (decision == Decision::kStep || (decision == Decision::kWait && runner.stage == Stage::kRunning)) {
      if (RunStep(runner, round) == Outcome::kRunning) return Outcome::kRunning;
      continue;
    }
    cleaned_up_ = false;
    if (decision == Decision::kWait && runner.stage == Stage::kAfter) {
      DropStep(runner);
      return Outcome::kRunning;
    }
    DropPlan(runner);
    if (&runner != &agent_.plan && decision == Decision::kRanOut) return Outcome::kSuccess;
    if (!cleaned_up_ || decision == Decision::kWait) return runner.idle ? Outcome::kFailure : Outcome::kRunning;
  }
  if (!halted()) DropPlan(runner);
  return Outcome::kRunning;
}

// Deciding before a step's effects on shared keys have landed would drop the plan, or do the step again.
bool Turn::AwaitSharedEffects(Runner& runner) {
  awaiting_shared_ = nullptr;
  if (runner.stage != Stage::kAfter || (runner.action != kNoId && !RestIsStale(runner))) return false;
  DropStep(runner);
  EndDeliberation(runner);
  agent_.wake_at = Actor::kAtOnce;
  return true;
}

// Runs the step at the cursor. Any outcome but kRunning means that there is more to decide.
Outcome Turn::RunStep(Runner& runner, Round& round) {
  const Place place = runner.place();
  const program::Site& site = program_.sites[place.site];
  bool fresh = false;
  if (runtime_.steps[place.site].begins_plainly && (runner.stage == Stage::kRunning) == (runner.action != kNoId) &&
      MayRunPlainly(runner)) {
    return RunPlainStep(runner, round);
  }
  if (runner.stage != Stage::kRunning) {
    const bool has_body = site.kind == program::SiteKind::kAction && program_.actions[site.target].source->body;
    std::array<Word, program::kMaxArgumentWords> arguments;
    program_.Gather(site.arguments, runner.frames() + place.frame, arguments.data());
    const bool same = has_body && runner.action == site.target &&
                      SameArguments(ParametersOf(*program_.actions[site.target].source), arguments.data(),
                                    StepMemory(runner), &model::Variable::type);
    if ((runner.action != kNoId || program_.has_finally) && CleanUpFor(runner, round, has_body && !same))
      return Outcome::kFailure;
    if (site.kind == program::SiteKind::kFinally) {
      RunFinally(runner);
      RunDueFinallys(runner);
      return Outcome::kSuccess;
    }
    const program::ActionCode& action = program_.actions[site.target];
    if (!has_body) {
      ApplyOwn(runner, action.on_begin, arguments.data(), /*as_simulated=*/false);
      FinishStep(runner, round, site.target, arguments.data(), /*success=*/true);
      return Outcome::kSuccess;
    }
    fresh = runner.action == kNoId;
    if (fresh) BeginStep(runner, site.target, arguments.data());
    // The new plan simulated it as if it began now.
    if (!fresh) runner.doubted |= !action.expectations.empty() || action.on_begin != program::kNoCode;
    runner.stage = Stage::kRunning;
  }
  if (deliberating_only_ && !fresh) return Outcome::kRunning;
  if (station_ != nullptr && station_->wants_before_acting && &runner == &agent_.plan) {
    station_->BeforeActing(agent_);
    acted_ = true;
  }
  const Outcome outcome = TickActionBody(program_.actions[site.target], StepNode(runner), fresh);
  if (outcome == Outcome::kRunning) return outcome;
  EndRunningStep(runner, round, outcome);
  return outcome;
}

bool Turn::MayRunPlainly(const Runner& runner) const {
  return &runner == &agent_.plan && agent_.extras == nullptr && !agent_.deferring && !deliberating_only_ &&
         (station_ == nullptr || !station_->wants_before_acting) && !HasReports();
}

Outcome Turn::RunPlainStep(Runner& runner, Round& round) {
  const bool fresh = std::exchange(runner.stage, Stage::kRunning) != Stage::kRunning;
  if (fresh) agent_.activations.emplace_back();
  Outcome outcome = fresh ? BeginSoleOperator(agent_) : TickSoleOperator(agent_);
  if (!agent_.TakeReports() && outcome == Outcome::kRunning) return outcome;
  if (outcome != Outcome::kRunning) agent_.activations.front().report = outcome;
  outcome = SettleAction(program_.actions[runner.action], StepNode(runner));
  if (outcome != Outcome::kRunning) EndRunningStep(runner, round, outcome);
  return outcome;
}

void Turn::EndRunningStep(Runner& runner, Round& round, Outcome outcome) {
  const std::uint32_t action = runner.action;
  SetAction(runner, kNoId);
  Deliver();
  FinishStep(runner, round, action, StepMemory(runner), outcome == Outcome::kSuccess);
}

// Ends what the chosen step leaves behind. True if that changed the state, so that the choice must be made again.
bool Turn::CleanUpFor(Runner& runner, Round& round, bool replaces_step) {
  cleaned_up_ = false;
  const bool left_methods = program_.has_finally && round.adopted && round.adopted->kind != SearchStart::Kind::kRest;
  const std::size_t kept = left_methods ? CountStayingOpen(runner) : 0;
  const bool closes = left_methods && kept < runner.extras->open_methods.size();
  if ((replaces_step || closes) && runner.action != kNoId) {
    DropStep(runner);
    // The choice left nothing stale, so this finds what the host's Abort wrote.
    Deliver();
    cleaned_up_ |= Any(Stale(runner));
  }
  if (closes) CloseMethods(runner, kept);
  if (!cleaned_up_) {
    if (program_.has_finally) OpenMethods(runner);
    return halted();
  }
  runner.stage = Stage::kAfter;
  if (!round.adopted) {
    --runner.cursor;
  } else if (round.adopted->kind == SearchStart::Kind::kRoot) {
    runner.stage = Stage::kNowhere;
    --round.first_count;
  } else if (round.adopted->kind == SearchStart::Kind::kRest) {
    runner.steps()[runner.cursor] = std::bit_cast<Word>(round.done);
    runner.doubted = true;
  } else {
    round.redo = round.adopted;
    round.redo->entry = program_.tasks[program_.methods[round.redo->method].task].code;
  }
  return true;
}

void Turn::BeginStep(Runner& runner, std::uint32_t action, const Word* arguments) {
  const program::ActionCode& code = program_.actions[action];
  Word* frame = StepMemory(runner);
  for (std::uint32_t i = 0; i < code.argument_words; ++i) frame[i] = arguments[i];
  if (code.on_begin != program::kNoCode) ApplyOwn(runner, code.on_begin, frame, /*as_simulated=*/false);
  if (code.foresee != program::kNoCode) {
    std::fill(frame + code.argument_words, frame + code.deadline_slot, 0);
    if (Evaluate(code.foresee, frame)) machine_->Undo();
  }
  StartDeadline(code, frame);
  SetAction(runner, action);
}

void Turn::FinishStep(Runner& runner, Round& round, std::uint32_t action, Word* frame, bool success) {
  Disturb();
  runner.stage = success ? Stage::kAfter : Stage::kNowhere;
  if (success) {
    ApplyEffects(runner, program_.actions[action], frame);
    NoteSuccess(action, frame);
    if (program_.has_finally) RunDueFinallys(runner);
    return;
  }
  if (NoteFailure(action, frame)) round.first_count = 0;
  CloseMethods(runner, 0);
  DrawRoll();
}

void Turn::SetAction(Runner& runner, std::uint32_t action) {
  runner.action = action;
  if (program_.has_expectations) agent_.UpdateWatched();
}

void Turn::DropStep(Runner& runner) {
  if (runner.action == kNoId) return;
  Abort(StepNode(runner));
  SetAction(runner, kNoId);
}

void Turn::DropPlan(Runner& runner) {
  runner.stage = Stage::kNowhere;
  DropStep(runner);
  CloseMethods(runner, 0);
}

Outcome Turn::TickPlan(const program::NodeCode& node, const NodeAt& at, const Word* fresh_arguments) {
  Word& progress = at.frame[node.slot];
  if (fresh_arguments != nullptr) {
    if (nesting_ >= kMostNestedPlans) {
      Fault({Problem::Kind::kLimit, node.span,
             absl::StrCat("tasks that run as nodes reached their depth limit of ", kMostNestedPlans)});
      return Outcome::kFailure;
    }
    Deliver();
    Disturb();
    progress = reinterpret_cast<std::uintptr_t>(&agent_.AddSidePlan(node.target, {fresh_arguments, node.values.count}));
  }
  ++nesting_;
  const bool outer_cleaned_up = cleaned_up_;
  const Outcome outcome = Follow(RunnerAt(progress));
  cleaned_up_ = outer_cleaned_up;
  --nesting_;
  if (RunnerAt(progress).may_be_deep) ForgetTailCalls(RunnerAt(progress));
  if (outcome != Outcome::kRunning) agent_.RemoveSidePlan(RunnerAt(progress));
  return outcome;
}

void Turn::TickOperatorsOfPlan(Word progress) {
  if (RunnerAt(progress).action != kNoId) TickOperators(StepNode(RunnerAt(progress)));
}

void Turn::AbortPlan(Word progress) {
  DropPlan(RunnerAt(progress));
  agent_.RemoveSidePlan(RunnerAt(progress));
}

}  // namespace htn::engine
