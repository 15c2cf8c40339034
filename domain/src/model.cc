#include "htn/domain/model/model.h"

namespace htn::model {

std::vector<bool> TasksUnderStrategies(const Model& model) {
  std::vector<bool> reached(model.tasks.size());
  std::vector<std::uint32_t> open;
  for (std::uint32_t task = 0; task < model.tasks.size(); ++task) {
    if (model.tasks[task].strategy != Strategy::kDepthFirst) open.push_back(task);
  }
  while (!open.empty()) {
    const std::uint32_t task = open.back();
    open.pop_back();
    if (reached[task]) continue;
    reached[task] = true;
    for (const Method& method : model.tasks[task].methods) {
      for (const Step& step : method.steps) {
        if (step.kind == StepKind::kTask) open.push_back(step.target);
      }
    }
  }
  return reached;
}

}  // namespace htn::model
