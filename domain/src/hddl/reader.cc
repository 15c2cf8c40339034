// The files' outline, and the problem's own sections.
#include "hddl/reader.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>

#include "htn/worldstate/internal/spelling.h"
#include "passes/expressions.h"

namespace htn::hddl {
namespace {

constexpr std::size_t kMostErrors = 20;

// What types and universal effects may be written out to, in objects' worth.
constexpr std::size_t kMostExpansion = std::size_t{1} << 25;

constexpr std::array<std::pair<std::string_view, const char*>, 7> kUnsupportedSections{{
    {":functions", "numeric fluents"},
    {":metric", "metrics"},
    {":durative-action", "durative actions"},
    {":derived", "derived predicates"},
    {":constraints", "trajectory constraints"},
    {":causal-links", "causal links"},
    {":effect", "effects of tasks and methods"},
}};

const char* UnsupportedSection(std::string_view word) {
  const auto* found = std::ranges::find(kUnsupportedSections, word, [](const auto& entry) { return entry.first; });
  return found == kUnsupportedSections.end() ? nullptr : found->second;
}

}  // namespace

Instance Read(SourceFile domain, SourceFile problem) {
  Instance instance;
  instance.model.files.push_back(std::move(domain));
  instance.model.files.push_back(std::move(problem));
  const Forms domain_forms(instance.model.files[0].text(), 0, instance.errors);
  const Forms problem_forms(instance.model.files[1].text(), 1, instance.errors);
  if (instance.ok()) Reader(instance).Read(domain_forms, problem_forms);
  return instance;
}

void Reader::Read(const Forms& domain, const Forms& problem) {
  const Sections declarations =
      SectionsOf(domain, 0, {":requirements", ":types", ":constants", ":predicates", ":task", ":method", ":action"});
  const Sections statements =
      SectionsOf(problem, 1, {":domain", ":requirements", ":objects", ":htn", ":init", ":goal"});
  if (!instance_.ok()) return;
  for (const char* name : {"now", "roll"}) {
    model::Key& key = model_.keys[AddKey(name, 0, {})];
    key.type = passes::kIntType;
    key.initial = std::int64_t{0};
  }
  type_numbers_["object"] = kAnyType;
  types_.emplace_back().name = "object";
  const auto read = [&](const Sections& sections, std::string_view head, void (Reader::*reader)(const Form&)) {
    for (const Form* section : sections) {
      if (section->head() == head) (this->*reader)(*section);
    }
  };
  read(declarations, ":types", &Reader::DeclareTypes);
  read(declarations, ":constants", &Reader::DeclareObjects);
  read(statements, ":objects", &Reader::DeclareObjects);
  read(declarations, ":predicates", &Reader::DeclarePredicates);
  read(declarations, ":task", &Reader::DeclareCallee);
  read(declarations, ":action", &Reader::DeclareCallee);
  if (!instance_.ok()) return;
  instance_.any_object = KeyOfType(kAnyType, domain.all()[0]);
  read(declarations, ":action", &Reader::ReadAction);
  read(declarations, ":method", &Reader::ReadMethod);
  read(statements, ":init", &Reader::ReadFacts);
  ReadRoot(statements);
}

void Reader::Error(const Form& form, std::string message) {
  if (instance_.errors.size() < kMostErrors)
    instance_.errors.push_back({Severity::kError, form.span, std::move(message)});
}

void Reader::Refuse(const Form& form, const std::string& feature) {
  Error(form, feature + " (" + Quoted(form) + ") are not supported");
}

bool Reader::Spend(const Form& form, std::size_t amount) {
  if (spent_ > kMostExpansion) return false;
  spent_ += amount;
  if (spent_ > kMostExpansion) Error(form, "the problem's types and 'forall' effects are too large to write out");
  return spent_ <= kMostExpansion;
}

std::string Reader::Spelling(const Form& form) const {
  return model_.files[form.span.file].text().substr(form.span.begin, form.span.end - form.span.begin);
}

std::string Reader::Quoted(const Form& form) const { return "'" + Spelling(form) + "'"; }

bool Reader::HasOperands(const Form& form, std::size_t count) {
  if (form.rest().size() == count) return true;
  Error(form.items[0], absl::StrCat(Quoted(form.items[0]), " takes ", count, count == 1 ? " argument" : " arguments",
                                    ", and has ", form.rest().size()));
  return false;
}

bool Reader::HasName(const Form& section) {
  const std::string_view name = section.items.size() > 1 ? section.items[1].word : "";
  // In a plan, the arrow ends a task's arguments.
  if (!name.empty() && name[0] != ':' && name != "->") return true;
  Error(section.items[0], "expected a name after " + Quoted(section.items[0]));
  return false;
}

Reader::Sections Reader::SectionsOf(const Forms& forms, std::uint32_t file,
                                    std::initializer_list<std::string_view> known) {
  const std::string kind = file == 0 ? "domain" : "problem";
  const Form start{{}, {}, {file, 0, 0}};
  const Form& definition = forms.all().empty() ? start : forms.all()[0];
  if (definition.head() != "define" || definition.items.size() < 2 || definition.items[1].head() != kind) {
    Error(definition, "expected '(define (" + kind + " NAME) ...)'; the domain's file comes before the problem's");
    return {};
  }
  if (forms.all().size() > 1) Error(forms.all()[1], "expected the end of the file after the " + kind);
  Sections sections;
  for (const Form& section : definition.items.subspan(2)) {
    if (std::ranges::count(known, section.head()) != 0) {
      sections.push_back(&section);
    } else if (const char* feature = UnsupportedSection(section.head())) {
      Refuse(section.items[0], feature);
    } else {
      const std::vector<std::string_view> words = known;
      Error(section, "expected a section of a " + kind + DidYouMean(section.head(), words));
    }
  }
  return sections;
}

Reader::Fields Reader::FieldsOf(std::span<const Form> forms, std::initializer_list<std::string_view> known) {
  Fields fields;
  for (std::size_t i = 0; i < forms.size(); i += 2) {
    const Form& keyword = forms[i];
    std::string_view word = keyword.word;
    if (word == ":tasks") word = ":subtasks";
    if (word == ":ordered-tasks") word = ":ordered-subtasks";
    if (word == ":order") word = ":ordering";
    if (std::ranges::count(known, word) == 0) {
      const std::vector<std::string_view> words = known;
      const char* feature = UnsupportedSection(word);
      feature != nullptr ? Refuse(keyword, feature)
                         : Error(keyword, Quoted(keyword) + " does not belong here" + DidYouMean(word, words));
      break;
    }
    if (i + 1 == forms.size() || !forms[i + 1].is_list()) {
      Error(keyword, "expected a list after " + Quoted(keyword));
      break;
    }
    if (!fields.emplace(word, &forms[i + 1]).second) Error(keyword, Quoted(keyword) + " is given twice");
  }
  return fields;
}

void Reader::ReadFacts(const Form& section) {
  for (const Form& atom : section.rest()) {
    if (atom.head() == "=") {
      Refuse(atom.items[0], "numeric fluents");
    } else if (const std::uint32_t key = FindPredicate(atom); key != kNoId) {
      KeyFacts& facts = instance_.facts[key];
      ++facts.count;
      for (const Form& object : atom.rest()) facts.rows.push_back(FindObject(object));
    }
  }
}

void Reader::ReadRoot(const Sections& problem) {
  const Form* network = nullptr;
  Scope goal_scope;
  std::vector<model::Expr> goals;
  for (const Form* section : problem) {
    if (section->head() == ":goal" && HasOperands(*section, 1))
      goals.push_back(ReadCondition(section->items[1], goal_scope));
    if (section->head() != ":htn") continue;
    if (network != nullptr) Error(section->items[0], "':htn' is given twice");
    network = section;
  }
  if (network == nullptr) return Error({{}, {}, {1, 0, 0}}, "the problem has no ':htn' section");

  instance_.notation.goal_action = model_.actions.size();
  model::Action& goal = model_.actions.emplace_back();
  goal.name = "(goal)";
  goal.span = network->span;
  goal.when = passes::MakeChain(model::Op::kAnd, std::move(goals));
  goal.variables = std::move(goal_scope.variables);

  model_.root_task = model_.tasks.size();
  model::Task& root = model_.tasks.emplace_back();
  model::Method method;
  root.name = method.name = "(network)";
  root.span = method.span = network->span;
  const Fields fields =
      FieldsOf(network->rest(), {":parameters", ":subtasks", ":ordered-subtasks", ":ordering", ":constraints"});
  Scope scope;
  std::vector<model::Expr> binders;
  for (const TypedName& parameter : ReadParameters(fields)) binders.push_back(BindVariable(parameter, scope));
  AddMethod(model_.root_task, std::move(method), fields, scope, std::move(binders));
  root.methods[0].steps.emplace_back().target = instance_.notation.goal_action;
}

}  // namespace htn::hddl
