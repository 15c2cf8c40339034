#include "htn/testing/internal/scene.h"

namespace htn {
namespace {

bool EndsWithPlan(const TestScene& scene) {
  return scene.statement != nullptr && scene.statement->kind == model::StatementKind::kPlan;
}

}  // namespace

Explanation Explain(const TestScene& scene, const Limits& limits) {
  Explainer explainer(scene.agent.domain().shared_from_this(), scene.sandbox.registry(), {.limits = limits});
  const std::optional<Goal> goal =
      EndsWithPlan(scene) ? scene.sandbox.GoalOf(*scene.statement, scene.agent.state()) : std::nullopt;
  return goal ? explainer.Explain(scene.agent.state(), *goal) : explainer.Explain(scene.agent);
}

std::string Why(const TestScene& scene, const Limits& limits) {
  return EndsWithPlan(scene) ? Render(Explain(scene, limits), scene.agent.domain()) : Why(scene.agent);
}

}  // namespace htn
