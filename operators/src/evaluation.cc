// How bodies use the machine, and what it asks of them.
#include "htn/operators/internal/bodies.h"

namespace htn::engine {

// The state may hold simulated values now, so the hooks refuse every write.
absl::StatusOr<Value> Bodies::AskExtern(std::uint32_t id, const WorldState& state, const Word* arguments) {
  const Word watched = actor_.Watch(~Word{0});
  Tap* const tap = actor_.tap();
  if (tap != nullptr) tap->Asks(id, arguments);
  actor_.asking_extern = true;
  absl::StatusOr<Value> answer =
      actor_.environment->bindings.Ask(id, {state, actor_.entity(), actor_.user_data()}, arguments);
  actor_.asking_extern = false;
  if (tap != nullptr) tap->Answered(answer);
  actor_.Watch(watched);
  return answer;
}

bool Bodies::IsResting(std::uint32_t action, const Word* arguments) {
  return actor_.memories != nullptr && actor_.memories->rests.resting_bits() != 0 &&
         actor_.memories->rests.IsResting(Rests::KeyOf(actor_.domain(), action, arguments));
}

void Bodies::Fault(const Problem& problem) {
  faulted_ = true;
  Disturb();
  if (machine_ != nullptr) machine_->Undo();
  actor_.Notify(problem);
}

bool Bodies::Evaluate(program::Entry code, Word* frame) {
  if (halted()) return false;
  const program::Halt halt = machine().Evaluate(code, frame);
  if (halt == program::Halt::kProblem) Fault(machine_->problem());
  return halt == program::Halt::kTrue;
}

bool Bodies::Compute(const program::Values& values, Word* frame, Word* out) {
  if (values.code == program::kNoCode) {
    program_.Gather(values, frame, out);
  } else if (Evaluate(values.code, frame)) {
    machine_->Gather(values, out);
  }
  return !halted();
}

std::int64_t Bodies::ComputeInt(const program::Values& values, Word* frame, std::int64_t if_absent) {
  auto value = static_cast<Word>(if_absent);
  Compute(values, frame, &value);
  return static_cast<std::int64_t>(value);
}

std::span<const program::RecordedWrite> Bodies::WritesOf(program::Entry code, Word* frame, bool cleans_up) {
  if (code == program::kNoCode || (faulted_ && !cleans_up)) return {};
  if (machine().Evaluate(code, frame) == program::Halt::kProblem) {
    Fault(machine_->problem());
    return {};
  }
  machine_->Undo();
  return machine_->recorded();
}

bool Bodies::Apply(program::Entry code, Word* frame, bool cleans_up) {
  bool changed = false;
  for (const program::RecordedWrite& write : WritesOf(code, frame, cleans_up)) changed |= Commit(write);
  cleaned_up_ |= cleans_up && changed;
  return changed;
}

}  // namespace htn::engine
