// Code that tries bindings.
#include "codegen/coder.h"

namespace htn::codegen {

std::vector<const model::Expr*> BoundBy(const std::optional<model::Expr>& query) {
  std::vector<const model::Expr*> variables;
  if (!query) return variables;
  for (const model::Expr& part : ConjunctsOf(*query)) {
    for (const model::Expr& operand : part.operands) {
      if (operand.op == model::Op::kNewVariable) variables.push_back(&operand);
    }
  }
  return variables;
}

Label Coder::Query(const model::Expr& query, Label exhausted, Slots& variables, Slots& cursors, bool batches_last) {
  Label next = exhausted;
  std::optional<Operand> lowest = std::exchange(lowest_, std::nullopt);
  std::vector<Requirement> requirements;
  loop_.reset();
  for (const model::Expr& part : ConjunctsOf(query)) {
    if (!IsBinder(part)) {
      Collect(part, true, scope(), requirements);
      continue;
    }
    Require(std::exchange(requirements, {}), next);
    MatchInBatches(/*across_choices=*/cursors.space == Space::kFrame);
    NoteGuard(program::NoteKind::kCondition);
    next = part.op == model::Op::kBindEntry ? BindEntry(part, next, variables, cursors, lowest)
                                            : BindNumber(part, next, variables, cursors);
    lowest.reset();
    NoteGuard(program::NoteKind::kMatched, &part);
  }
  Require(requirements, next);
  if (batches_last) MatchInBatches(/*across_choices=*/cursors.space == Space::kFrame);
  return next;
}

Label Coder::BindEntry(const model::Expr& binder, Label exhausted, Slots& variables, Slots& cursors,
                       std::optional<Operand> lowest) {
  std::vector<Operand> list = {cursors.Take()};
  std::uint32_t given = 0;
  for (std::size_t i = 0; i < binder.operands.size(); ++i) {
    if (binder.operands[i].op == model::Op::kNewVariable) continue;
    given |= 1U << i;
    list.push_back(ComputeNoted(binder.operands[i]));
    // Another task's code may run before the next binding is tried.
    if (program::SpaceOf(list.back()) == Space::kTemp && cursors.space == Space::kFrame) {
      const Operand kept = cursors.Take();
      Copy(std::exchange(list.back(), kept), kept);
    }
  }
  NoteGuard(program::NoteKind::kBinder, &binder);
  const Operand first = variables.Take(0);
  for (const model::Expr& operand : binder.operands) {
    if (operand.op == model::Op::kNewVariable) scope()[operand.target] = variables.Take();
  }
  const auto width = static_cast<std::uint8_t>(binder.operands.size() - std::popcount(given));
  if (list.size() == 1) list.push_back(code_.Constant(0));
  const Opcode opcode = width == 1 && list.size() == 2 ? Opcode::kFirstEntry : Opcode::kFirstRow;
  const std::uint32_t ordering = generator_.schema.AddOrdering({binder.target, given});
  code_.Blame(binder.span);
  const Assembler::Mark start = code_.mark();
  code_.Emit(lowest ? Instruction{.opcode = Opcode::kSeek, .a = *lowest} : Instruction{.opcode = opcode});
  const Label next = code_.BindNew();
  const std::uint16_t number = NumberOf(generator_.schema.keys()[binder.target], ordering);
  const Instruction instruction{.opcode = opcode + 1, .flag = width, .number = number, .a = first};
  code_.Emit(instruction, exhausted, list);
  if (opcode == Opcode::kFirstEntry && !lowest)
    loop_ = {start, code_.mark(), instruction, {list[0], list[1]}, next, exhausted};
  return next;
}

// An enum's members are numbered from 0.
Label Coder::BindNumber(const model::Expr& binder, Label exhausted, Slots& variables, Slots& cursors) {
  const model::Expr& variable = binder.operands[0];
  const Operand number = scope()[variable.target] = variables.Take();
  Operand last = 0;
  if (binder.op == model::Op::kBindMember) {
    Copy(code_.Constant(0), number);
    last = code_.Constant(generator_.model.enums[variable.type.enumeration].members.size() - 1);
  } else {
    ComputeInto(binder.operands[1], number);
    ComputeInto(binder.operands[2], last = cursors.Take());
    Noted(binder.operands[1], number);
    Noted(binder.operands[2], last);
    NoteGuard(program::NoteKind::kBinder, &binder);
    BranchOn(Opcode::kLessInt, last, number, true, exhausted);
  }
  const Label bound = code_.NewLabel();
  code_.Jump(bound);
  const Label next = code_.BindNew();
  code_.Blame(binder.span);
  code_.Emit({.opcode = Opcode::kNextNumber, .a = number, .b = last}, exhausted);
  code_.Bind(bound);
  return next;
}

void Coder::Best(const model::Guard& guard, Label none) {
  if (!guard.by) {
    if (guard.when) Query(*guard.when, none, temps_, temps_);
    return;
  }
  const ValueType type = guard.by->type.value;
  const Operand found = Temp();
  const Operand best = Temp();
  const Label exhausted = code_.NewLabel();
  const Label better = code_.NewLabel();
  Copy(code_.Constant(0), found);
  const Label next = Query(*guard.when, exhausted, temps_, temps_);
  const Operand order = Compute(*guard.by);
  BranchOn(Opcode::kEqualWord, found, code_.Constant(0), true, better);
  if (type == ValueType::kFloat) {  // A NaN comes last.
    BranchOn(Opcode::kEqualFloat, order, order, false, next);
    BranchOn(Opcode::kEqualFloat, best, best, false, better);
  }
  BranchOnOrder(model::Op::kLess, type, order, best, false, next);
  code_.Bind(better);
  Copy(code_.Constant(1), found);
  Copy(order, best);
  for (const model::Expr* variable : BoundBy(guard.when)) {
    const Operand kept = Temp();
    Copy(std::exchange(scope()[variable->target], kept), kept);
  }
  code_.Jump(next);
  code_.Bind(exhausted);
  BranchOn(Opcode::kEqualWord, found, code_.Constant(0), true, none);
}

void Coder::Verify(const model::Expr& query, Label otherwise) {
  for (const model::Expr& part : ConjunctsOf(query)) {
    if (!IsBinder(part)) {
      Branch(part, false, otherwise);
      continue;
    }
    std::vector<Operand> values;
    values.reserve(part.operands.size());
    for (const model::Expr& operand : part.operands) {
      values.push_back(operand.op == model::Op::kNewVariable ? scope()[operand.target] : Compute(operand));
    }
    if (part.op == model::Op::kBindEntry)
      BranchOnEntry(generator_.schema.keys()[part.target], values, false, otherwise);
    if (part.op != model::Op::kBindRange) continue;
    BranchOn(Opcode::kLessInt, values[0], values[1], true, otherwise);
    BranchOn(Opcode::kLessInt, values[2], values[0], true, otherwise);
  }
}

Coder::Bar Coder::ComputeBar(const model::Guard& guard) {
  const Operand present = Temp();
  ComputeInto(*guard.by, present);
  return {present,
          Arithmetic(model::Op::kSubtract, guard.by->type.value, present, Compute(*guard.margin), guard.margin->span)};
}

void Coder::RequireBelow(const Bar& bar, const model::Guard& guard, Operand order, Label otherwise) {
  BranchOnOrder(model::Op::kLess, guard.by->type.value, order, bar.present, false, otherwise);
  BranchOnOrder(model::Op::kLessEqual, guard.by->type.value, order, bar.lowered, false, otherwise);
}

}  // namespace htn::codegen
