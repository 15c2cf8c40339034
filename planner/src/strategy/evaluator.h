// Runs a domain's successor routines in any of the states that have been reached, and counts the work.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "htn/planner/internal/solver.h"
#include "strategy/states.h"

namespace htn::strategy {

using program::Successors;

/// After a problem, every test is false.
class Evaluator {
 public:
  Evaluator(const Domain& domain, Storage& storage, program::MachineHost& host, const Solver::Options& options)
      : domain_(domain),
        host_(host),
        asks_for_rests_(options.asks_for_rests),
        states_(storage, options.milestones),
        machine_(domain, options.limits, std::pmr::new_delete_resource()),
        ticks_(options.steps_taken * kTicksPerStep) {
    machine_.Attach(storage, storage.group(), host);
  }

  bool Test(program::Entry code, Word* frame, StateId state) {
    if (problem) return false;
    states_.Load(state);
    const program::Halt halt = machine_.Evaluate(code, frame);
    ticks_ += kTicksPerStep + 2 * machine_.steps_taken();
    machine_.Undo();
    if (halt == program::Halt::kProblem) problem = machine_.problem();
    return halt == program::Halt::kTrue;
  }

  /// Valid until the next call.
  std::span<const Word> Compute(const program::Values& values, Word* frame, StateId state) {
    if (values.code == program::kNoCode) {
      domain_.program().Gather(values, frame, words_.data());
    } else if (Test(values.code, frame, state)) {
      machine_.Gather(values, words_.data());
    }
    return {words_.data(), values.count};
  }

  /// Moves `state` past an action or a `finally`. False if it cannot be taken.
  bool Take(const Successors::Step& step, Word* frame, StateId& state) {
    if (asks_for_rests_ && step.action != kNoId &&
        host_.IsResting(step.action, Compute(step.arguments, frame, state).data())) {
      return false;
    }
    if (!Test(step.code, frame, state)) return false;
    if (step.writes) state = states_.After(machine_.recorded());
    return true;
  }

  void CountStep() { ticks_ += kTicksPerStep; }
  std::uint64_t steps() const { return (ticks_ + states_.work()) / kTicksPerStep; }

  const Domain& domain() const { return domain_; }
  States& states() { return states_; }

  std::optional<Problem> problem;

 private:
  // Trying a binding, or passing a difference between states, costs much less than a step.
  static constexpr std::uint64_t kTicksPerStep = 16;

  const Domain& domain_;
  program::MachineHost& host_;
  bool asks_for_rests_;
  States states_;
  program::Machine machine_;
  std::uint64_t ticks_;
  std::array<Word, program::kMaxArgumentWords> words_{};
};

}  // namespace htn::strategy
