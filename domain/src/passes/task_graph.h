// Which tasks call which.
#pragma once

#include <cstdint>
#include <vector>

#include "htn/domain/model/model.h"

namespace htn::passes {

struct TaskGraph {
  explicit TaskGraph(const model::Model& model);

  std::vector<std::vector<std::uint32_t>> callees;

  /// The groups of tasks that all reach one another, each after every group that it calls.
  std::vector<std::vector<std::uint32_t>> groups;
  std::vector<std::uint32_t> group_of;
};

/// Every task, after those that it calls as far as recursion allows. So a chain takes one round however it is written.
std::vector<std::uint32_t> CalleesFirst(const model::Model& model);

}  // namespace htn::passes
