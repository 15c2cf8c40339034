// Code that jumps on a condition.
#include "codegen/coder.h"

namespace htn::codegen {
namespace {

Opcode EqualityOf(ValueType type) {
  switch (type) {
    case ValueType::kFloat:
      return Opcode::kEqualFloat;
    case ValueType::kVector3:
      return Opcode::kEqualVector;
    case ValueType::kUuid:
      return Opcode::kEqualUuid;
    case ValueType::kString:
      return Opcode::kEqualText;
    default:
      return Opcode::kEqualWord;
  }
}

struct EntryComparison {
  Opcode opcode;
  bool negated = false;
};

// `swapped` says that the entry is written on the right.
std::optional<EntryComparison> EntryComparisonOf(model::Op op, ValueType type, bool swapped) {
  using enum model::Op;
  if (op == kEqual || op == kNotEqual) {
    return EqualityOf(type) == Opcode::kEqualWord
               ? std::optional(EntryComparison{Opcode::kEntryEqualWord, op == kNotEqual})
               : std::nullopt;
  }
  if (op < kLess || op > kGreaterEqual) return std::nullopt;
  const bool above = (op == kGreater || op == kGreaterEqual) != swapped;
  const bool or_equal = op == kLessEqual || op == kGreaterEqual;
  if (type == ValueType::kInt)
    return {{above == or_equal ? Opcode::kEntryLessInt : Opcode::kEntryGreaterInt, or_equal}};
  if (type == ValueType::kFloat)
    return {{(above ? Opcode::kEntryGreaterFloat : Opcode::kEntryLessFloat) + (or_equal ? 1 : 0)}};
  return std::nullopt;
}

}  // namespace

void Coder::Branch(const model::Expr& condition, bool when, Label target) {
  if (const std::optional<program::Test> test = AsTest(generator_, condition, !when)) {
    return EmitTests(Opcode::kTest1, {&*test, 1}, target);
  }
  const Nested nested(*this);
  using enum model::Op;
  const model::Op op = condition.op;
  if (op == kNot) return Branch(condition.operands[0], !when, target);
  if (op == kAnd || op == kOr) return BranchOnChain(condition, when, target);
  if (op == kAny || op == kAll) return BranchOnQuantifier(condition, when, target);
  if ((op >= kEqual && op <= kInRange) || (op >= kContains && op <= kEndsWith)) {
    return BranchOnComparison(condition, when, target);
  }
  if (op == kKey && !condition.operands.empty() && !generator_.traced()) {
    return BranchOnEntry(generator_.schema.keys()[condition.target], ComputeWords(condition.operands), when, target);
  }
  if (op == kDefinition && generator_.IsInlined(condition.target)) {
    Scope inner = InlineScope(condition);
    Scope* const outer = std::exchange(scope_, &inner);
    Branch(generator_.model.definitions[condition.target].body, when, target);
    scope_ = outer;
    return;
  }
  if (op == kPeek)
    CallRoutine(Routine::Kind::kPeek, condition.target, ComputeWords(condition.operands), condition.span);
  const Operand value = Noted(condition, op == kPeek ? program::kAnswerSlot : Compute(condition));
  BranchOn(Opcode::kEqualWord, value, code_.Constant(0), !when, target);
}

void Coder::BranchOn(Opcode comparison, Operand left, Operand right, bool when, Label target) {
  code_.Emit({.opcode = comparison, .flag = when, .a = left, .b = right}, target);
}

void Coder::BranchOnOrder(model::Op op, ValueType type, Operand left, Operand right, bool when, Label target) {
  if (op == model::Op::kGreater || op == model::Op::kGreaterEqual) std::swap(left, right);
  const bool or_equal = op == model::Op::kLessEqual || op == model::Op::kGreaterEqual;
  if (type == ValueType::kFloat) {
    return BranchOn(or_equal ? Opcode::kLessEqualFloat : Opcode::kLessFloat, left, right, when, target);
  }
  if (or_equal) std::swap(left, right);
  const Opcode less = type == ValueType::kInt      ? Opcode::kLessInt
                      : type == ValueType::kString ? Opcode::kLessText
                                                   : Opcode::kLessWord;
  BranchOn(less, left, right, when != or_equal, target);
}

bool Coder::BranchOnEntryComparison(const model::Expr& comparison, bool when, Label target) {
  const std::size_t entry = EntryOperandOf(comparison);
  const model::Expr& read = comparison.operands[entry];
  const auto fused = EntryComparisonOf(comparison.op, read.type.value, /*swapped=*/entry == 1);
  if (!fused || !IsOneIndexEntry(read) || generator_.traced()) return false;
  const auto [index, other] = ComputeEntryAndOther(comparison, entry);
  const KeyInfo& key = generator_.schema.keys()[read.target];
  code_.Emit({.opcode = fused->opcode,
              .flag = when != fused->negated,
              .number = NumberOf(key, key.slot),
              .a = index,
              .b = other},
             target);
  return true;
}

void Coder::BranchOnComparison(const model::Expr& comparison, bool when, Label target) {
  if (BranchOnEntryComparison(comparison, when, target)) return;
  const ValueType type = comparison.operands[0].type.value;
  const Operand left = ComputeNoted(comparison.operands[0]);
  const Operand right = ComputeNoted(comparison.operands[1]);
  using enum model::Op;
  const model::Op op = comparison.op;
  if (op == kEqual || op == kNotEqual) return BranchOn(EqualityOf(type), left, right, when == (op == kEqual), target);
  if (op >= kContains) {
    return BranchOn(Opcode::kContains + (static_cast<int>(op) - static_cast<int>(kContains)), left, right, when,
                    target);
  }
  if (op != kInRange) return BranchOnOrder(op, type, left, right, when, target);
  const Operand high = ComputeNoted(comparison.operands[2]);
  const Label outside = when ? code_.NewLabel() : target;
  BranchOnOrder(kGreaterEqual, type, left, right, false, outside);
  BranchOnOrder(kLessEqual, type, left, high, when, target);
  if (when) code_.Bind(outside);
}

void Coder::BranchOnEntry(const KeyInfo& key, std::span<const Operand> indexes, bool when, Label target) {
  const std::uint16_t table = NumberOf(key, key.slot);
  if (indexes.size() > 1)
    return code_.Emit({.opcode = Opcode::kTestRow, .flag = when, .number = table}, target, indexes);
  code_.Emit({.opcode = Opcode::kTestEntry, .flag = when, .number = table, .a = indexes[0], .b = code_.Constant(0)},
             target);
}

// An `and` is true, and an `or` false, when all of its operands are.
void Coder::BranchOnChain(const model::Expr& chain, bool when, Label target) {
  const bool unanimous = chain.op == model::Op::kAnd;
  std::vector<Requirement> requirements;
  Collect(chain, unanimous, scope(), requirements);
  if (when != unanimous) {
    Require(requirements, target);
    return;
  }
  const Label dissent = code_.NewLabel();
  Requirement last = requirements.back();
  last.wanted = !last.wanted;
  Require(std::span(requirements).first(requirements.size() - 1), dissent);
  Require({&last, 1}, target);
  code_.Bind(dissent);
}

void Coder::BranchOnQuantifier(const model::Expr& quantifier, bool when, Label target) {
  const bool found_means = quantifier.op == model::Op::kAny;
  const Label exhausted = when == found_means ? code_.NewLabel() : target;
  const Label next = Query(quantifier.operands[0], exhausted, temps_, temps_, /*batches_last=*/false);
  if (!found_means) Branch(quantifier.operands[1], true, next);
  MatchInBatches(/*across_choices=*/false, /*fewest_columns=*/1);
  if (when != found_means) return;
  code_.Jump(target);
  code_.Bind(exhausted);
}

void Coder::Collect(const model::Expr& condition, bool wanted, Scope& scope, std::vector<Requirement>& requirements) {
  using enum model::Op;
  if (condition.op == kNot) return Collect(condition.operands[0], !wanted, scope, requirements);
  if (condition.op == (wanted ? kAnd : kOr)) {
    for (const model::Expr& operand : condition.operands) Collect(operand, wanted, scope, requirements);
  } else if (condition.op == kDefinition && generator_.IsInlined(condition.target) &&
             generator_.model.definitions[condition.target].variables.empty()) {
    Collect(generator_.model.definitions[condition.target].body, wanted, scope, requirements);
  } else {
    requirements.push_back({&condition, wanted, &scope});
  }
}

std::vector<program::Test> Coder::Require(std::span<const Requirement> requirements, Label otherwise,
                                          std::size_t kept) {
  std::vector<program::Test> tests;
  if (tells_failures_) {
    RequireWithNotes(requirements, otherwise);
    return tests;
  }
  const auto flush = [&](std::size_t left) {
    const std::size_t count = tests.size() - std::min(left, tests.size());
    for (std::size_t done = 0; done < count; done += program::kMostTests) {
      EmitTests(Opcode::kTest1, std::span(tests).subspan(done, std::min(program::kMostTests, count - done)), otherwise);
    }
    tests.erase(tests.begin(), tests.begin() + static_cast<std::ptrdiff_t>(count));
  };
  for (const Requirement& requirement : requirements) {
    if (const std::optional<program::Test> test = AsTest(generator_, *requirement.expr, requirement.wanted)) {
      AddTest(tests, *test);
      continue;
    }
    flush(0);
    Scope* const outer = std::exchange(scope_, requirement.scope);
    Branch(*requirement.expr, !requirement.wanted, otherwise);
    scope_ = outer;
  }
  flush(kept);
  return tests;
}

void Coder::Require(const std::optional<model::Expr>& condition, Label otherwise) {
  std::vector<Requirement> requirements;
  if (condition) Collect(*condition, true, scope(), requirements);
  Require(requirements, otherwise);
}

void Coder::EmitTests(Opcode family_start, std::span<const program::Test> tests, Label otherwise) {
  code_.Emit({.opcode = family_start + (tests.size() - (family_start == Opcode::kTest1 ? 1 : 0))}, otherwise);
  for (const program::Test& test : tests) code_.Append(test);
}

}  // namespace htn::codegen
