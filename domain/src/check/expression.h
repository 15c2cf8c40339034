// The checking of expressions. Each function reports its errors, and then gives a value of the type kUnknown.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "check/scope.h"
#include "list_of.h"

namespace htn::check {

/// The type that a place wants, if any. It settles what a quoted literal or a bare member means.
using Hint = std::optional<Type>;

model::Expr CheckExpr(Scope& scope, const syntax::Expr& expr, Hint hint = std::nullopt);

/// Checks and converts.
model::Expr CheckAs(Scope& scope, const syntax::Expr& expr, Type type);
model::Expr CheckDuration(Scope& scope, const syntax::Expr& expr);

/// Checks values that must have one type, and converts them to it.
std::vector<model::Expr> CheckAlike(Scope& scope, std::span<const syntax::Expr* const> exprs, Hint hint = std::nullopt);
std::vector<model::Expr> CheckAlike(Scope& scope, std::span<const syntax::Expr> exprs, Hint hint = std::nullopt);

/// The arguments of a call, or the indexes of a key. With a null `callee`, looks only for their own errors.
std::vector<model::Expr> CheckArguments(Scope& scope, const Symbol* callee, std::span<const syntax::Expr> arguments,
                                        Span span);

/// Whether there are as many as `callee` takes.
bool CheckArity(Scope& scope, const Symbol& callee, std::size_t count, Span span);

model::Expr Convert(Scope& scope, model::Expr value, Type type);

/// Reports "expected `wanted`, but this is ...", unless the value has an error already.
model::Expr Mismatch(Scope& scope, const model::Expr& value, const std::string& wanted);

/// A condition in whose outermost `and` chain variables may be bound. They stay in scope.
model::Expr CheckQuery(Scope& scope, const syntax::Expr& expr);

/// Whether `expr` reads a variable whose number is in [first, end).
bool Mentions(const model::Expr& expr, std::uint32_t first, std::uint32_t end);

// One for each form. They leave the span to CheckExpr.
model::Expr CheckLiteral(Scope& scope, const syntax::Expr& expr, Hint hint, const std::string& sign = "");
model::Expr CheckName(Scope& scope, const syntax::Expr& expr, Hint hint);
model::Expr CheckCall(Scope& scope, const syntax::Expr& expr, Hint hint);
model::Expr CheckIndex(Scope& scope, const syntax::Expr& expr);
model::Expr CheckIs(Scope& scope, const syntax::Expr& expr);
model::Expr CheckOperator(Scope& scope, const syntax::Expr& expr);
model::Expr CheckIn(Scope& scope, const syntax::Expr& expr);
model::Expr CheckComponents(Scope& scope, model::Expr vector, const syntax::Name& path);

/// Gives kUnknown if `text` is no literal of that type.
model::Expr Decode(Scope& scope, const std::string& text, ValueType type, Span span);

/// Reads, calls or peeks a symbol.
model::Expr ValueOf(Scope& scope, Symbol& symbol, std::span<const syntax::Expr> arguments, Span span);

/// Whether it is a quoted literal or a bare member, or chooses between such.
bool NeedsHint(const Scope& scope, const syntax::Expr& expr);

/// The key that `name` names in `name[...]` or in a write.
Symbol* ResolveKey(Scope& scope, const syntax::Name& name);

/// The member of an enum or machine, as a constant.
model::Expr MemberOf(Scope& scope, Symbol& owner, const syntax::Name& name);

model::Expr Unknown();
model::Expr Constant(Value value, Span span);
model::Expr ReadKey(const Scope& scope, std::uint32_t key, Span span);
model::Expr Make(model::Op op, Type type, Span span, std::vector<model::Expr> operands, std::uint32_t target = kNoId);

/// Adds a condition to the operands of a kAnd, which does not nest.
void AddConjunct(std::vector<model::Expr>& conjuncts, model::Expr condition);

}  // namespace htn::check
