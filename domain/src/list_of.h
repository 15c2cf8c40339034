// A short way to write the operands of a checked expression.
#pragma once

#include <utility>
#include <vector>

#include "htn/domain/model/expression.h"

namespace htn {

/// Moves where an initializer list would copy.
template <class... Exprs>
std::vector<model::Expr> ListOf(Exprs... exprs) {
  std::vector<model::Expr> list;
  list.reserve(sizeof...(exprs));
  (list.push_back(std::move(exprs)), ...);
  return list;
}

}  // namespace htn
