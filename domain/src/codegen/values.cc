// Code that computes a value.
#include "codegen/coder.h"

namespace htn::codegen {
namespace {

// For Ints, Floats and Vector3s.
Opcode OpcodeFor(model::Op op, ValueType type) {
  const auto pick = [&](Opcode ints, Opcode floats, Opcode vectors = Opcode::kStop) {
    return type == ValueType::kInt ? ints : type == ValueType::kFloat ? floats : vectors;
  };
  using enum Opcode;
  switch (op) {
    case model::Op::kAdd:
      return pick(kAddInt, kAddFloat, kAddVector);
    case model::Op::kSubtract:
      return pick(kSubtractInt, kSubtractFloat, kSubtractVector);
    case model::Op::kMultiply:
      return pick(kMultiplyInt, kMultiplyFloat, kScaleVector);
    case model::Op::kDivide:
      return pick(kDivideInt, kDivideFloat, kDivideVector);
    case model::Op::kRemainder:
      return pick(kRemainderInt, kRemainderFloat);
    case model::Op::kMin:
      return pick(kMinInt, kMinFloat);
    default:
      return pick(kMaxInt, kMaxFloat);
  }
}

// The operations that are one instruction whatever their types.
std::optional<Opcode> OpcodeFor(model::Op op) {
  static constexpr std::pair<model::Op, Opcode> kOpcodes[] = {{model::Op::kToFloat, Opcode::kToFloat},
                                                              {model::Op::kSqrt, Opcode::kSqrt},
                                                              {model::Op::kFloor, Opcode::kFloor},
                                                              {model::Op::kCeil, Opcode::kCeil},
                                                              {model::Op::kRound, Opcode::kRound},
                                                              {model::Op::kLength, Opcode::kLength},
                                                              {model::Op::kDot, Opcode::kDot},
                                                              {model::Op::kCross, Opcode::kCross},
                                                              {model::Op::kNormalize, Opcode::kNormalize}};
  for (const auto& [operation, opcode] : kOpcodes) {
    if (operation == op) return opcode;
  }
  return std::nullopt;
}

}  // namespace

Operand Coder::Compute(const model::Expr& expr, std::optional<Operand> hint) {
  if (const std::optional<Cell> constant = AsConstant(generator_, expr)) return code_.Constant(*constant);
  if (expr.op == model::Op::kDistance) return ComputeDistance(expr, hint);
  if (const std::optional<Opcode> opcode = OpcodeFor(expr.op)) return Apply(*opcode, expr, hint);
  const auto emit = [&](Opcode opcode, Operand a, std::uint32_t b) {
    const Operand result = Destination(expr.type, hint);
    code_.Emit({.opcode = opcode, .a = a, .b = b, .c = result});
    return result;
  };
  using enum model::Op;
  switch (expr.op) {
    case kVariable:
      return scope()[expr.target];
    case kKey:
      return ReadKey(generator_.schema.keys()[expr.target], ComputeWords(expr.operands), hint);
    case kExtern:
    case kDefinition:
    case kFiringRule:
      return ComputeCall(expr, hint);
    case kToTag:
      return emit(Opcode::kToTag, Compute(expr.operands[0]), expr.operands[0].type.enumeration);
    case kRandom:
      return emit(Opcode::kRandom, Compute(expr.operands[0]), expr.target);
    case kComponent:
      return Apply(Opcode::kGetX + expr.target, expr, hint);
    case kVector: {
      const std::vector<Operand> parts = ComputeWords(expr.operands);
      const Operand result = emit(Opcode::kPackXY, parts[0], parts[1]);
      Copy(parts[2], program::Advance(result, 1));
      return result;
    }
    case kPick:
      return ComputePick(expr, Destination(expr.type, hint));
    case kCount:
      return ComputeCount(expr, Destination(expr.type, hint));
    default:
      if (expr.op >= kAdd && expr.op <= kAbs) return ComputeArithmetic(expr, hint);
      return ComputeChoice(expr, Destination(expr.type, hint));
  }
}

void Coder::ComputeInto(const model::Expr& expr, Operand destination) {
  Copy(Compute(expr, destination), destination, WidthOf(expr.type.value));
}

std::vector<Operand> Coder::ComputeWords(std::span<const model::Expr> exprs) {
  std::vector<Operand> words;
  for (const model::Expr& expr : exprs) {
    words.push_back(Compute(expr));
    if (WidthOf(expr.type.value) == 2) words.push_back(program::Advance(words.back(), 1));
  }
  return words;
}

void Coder::Copy(Operand from, Operand to, std::uint32_t words) {
  if (from != to) code_.Emit({.opcode = Opcode::kMove + (words - 1), .a = from, .c = to});
}

Operand Coder::Apply(Opcode opcode, const model::Expr& expr, std::optional<Operand> hint) {
  const Operand left = Compute(expr.operands[0]);
  const Operand right = expr.operands.size() > 1 ? Compute(expr.operands[1]) : left;
  const Operand result = Destination(expr.type, hint);
  code_.Blame(expr.span);
  code_.Emit({.opcode = opcode, .a = left, .b = right, .c = result});
  return result;
}

// Of two entries, the one whose index is bound later is the one that changes from one candidate to the next.
std::size_t Coder::EntryOperandOf(const model::Expr& expr) {
  const auto lateness = [](const model::Expr& operand) -> std::uint64_t {
    if (!IsOneIndexEntry(operand)) return 0;
    return operand.operands[0].op == model::Op::kVariable ? std::uint64_t{operand.operands[0].target} + 2 : 1;
  };
  return lateness(expr.operands[1]) > lateness(expr.operands[0]) ? 1 : 0;
}

std::array<Operand, 2> Coder::ComputeEntryAndOther(const model::Expr& expr, std::size_t entry) {
  std::array<Operand, 2> operands{};
  for (const std::size_t i : {0, 1})
    operands[i == entry ? 0 : 1] = Compute(i == entry ? expr.operands[i].operands[0] : expr.operands[i]);
  return operands;
}

// The distance to one of a table's points is what most choices in a game come down to, so it is one instruction.
Operand Coder::ComputeDistance(const model::Expr& expr, std::optional<Operand> hint) {
  const std::size_t entry = EntryOperandOf(expr);
  if (!IsOneIndexEntry(expr.operands[entry])) return Apply(Opcode::kDistance, expr, hint);
  const auto [index, other] = ComputeEntryAndOther(expr, entry);
  const KeyInfo& key = generator_.schema.keys()[expr.operands[entry].target];
  const Operand result = Destination(expr.type, hint);
  code_.Emit(
      {.opcode = Opcode::kEntryDistance, .number = NumberOf(key, key.slot), .a = index, .b = other, .c = result});
  return result;
}

Operand Coder::Arithmetic(model::Op op, ValueType type, Operand left, Operand right, Span span,
                          std::optional<Operand> hint) {
  const Operand result = Destination({type}, hint);
  code_.Blame(span);
  code_.Emit({.opcode = OpcodeFor(op, type), .a = left, .b = right, .c = result});
  return result;
}

Operand Coder::ComputeArithmetic(const model::Expr& expr, std::optional<Operand> hint) {
  const ValueType type = expr.type.value;
  if (expr.operands.size() == 1 && type == ValueType::kFloat) {
    return Apply(expr.op == model::Op::kAbs ? Opcode::kAbsFloat : Opcode::kNegateFloat, expr, hint);
  }
  if (expr.op == model::Op::kAbs) return Apply(Opcode::kAbsInt, expr, hint);
  Operand left = Compute(expr.operands[0]);
  if (expr.op == model::Op::kNegate) {
    return type == ValueType::kInt
               ? Arithmetic(model::Op::kSubtract, type, code_.Constant(0), left, expr.span, hint)
               : Arithmetic(model::Op::kMultiply, type, left, code_.Constant(ToCell(-1.0F)), expr.span, hint);
  }
  Operand right = Compute(expr.operands[1]);
  if (expr.operands[0].type.value != type) std::swap(left, right);  // A Float times a Vector3.
  return Arithmetic(expr.op, type, left, right, expr.span, hint);
}

Operand Coder::ReadKey(const KeyInfo& key, std::span<const Operand> indexes, std::optional<Operand> hint) {
  const bool borrowed_text = key.shared && key.type.value == ValueType::kString;
  Operand value = OperandAt(key.shared ? Space::kShared : Space::kState, key.slot);
  if (!key.indexed() && key.type.value != ValueType::kBool && !borrowed_text) return value;
  const Operand result = Destination(key.type, hint);
  const std::uint16_t table = NumberOf(key, key.slot);
  if (indexes.size() > 1) {
    code_.Emit({.opcode = Opcode::kGetRow, .number = table, .c = value = result}, indexes);
  } else if (key.indexed()) {
    const Opcode opcode = Opcode::kGetEntry + (WidthOf(key.type.value) - 1);
    code_.Emit({.opcode = opcode, .number = table, .a = indexes[0], .c = value = result});
  } else if (!borrowed_text) {
    code_.Emit({.opcode = Opcode::kBit,
                .flag = static_cast<std::uint8_t>(std::countr_zero(key.mask)),
                .a = value,
                .c = result});
  }
  if (borrowed_text) code_.Emit({.opcode = Opcode::kKeepText, .a = value, .c = result});
  return result;
}

Scope Coder::InlineScope(const model::Expr& call) {
  Scope inner(generator_.model.definitions[call.target].variables.size());
  for (std::size_t i = 0; i < call.operands.size(); ++i) inner[i] = Compute(call.operands[i]);
  return inner;
}

Routine Coder::CallRoutine(Routine::Kind kind, std::uint32_t target, std::span<const Operand> arguments, Span span) {
  // Within a routine, the callee's words must come after those that this code has taken.
  std::uint32_t& next_word = temps_.space == Space::kRoutine ? temps_.next : generator_.program.routine_words;
  const Routine routine = generator_.RoutineFor(kind, target, arguments.size(), next_word);
  for (std::uint32_t i = 0; i < arguments.size(); ++i) Copy(arguments[i], program::Advance(routine.arguments, i));
  code_.Blame(span);
  code_.Emit({.opcode = Opcode::kGosub}, routine.label);
  return routine;
}

Operand Coder::ComputeCall(const model::Expr& expr, std::optional<Operand> hint) {
  if (expr.op == model::Op::kDefinition && generator_.IsInlined(expr.target)) {
    Scope inner = InlineScope(expr);
    Scope* const outer = std::exchange(scope_, &inner);
    const Operand result = Compute(generator_.model.definitions[expr.target].body, hint);
    scope_ = outer;
    return result;
  }
  const std::vector<Operand> arguments = ComputeWords(expr.operands);
  const Operand result = Destination(expr.type, hint);
  if (expr.op == model::Op::kExtern) {
    code_.Blame(expr.span);
    code_.Emit({.opcode = Opcode::kCallExtern, .a = expr.target, .c = result}, arguments);
  } else {
    const auto kind = expr.op == model::Op::kDefinition ? Routine::Kind::kDefinition : Routine::Kind::kFiringRule;
    Copy(CallRoutine(kind, expr.target, arguments, expr.span).result, result, WidthOf(expr.type.value));
  }
  return result;
}

// An `if`, or a condition whose value is wanted.
Operand Coder::ComputeChoice(const model::Expr& expr, Operand result) {
  const bool is_if = expr.op == model::Op::kIf;
  const Label otherwise = code_.NewLabel();
  const Label done = code_.NewLabel();
  Branch(is_if ? expr.operands[0] : expr, false, otherwise);
  is_if ? ComputeInto(expr.operands[1], result) : Copy(code_.Constant(1), result);
  code_.Jump(done);
  code_.Bind(otherwise);
  is_if ? ComputeInto(expr.operands[2], result) : Copy(code_.Constant(0), result);
  code_.Bind(done);
  return result;
}

Operand Coder::ComputePick(const model::Expr& expr, Operand result) {
  const auto calculate = [&](model::Op op, Operand left, Operand right) {
    return Arithmetic(op, ValueType::kFloat, left, right, expr.span);
  };
  const Operand random = Compute(expr.operands[0]);
  std::vector<Operand> sums;
  for (std::size_t i = 1; i < expr.operands.size(); i += 2) {
    const Operand weight = calculate(model::Op::kMax, code_.Constant(0), Compute(expr.operands[i]));
    sums.push_back(sums.empty() ? weight : calculate(model::Op::kAdd, sums.back(), weight));
  }
  const Operand point = calculate(model::Op::kMultiply, random, sums.back());
  const Label done = code_.NewLabel();
  for (std::size_t i = 0; i + 1 < sums.size(); ++i) {
    const Label next = code_.NewLabel();
    BranchOn(Opcode::kLessFloat, point, sums[i], false, next);
    ComputeInto(expr.operands[2 * i + 2], result);
    code_.Jump(done);
    code_.Bind(next);
  }
  ComputeInto(expr.operands.back(), result);
  code_.Bind(done);
  return result;
}

Operand Coder::ComputeCount(const model::Expr& expr, Operand result) {
  const Nested nested(*this);
  const Label done = code_.NewLabel();
  Copy(code_.Constant(0), result);
  const Label next = Query(expr.operands[0], done, temps_, temps_, /*batches_last=*/false);
  if (!CountInBatches(result)) {
    Arithmetic(model::Op::kAdd, ValueType::kInt, result, code_.Constant(1), expr.span, result);
    code_.Jump(next);
  }
  code_.Bind(done);
  return result;
}

}  // namespace htn::codegen
