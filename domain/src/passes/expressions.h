// Making and taking apart checked expressions.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "htn/domain/model/model.h"
#include "list_of.h"

namespace htn::passes {

inline constexpr Type kIntType{ValueType::kInt};

model::Expr MakeConstant(Value value);
model::Expr MakeVariable(std::uint32_t variable, Type type = kIntType, model::Op op = model::Op::kVariable);

/// An expression whose value is a Bool.
model::Expr MakeTest(model::Op op, std::vector<model::Expr> operands, std::uint32_t target = kNoId);
model::Expr MakeNot(model::Expr operand);

/// A kAnd or a kOr of any number of operands.
model::Expr MakeChain(model::Op op, std::vector<model::Expr> operands);

/// Has a condition, which may be left out, require these too.
void AddConditions(std::optional<model::Expr>& condition, std::vector<model::Expr> parts);

/// A Bool key with Int indexes.
model::Key MakeKey(std::string name, std::size_t arity);

/// Appends the variables that it uses and does not bind, some perhaps more than once.
void AppendFreeVariables(const model::Expr& expr, std::vector<std::uint32_t>& variables);

}  // namespace htn::passes
