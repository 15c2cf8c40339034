// A plan's text, with its names and numbers resolved.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "htn/hddl/instance.h"

namespace htn::hddl {

struct PlanLine {
  Span span;
  model::StepKind kind = model::StepKind::kAction;
  std::uint32_t target = 0;
  std::uint32_t method = 0;  ///< Its place in `namesakes`.
  std::vector<Word> arguments;
  std::vector<std::size_t> children;  ///< Places in the list of lines.
};

struct PlanLines {
  std::vector<PlanLine> lines;  ///< The actions in their order, then the root, then the tasks.
  std::size_t root = 0;
  std::vector<std::vector<const model::Method*>> namesakes;  ///< The methods of one task that share a name.
  std::optional<Diagnostic> flaw;                            ///< If set, the rest is not to be used.
};

/// Reads what stands between the lines `==>` and `<==`.
PlanLines ReadPlan(const Instance& instance, const SourceFile& plan);

}  // namespace htn::hddl
