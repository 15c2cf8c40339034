#include "check/fold.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "check/symbol.h"
#include "htn/domain/internal/vector_maths.h"
#include "syntax/limits.h"

namespace htn::check {
namespace {

using boost::variant2::get_if;
using model::Op;
using Result = std::optional<Value>;

constexpr std::size_t kMaxSteps = 4096;

Result OfInts(Op op, std::int64_t left, std::int64_t right) {
  std::int64_t product = 0;
  const bool divides = right != 0 && (right != -1 || left != std::numeric_limits<std::int64_t>::min());
  if (op == Op::kMultiply && !__builtin_mul_overflow(left, right, &product)) return product;
  if (op == Op::kDivide && divides) return left / right;
  if (op == Op::kRemainder && divides) return left % right;
  return std::nullopt;
}

float OfFloats(Op op, float left, float right) {
  return op == Op::kMultiply ? left * right : op == Op::kDivide ? left / right : std::fmod(left, right);
}

// Multiplies, divides or takes the remainder.
Result Scale(Op op, const Value& left, const Value& right) {
  if (const auto* number = get_if<std::int64_t>(&left)) return OfInts(op, *number, *get_if<std::int64_t>(&right));
  if (get_if<Vector3>(&right) != nullptr) return Scale(op, right, left);
  const float factor = *get_if<float>(&right);
  if (const auto* vector = get_if<Vector3>(&left)) {
    return Vector3{OfFloats(op, vector->x, factor), OfFloats(op, vector->y, factor), OfFloats(op, vector->z, factor)};
  }
  return OfFloats(op, *get_if<float>(&left), factor);
}

Result Negate(const Value& value) {
  return Scale(Op::kMultiply, value, TypeOf(value) == ValueType::kInt ? Value(std::int64_t{-1}) : Value(-1.0F));
}

Result OfFloat(Op op, float number) {
  if (op == Op::kSqrt) return std::sqrt(number);
  if (op == Op::kAbs) return std::abs(number);
  const float whole = op == Op::kFloor ? std::floor(number) : op == Op::kCeil ? std::ceil(number) : std::round(number);
  return std::abs(whole) < 0x1p63F ? Result(static_cast<std::int64_t>(whole)) : std::nullopt;
}

Result OfVectors(Op op, Vector3 left, Vector3 right) {
  if (op == Op::kLength) return program::Length(left);
  if (op == Op::kDistance) return program::Length(program::Difference(left, right));
  if (op == Op::kDot) return program::Dot(left, right);
  return op == Op::kCross ? program::Cross(left, right) : program::Normalized(left);
}

bool OfStrings(Op op, const std::string& text, const std::string& part) {
  if (op == Op::kContains) return text.find(part) != std::string::npos;
  return op == Op::kStartsWith ? text.starts_with(part) : text.ends_with(part);
}

Result OfOrder(Op op, const Value& left, const Value& right) {
  const std::partial_ordering order = Compare(left, right);
  if (op == Op::kMin) return std::is_gt(order) ? right : left;
  if (op == Op::kMax) return std::is_lt(order) ? right : left;
  if (op == Op::kLess || op == Op::kLessEqual) return op == Op::kLess ? std::is_lt(order) : std::is_lteq(order);
  return op == Op::kGreater ? std::is_gt(order) : std::is_gteq(order);
}

Result Apply(const model::Expr& expr, const std::vector<Value>& values) {
  const Op op = expr.op;
  const Value& first = values.front();
  const Value& last = values.back();
  const auto* vector = get_if<Vector3>(&first);
  const auto* whole = get_if<std::int64_t>(&first);
  if (op == Op::kToFloat) return static_cast<float>(*whole);
  if (op == Op::kToTag) return first;
  if (op == Op::kNot) return !*get_if<bool>(&first);
  if (op == Op::kEqual || op == Op::kNotEqual) return Equal(first, last) == (op == Op::kEqual);
  if ((op >= Op::kLess && op <= Op::kGreaterEqual) || op == Op::kMin || op == Op::kMax) return OfOrder(op, first, last);
  if (op == Op::kInRange) return std::is_gteq(Compare(first, values[1])) && std::is_lteq(Compare(first, last));
  if (op == Op::kAdd || op == Op::kSubtract) return op == Op::kAdd ? Add(first, last) : Subtract(first, last);
  if (op == Op::kNegate) return Negate(first);
  if (op >= Op::kMultiply && op <= Op::kRemainder) return Scale(op, first, last);
  if (op == Op::kAbs && whole != nullptr) return *whole < 0 ? Negate(first) : first;
  if (op >= Op::kAbs && op <= Op::kRound) return OfFloat(op, *get_if<float>(&first));
  if (op == Op::kVector) return Vector3{*get_if<float>(&first), *get_if<float>(&values[1]), *get_if<float>(&last)};
  if (op == Op::kComponent) return expr.target == 0 ? vector->x : expr.target == 1 ? vector->y : vector->z;
  if (op >= Op::kLength && op <= Op::kNormalize) return OfVectors(op, *vector, *get_if<Vector3>(&last));
  if (op >= Op::kContains && op <= Op::kEndsWith)
    return OfStrings(op, *get_if<std::string>(&first), *get_if<std::string>(&last));
  return std::nullopt;
}

bool HasNan(const Value& value) { return !Equal(value, value); }

class Folder {
 public:
  Folder(const model::Model& model, std::span<const Fact> facts) : model_(model), facts_(facts) {}

