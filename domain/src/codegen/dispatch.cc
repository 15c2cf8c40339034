#include "codegen/dispatch.h"

#include <map>

#include "codegen/coder.h"

namespace htn::codegen {
namespace {

// Fewer are quicker to try in turn.
constexpr std::size_t kShortestRun = 12;

}  // namespace

Dispatch::Dispatch(Generator& generator, std::uint32_t task) : generator_(generator), task_(task) {
  const std::vector<model::Method>& methods = generator.model.tasks[task].methods;
  const bool may_skip = methods.size() >= kShortestRun && !generator.traced();
  for (const model::Method& method : methods) {
    cases_.push_back(may_skip ? CaseOf(method) : std::nullopt);
    starts_.push_back(generator.assembler.NewLabel());
    next_.push_back(next_.size() + 1);
  }
}

// A `commit` method looks at the `while`s around it before its guard.
std::optional<Dispatch::Case> Dispatch::CaseOf(const model::Method& method) const {
  if (method.commit || !method.guard.when) return std::nullopt;
  const model::Expr& first = ConjunctsOf(*method.guard.when).front();
  if (first.op != model::Op::kEqual) return std::nullopt;
  const model::Expr& subject = first.operands[0];
  const ValueType type = subject.type.value;
  const bool is_word = type == ValueType::kInt || type == ValueType::kEntityId || type == ValueType::kTag;
  const bool is_at_hand =
      (subject.op == model::Op::kKey || subject.op == model::Op::kVariable) && subject.operands.empty();
  const std::optional<Cell> constant = is_word && is_at_hand ? AsFixed(generator_, first.operands[1]) : std::nullopt;
  if (!constant) return std::nullopt;
  Coder coder(generator_, ScopeOf(method.variables, generator_.model.tasks[task_].parameters.size(),
                                  OperandAt(Space::kFrame, generator_.program.tasks[task_].parameters_slot)));
  return Case{coder.Compute(subject), (*constant)[0]};
}

std::optional<Label> Dispatch::Begin(std::size_t method) {
  generator_.assembler.Bind(starts_[method]);
  if (method >= run_end_ && cases_[method]) {
    for (run_end_ = method;
         run_end_ < cases_.size() && cases_[run_end_] && cases_[run_end_]->subject == cases_[method]->subject;)
      ++run_end_;
    if (run_end_ - method >= kShortestRun) EmitRun(method, run_end_);
  }
  return next_[method] < starts_.size() ? std::optional(starts_[next_[method]]) : std::nullopt;
}

// Each method still makes its own comparison, so a value that none has may lead to any.
void Dispatch::EmitRun(std::size_t first, std::size_t end) {
  starts_[first] = generator_.assembler.NewLabel();
  std::map<Word, std::size_t> earliest;
  for (std::size_t method = end; method-- > first;)
    next_[method] = std::exchange(earliest.try_emplace(cases_[method]->value, end).first->second, method);
  std::vector<Branch> branches;
  branches.reserve(earliest.size());
  for (const auto& [value, method] : earliest) branches.push_back({value, starts_[method]});
  EmitSearch(cases_[first]->subject, branches);
  generator_.assembler.Bind(starts_[first]);
}

void Dispatch::EmitSearch(Operand subject, std::span<const Branch> branches) {
  Assembler& code = generator_.assembler;
  if (branches.size() == 1) return code.Jump(branches[0].label);
  const std::size_t half = branches.size() / 2;
  const Label lower = half == 1 ? branches[0].label : code.NewLabel();
  Coder(generator_, {}).BranchOn(Opcode::kLessWord, subject, code.Constant(branches[half].value), true, lower);
  EmitSearch(subject, branches.subspan(half));
  if (half == 1) return;
  code.Bind(lower);
  EmitSearch(subject, branches.first(half));
}

}  // namespace htn::codegen
