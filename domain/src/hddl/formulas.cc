// Conditions, effects and actions.
#include <algorithm>
#include <iterator>

#include "hddl/reader.h"
#include "passes/expressions.h"

namespace htn::hddl {
namespace {

using model::Op;
using passes::MakeChain;
using passes::MakeConstant;
using passes::MakeNot;
using passes::MakeTest;

// What one written-out form of an effect counts as, in objects.
constexpr std::size_t kEffectCost = 32;

// Each variable of a `forall` effect takes a level of the stack.
constexpr std::size_t kMostEffectVariables = 16;

std::size_t SizeOfForm(const Form& form) {
  std::size_t size = 1;
  for (const Form& item : form.items) size += SizeOfForm(item);
  return size;
}

model::Write MakeWrite(const model::Expr& entry, model::Expr value) {
  model::Write write;
  write.key = entry.target;
  write.indexes = entry.operands;
  write.value = std::move(value);
  return write;
}

}  // namespace

model::Expr Reader::ReadTerm(const Form& form, const Scope& scope) {
  if (!form.word.starts_with('?')) return MakeConstant(std::int64_t{FindObject(form)});
  for (std::size_t i = scope.names.size(); i-- > 0;) {
    if (scope.names[i].first == form.word) return scope.names[i].second;
  }
  Error(form, "no variable " + Quoted(form) + " is declared here");
  return MakeConstant(std::int64_t{0});
}

std::vector<model::Expr> Reader::ReadTerms(std::span<const Form> forms, const Scope& scope) {
  std::vector<model::Expr> terms;
  terms.reserve(forms.size());
  for (const Form& form : forms) terms.push_back(ReadTerm(form, scope));
  return terms;
}

model::Expr Reader::TestType(std::uint32_t type, model::Expr term, const Form& user) {
  const std::uint32_t key = KeyOfType(type, user);
  if (instance_.facts[key].count == objects_.size()) return MakeConstant(true);
  return MakeTest(Op::kKey, ListOf(std::move(term)), key);
}

model::Expr Reader::BindVariable(const TypedName& variable, Scope& scope) {
  model::Expr bound = passes::MakeVariable(AddVariable(*variable.name, scope), passes::kIntType, Op::kNewVariable);
  return MakeTest(Op::kBindEntry, ListOf(std::move(bound)), KeyOfType(variable.type, *variable.name));
}

model::Expr Reader::ReadCondition(const Form& form, Scope& scope) {
  const std::string_view head = form.head();
  const std::span<const Form> rest = form.rest();
  if (form.is_list() && form.items.empty()) return MakeConstant(true);
  if (head == "and" || head == "or" || head == "imply") {
    std::vector<model::Expr> operands;
    operands.reserve(rest.size());
    for (const Form& operand : rest) operands.push_back(ReadCondition(operand, scope));
    if (head == "imply" && HasOperands(form, 2)) operands[0] = MakeNot(std::move(operands[0]));
    return MakeChain(head == "and" ? Op::kAnd : Op::kOr, std::move(operands));
  }
  if (head == "not") {
    if (HasOperands(form, 1)) return MakeNot(ReadCondition(rest[0], scope));
  } else if (head == "forall" || head == "exists") {
    if (HasOperands(form, 2)) return ReadQuantifier(form, scope);
  } else if (head == "=") {
    if (HasOperands(form, 2)) return MakeTest(Op::kEqual, ReadTerms(rest, scope));
  } else if (head == "sortof" && !predicates_.contains(head)) {
    std::vector<model::Expr> tests;
    for (const auto& [name, type] : ReadTypedList(rest)) tests.push_back(TestType(type, ReadTerm(*name, scope), *name));
    return MakeChain(Op::kAnd, std::move(tests));
  } else if (const std::uint32_t key = FindPredicate(form); key != kNoId) {
    return MakeTest(Op::kKey, ReadTerms(rest, scope), key);
  }
  return MakeConstant(false);
}

model::Expr Reader::ReadQuantifier(const Form& form, Scope& scope) {
  if (!form.items[1].is_list()) Error(form.items[1], "expected a list of variables");
  const std::size_t outer = scope.names.size();
  std::vector<model::Expr> query;
  for (const TypedName& variable : ReadVariables(form.items[1].items, outer))
    query.push_back(BindVariable(variable, scope));
  model::Expr body = ReadCondition(form.items[2], scope);
  scope.names.resize(outer);
  if (query.empty()) return body;
  if (form.head() == "forall")
    return MakeTest(Op::kAll, ListOf(MakeChain(Op::kAnd, std::move(query)), std::move(body)));
  query.push_back(std::move(body));
  return MakeTest(Op::kAny, ListOf(MakeChain(Op::kAnd, std::move(query))));
}

// The model's writes happen one after another, and HDDL's all at once. So each condition is first noted in a key.
void Reader::ReadEffect(const Form& form, Scope& scope, const std::optional<model::Expr>& condition, Effects& effects) {
  const std::string_view head = form.head();
  if (head == "and" || (form.is_list() && form.items.empty())) {
    for (const Form& part : form.rest()) ReadEffect(part, scope, condition, effects);
  } else if (head == "forall") {
    if (!HasOperands(form, 2)) return;
    if (!form.items[1].is_list()) return Error(form.items[1], "expected a list of variables");
    const std::vector<TypedName> variables = ReadVariables(form.items[1].items);
    if (variables.size() > kMostEffectVariables) return Error(form, "this passes the limit of 16 variables");
    ReadEffectForAll(variables, form.items[2], scope, condition, effects);
  } else if (head == "when") {
    if (!HasOperands(form, 2)) return;
    if (conditions_key_ == kNoId) conditions_key_ = AddKey("(effect conditions)", 1, form.span);
    const auto number = static_cast<std::int64_t>(effects.conditions.size());
    const model::Expr noted = MakeTest(Op::kKey, ListOf(MakeConstant(number)), conditions_key_);
    effects.conditions.push_back(MakeWrite(noted, MakeChain(Op::kAnd, ListOf(condition.value_or(MakeConstant(true)),
                                                                             ReadCondition(form.items[1], scope)))));
    ReadEffect(form.items[2], scope, noted, effects);
  } else if (head != "not" || HasOperands(form, 1)) {
    const bool adds = head != "not";
    const Form& atom = adds ? form : form.items[1];
    const std::uint32_t key = FindPredicate(atom);
    if (key == kNoId) return;
    const model::Expr entry = MakeTest(Op::kKey, ReadTerms(atom.rest(), scope), key);
    model::Expr value = !condition ? MakeConstant(adds)
                        : adds     ? MakeChain(Op::kOr, ListOf(*condition, entry))
                                   : MakeChain(Op::kAnd, ListOf(MakeNot(*condition), entry));
    (adds ? effects.adds : effects.deletes).push_back(MakeWrite(entry, std::move(value)));
  }
}

void Reader::ReadEffectForAll(std::span<const TypedName> variables, const Form& body, Scope& scope,
                              const std::optional<model::Expr>& condition, Effects& effects) {
  if (variables.empty()) {
    if (Spend(body, kEffectCost * SizeOfForm(body))) ReadEffect(body, scope, condition, effects);
    return;
  }
  const std::uint32_t key = KeyOfType(variables[0].type, *variables[0].name);
  for (std::size_t i = 0; i < instance_.facts[key].count && instance_.ok() && Spend(body, 1); ++i) {
    scope.names.emplace_back(variables[0].name->word,
                             MakeConstant(static_cast<std::int64_t>(instance_.facts[key].rows[i])));
    ReadEffectForAll(variables.subspan(1), body, scope, condition, effects);
    scope.names.pop_back();
  }
}

void Reader::ReadAction(const Form& section) {
  const Form& name = section.items[1];
  const Callee& callee = callees_.at(name.word);
  const Fields fields = FieldsOf(section.items.subspan(2), {":parameters", ":precondition", ":effect"});
  Scope scope;
  std::vector<model::Expr> conditions;
  conditions.reserve(callee.parameters.size() + 1);
  for (const auto& [parameter, type] : callee.parameters) {
    conditions.push_back(TestType(type, passes::MakeVariable(AddVariable(*parameter, scope)), *parameter));
  }
  if (fields.contains(":precondition")) conditions.push_back(ReadCondition(*fields.at(":precondition"), scope));
  Effects effects;
  if (fields.contains(":effect")) ReadEffect(*fields.at(":effect"), scope, std::nullopt, effects);

  model::Action& action = model_.actions[callee.target];
  action.name = Spelling(name);
  action.span = name.span;
  action.parameter_count = callee.parameters.size();
  action.variables = std::move(scope.variables);
  action.when = MakeChain(Op::kAnd, std::move(conditions));
  action.changes = effects.conditions;
  for (model::Write& noted : effects.conditions) noted.value = MakeConstant(false);
  for (std::vector<model::Write>* writes : {&effects.deletes, &effects.adds, &effects.conditions}) {
    std::ranges::move(*writes, std::back_inserter(action.changes));
  }
}

}  // namespace htn::hddl
