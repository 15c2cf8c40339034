#include "cli/random_states.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>

#include "htn/planner/internal/entries.h"
#include "htn/testing/internal/writes.h"

namespace htn::cli {
namespace {

using boost::variant2::get_if;

// So few that entries of different keys often meet.
constexpr std::uint64_t kDistinctIndexes = 3;

void AddOnce(std::vector<Value>& values, const Value& value) {
  if (std::ranges::find(values, value) == values.end()) values.push_back(value);
}

}  // namespace

RandomStates::RandomStates(const Domain& domain, std::uint64_t seed)
    : domain_(domain), seed_(Mix(seed)), thresholds_(domain.model().keys.size()) {
  const model::Model& model = domain.model();
  for (std::int64_t number = 0; number <= 3; ++number) AddOnce(constants_[ValueType::kInt], number);
  constants_[ValueType::kFloat] = {0.0F, 0.5F, 1.0F, 10.0F};
  for (const model::Definition& definition : model.definitions) Learn(definition.body);
  for (const model::Behaviour& behaviour : model.behaviours) Learn(behaviour);
  for (const model::Always& always : model.always) Learn(always.node);
  for (const model::Action& action : model.actions) {
    for (const auto* condition : {&action.when, &action.standing, &action.until}) Learn(*condition);
    for (const model::Write& write : action.changes) Learn(write.value);
    if (action.body) Learn(*action.body);
  }
  for (const program::MethodCode& method : domain.program().methods) {
    Learn(method.source->guard.when);
    Learn(method.source->standing);
  }
}

void RandomStates::Learn(const model::Expr& expr) {
  if (expr.op == model::Op::kConstant) AddOnce(constants_[expr.type.value], expr.constant);
  for (const model::Expr& operand : expr.operands) {
    Learn(operand);
    if (expr.op < model::Op::kEqual || expr.op > model::Op::kInRange || operand.op != model::Op::kKey) continue;
    for (const model::Expr& other : expr.operands) {
      if (other.op == model::Op::kConstant) AddOnce(thresholds_[operand.target], other.constant);
    }
  }
}

void RandomStates::Learn(const std::optional<model::Expr>& expr) {
  if (expr) Learn(*expr);
}

void RandomStates::Learn(const model::Node& node) {
  if (node.kind == model::NodeKind::kCheck || node.kind == model::NodeKind::kWaitUntil) Learn(node.operands[0]);
  for (const model::Node& child : node.children) Learn(child);
}

void RandomStates::Learn(const model::Behaviour& behaviour) {
  if (behaviour.root) Learn(*behaviour.root);
  for (const model::Transition& transition : behaviour.transitions) Learn(transition.when);
  for (const model::Rule& rule : behaviour.rules) {
    Learn(rule.guard.when);
    Learn(rule.body);
  }
}

std::uint64_t RandomStates::Below(std::uint64_t bound) { return Mix(seed_ += 0x9e3779b97f4a7c15U) % bound; }

// To either side of a threshold, but below zero only if the domain mentions a value there.
Value RandomStates::Nudge(const Value& value) {
  const auto step = static_cast<std::int64_t>(Below(3)) - 1;
  if (const auto* number = get_if<std::int64_t>(&value))
    return *number == 0 && step < 0 ? value : Add(value, step).value_or(value);
  const auto* number = get_if<float>(&value);
  return number == nullptr ? value : Value(*number * (step < 0 ? 0.5F : static_cast<float>(1 + step)));
}

Value RandomStates::DrawIndex(Type type) {
  if (type.value == ValueType::kEntityId) return EntityId{1 + Below(kDistinctIndexes)};
  if (type.value == ValueType::kInt && Below(4) != 0) return static_cast<std::int64_t>(Below(kDistinctIndexes + 1));
  return Draw(type, nullptr);
}

Value RandomStates::Draw(Type type, const std::vector<Value>* nearby) {
  if (type.is_enum())
    return domain_.schema()->MemberTag(type.enumeration, Below(domain_.model().enums[type.enumeration].members.size()));
  if (type.value == ValueType::kBool) return Below(4) != 0;
  if (type.value == ValueType::kEntityId) return Below(4) == 0 ? EntityId() : DrawIndex(type);
  if (type.value == ValueType::kVector3) {
    const auto part = [&] { return boost::variant2::get<float>(Draw({ValueType::kFloat}, nullptr)); };
    return Vector3{part(), part(), 0};
  }
  const std::vector<Value>& pool =
      nearby != nullptr && !nearby->empty() && Below(4) != 0 ? *nearby : constants_[type.value];
  if (pool.empty()) return DefaultOf(type.value);
  const Value& value = pool[Below(pool.size())];
  return Nudge(value);
}

std::vector<Fact> RandomStates::Next() {
  std::vector<Fact> facts;
  const std::uint64_t sparseness = 1 + Below(3);
  const auto add = [&](bool of_extern, std::uint32_t id, const std::vector<Type>& indexes, Type type) {
    if (Below(sparseness) != 0) return;
    for (std::uint64_t count = 1 + Below(1 + 3 * indexes.size()); count > 0; --count) {
      Fact& fact = facts.emplace_back(Fact{of_extern, id, {}});
      for (const Type index : indexes) fact.row.indexes.push_back(DrawIndex(index));
      fact.row.value = Draw(type, of_extern ? nullptr : &thresholds_[id]);
    }
  };
  facts.push_back({false, model::kRollKey, {{}, static_cast<std::int64_t>(Below(std::uint64_t{1} << 31))}});
  for (const KeyInfo& key : domain_.schema()->keys()) {
    if (key.id != model::kRollKey && TestsCanSet(domain_, key.id)) add(false, key.id, key.indexes, key.type);
  }
  for (std::uint32_t id = 0; id < domain_.model().externs.size(); ++id) {
    std::vector<Type> types;
    for (const model::Variable& parameter : domain_.model().externs[id].parameters) types.push_back(parameter.type);
    add(true, id, types, domain_.model().externs[id].result);
  }
  return facts;
}

std::string RandomStates::Describe(const Fact& fact) const {
  const Schema& schema = *domain_.schema();
  if (!fact.of_extern) return engine::WriteText(schema, schema.keys()[fact.id], fact.row);
  const model::Signature& signature = domain_.model().externs[fact.id];
  std::string text = signature.name + "(";
  for (std::size_t i = 0; i < fact.row.indexes.size(); ++i)
    absl::StrAppend(&text, i == 0 ? "" : ", ", schema.Format(fact.row.indexes[i], signature.parameters[i].type));
  return absl::StrCat(text, ") = ", schema.Format(fact.row.value, signature.result));
}

std::vector<Value> PlainerThan(const Value& value) {
  std::vector<Value> plainer;
  if (const auto* number = get_if<std::int64_t>(&value)) {
    if (*number != 0) plainer = {std::int64_t{0}, *number / 2};
    if (*number > 0 && *number < 100) plainer.emplace_back(*number - 1);
  } else if (const auto* real = get_if<float>(&value); real != nullptr && *real != 0) {
    plainer = {0.0F};
    if (std::abs(*real) > 1) plainer.insert(plainer.end(), {1.0F, std::trunc(*real)});
  } else if (const auto* vector = get_if<Vector3>(&value)) {
    plainer = {Vector3{vector->x, 0, 0}};
  }
  std::erase(plainer, value);
  return plainer;
}

}  // namespace htn::cli
