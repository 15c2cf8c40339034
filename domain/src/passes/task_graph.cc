#include "passes/task_graph.h"

#include <algorithm>
#include <utility>

namespace htn::passes {

// Tarjan's algorithm, with a stack of its own because a chain of tasks may be long.
TaskGraph::TaskGraph(const model::Model& model) : callees(model.tasks.size()), group_of(model.tasks.size(), kNoId) {
  for (std::uint32_t task = 0; task < callees.size(); ++task) {
    for (const model::Method& method : model.tasks[task].methods) {
      for (const model::Step& step : method.steps) {
        if (step.kind == model::StepKind::kTask) callees[task].push_back(step.target);
      }
    }
  }
  std::vector<std::uint32_t> position(callees.size(), kNoId);
  std::vector<std::uint32_t> lowest(callees.size());
  std::vector<std::uint32_t> ungrouped;
  std::vector<std::pair<std::uint32_t, std::size_t>> path;
  const auto visit = [&](std::uint32_t task) {
    lowest[task] = position[task] = ungrouped.size();
    ungrouped.push_back(task);
    path.emplace_back(task, 0);
  };
  for (std::uint32_t start = 0; start < callees.size(); ++start) {
    if (position[start] == kNoId) visit(start);
    while (!path.empty()) {
      auto& [task, next] = path.back();
      if (next < callees[task].size()) {
        const std::uint32_t callee = callees[task][next];
        if (position[callee] == kNoId) {
          visit(callee);
          continue;
        }
        if (group_of[callee] == kNoId) lowest[task] = std::min(lowest[task], lowest[callee]);
        ++next;
        continue;
      }
      if (lowest[task] == position[task]) {
        groups.emplace_back(ungrouped.begin() + position[task], ungrouped.end());
        for (const std::uint32_t member : groups.back()) group_of[member] = groups.size() - 1;
        ungrouped.resize(position[task]);
      }
      path.pop_back();
    }
  }
}

std::vector<std::uint32_t> CalleesFirst(const model::Model& model) {
  const TaskGraph graph(model);
  std::vector<std::uint32_t> order;
  for (const std::vector<std::uint32_t>& group : graph.groups) order.insert(order.end(), group.rbegin(), group.rend());
  return order;
}

}  // namespace htn::passes
