// Running an agent's searches, at once or within a frame's budget.
#include <algorithm>

#include "strategy/inquiry.h"
#include "turn.h"

namespace htn::engine {
namespace {

// After so many plans that the world overtook, the next search runs to its end.
constexpr std::uint8_t kMostRestarts = 2;

}  // namespace

bool Turn::Prepare(program::Machine& machine, const Runner& runner, SearchStart start) {
  machine.set_resting(agent_.memories == nullptr ? 0 : agent_.memories->rests.resting_bits());
  if (start.kind == SearchStart::Kind::kRoot) {
    StartTask(machine, program_, RootOf(runner),
              runner.extras == nullptr ? std::span<const Word>() : runner.extras->arguments);
    return true;
  }
  const bool with_step = start.kind == SearchStart::Kind::kWithStep;
  if (with_step && !Holds(program_.actions[runner.action].carry, StepMemory(runner))) return false;
  const std::uint32_t end = EndOfFrame(program_, runner.frames(), start.frame);
  machine.LoadFrames({runner.frames(), end}, end);
  if (with_step) machine.AddStep(runner.place());
  machine.StartSearch(start.entry, start.frame);
  if (program_.cost_registers != 0) KeepMinimising(machine, program_, runner.frames(), start.frame);
  return true;
}

// With a guide, the budget follows from the guide's size.
program::Halt Turn::SearchInPlace(Runner& runner, SearchStart start, std::uint64_t budget,
                                  std::span<const Word> guide_frames, std::span<const Word> guide_steps) {
  if (!Prepare(machine(), runner, start)) return program::Halt::kFalse;
  if (!guide_frames.empty()) {
    machine_->Guide(guide_frames.data(), guide_steps);
    budget = 256 + 32 * (guide_frames.size() + guide_steps.size());
  }
  const program::Halt halt = machine_->Search(budget);
  machine_->Undo();
  if (station_ != nullptr) {
    ++station_->allowance.searches;
    Charge(std::max<std::uint64_t>(1, machine_->steps_taken()));
  }
  return halt;
}

void Turn::Solve(program::Inquiry& inquiry) { strategy::Answer(inquiry, *this); }

void Turn::Charge(std::uint64_t steps) {
  station_->allowance.steps_spent += steps;
  if (steps_left_ != program::kNoBudget) steps_left_ -= std::min(steps, steps_left_);
}

// Takes the machine's plan, if it has one with a step.
Turn::Decision Turn::Conclude(Runner& runner, program::Machine& machine, program::Halt halt) {
  if (halt == program::Halt::kSuspended) return Decision::kWait;
  if (halt == program::Halt::kProblem) Fault(machine.problem());
  if (halt != program::Halt::kTrue) return Decision::kNoPlan;
  if (machine.steps().empty()) return Decision::kRanOut;
  if (program_.passes_strings && &machine != machine_) {
    KeepStrings(agent_.domain(), machine.frames(), machine.steps(), agent_.storage().MakeStrings());
  }
  runner.SetPlan(machine.frames(), machine.steps(), runtime_.memory);
  runner.stage = Runner::Stage::kAfter;  // Until the step begins.
  runner.paused = machine.paused();
  runner.provisional = runner.doubted = false;
  runner.may_be_deep = runner.frame_words >= 2 * TailCalls::kLeastDepth;
  Clear(Stale(runner));
  return Decision::kStep;
}

// A decision that waits for the budget holds places in the plan.
void Turn::ForgetTailCalls(Runner& runner) {
  runner.may_be_deep = false;
  if (runner.stage == Runner::Stage::kNowhere || runner.deliberation() != nullptr) return;
  machine();
  runtime_.tail_calls.Forget(runner, workspace_->tail_calls);
}

Turn::Decision Turn::Search(Runner& runner, SearchStart start) {
  if (!IsBudgeted(runner)) [[likely]]
    return Conclude(runner, machine(), SearchInPlace(runner, start, program::kNoBudget));
  if (steps_left_ == 0) return Wait(runner, start);
  if (station_->allowance.slices) return SearchInSlices(runner, start);
  const Decision decision = Conclude(runner, machine(), SearchInPlace(runner, start, steps_left_));
  return decision == Decision::kWait ? Wait(runner, start) : decision;
}

// Until it is served in slices, a decision keeps nothing, and is made again from its start.
Turn::Decision Turn::Wait(Runner& runner, SearchStart start) {
  Deliberation* deliberation = station_->allowance.slices ? &runner.MakeDeliberation(runtime_) : runner.deliberation();
  if (deliberation == nullptr) return Decision::kWait;
  if (deliberation->waiting != start) deliberation->search = nullptr;
  deliberation->waiting = start;
  return Decision::kWait;
}

void Turn::StartSlicedSearch(Runner& runner, const WorldState& state, const Rests* rests) {
  Deliberation& deliberation = *runner.deliberation();
  deliberation.search = std::make_unique<SlicedSearch>(state, runtime_);
  SlicedSearch& search = *deliberation.search;
  if (rests != nullptr) search.rests = *rests;
  search.machine.Attach(search.state.storage(), search.state.storage(), *this);
  Prepare(search.machine, runner, deliberation.waiting);
  search.machine.set_resting(search.rests.resting_bits());
}

program::Halt Turn::AdvanceSlicedSearch(SlicedSearch& search, std::uint64_t steps) {
  search.machine.Attach(search.state.storage(), search.state.storage(), *this);
  sliced_ = &search;
  const program::Halt halt = search.machine.Search(steps);
  sliced_ = nullptr;
  return halt;
}

void Turn::RestartSlicedSearch(Runner& runner, const WorldState& state, const Rests& rests, std::uint64_t steps) {
  StartSlicedSearch(runner, state, &rests);
  std::unique_ptr<SlicedSearch>& search = runner.deliberation()->search;
  // One at a time, because a task with a strategy takes more steps than it is given.
  while (search != nullptr && search->machine.steps_taken() < steps) {
    if (AdvanceSlicedSearch(*search, 1) != program::Halt::kSuspended) search = nullptr;
  }
  End();
}

Turn::Decision Turn::SearchInSlices(Runner& runner, SearchStart start) {
  Wait(runner, start);
  Deliberation& deliberation = *runner.deliberation();
  if (deliberation.search == nullptr) {
    if (deliberation.restarts >= kMostRestarts)
      return Conclude(runner, machine(), SearchInPlace(runner, start, program::kNoBudget));
    StartSlicedSearch(runner, agent_, agent_.memories == nullptr ? nullptr : &agent_.memories->rests);
    deliberation.state_changed = false;
    ++station_->allowance.searches;
  }
  program::Machine& sliced = deliberation.search->machine;
  const std::uint64_t before = sliced.steps_taken();
  program::Halt halt = AdvanceSlicedSearch(*deliberation.search, steps_left_);
  Charge(std::max<std::uint64_t>(1, sliced.steps_taken() - before));
  if (halt == program::Halt::kSuspended) return Decision::kWait;
  const std::unique_ptr<SlicedSearch> finished = std::move(deliberation.search);
  if (halt != program::Halt::kTrue || !deliberation.state_changed) return Conclude(runner, sliced, halt);

  halt = SearchInPlace(runner, start, 0, sliced.frames(), sliced.steps());
  if (halt == program::Halt::kFalse || halt == program::Halt::kSuspended) {
    ++deliberation.restarts;
    return Decision::kWait;
  }
  const Decision decision = Conclude(runner, *machine_, halt);
  runner.provisional = true;
  return decision;
}

// What came while the agent was waiting has not been judged.
void Turn::EndDeliberation(Runner& runner) {
  runner.waiting = false;
  if (runner.deliberation() == nullptr) return;
  const std::unique_ptr<Deliberation> deliberation = std::move(runner.extras->deliberation);
  for (std::uint32_t i = 0; i < change_words_; ++i) runner.news()[i] |= deliberation->news[i];
  runner.extras->ended_rests.assign(deliberation->ended_rests.begin(), deliberation->ended_rests.end());
  runner.doubted |= runner.idle && deliberation->state_changed;
  agent_.wake_at = Actor::kAtOnce;
}

}  // namespace htn::engine
