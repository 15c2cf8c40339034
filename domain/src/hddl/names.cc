// Types, objects, predicates, and the heads of tasks and actions.
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <numeric>

#include "hddl/reader.h"
#include "passes/expressions.h"

namespace htn::hddl {
namespace {

// The verifier takes a level of the stack for each.
constexpr std::size_t kMostVariables = 4096;

}  // namespace

std::uint32_t Reader::AddKey(std::string name, std::size_t arity, Span span) {
  model_.keys.emplace_back(passes::MakeKey(std::move(name), arity)).span = span;
  instance_.facts.emplace_back();
  return model_.keys.size() - 1;
}

std::uint32_t Reader::ReadType(const Form& form, bool declares) {
  if (form.head() == "either") {
    ObjectType either;
    either.name = absl::StrCat("either ", types_.size());
    for (const Form& member : form.rest()) either.subtypes.push_back(ReadType(member, declares));
    types_.push_back(std::move(either));
    return types_.size() - 1;
  }
  if (const auto found = type_numbers_.find(form.word); found != type_numbers_.end()) return found->second;
  if (form.is_list() || !declares) {
    Error(form, form.is_list() ? "expected a type" : "no type " + Quoted(form) + " is declared");
    return kAnyType;
  }
  types_.emplace_back().name = Spelling(form);
  return type_numbers_[form.word] = types_.size() - 1;
}

std::vector<Reader::TypedName> Reader::ReadTypedList(std::span<const Form> forms, bool declares_types) {
  std::vector<TypedName> names;
  std::size_t typed = 0;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    const Form& form = forms[i];
    if (form.is_list()) {
      Error(form, "expected a name");
    } else if (form.word[0] != '-') {
      names.push_back({&form, kAnyType});
    } else if (form.word == "-" && i + 1 == forms.size()) {
      Error(form, "expected a type after '-'");
    } else {
      const Form joined{form.word.substr(1), {}, {form.span.file, form.span.begin + 1, form.span.end}};
      const std::uint32_t type = ReadType(form.word == "-" ? forms[++i] : joined, declares_types);
      for (; typed < names.size(); ++typed) names[typed].type = type;
    }
  }
  return names;
}

std::vector<Reader::TypedName> Reader::ReadVariables(std::span<const Form> forms, std::size_t in_scope) {
  std::vector<TypedName> variables = ReadTypedList(forms);
  if (!variables.empty() && in_scope + variables.size() > kMostVariables) {
    Error(forms[0], absl::StrCat("this passes the limit of ", kMostVariables, " variables in scope at once"));
    variables.clear();
  }
  for (const TypedName& variable : variables) {
    if (variable.name->word[0] != '?') Error(*variable.name, "expected a variable, which starts with '?'");
  }
  return variables;
}

std::vector<Reader::TypedName> Reader::ReadParameters(const Fields& fields) {
  const auto found = fields.find(":parameters");
  if (found == fields.end()) return {};
  std::vector<TypedName> parameters = ReadVariables(found->second->items);
  Names seen;
  for (const TypedName& parameter : parameters) {
    if (!seen.emplace(parameter.name->word, 0).second)
      Error(*parameter.name, Quoted(*parameter.name) + " is declared twice");
  }
  return parameters;
}

std::uint32_t Reader::KeyOfType(std::uint32_t type, const Form& user) {
  if (types_[type].key != kNoId) return types_[type].key;
  const std::uint32_t key = types_[type].key = AddKey("(type " + types_[type].name + ")", 1, user.span);
  std::vector<Word>& members = instance_.facts[key].rows;
  if (!Spend(user, types_.size() + objects_.size())) return key;
  std::vector<bool> seen(types_.size());
  for (std::vector<std::uint32_t> open = {type}; !open.empty();) {
    const std::uint32_t next = open.back();
    open.pop_back();
    if (seen[next]) continue;
    seen[next] = true;
    members.insert(members.end(), types_[next].own_objects.begin(), types_[next].own_objects.end());
    open.insert(open.end(), types_[next].subtypes.begin(), types_[next].subtypes.end());
  }
  if (seen[kAnyType]) {
    members.resize(objects_.size());
    std::iota(members.begin(), members.end(), 0);
  }
  std::ranges::sort(members);
  members.erase(std::unique(members.begin(), members.end()), members.end());
  instance_.facts[key].is_sort = true;
  instance_.facts[key].count = members.size();
  return key;
}

