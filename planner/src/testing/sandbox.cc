#include "htn/testing/internal/sandbox.h"

#include <algorithm>
#include <string>
#include <utility>

namespace htn {

Sandbox::Sandbox(const std::shared_ptr<const Domain>& domain, const Limits& limits)
    : domain_(*domain),
      answers_(domain->model().externs.size()),
      registry_(FakeExterns()),
      planner_(domain, registry_, limits) {}

Registry Sandbox::FakeExterns() {
  Registry registry;
  for (std::uint32_t id = 0; id < answers_.size(); ++id) {
    registry.BindExtern(domain_.model().externs[id].name,
                        [this, id](const Arguments& arguments) { return Answer(id, arguments.values()); });
  }
  return registry;
}

Value Sandbox::Answer(std::uint32_t id, const std::vector<Value>& arguments) const {
  const auto faked = std::ranges::find(answers_[id], arguments, &Row::indexes);
  if (faked != answers_[id].end()) return faked->value;
  const Type type = domain_.model().externs[id].result;
  return type.is_enum() ? domain_.schema()->MemberTag(type.enumeration, 0) : DefaultOf(type.value);
}

void Sandbox::Fake(std::uint32_t id, Row answer) {
  std::erase_if(answers_[id], [&](const Row& row) { return row.indexes == answer.indexes; });
  answers_[id].push_back(std::move(answer));
}

bool Sandbox::Set(const model::Statement& statement, WorldState& state) {
  const model::Write& write = *statement.write;
  const std::optional<std::vector<Value>> indexes = Evaluate(write.indexes, state);
  if (!indexes) return false;
  std::optional<Value> value = Evaluate(write.value, state);
  if (!value) return false;

  if (statement.kind == model::StatementKind::kFakeExtern) {
    Fake(write.key, {*indexes, *std::move(value)});
    return true;
  }

  const auto fault = [&](std::string message) {
    problem_ = {Problem::Kind::kFault, write.span, std::move(message)};
    return false;
  };
  const KeyInfo& key = state.schema().keys()[write.key];
  if (write.assignment != model::Assignment::kSet) {
    const bool adds = write.assignment == model::Assignment::kAdd;
    const Value old = *state.Get(key.name, *indexes);
    std::optional<Value> result = adds ? Add(old, *value) : Subtract(old, *value);
    if (!result) return fault("Int overflow: " + ToText(old) + (adds ? " + " : " - ") + ToText(*value));
    value = std::move(result);
  }
  const absl::Status status = state.TrySet(key, *indexes, *value);
  return status.ok() || fault(std::string(status.message()));
}

std::optional<Value> Sandbox::Evaluate(const model::Expr& expression, WorldState& state) {
  return planner_.Evaluate(expression, state, problem_);
}

std::optional<std::vector<Value>> Sandbox::Evaluate(std::span<const model::Expr> expressions, WorldState& state) {
  std::vector<Value> values;
  for (const model::Expr& expression : expressions) {
    std::optional<Value> value = Evaluate(expression, state);
    if (!value) return std::nullopt;
    values.push_back(*std::move(value));
  }
  return values;
}

std::optional<Goal> Sandbox::GoalOf(const model::Statement& statement, WorldState& state) {
  std::optional<std::vector<Value>> arguments = Evaluate(statement.task->arguments, state);
  if (!arguments) return std::nullopt;
  return Goal{domain_.model().tasks[statement.task->target].name, *std::move(arguments)};
}

}  // namespace htn
