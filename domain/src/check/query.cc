// Conditions that bind variables.
#include <algorithm>
#include <utility>

#include "check/expression.h"

namespace htn::check {
namespace {

using model::Op;
using syntax::ExprKind;

bool IsBinding(const syntax::Expr& expr) { return expr.kind == ExprKind::kBinding; }

model::Expr NewVariable(Scope& scope, const syntax::Expr& binding, Type type) {
  return Make(Op::kNewVariable, type, binding.span, {}, scope.Bind(binding.word, type));
}

void BindEntry(Scope& scope, const syntax::Expr& expr, std::vector<model::Expr>& conjuncts) {
  const Symbol* key = ResolveKey(scope, expr.word);
  if (key == nullptr || !CheckArity(scope, *key, expr.operands.size(), expr.span)) {
    CheckArguments(scope, nullptr, expr.operands, expr.span);
    conjuncts.push_back(Unknown());
    return;
  }
  if (key->type != kBool && key->type != kUnknown) {
    scope.Error(expr.word.span, "only a Bool key can bind a variable, and " + Quoted(key->name) + " holds " +
                                    WithArticle(scope.context().NameOf(key->type)));
  }
  const std::uint32_t first = scope.variable_count();
  std::vector<model::Expr> indexes;
  std::vector<model::Expr> equalities;
  for (const syntax::Expr& operand : expr.operands) {
    const Type type = key->parameters[indexes.size()].type;
    const std::uint32_t end = scope.variable_count();
    model::Expr index = IsBinding(operand) ? NewVariable(scope, operand, type) : CheckAs(scope, operand, type);
    if (Mentions(index, first, end)) {  // As in `link[?x, x]`: any index will do, if it then proves equal.
      const std::uint32_t fresh = scope.BindHidden(operand.span, type);
      model::Expr read = Make(Op::kVariable, type, operand.span, {}, fresh);
      equalities.push_back(Make(Op::kEqual, kBool, expr.span, ListOf(std::move(read), std::move(index))));
      index = Make(Op::kNewVariable, type, operand.span, {}, fresh);
    }
    indexes.push_back(std::move(index));
  }
  conjuncts.push_back(Make(Op::kBindEntry, kBool, expr.span, std::move(indexes), key->id));
  for (model::Expr& equality : equalities) conjuncts.push_back(std::move(equality));
}

model::Expr BindRange(Scope& scope, const syntax::Expr& expr) {
  model::Expr low = CheckAs(scope, expr.operands[1], kInt);
  model::Expr high = CheckAs(scope, expr.operands[2], kInt);
  return Make(Op::kBindRange, kBool, expr.span,
              ListOf(NewVariable(scope, expr.operands[0], kInt), std::move(low), std::move(high)));
}

model::Expr BindMember(Scope& scope, const syntax::Expr& expr) {
  const syntax::Expr& source = expr.operands[1];
  Type type = kUnknown;
  if (source.kind == ExprKind::kName && !FindValueType(source.word.text)) {
    type = scope.context().ResolveType(source.word, scope.owner());
  } else {
    scope.Error(source.span, "expected an enum, or a range such as '1..5'");
  }
  return Make(Op::kBindMember, kBool, expr.span, ListOf(NewVariable(scope, expr.operands[0], type)));
}

void AddToQuery(Scope& scope, const syntax::Expr& written, std::vector<model::Expr>& conjuncts) {
  const syntax::Expr& expr = written.Ungrouped();
  const bool is_and = expr.kind == ExprKind::kOperator && expr.op == Op::kAnd;
  const bool binds_entry = expr.kind == ExprKind::kIndex && std::ranges::any_of(expr.operands, IsBinding);
  const bool binds_in = expr.kind == ExprKind::kIn && IsBinding(expr.operands[0]);
  if (!is_and && !binds_entry && !binds_in) {
    AddConjunct(conjuncts, CheckAs(scope, expr, kBool));
    return;
  }
  const Scope::Level level(scope);
  if (is_and) {
    for (const syntax::Expr& operand : expr.operands) AddToQuery(scope, operand, conjuncts);
  } else if (binds_entry) {
    BindEntry(scope, expr, conjuncts);
  } else {
    conjuncts.push_back(expr.operands.size() == 3 ? BindRange(scope, expr) : BindMember(scope, expr));
  }
}

}  // namespace

model::Expr CheckQuery(Scope& scope, const syntax::Expr& expr) {
  std::vector<model::Expr> conjuncts;
  AddToQuery(scope, expr, conjuncts);
  if (conjuncts.size() == 1) return std::move(conjuncts.front());
  return Make(Op::kAnd, kBool, expr.Ungrouped().span, std::move(conjuncts));
}

bool Mentions(const model::Expr& expr, std::uint32_t first, std::uint32_t end) {
  if (expr.op == Op::kVariable) return expr.target >= first && expr.target < end;
  return std::ranges::any_of(expr.operands, [&](const model::Expr& operand) { return Mentions(operand, first, end); });
}

}  // namespace htn::check
