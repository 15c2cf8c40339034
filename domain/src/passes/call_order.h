// The order in which to go round the tasks until nothing changes.
#pragma once

#include "codegen/task_graph.h"

namespace htn::passes {

/// Every task, after those that it calls as far as recursion allows. So a chain takes one round however it is written.
inline std::vector<std::uint32_t> CalleesFirst(const model::Model& model) {
  const codegen::TaskGraph graph(model);
  std::vector<std::uint32_t> order;
  for (const std::vector<std::uint32_t>& group : graph.groups) order.insert(order.end(), group.rbegin(), group.rend());
  return order;
}

}  // namespace htn::passes
