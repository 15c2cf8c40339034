// How an image names the parts of a domain.
#include <array>

#include "snapshot/transfer.h"

namespace htn::engine {

Name KindOf(program::NodeOp op) {
  static constexpr std::array<Name, static_cast<int>(program::NodeOp::kState) + 1> kKinds = {
      "operator", "event",    "call",         "task",   "check", "wait",   "wait until", "sequence",
      "selector", "parallel", "parallel any", "invert", "once",  "repeat", "cooldown",   "timeout",
      "tree",     "rules",    "machine",      "action", "rule",  "state"};
  return kKinds[static_cast<int>(op)];
}

Name TargetOf(const Domain& domain, const program::Site& site) {
  if (site.kind == program::SiteKind::kAction) return domain.model().actions[site.target].name;
  if (site.kind == program::SiteKind::kPause) return "pause";
  return site.kind == program::SiteKind::kFinally ? Name() : domain.model().tasks[site.target].name;
}

std::vector<Type> TypesOf(std::span<const model::Variable> variables) {
  std::vector<Type> types;
  types.reserve(variables.size());
  for (const model::Variable& variable : variables) types.push_back(variable.type);
  return types;
}

std::span<const model::Variable> ParametersOf(const Domain& domain, const program::NodeCode& node) {
  if (node.op == program::NodeOp::kOperator) return domain.model().operators[node.target].parameters;
  if (node.op == program::NodeOp::kAction) return ParametersOf(domain.model().actions[node.target]);
  if (node.op == program::NodeOp::kTree || node.op == program::NodeOp::kRules)
    return ParametersOf(domain.model().behaviours[node.target]);
  return {};
}

std::pair<Name, Name> EndsOf(const model::Behaviour& machine, const model::Transition& transition) {
  return {transition.from == kNoId ? Name() : machine.states[transition.from].name, machine.states[transition.to].name};
}

}  // namespace htn::engine
