// Finds the conditions and writes that fit the machine's fused `Test` and `Change`.
#pragma once

#include <optional>
#include <vector>

#include "codegen/generator.h"

namespace htn::codegen {

/// The packed value of a literal, also one with a sign or a conversion.
std::optional<Cell> AsConstant(Generator& generator, const model::Expr& expr);

/// The same, also of sums and products of literals, and of defs that are such: `MaxHealth / 4`.
std::optional<Cell> AsFixed(Generator& generator, const model::Expr& expr);

/// A test that passes exactly when `expr` is `wanted`.
std::optional<program::Test> AsTest(Generator& generator, const model::Expr& expr, bool wanted);

/// Adds a test to a list that must all pass, joining it with one of the same word where it can.
void AddTest(std::vector<program::Test>& tests, const program::Test& test);

std::optional<program::Change> AsChange(Generator& generator, const model::Write& write);

struct PlacedChange {
  program::Change change;
  Span span;
};

void AddChange(std::vector<PlacedChange>& changes, const PlacedChange& added);

}  // namespace htn::codegen