void Reader::DeclareTypes(const Form& section) {
  for (const auto& [name, parent] : ReadTypedList(section.rest(), /*declares_types=*/true)) {
    const std::uint32_t type = ReadType(*name, /*declares=*/true);
    types_[parent].subtypes.push_back(type);
  }
}

void Reader::DeclareObjects(const Form& section) {
  for (const auto& [name, type] : ReadTypedList(section.rest())) {
    const auto [found, added] = objects_.emplace(name->word, objects_.size());
    if (added) instance_.notation.objects.push_back(Spelling(*name));
    types_[type].own_objects.push_back(found->second);
  }
}

void Reader::DeclarePredicates(const Form& section) {
  for (const Form& predicate : section.rest()) {
    if (predicate.head().empty()) {
      Error(predicate, "expected a predicate, such as '(at ?x - place)'");
      continue;
    }
    const Form& name = predicate.items[0];
    const std::size_t arity = ReadVariables(predicate.rest()).size();
    if (arity > kMaxIndexes) Error(name, absl::StrCat("this passes the limit of ", kMaxIndexes, " arguments"));
    if (!predicates_.emplace(name.word, AddKey("(" + Spelling(name) + ")", arity, name.span)).second) {
      Error(name, "predicate " + Quoted(name) + " is declared twice");
    }
  }
}

void Reader::DeclareCallee(const Form& section) {
  if (!HasName(section)) return;
  const Form& name = section.items[1];
  const std::span<const Form> forms = section.items.subspan(2);
  const bool is_task = section.head() == ":task";
  Callee callee{is_task ? model::StepKind::kTask : model::StepKind::kAction,
                static_cast<std::uint32_t>(is_task ? model_.tasks.size() : model_.actions.size()),
                ReadParameters(is_task ? FieldsOf(forms, {":parameters"})
                                       : FieldsOf(forms, {":parameters", ":precondition", ":effect"}))};
  if (is_task) {
    Scope scope;
    for (const TypedName& parameter : callee.parameters) AddVariable(*parameter.name, scope);
    model::Task& task = model_.tasks.emplace_back();
    task.name = Spelling(name);
    task.span = name.span;
    task.parameters = std::move(scope.variables);
  } else {
    model_.actions.emplace_back();
  }
  if (!callees_.emplace(name.word, std::move(callee)).second) Error(name, Quoted(name) + " is declared twice");
}

std::uint32_t Reader::AddVariable(const Form& name, Scope& scope) {
  const std::uint32_t variable = scope.variables.size();
  scope.variables.push_back({Spelling(name), passes::kIntType, name.span});
  scope.names.emplace_back(name.word, passes::MakeVariable(variable));
  return variable;
}

std::uint32_t Reader::FindObject(const Form& form) {
  if (const auto found = objects_.find(form.word); found != objects_.end()) return found->second;
  Error(form, form.is_list() ? "expected an object or a variable" : "no object " + Quoted(form) + " is declared");
  return 0;
}

std::uint32_t Reader::FindPredicate(const Form& atom) {
  const std::string_view head = atom.head();
  if (const auto found = predicates_.find(head); found != predicates_.end()) {
    return HasOperands(atom, model_.keys[found->second].indexes.size()) ? found->second : kNoId;
  }
  const auto is_one_of = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, head) != 0;
  };
  if (head.empty()) {
    Error(atom, "expected a predicate and its arguments in parentheses");
  } else if (is_one_of({"<", ">", "<=", ">=", "increase", "decrease", "assign", "scale-up", "scale-down"})) {
    Refuse(atom.items[0], "numeric fluents");
  } else if (is_one_of({"before", "after", "between", "hold-before", "hold-after", "hold-between"})) {
    Refuse(atom.items[0], "state constraints");
  } else if (is_one_of({"oneof", "probabilistic"})) {
    Refuse(atom.items[0], "uncertain effects");
  } else if (head == "preference") {
    Refuse(atom.items[0], "preferences");
  } else {
    Error(atom.items[0], "no predicate " + Quoted(atom.items[0]) + " is declared");
  }
  return kNoId;
}

}  // namespace htn::hddl
