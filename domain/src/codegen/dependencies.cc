#include "codegen/dependencies.h"

#include <algorithm>

namespace htn::codegen {

Dependencies::Dependencies(const model::Model& model, const passes::TaskGraph& graph, program::Program& program)
    : model_(model),
      program_(program),
      key_words_((model.keys.size() + 63) / 64),
      extern_words_(model.externs.size() / 64 + 1),
      definitions_(model.definitions.size()),
      behaviours_(model.behaviours.size()),
      planned_actions_(model.actions.size()),
      whole_actions_(model.actions.size()),
      tasks_(model.tasks.size()),
      task_actions_(model.tasks.size()) {
  ReadsOf(None());  // So that set 0 is empty.
  for (const std::vector<std::uint32_t>& group : graph.groups) {
    Uses uses = None();
    Uses actions(model.actions.size() / 64 + 1);
    for (const std::uint32_t task : group) {
      for (const model::Method& method : model.tasks[task].methods) {
        Add(uses, method);
        for (const model::Step& step : method.steps) {
          if (step.kind == model::StepKind::kAction) AddMember(actions, step.target);
        }
      }
      for (const std::uint32_t callee : graph.callees[task]) {
        if (graph.group_of[callee] == graph.group_of[task]) continue;
        for (std::size_t i = 0; i < actions.size(); ++i) actions[i] |= program_.Set(task_actions_[callee])[i];
      }
    }
    const program::SetId action_set = Intern(actions);
    for (const std::uint32_t task : group) {
      tasks_[task] = uses;
      task_actions_[task] = action_set;
    }
  }
}

void Dependencies::Add(Uses& uses, const Uses& more) {
  for (std::size_t i = 0; i < more.size(); ++i) uses[i] |= more[i];
}

void Dependencies::Add(Uses& uses, program::SetId keys) const {
  for (std::size_t i = 0; i < key_words_; ++i) uses[i] |= program_.Set(keys)[i];
}

void Dependencies::Add(Uses& uses, const model::Expr& expr) {
  using enum model::Op;
  if (expr.op == kKey || expr.op == kBindEntry) AddMember(uses, expr.target);
  if (expr.op == kExtern) AddMember(uses, key_words_ * 64 + expr.target);
  if (expr.op == kDefinition) Add(uses, OfDefinition(expr.target));
  if (expr.op == kPeek || expr.op == kFiringRule) Add(uses, OfBehaviour(expr.target));
  for (const model::Expr& operand : expr.operands) Add(uses, operand);
}

void Dependencies::Add(Uses& uses, const std::optional<model::Expr>& expr) {
  if (expr) Add(uses, *expr);
}

void Dependencies::Add(Uses& uses, std::span<const model::Write> writes) {
  for (const model::Write& write : writes) {
    for (const model::Expr& index : write.indexes) Add(uses, index);
    Add(uses, write.value);
    if (write.assignment != model::Assignment::kSet) AddMember(uses, write.key);
  }
}

void Dependencies::Add(Uses& uses, const model::Node& node) {
  if (node.kind == model::NodeKind::kBehaviour) Add(uses, OfBehaviour(node.target));
  if (node.kind == model::NodeKind::kAction) Add(uses, OfWholeAction(node.target));
  if (node.kind == model::NodeKind::kTask) uses.back() = 1;
  for (const model::Expr& operand : node.operands) Add(uses, operand);
  for (const model::Node& child : node.children) Add(uses, child);
}

void Dependencies::Add(Uses& uses, const model::Guard& guard) { Add(uses, Of(guard.when, guard.by, guard.margin)); }

void Dependencies::Add(Uses& uses, const model::Step& step) {
  for (const model::Expr& argument : step.arguments) Add(uses, argument);
  if (step.kind == model::StepKind::kAction) Add(uses, OfPlannedAction(step.target));
  if (step.kind == model::StepKind::kTask) Add(uses, tasks_[step.target]);
}

void Dependencies::Add(Uses& uses, const model::Method& method) {
  Add(uses, Of(method.guard, method.standing, method.finally));
  for (const model::Step& step : method.steps) Add(uses, step);
}

const Dependencies::Uses& Dependencies::OfDefinition(std::uint32_t definition) {
  if (definitions_[definition].empty()) definitions_[definition] = Of(model_.definitions[definition].body);
  return definitions_[definition];
}

const Dependencies::Uses& Dependencies::OfBehaviour(std::uint32_t behaviour) {
  if (!behaviours_[behaviour].empty()) return behaviours_[behaviour];
  const model::Behaviour& source = model_.behaviours[behaviour];
  Uses uses = Of(source.every);
  if (source.root) Add(uses, *source.root);
  if (source.state_key != kNoId) AddMember(uses, source.state_key);
  for (const model::Rule& rule : source.rules) Add(uses, Of(rule.guard, rule.body));
  for (const model::Transition& transition : source.transitions) Add(uses, Of(transition.when, transition.held_for));
  for (const model::State& state : source.states) {
    Add(uses, Of(state.min, state.max, state.enter_when, state.exit_when, state.on_enter, state.on_exit));
    if (state.body) Add(uses, *state.body);
  }
  return behaviours_[behaviour] = std::move(uses);
}

const Dependencies::Uses& Dependencies::OfPlannedAction(std::uint32_t action) {
  const model::Action& source = model_.actions[action];
  if (planned_actions_[action].empty()) {
    planned_actions_[action] = Of(source.when, source.standing, source.on_begin, source.changes, source.cost);
  }
  return planned_actions_[action];
}

Dependencies::Uses Dependencies::OfBody(const model::Action& action) {
  return action.body ? Of(action.until, *action.body) : None();
}

const Dependencies::Uses& Dependencies::OfWholeAction(std::uint32_t action) {
  const model::Action& source = model_.actions[action];
  if (whole_actions_[action].empty()) {
    whole_actions_[action] =
        Of(OfPlannedAction(action), OfBody(source), source.on_abort, source.on_failure, source.timeout, source.retry);
  }
  return whole_actions_[action];
}

program::Reads Dependencies::ReadsOf(const Uses& uses) {
  const std::span<const Word> externs = std::span(uses).subspan(key_words_, extern_words_);
  return {Intern(std::span(uses).first(key_words_)), std::ranges::any_of(externs, [](Word bits) { return bits != 0; })};
}

program::Reads Dependencies::BodyReadsOf(const Uses& uses) {
  program::Reads reads = ReadsOf(uses);
  reads.calls_extern |= uses.back() != 0;
  return reads;
}

program::SetId Dependencies::ExternsOf(const Uses& uses) {
  return Intern(std::span(uses).subspan(key_words_, extern_words_));
}

program::SetId Dependencies::Intern(std::span<const Word> set) {
  const auto [found, added] = interned_.emplace(std::vector(set.begin(), set.end()), program_.sets.size());
  if (added) program_.sets.insert(program_.sets.end(), set.begin(), set.end());
  return found->second;
}

}  // namespace htn::codegen