  Term Fold(const model::Expr& expr, std::span<const Term> variables) {
    if (++steps_ > kMaxSteps || depth_ > 2 * syntax::kMaxNesting) return {};
    ++depth_;
    Term term = expr.type == kUnknown ? Term() : FoldForm(expr, variables);
    --depth_;
    // After an error, a call's argument may not have its parameter's type.
    return term.value && TypeOf(*term.value) != expr.type.value ? Term() : term;
  }

 private:
  Term FoldForm(const model::Expr& expr, std::span<const Term> variables) {
    if (expr.op == Op::kConstant) return {.value = expr.constant};
    if (expr.op == Op::kVariable) return expr.target < variables.size() ? variables[expr.target] : Term();
    if (expr.op == Op::kAnd || expr.op == Op::kOr) return FoldChain(expr, variables);
    if (expr.op == Op::kIf) {
      const Term condition = Fold(expr.operands[0], variables);
      return condition.value ? Fold(expr.operands[condition.Is(true) ? 1 : 2], variables) : Term();
    }
    std::vector<Term> operands;
    operands.reserve(expr.operands.size());
    for (const model::Expr& operand : expr.operands) operands.push_back(Fold(operand, variables));
    if (expr.op == Op::kDefinition) return Fold(model_.definitions[expr.target].body, operands);
    return expr.op == Op::kKey ? Recall(expr.target, operands) : FoldOperation(expr, operands);
  }

  // One known operand can settle it, whatever the others are.
  Term FoldChain(const model::Expr& expr, std::span<const Term> variables) {
    const bool settling = expr.op == Op::kOr;
    bool all_known = true;
    for (const model::Expr& operand : expr.operands) {
      Term term = Fold(operand, variables);
      if (term.Is(settling)) return term;
      if (steps_ > kMaxSteps) return {};
      all_known = all_known && term.value;
    }
    return all_known ? Term{.value = !settling} : Term();
  }

  Term FoldOperation(const model::Expr& expr, std::vector<Term>& operands) const {
    if (operands.empty()) return {};
    const bool compares = expr.op == Op::kEqual || expr.op == Op::kNotEqual;
    if (compares && operands[0].SameAs(operands[1])) return {.value = expr.op == Op::kEqual};
    const bool orders = expr.op >= Op::kLess && expr.op <= Op::kGreaterEqual;
    std::vector<Value> values;
    for (Term& operand : operands) {
      if (!operand.value) return {};
      const Type type = expr.operands[values.size()].type;
      values.push_back(orders && type.is_enum() ? PlaceIn(type, *operand.value) : *std::move(operand.value));
    }
    Result result = Apply(expr, values);
    return result && !HasNan(*result) ? Term{.value = std::move(result)} : Term();
  }

  Value PlaceIn(Type enumeration, const Value& member) const {
    const std::vector<std::string>& members = model_.enums[enumeration.enumeration].members;
    const auto is_it = [&](const std::string& name) { return Equal(Tag(name), member); };
    return std::int64_t{std::ranges::find_if(members, is_it) - members.begin()};
  }

  Term Recall(std::uint32_t key, const std::vector<Term>& indexes) const {
    for (const Fact& fact : facts_) {
      if (fact.key == key && std::ranges::equal(fact.indexes, indexes, &Term::SameAs)) return fact.holds;
    }
    return {};
  }

  const model::Model& model_;
  std::span<const Fact> facts_;
  std::size_t steps_ = 0;
  std::uint32_t depth_ = 0;
};

}  // namespace

bool Term::SameAs(const Term& other) const {
  if (value && other.value) return Equal(*value, *other.value);
  return variable != kNoId && variable == other.variable;
}

Term Fold(const model::Model& model, const model::Expr& expr, std::span<const Term> variables,
          std::span<const Fact> facts) {
  return Folder(model, facts).Fold(expr, variables);
}

}  // namespace htn::check
