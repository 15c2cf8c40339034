// Methods, and the order of their subtasks.
#include <algorithm>

#include "hddl/reader.h"
#include "passes/expressions.h"

namespace htn::hddl {
namespace {

// `(and A B)`, `A` or `()`.
std::span<const Form> MembersOf(const Form& form) {
  return form.head() == "and" || (form.is_list() && form.items.empty()) ? form.rest() : std::span(&form, 1);
}

}  // namespace

const Reader::Callee* Reader::FindCallee(const Form& call) {
  if (const auto found = callees_.find(call.head()); found != callees_.end()) {
    return HasOperands(call, found->second.parameters.size()) ? &found->second : nullptr;
  }
  call.head().empty() ? Error(call, "expected a task and its arguments in parentheses")
                      : Error(call.items[0], "no task or action " + Quoted(call.items[0]) + " is declared");
  return nullptr;
}

void Reader::ReadMethod(const Form& section) {
  if (!HasName(section)) return;
  const Form& name = section.items[1];
  const Fields fields = FieldsOf(section.items.subspan(2), {":parameters", ":task", ":precondition", ":subtasks",
                                                            ":ordered-subtasks", ":ordering", ":constraints"});
  if (!fields.contains(":task")) return Error(name, "method " + Quoted(name) + " has no ':task'");
  const Form& head = *fields.at(":task");
  const Callee* task = FindCallee(head);
  if (task == nullptr) return;
  if (task->kind != model::StepKind::kTask)
    return Error(head.items[0], Quoted(head.items[0]) + " is an action, not a task");

  // A variable of the head is the task's parameter at its first place there.
  Scope scope;
  scope.variables = model_.tasks[task->target].parameters;
  std::vector<model::Expr> conditions;
  for (const TypedName& parameter : ReadParameters(fields)) {
    const std::uint32_t place = std::ranges::find(head.rest(), parameter.name->word, &Form::word) - head.rest().begin();
    if (place == head.rest().size()) {
      conditions.push_back(BindVariable(parameter, scope));
      continue;
    }
    scope.names.emplace_back(parameter.name->word, passes::MakeVariable(place));
    if (parameter.type != task->parameters[place].type) {
      conditions.push_back(TestType(parameter.type, passes::MakeVariable(place), *parameter.name));
    }
  }
  for (std::uint32_t place = 0; place < task->parameters.size(); ++place) {
    conditions.push_back(TestType(task->parameters[place].type, passes::MakeVariable(place), head));
    model::Expr term = ReadTerm(head.rest()[place], scope);
    if (term.op == model::Op::kVariable && term.target == place) continue;
    conditions.push_back(passes::MakeTest(model::Op::kEqual, ListOf(passes::MakeVariable(place), std::move(term))));
  }
  model::Method method;
  method.name = Spelling(name);
  method.span = name.span;
  AddMethod(task->target, std::move(method), fields, scope, std::move(conditions));
}

void Reader::AddMethod(std::uint32_t task, model::Method method, const Fields& fields, Scope& scope,
                       std::vector<model::Expr> conditions) {
  const auto field = [&](std::string_view name) { return fields.contains(name) ? fields.at(name) : nullptr; };
  for (const Form* condition : {field(":constraints"), field(":precondition")}) {
    if (condition != nullptr) conditions.push_back(ReadCondition(*condition, scope));
  }
  const bool ordered = field(":ordered-subtasks") != nullptr;
  if (ordered && field(":subtasks") != nullptr) Error(*field(":subtasks"), "the subtasks are given twice");
  const Form nothing{{}, {}, method.span};
  const Form* given = field(ordered ? ":ordered-subtasks" : ":subtasks");
  const Form& network = given != nullptr ? *given : nothing;

  Names labels;
  std::vector<const Form*> calls;
  for (const Form& subtask : MembersOf(network)) {
    const bool labelled = subtask.items.size() == 2 && subtask.items[1].is_list() && !subtask.head().empty();
    if (labelled && !labels.emplace(subtask.head(), calls.size()).second) {
      Error(subtask.items[0], "two subtasks are called " + Quoted(subtask.items[0]));
    }
    calls.push_back(labelled ? &subtask.items[1] : &subtask);
  }
  const std::vector<std::uint32_t> places = ReadOrder(network, ordered, field(":ordering"), labels, calls);
  method.steps.resize(calls.size());
  for (std::size_t i = 0; i < calls.size(); ++i) {
    if (const Callee* callee = FindCallee(*calls[i])) {
      method.steps[places[i]] = {.kind = callee->kind,
                                 .span = calls[i]->items[0].span,
                                 .target = callee->target,
                                 .arguments = ReadTerms(calls[i]->rest(), scope)};
    }
  }
  method.guard.when = passes::MakeChain(model::Op::kAnd, std::move(conditions));
  method.variables = std::move(scope.variables);
  model_.tasks[task].methods.push_back(std::move(method));
}

// The order is total if, at every turn, just one subtask has nothing left before it.
std::vector<std::uint32_t> Reader::ReadOrder(const Form& network, bool ordered, const Form* ordering,
                                             const Names& labels, std::span<const Form* const> calls) {
  std::vector<std::vector<std::uint32_t>> later(calls.size());
  std::vector<std::uint32_t> earlier_count(calls.size());
  const auto order = [&](std::uint32_t first, std::uint32_t second) {
    later[first].push_back(second);
    ++earlier_count[second];
  };
  std::vector<std::uint32_t> places(calls.size());
  for (std::uint32_t i = 1; ordered && i < calls.size(); ++i) order(i - 1, i);
  for (const Form& pair : ordering == nullptr ? std::span<const Form>() : MembersOf(*ordering)) {
    if (pair.items.size() != 3 || (pair.head() != "<" && pair.items[1].word != "<")) {
      Error(pair, "expected an ordering, such as '(< first second)'");
      return places;
    }
    const Form& first = pair.items[pair.head() == "<" ? 1 : 0];
    for (const Form* label : {&first, &pair.items[2]}) {
      if (labels.contains(label->word)) continue;
      Error(*label, "no subtask is called " + Quoted(*label));
      return places;
    }
    order(labels.at(first.word), labels.at(pair.items[2].word));
  }
  std::vector<std::uint32_t> ready;
  for (std::uint32_t i = 0; i < calls.size(); ++i) {
    if (earlier_count[i] == 0) ready.push_back(i);
  }
  for (std::uint32_t place = 0; place < calls.size(); ++place) {
    if (ready.empty()) {
      Error(ordering != nullptr ? *ordering : network, "this ordering has a cycle");
      break;
    }
    if (ready.size() > 1) {
      const std::string other = PlaceOf(calls[ready[0]]->span, model_.files);
      Error(*calls[ready[1]], "a partial order is not supported: nothing orders this subtask and the one at " + other);
      break;
    }
    const std::uint32_t next = ready.back();
    ready.clear();
    places[next] = place;
    for (const std::uint32_t follower : later[next]) {
      if (--earlier_count[follower] == 0) ready.push_back(follower);
    }
  }
  return places;
}

}  // namespace htn::hddl
