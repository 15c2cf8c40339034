// Checked expressions: every name is resolved, every type settled and every conversion explicit.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "htn/domain/source.h"
#include "htn/worldstate/declarations.h"

namespace htn::model {

/// A parameter or a binding. Variables are numbered within their owner, parameters first, and no number is used twice.
struct Variable {
  std::string name;
  Type type;
  Span span;
};

/// The parameters of a definition, a behaviour, an action, a task or a signature.
template <class Declaration>
std::span<const Variable> ParametersOf(const Declaration& declaration) {
  if constexpr (requires { declaration.parameters; }) {
    return declaration.parameters;
  } else {
    return std::span(declaration.variables).first(declaration.parameter_count);
  }
}

/// Unless a comment says otherwise, an operation's operands have one type.
enum class Op : std::uint8_t {
  kConstant,    ///< `constant`. An enum's member is its Tag.
  kVariable,    ///< `target` is the variable.
  kKey,         ///< `target` is the key; the operands are its indexes.
  kExtern,      ///< `target` is the extern; the operands are its arguments.
  kDefinition,  ///< `target` is the `def` or `condition`; the operands are its arguments.
  kPeek,        ///< `target` is the behaviour; the operands are its arguments.
  kFiringRule,  ///< As kPeek, for a rule set: the number of its first matching rule, or -1, as an Int.
  kToFloat,     ///< From an Int.
  kToTag,       ///< From an enum.

  kNot,
  kAnd,  ///< Two or more operands, none of them a kAnd.
  kOr,   ///< Two or more operands.
  kIf,   ///< A condition and two values, of which only one is evaluated.

  kEqual,
  kNotEqual,
  kLess,  ///< This and the next three: Floats, Strings, or any type of index, in the order of its bindings.
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kInRange,  ///< Value, low and high: Ints or Floats. All three are evaluated.

  kAdd,  ///< This, kSubtract and kNegate: Ints, Floats or Vector3s.
  kSubtract,
  kNegate,
  kMultiply,   ///< Ints, Floats, or a Vector3 and a Float in either order.
  kDivide,     ///< Ints, Floats, or a Vector3 by a Float.
  kRemainder,  ///< Ints, or Floats as `fmod` does.
  kMin,        ///< This, kMax and kAbs: Ints or Floats. `clamp(x, a, b)` is `min(max(x, a), b)`.
  kMax,
  kAbs,
  kSqrt,
  kFloor,  ///< This and the next two: a Float to an Int; a fault if it does not fit.
  kCeil,
  kRound,

  kVector,     ///< From three Floats.
  kComponent,  ///< `target` is 0, 1 or 2.
  kLength,
  kDistance,
  kDot,
  kCross,
  kNormalize,  ///< The zero vector stays as it is.

  kContains,
  kStartsWith,
  kEndsWith,

  kRandom,  ///< A Float in [0, 1) made from its operand, the key `roll`, and `target`, a hash of its place.
  kPick,    ///< A kRandom, then pairs of a Float weight and a value. With no weight above 0, the last value.

  kAny,    ///< One query.
  kCount,  ///< One query.
  kAll,    ///< A query, and the condition that each of its bindings must meet.

  // A query is a Bool expression in which these may stand, alone or as operands of its outermost kAnd.
  kBindEntry,    ///< `target` is a Bool key. Each operand is a kNewVariable or an index that uses none of those.
  kBindMember,   ///< One kNewVariable of an enum type.
  kBindRange,    ///< One kNewVariable, low and high: Ints.
  kNewVariable,  ///< `target` is the variable.
};

struct Expr {
  Op op = Op::kConstant;
  Type type;
  Span span;
  std::uint32_t target = kNoId;
  Value constant;
  std::vector<Expr> operands;
};

/// The operands of a query's outermost kAnd, or else the query alone.
inline std::span<const Expr> ConjunctsOf(const Expr& query) {
  return query.op == Op::kAnd ? std::span(query.operands) : std::span(&query, 1);
}

inline bool IsBinder(const Expr& part) { return part.op >= Op::kBindEntry && part.op <= Op::kBindRange; }

/// Calls `visit` with the variable's number for each kVariable in `expr`.
template <class Visit>
void ForVariablesRead(const Expr& expr, const Visit& visit) {
  if (expr.op == Op::kVariable) visit(expr.target);
  for (const Expr& operand : expr.operands) ForVariablesRead(operand, visit);
}

enum class Assignment : std::uint8_t { kSet, kAdd, kSubtract };

/// `key[indexes] = value`. The value has the key's type; only Ints, Floats and Vector3s are added and subtracted.
struct Write {
  Span span;
  std::uint32_t key = kNoId;
  std::vector<Expr> indexes;
  Assignment assignment = Assignment::kSet;
  Expr value;
  bool expected = false;  ///< An `expect`: simulated, never applied.
};

}  // namespace htn::model
