// The order in which a task's code tries its methods.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "codegen/generator.h"

namespace htn::codegen {

/// Where many methods in a row begin by comparing one key or parameter with constants, a binary search leads to those
/// of its value, and they lead to one another.
class Dispatch {
 public:
  Dispatch(Generator& generator, std::uint32_t task);

  /// Emits what comes before a method's guard, and gives where to go on if the method fails. Empty after the last.
  std::optional<Label> Begin(std::size_t method);

 private:
  struct Case {
    Operand subject;
    Word value;
  };
  struct Branch {
    Word value;
    Label label;
  };

  std::optional<Case> CaseOf(const model::Method& method) const;
  void EmitRun(std::size_t first, std::size_t end);
  void EmitSearch(Operand subject, std::span<const Branch> branches);

  Generator& generator_;
  std::uint32_t task_;
  std::vector<std::optional<Case>> cases_;
  std::vector<Label> starts_;
  std::vector<std::size_t> next_;
  std::size_t run_end_ = 0;
};

}  // namespace htn::codegen
