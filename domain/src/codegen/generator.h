// What the passes of code generation share, and the passes in the order in which they run.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "codegen/assembler.h"
#include "codegen/dependencies.h"
#include "htn/worldstate/schema.h"

namespace htn::codegen {

/// Code that is made once and called from many places. Its arguments and its result have fixed places.
struct Routine {
  enum class Kind : std::uint8_t { kDefinition, kPeek, kFiringRule, kPeekAction, kLivePeek, kLivePeekAction };

  bool is_of_action() const { return kind == Kind::kPeekAction || kind == Kind::kLivePeekAction; }

  Kind kind;
  std::uint32_t target;
  Label label;
  Operand arguments;
  Operand result;
};

/// What can be around a task, over all its callers.
struct Surroundings {
  Dependencies::Uses watched;
  bool meets_extern = false;
  bool in_while = false;
  bool while_calls_extern = false;
  bool in_commit = false;
};

struct Generator {
  Generator(const model::Model& source, Schema& keys, std::vector<Diagnostic>& errors);

  bool traced() const { return program.listener != nullptr; }

  /// Reports a limit of size, unless `value` is within it.
  bool Fits(std::size_t value, std::size_t limit, Span span, const std::string& what);

  /// Its code is made by `GenerateRoutines`.
  Routine RoutineFor(Routine::Kind kind, std::uint32_t target, std::uint32_t argument_words, std::uint32_t& next_word);

  /// How many expressions a definition is, with the small ones that it calls written out.
  std::size_t SizeOf(std::uint32_t definition);
  bool IsInlined(std::uint32_t definition) { return SizeOf(definition) <= 24; }

  const model::Model& model;
  Schema& schema;
  std::vector<Diagnostic>& diagnostics;
  bool failed = false;
  bool for_strategy = false;  ///< The code being made is for a strategy's own search, which a trace does not follow.
  program::Program program;
  Assembler assembler;
  passes::TaskGraph graph;
  Dependencies dependencies;
  Label backtrack;
  std::vector<Surroundings> surroundings;
  std::vector<bool> under_strategy = model::TasksUnderStrategies(model);
  absl::flat_hash_map<const model::Node*, std::uint32_t> node_ids;
  absl::flat_hash_map<std::pair<Routine::Kind, std::uint32_t>, Routine> routines;
  std::deque<Routine> wanted_routines;
  std::vector<std::size_t> definition_sizes;
};

Diagnostic TooMany(std::size_t limit, Span span, const std::string& what);

std::uint32_t WordsOf(std::span<const model::Variable> variables);

/// The variables that a query binds, as kNewVariable expressions, in order.
std::vector<const model::Expr*> BoundBy(const std::optional<model::Expr>& query);

/// Empty for a node that is not a call.
std::span<const model::Expr> ArgumentsOf(const model::Node& node);

void ReserveCostRegisters(Generator& generator);
void DescribeActions(Generator& generator);
void LayOutNodes(Generator& generator);
void DescribeTasks(Generator& generator);
void CheckStrategies(Generator& generator);
void GenerateTasks(Generator& generator);
void GenerateSuccessors(Generator& generator);
void GenerateActions(Generator& generator);
void GenerateNodes(Generator& generator);
void GenerateTests(Generator& generator);
void GenerateRoutines(Generator& generator);

}  // namespace htn::codegen
