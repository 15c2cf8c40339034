// What a name means in an expression.
#include <algorithm>
#include <limits>

#include "check/expression.h"
#include "check/function.h"
#include "check/passes.h"
#include "syntax/limits.h"

namespace htn::check {
namespace {

using model::Op;
using syntax::ExprKind;
using enum SymbolKind;

constexpr Kinds kCallable = {kDef, kCondition, kExtern, kRules, kTree};
constexpr Kinds kValues = {kKey, kMachine, kDef, kCondition, kExtern, kRules, kTree};

// The bytes [begin, end) of a dotted name.
syntax::Name Slice(const syntax::Name& name, std::size_t begin, std::size_t end) {
  Span span = name.span;
  if (span.end - span.begin == name.text.size()) {  // Not so for a name from the C++ builder.
    span.end = span.begin + static_cast<std::uint32_t>(end);
    span.begin += static_cast<std::uint32_t>(begin);
  }
  return {name.text.substr(begin, end - begin), span};
}

bool NamesValue(const Context& context, std::string_view name) {
  const Symbol* symbol = context.Find(name);
  return symbol != nullptr && kValues.Has(symbol->kind);
}

// The enum that the place wants, if it has a member of that name.
Symbol* HintedOwner(const Context& context, std::string_view name, Hint hint) {
  Symbol* owner = hint && IsEnum(*hint) ? context.enums[hint->enumeration] : nullptr;
  return owner != nullptr && owner->parts.contains(name) ? owner : nullptr;
}

model::Expr CheckHintedMember(Scope& scope, Symbol& owner, const syntax::Name& name) {
  const Symbol* rival = scope.context().Find(name.text);
  if (rival != nullptr && rival->kind == kKey && rival->parameters.empty() && rival->type == owner.type) {
    scope.Error(name.span, Quoted(name.text) + " is both a key and a member of its type; rename one");
  }
  return MemberOf(scope, owner, name);
}

model::Expr CheckBareMember(Scope& scope, const std::vector<Symbol*>& owners, const syntax::Name& name, Hint hint) {
  if (hint == kUnknown) return Unknown();
  Symbol& first = *owners.front();
  const std::string advice = "; write " + Quoted(first.name + "." + name.text);
  if (first.kind == kMachine) {
    scope.Error(name.span, Quoted(name.text) + " is a state of " + Quoted(first.name) + advice);
  } else if (owners.size() > 1 && owners[1]->kind == kEnum) {
    scope.Error(name.span, Quoted(name.text) + " is a member of both " + Quoted(first.name) + " and " +
                               Quoted(owners[1]->name) + advice);
  } else {
    return MemberOf(scope, first, name);
  }
  return Unknown();
}

// Takes the longest variable or symbol with which the name begins. Empty if there is none.
std::optional<model::Expr> CheckDotted(Scope& scope, const syntax::Name& name) {
  Context& context = scope.context();
  const std::string_view text = name.text;
  for (std::size_t end = text.size(); end != std::string_view::npos; end = text.rfind('.', end - 1)) {
    const std::uint32_t variable = scope.Find(text.substr(0, end));
    Symbol* symbol = variable == kNoId ? context.Find(text.substr(0, end)) : nullptr;
    const bool whole = end == text.size();
    if (variable == kNoId && (symbol == nullptr || (!whole && symbol->kind != kEnum && !kValues.Has(symbol->kind)))) {
      continue;
    }
    const Span span = Slice(name, 0, end).span;
    const syntax::Name rest = Slice(name, whole ? end : end + 1, text.size());
    if (symbol == nullptr) {
      context.NoteVariable(scope.variable(variable), span);
      return CheckComponents(scope, Make(Op::kVariable, scope.variable(variable).type, span, {}, variable), rest);
    }
    context.NoteUse(*symbol, span, scope.owner());
    if (!whole && context.MayBeLost(text)) return Unknown();
    if (!whole && (symbol->kind == kEnum || symbol->kind == kMachine)) return MemberOf(scope, *symbol, rest);
    return CheckComponents(scope, ValueOf(scope, *symbol, {}, span), rest);
  }
  return std::nullopt;
}

void ReportUnknownName(Scope& scope, const syntax::Name& name, Hint hint) {
  Context& context = scope.context();
  if (const std::size_t dot = name.text.rfind('.'); dot != std::string::npos) {
    if (context.MayBeLost(std::string_view(name.text).substr(0, dot))) return;
  }
  std::vector<std::string_view> candidates = scope.VisibleNames();
  candidates.insert(candidates.end(), {"true", "false"});
  if (hint && IsEnum(*hint) && context.error_count() < syntax::kMaxDiagnostics) {
    const std::vector<std::string>& members = context.model.enums[hint->enumeration].members;
    candidates.insert(candidates.begin(), members.begin(), members.end());
  }
  context.ReportUnknown(name, "unknown name " + Quoted(name.text), kValues, std::move(candidates));
}

model::Expr CheckFiringRule(Scope& scope, const syntax::Expr& expr, Symbol& rules) {
  const syntax::Expr& call = expr.operands[0].Ungrouped();
  scope.context().NoteUse(rules, call.word.span, scope.owner());
  model::Expr firing = ValueOf(scope, rules, call.operands, call.span);
  firing.op = Op::kFiringRule;
  firing.type = kInt;
  const Symbol::Part* rule = scope.context().ResolvePart(rules, expr.word);
  const std::int64_t number = rule == nullptr ? 0 : rule->number;
  return Make(Op::kEqual, kBool, expr.span, ListOf(std::move(firing), Constant(number, expr.word.span)));
}

}  // namespace

model::Expr CheckName(Scope& scope, const syntax::Expr& expr, Hint hint) {
  Context& context = scope.context();
  const syntax::Name& name = expr.word;
  const auto infinity = [&] { return Constant(std::numeric_limits<float>::infinity(), name.span); };
  if (name.text == "inf" && scope.owner().origin == Origin::kStandard) return infinity();
  if (scope.Find(name.text) == kNoId) {
    if (Symbol* owner = HintedOwner(context, name.text, hint)) return CheckHintedMember(scope, *owner, name);
    const auto owners = context.member_owners.find(name.text);
    if (owners != context.member_owners.end() && !NamesValue(context, name.text)) {
      return CheckBareMember(scope, owners->second, name, hint);
    }
  }
  if (std::optional<model::Expr> value = CheckDotted(scope, name)) return *std::move(value);
  if (name.text == "inf") return infinity();
  ReportUnknownName(scope, name, hint);
  return Unknown();
}

model::Expr CheckCall(Scope& scope, const syntax::Expr& expr, Hint hint) {
  Context& context = scope.context();
  Symbol* symbol = context.Find(expr.word.text);
  const bool hides_function = symbol != nullptr && kCallable.Has(symbol->kind) &&
                              symbol->parameters.size() == expr.operands.size() &&
                              scope.owner().origin != Origin::kStandard;
  if (const Function* function = hides_function ? nullptr : FindFunction(expr.word.text)) {
    return CheckFunction(scope, *function, expr, hint);
  }
  if (symbol == nullptr) {
    context.ReportUnknown(expr.word, "unknown function " + Quoted(expr.word.text), kCallable, FunctionNames());
  } else if (context.NoteUse(*symbol, expr.word.span, scope.owner()); symbol->kind != kKey) {
    return ValueOf(scope, *symbol, expr.operands, expr.span);
  } else {
    scope.Error(expr.word.span, Quoted(symbol->name) + " is a key, not a function; indexes go in square brackets");
  }
  CheckArguments(scope, nullptr, expr.operands, expr.span);
  return Unknown();
}

Symbol* ResolveKey(Scope& scope, const syntax::Name& name) {
  if (scope.Find(name.text) == kNoId) return scope.context().Resolve(name, {kKey}, "key", scope.owner());
  scope.Error(name.span, Quoted(name.text) + " is a variable here, not a key");
  return nullptr;
}

model::Expr CheckIndex(Scope& scope, const syntax::Expr& expr) {
  if (Symbol* key = ResolveKey(scope, expr.word)) return ValueOf(scope, *key, expr.operands, expr.span);
  CheckArguments(scope, nullptr, expr.operands, expr.span);
  return Unknown();
}

model::Expr ValueOf(Scope& scope, Symbol& symbol, std::span<const syntax::Expr> arguments, Span span) {
  Context& context = scope.context();
  if (!kValues.Has(symbol.kind)) {
    scope.Error(span, Quoted(symbol.name) + " is " + WithArticle(NounOf(symbol.kind)) + ", which has no value");
    CheckArguments(scope, nullptr, arguments, span);
    return Unknown();
  }
  std::vector<model::Expr> operands = CheckArguments(scope, &symbol, arguments, span);
  if (symbol.kind == kMachine) return ReadKey(scope, context.model.behaviours[symbol.id].state_key, span);
  if (symbol.kind == kKey) return Make(Op::kKey, symbol.type, span, std::move(operands), symbol.id);
  if (symbol.kind == kExtern) return Make(Op::kExtern, symbol.type, span, std::move(operands), symbol.id);
  scope.NoteCall(symbol, span);
  if (symbol.kind == kRules || symbol.kind == kTree)
    return Make(Op::kPeek, kBool, span, std::move(operands), symbol.id);

  // A def's type is its body's. In a cycle or too deep it stays unknown, and CheckNesting says why.
  if (symbol.type == kUnknown && context.depth < syntax::kMaxNesting) CheckBody(context, symbol);
  return Make(Op::kDefinition, symbol.type, span, std::move(operands), symbol.id);
}

model::Expr MemberOf(Scope& scope, Symbol& owner, const syntax::Name& name) {
  owner.used = owner.used || &owner != &scope.owner();
  if (scope.context().ResolvePart(owner, name) == nullptr) return Unknown();
  model::Expr member = Constant(Tag(name.text), name.span);
  member.type = owner.type;
  return member;
}

model::Expr CheckComponents(Scope& scope, model::Expr vector, const syntax::Name& path) {
  if (path.text.empty() || vector.type == kUnknown) return vector;
  const std::size_t axis = path.text.size() == 1 ? std::string_view("xyz").find(path.text) : std::string_view::npos;
  if (vector.type != kVector3 || axis == std::string_view::npos) {
    const std::string type = WithArticle(scope.context().NameOf(vector.type));
    scope.Error(path.span, type + " has no " + Quoted("." + path.text) + "; a Vector3 has .x, .y and .z");
    return Unknown();
  }
  return Make(Op::kComponent, kFloat, path.span, ListOf(std::move(vector)), static_cast<std::uint32_t>(axis));
}

model::Expr CheckIs(Scope& scope, const syntax::Expr& expr) {
  const syntax::Expr& subject = expr.operands[0].Ungrouped();
  if (subject.kind == ExprKind::kCall || (subject.kind == ExprKind::kName && scope.Find(subject.word.text) == kNoId)) {
    Symbol* symbol = scope.context().Find(subject.word.text);
    if (symbol != nullptr && symbol->kind == kRules) return CheckFiringRule(scope, expr, *symbol);
  }
  model::Expr value = CheckExpr(scope, subject);
  if (!IsEnum(value.type)) return Mismatch(scope, value, "a machine, a rule set or a value of an enum before 'is'");
  Symbol& owner = *scope.context().enums[value.type.enumeration];
  const bool qualified = expr.word.text.starts_with(owner.name + ".") && !owner.parts.contains(expr.word.text);
  const syntax::Name member = Slice(expr.word, qualified ? owner.name.size() + 1 : 0, expr.word.text.size());
  if (qualified) scope.context().NoteUse(owner, Slice(expr.word, 0, owner.name.size()).span, scope.owner());
  return Make(Op::kEqual, kBool, expr.span, ListOf(std::move(value), MemberOf(scope, owner, member)));
}

bool NeedsHint(const Scope& scope, const syntax::Expr& expr) {
  const auto needs_hint = [&](const syntax::Expr& operand) { return NeedsHint(scope, operand); };
  const std::string& word = expr.word.text;
  switch (expr.kind) {
    case ExprKind::kQuoted:
      return true;
    case ExprKind::kName:  // An unknown one too, so that its suggestion can come from the right enum.
      return scope.Find(word) == kNoId && !NamesValue(scope.context(), word) &&
             (word.find('.') == std::string::npos || scope.context().member_owners.contains(word));
    case ExprKind::kGroup:
    case ExprKind::kWeighted:
      return needs_hint(expr.operands.back());
    case ExprKind::kCall:
      return (word == "if" || word == "pick") && expr.operands.size() > 1 &&
             std::ranges::all_of(std::span(expr.operands).subspan(word == "if" ? 1 : 0), needs_hint);
    default:
      return false;
  }
}

}  // namespace htn::check
