#include "check/expression.h"

#include <algorithm>

#include "htn/worldstate/text.h"
#include "syntax/limits.h"

namespace htn::check {
namespace {

using boost::variant2::get_if;
using model::Op;
using syntax::ExprKind;

model::Expr CheckForm(Scope& scope, const syntax::Expr& expr, Hint hint) {
  switch (expr.kind) {
    case ExprKind::kLiteral:
    case ExprKind::kDuration:
    case ExprKind::kQuoted:
      return CheckLiteral(scope, expr, hint);
    case ExprKind::kName:
      return CheckName(scope, expr, hint);
    case ExprKind::kCall:
      return CheckCall(scope, expr, hint);
    case ExprKind::kIndex:
      return CheckIndex(scope, expr);
    case ExprKind::kComponent:
      return CheckComponents(scope, CheckExpr(scope, expr.operands[0]), expr.word);
    case ExprKind::kIs:
      return CheckIs(scope, expr);
    case ExprKind::kOperator:
      return CheckOperator(scope, expr);
    case ExprKind::kIn:
      return CheckIn(scope, expr);
    case ExprKind::kGroup:
      return CheckExpr(scope, expr.operands[0], hint);
    case ExprKind::kWeighted:
      scope.Error(expr.word.span, "only the arguments of 'pick' have weights");
      break;
    case ExprKind::kBinding:
      scope.Error(expr.span, Quoted("?" + expr.word.text) +
                                 " cannot be bound here: only as an index of a Bool key or before 'in', in the "
                                 "outermost 'and' chain of a method's or rule's 'when', or of any(), count() or all()");
      scope.Bind(expr.word, kUnknown);
      break;
  }
  return Unknown();
}

model::Expr CheckQuoted(Scope& scope, const syntax::Expr& expr, Hint hint) {
  model::Expr value = Decode(scope, expr.word.text, ValueType::kString, expr.span);
  if (hint == kUnknown) return Unknown();
  if (value.type == kUnknown || hint == kString) return value;
  const std::string& text = *get_if<std::string>(&value.constant);
  if (!hint || !IsEnum(*hint)) return Constant(scope.context().AddTag(text, expr.span), expr.span);

  // Like any tag, it names a member whatever its case.
  Symbol& owner = *scope.context().enums[hint->enumeration];
  if (!owner.parts.contains(text)) {
    for (const std::string& member : scope.context().model.enums[hint->enumeration].members) {
      if (member.size() == text.size() && Tag(member) == Tag(text)) return MemberOf(scope, owner, {member, expr.span});
    }
  }
  return MemberOf(scope, owner, {text, expr.span});
}

// The type to which both convert, or else the first.
Type Join(Type first, Type second) {
  if (first == kUnknown || second == kUnknown) return kUnknown;
  return (first == kInt && second == kFloat) || (IsEnum(first) && second == kTag) ? second : first;
}

}  // namespace

model::Expr CheckExpr(Scope& scope, const syntax::Expr& expr, Hint hint) {
  const Scope::Level level(scope);
  if (scope.context().depth > syntax::kMaxNesting) return Unknown();  // CheckNesting reports it.
  model::Expr value = CheckForm(scope, expr, hint);
  if (expr.kind != ExprKind::kGroup) value.span = expr.span;
  return value;
}

model::Expr CheckAs(Scope& scope, const syntax::Expr& expr, Type type) {
  return Convert(scope, CheckExpr(scope, expr, type), type);
}

model::Expr CheckDuration(Scope& scope, const syntax::Expr& expr) {
  model::Expr value = CheckExpr(scope, expr);
  const syntax::Expr& written = expr.Ungrouped();
  const auto* microseconds = value.op == Op::kConstant ? get_if<std::int64_t>(&value.constant) : nullptr;
  const bool is_zero = microseconds != nullptr && *microseconds == 0;
  if (microseconds != nullptr && *microseconds < 0) {
    scope.Error(expr.span, "a duration cannot be negative");
  } else if (written.kind == ExprKind::kLiteral && IsNumber(value.type) && !is_zero) {
    const std::string& number = written.word.text;
    scope.Error(expr.span, "a duration needs a unit: write " + Quoted(number + "s") + " or " + Quoted(number + "ms"));
  } else if (value.type != kInt) {
    return Mismatch(scope, value, "a duration");
  }
  return value;
}

std::vector<model::Expr> CheckAlike(Scope& scope, std::span<const syntax::Expr* const> exprs, Hint hint) {
  // Those that know their own type go first, and tell the others.
  std::vector<bool> later;
  later.reserve(exprs.size());
  for (const syntax::Expr* expr : exprs) later.push_back(NeedsHint(scope, *expr));
  std::vector<model::Expr> values(exprs.size());
  Hint common;
  for (const bool second_pass : {false, true}) {
    for (std::size_t at = 0; at < exprs.size(); ++at) {
      if (later[at] != second_pass) continue;
      values[at] = CheckExpr(scope, *exprs[at], common && hint != kTag ? common : hint);
      if (hint == kTag && IsEnum(values[at].type)) values[at] = Convert(scope, std::move(values[at]), kTag);
      common = Join(common.value_or(values[at].type), values[at].type);
    }
  }
  for (model::Expr& value : values) value = Convert(scope, std::move(value), *common);
  if (std::ranges::count(values, kUnknown, &model::Expr::type) > 0) {
    for (model::Expr& value : values) value.type = kUnknown;
  }
  return values;
}

std::vector<model::Expr> CheckAlike(Scope& scope, std::span<const syntax::Expr> exprs, Hint hint) {
  std::vector<const syntax::Expr*> pointers;
  pointers.reserve(exprs.size());
  for (const syntax::Expr& expr : exprs) pointers.push_back(&expr);
  return CheckAlike(scope, pointers, hint);
}

bool CheckArity(Scope& scope, const Symbol& callee, std::size_t count, Span span) {
  const std::size_t wanted = callee.parameters.size();
  if (count == wanted) return true;
  const bool is_key = callee.kind == SymbolKind::kKey;
  const std::string takes =
      is_key ? syntax::Counted(wanted, "index", "indexes") : syntax::Counted(wanted, "argument", "arguments");
  scope.Error(span, Quoted(callee.name) + " takes " + takes + ", not " + std::to_string(count));
  return false;
}

std::vector<model::Expr> CheckArguments(Scope& scope, const Symbol* callee, std::span<const syntax::Expr> arguments,
                                        Span span) {
  const bool fits = callee != nullptr && CheckArity(scope, *callee, arguments.size(), span);
  std::vector<model::Expr> values;
  values.reserve(arguments.size());
  for (const syntax::Expr& argument : arguments) {
    if (callee == nullptr && argument.kind == ExprKind::kBinding) {
      scope.Bind(argument.word, kUnknown);
    } else {
      values.push_back(CheckAs(scope, argument, fits ? callee->parameters[values.size()].type : kUnknown));
    }
  }
  return values;
}

model::Expr Convert(Scope& scope, model::Expr value, Type type) {
  if (value.type == type) return value;
  if (type == kUnknown) return Unknown();
  const bool widens = value.type == kInt && type == kFloat;
  if (!widens && !(IsEnum(value.type) && type == kTag)) {
    return Mismatch(scope, value, WithArticle(scope.context().NameOf(type)));
  }
  const Span span = value.span;
  if (value.op != Op::kConstant) return Make(widens ? Op::kToFloat : Op::kToTag, type, span, ListOf(std::move(value)));
  return Constant(widens ? Value(static_cast<float>(*get_if<std::int64_t>(&value.constant))) : value.constant, span);
}

model::Expr Mismatch(Scope& scope, const model::Expr& value, const std::string& wanted) {
  if (value.type != kUnknown) {
    scope.Error(value.span, "expected " + wanted + ", but this is " + WithArticle(scope.context().NameOf(value.type)));
  }
  return Unknown();
}

model::Expr CheckLiteral(Scope& scope, const syntax::Expr& expr, Hint hint, const std::string& sign) {
  if (expr.kind == ExprKind::kQuoted) return CheckQuoted(scope, expr, hint);
  const ValueType type = expr.kind == ExprKind::kDuration ? ValueType::kInt : expr.literal;
  return Decode(scope, sign + expr.word.text, type, expr.span);
}

model::Expr Decode(Scope& scope, const std::string& text, ValueType type, Span span) {
  absl::StatusOr<Value> value = FromText(text, type);
  if (value.ok()) return Constant(*std::move(value), span);
  scope.Error(span, std::string(value.status().message()));
  return Unknown();
}

model::Expr Unknown() { return Make(Op::kConstant, kUnknown, {}, {}); }

model::Expr Constant(Value value, Span span) {
  model::Expr expr = Make(Op::kConstant, {.value = TypeOf(value)}, span, {});
  expr.constant = std::move(value);
  return expr;
}

model::Expr ReadKey(const Scope& scope, std::uint32_t key, Span span) {
  return Make(Op::kKey, scope.context().model.keys[key].type, span, {}, key);
}

model::Expr Make(Op op, Type type, Span span, std::vector<model::Expr> operands, std::uint32_t target) {
  return {.op = op, .type = type, .span = span, .target = target, .constant = {}, .operands = std::move(operands)};
}

void AddConjunct(std::vector<model::Expr>& conjuncts, model::Expr condition) {
  if (condition.op != Op::kAnd) {
    conjuncts.push_back(std::move(condition));
    return;
  }
  for (model::Expr& operand : condition.operands) conjuncts.push_back(std::move(operand));
}

}  // namespace htn::check
