// Asking a strategy for a decomposition, and following it.
#include "htn/domain/internal/machine.h"
#include "htn/domain/internal/successors.h"

namespace htn::program {

Halt Machine::Inquire(std::uint32_t task, const Word* frame, Word answer) {
  Inquiry inquiry{
      .domain = *domain_,
      .state = *own_,
      .task = task,
      .arguments = {frame + program_->tasks[task].parameters_slot, program_->successors->tasks[task].parameter_words},
      .answer = answer,
      .limits = limits_,
      .has_rests = resting_ != 0,
      .steps = scripted_.steps};
  host_->Solve(inquiry);
  if (inquiry.halt == Halt::kProblem) problem_ = std::move(inquiry.problem);
  script_ = std::move(inquiry.script);
  scripted_ = {script_.size(), inquiry.steps};
  return inquiry.halt;
}

const Instruction* Machine::FollowScript() {
  const auto take = [&] { return script_[script_.size() - scripted_.words_left--]; };
  const Word id = take();
  const MethodCode& method = program_->methods[id];
  for (const Successors::Binding& binding : program_->successors->methods[id].bindings) {
    *At(method.variables[binding.variable]) = take();
  }
  return CodeAt(method.body);
}

}  // namespace htn::program
