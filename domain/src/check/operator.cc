// The operators of expressions.
#include <utility>

#include "check/expression.h"

namespace htn::check {
namespace {

using model::Op;
using syntax::ExprKind;

model::Expr CheckLogic(Scope& scope, const syntax::Expr& expr) {
  std::vector<model::Expr> operands;
  operands.reserve(expr.operands.size());
  for (const syntax::Expr& operand : expr.operands) {
    if (expr.op == Op::kAnd) {
      AddConjunct(operands, CheckAs(scope, operand, kBool));
    } else {
      operands.push_back(CheckAs(scope, operand, kBool));
    }
  }
  return Make(expr.op, kBool, expr.span, std::move(operands));
}

model::Expr CheckComparison(Scope& scope, const syntax::Expr& expr) {
  std::vector<model::Expr> operands = CheckAlike(scope, expr.operands);
  const Type type = operands[0].type;
  const bool ordered = IsNumber(type) || type == kEntityId || type == kString || IsEnum(type) || type == kUnknown;
  if (!ordered && expr.op != Op::kEqual && expr.op != Op::kNotEqual) {
    scope.Error(expr.word.span, scope.context().NameOf(type) + "s have no order; only '==' and '!=' compare them");
  }
  return Make(expr.op, kBool, expr.span, std::move(operands));
}

model::Expr CheckNegation(Scope& scope, const syntax::Expr& expr) {
  // The lowest Int has no positive counterpart, so the sign is read with the digits.
  const syntax::Expr& operand = expr.operands[0];
  const bool is_number = operand.kind == ExprKind::kLiteral && IsNumber({.value = operand.literal});
  if ((is_number || operand.kind == ExprKind::kDuration) && !operand.word.text.starts_with('-')) {
    return CheckLiteral(scope, operand, std::nullopt, "-");
  }
  model::Expr value = CheckExpr(scope, operand);
  const Type type = value.type;
  if (!IsNumber(type) && type != kVector3) return Mismatch(scope, value, "a number or a Vector3");
  if (type == kFloat && value.op == Op::kConstant) {
    return Constant(-*boost::variant2::get_if<float>(&value.constant), expr.span);
  }
  return Make(Op::kNegate, type, expr.span, ListOf(std::move(value)));
}

// Empty if the operator does not take these.
std::optional<Type> ResultOf(Op op, Type left, Type right) {
  if (IsNumber(left) && IsNumber(right)) return left == right ? left : kFloat;
  const bool scales = left == kVector3 && IsNumber(right);
  if ((op == Op::kAdd || op == Op::kSubtract) && left == kVector3 && right == kVector3) return kVector3;
  if (op == Op::kMultiply && (scales || (IsNumber(left) && right == kVector3))) return kVector3;
  if (op == Op::kDivide && scales) return kVector3;
  return std::nullopt;
}

model::Expr CheckArithmetic(Scope& scope, const syntax::Expr& expr) {
  std::vector<model::Expr> operands;
  operands.reserve(2);
  for (const syntax::Expr& operand : expr.operands) operands.push_back(CheckExpr(scope, operand));
  const Type left = operands[0].type;
  const Type right = operands[1].type;
  if (left == kUnknown || right == kUnknown) return Unknown();
  const std::optional<Type> result = ResultOf(expr.op, left, right);
  if (!result) {
    const Context& context = scope.context();
    scope.Error(expr.word.span, Quoted(expr.word.text) + " cannot combine " + WithArticle(context.NameOf(left)) +
                                    " and " + WithArticle(context.NameOf(right)));
    return Unknown();
  }
  for (model::Expr& operand : operands) {
    if (operand.type == kInt && result != kInt) operand = Convert(scope, std::move(operand), kFloat);
  }
  return Make(expr.op, *result, expr.span, std::move(operands));
}

}  // namespace

model::Expr CheckOperator(Scope& scope, const syntax::Expr& expr) {
  if (expr.op == Op::kNot || expr.op == Op::kAnd || expr.op == Op::kOr) return CheckLogic(scope, expr);
  if (expr.op >= Op::kEqual && expr.op <= Op::kGreaterEqual) return CheckComparison(scope, expr);
  return expr.op == Op::kNegate ? CheckNegation(scope, expr) : CheckArithmetic(scope, expr);
}

model::Expr CheckIn(Scope& scope, const syntax::Expr& expr) {
  if (expr.operands.size() == 2) {
    if (CheckExpr(scope, expr.operands[0], kUnknown).type != kUnknown) {
      scope.Error(expr.operands[1].span, "expected a range such as '1..5'; only a new '?variable' can be 'in' an enum");
    }
    return Unknown();
  }
  std::vector<model::Expr> operands = CheckAlike(scope, expr.operands);
  if (!IsNumber(operands[0].type)) return Mismatch(scope, operands[0], "a number");
  return Make(Op::kInRange, kBool, expr.span, std::move(operands));
}

}  // namespace htn::check
