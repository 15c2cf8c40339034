#include "compiler/dump.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <array>

#include "htn/worldstate/text.h"

namespace htn {
namespace {

using model::Op;

constexpr std::array kOps = {
    "constant", "variable", "key",   "extern",    "definition", "peek",        "firing",    "float",  "tag",
    "not",      "and",      "or",    "if",        "eq",         "ne",          "lt",        "le",     "gt",
    "ge",       "in",       "add",   "sub",       "neg",        "mul",         "div",       "rem",    "min",
    "max",      "abs",      "sqrt",  "floor",     "ceil",       "round",       "vec",       "axis",   "length",
    "distance", "dot",      "cross", "normalize", "contains",   "starts_with", "ends_with", "random", "pick",
    "any",      "count",    "all",   "entry",     "member",     "range",       "new"};
static_assert(kOps.size() == static_cast<std::size_t>(Op::kNewVariable) + 1);

constexpr std::array kNodes = {"operator", "event",      "behaviour", "action",   "task",     "check",
                               "wait",     "wait_until", "sequence",  "selector", "parallel", "parallel_any",
                               "invert",   "once",       "repeat",    "cooldown", "timeout"};
static_assert(kNodes.size() == static_cast<std::size_t>(model::NodeKind::kTimeout) + 1);

class Dumper {
 public:
  explicit Dumper(const model::Model& model) : model_(model) {
    for (const std::string& tag : model.tags) tags_.Add(tag);
  }

  std::string Of(const model::Expr& expr) const {
    if (expr.op == Op::kConstant)
      return (TypeOf(expr.constant) == ValueType::kString ? "s" : "") + ToText(expr.constant, &tags_);
    return Head(expr) + (expr.operands.empty() ? "" : "(" + Join(expr.operands) + ")");
  }
  std::string Of(const model::Node& node) const {
    return absl::StrCat(kNodes[static_cast<std::size_t>(node.kind)], node.target == kNoId ? "" : Of(node.target),
                        node.operands.empty() ? "" : "(" + Join(node.operands) + ")",
                        node.children.empty() ? "" : "{" + Join(node.children) + "}");
  }
  std::string Of(const model::Model& m) const {
    return Fields(m.name, m.enums, m.keys, m.definitions, m.externs, m.operators, m.events, m.behaviours, m.always,
                  m.actions, m.tasks, m.root_task, m.tests, m.tags);
  }

 private:
  std::string Head(const model::Expr& expr) const {
    const std::string op = kOps[static_cast<std::size_t>(expr.op)];
    switch (expr.op) {
      case Op::kVariable:
        return "$" + Of(expr.target);
      case Op::kNewVariable:
        return "?" + Of(expr.target);
      case Op::kKey:
        return model_.keys[expr.target].name;
      case Op::kBindEntry:
        return "?" + model_.keys[expr.target].name;
      case Op::kExtern:
        return model_.externs[expr.target].name;
      case Op::kDefinition:
        return model_.definitions[expr.target].name;
      case Op::kPeek:
      case Op::kFiringRule:
        return op + ":" + model_.behaviours[expr.target].name;
      default:
        return expr.op == Op::kComponent ? op + Of(expr.target) : op;
    }
  }

  template <class T>
  std::string Join(const std::vector<T>& items) const {
    return absl::StrJoin(items, ", ", [this](std::string* out, const T& item) { *out += this->Of(item); });
  }
  template <class... T>
  std::string Fields(const T&... fields) const {
    return "{" + ((Of(fields) + " ") + ...) + "}\n";
  }
  template <class T>
  std::string Of(const std::vector<T>& items) const {
    return "[" + Join(items) + "]";
  }
  template <class T>
  std::string Of(const std::optional<T>& item) const {
    return item ? Of(*item) : "-";
  }
  template <class T>
    requires std::integral<T> || std::is_enum_v<T>
  static std::string Of(T number) {
    return std::to_string(static_cast<std::int64_t>(number));
  }
  static std::string Of(const std::string& text) { return text; }
  std::string Of(Type x) const {
    return x.is_enum() ? model_.enums[x.enumeration].name : std::string(TypeName(x.value));
  }
  std::string Of(const model::Variable& x) const { return x.name + ":" + Of(x.type); }
  std::string Of(const model::Enum& x) const { return Fields(x.name, x.members); }
  std::string Of(const model::Key& x) const {
    return Fields(x.name, x.type, x.indexes, ToText(x.initial), x.shared, x.host_owned);
  }
  std::string Of(const model::Definition& x) const {
    return Fields(x.name, x.is_condition, x.parameter_count, x.variables, x.body);
  }
  std::string Of(const model::Signature& x) const { return Fields(x.name, x.parameters, x.result); }
  std::string Of(const model::Write& x) const { return Fields(x.key, x.indexes, x.assignment, x.value, x.expected); }
  std::string Of(const model::Guard& x) const { return Fields(x.when, x.by, x.margin); }
  std::string Of(const model::Rule& x) const { return Fields(x.name, x.guard, x.body); }
  std::string Of(const model::State& x) const {
    return Fields(x.name, x.is_final, x.min, x.max, x.after_max, x.enter_when, x.exit_when, x.on_enter, x.on_exit,
                  x.body);
  }
  std::string Of(const model::Transition& x) const { return Fields(x.from, x.to, x.when, x.held_for, x.priority); }
  std::string Of(const model::Behaviour& x) const {
    return Fields(x.kind, x.name, x.parameter_count, x.variables, x.every, x.root, x.rules, x.state_key, x.entered_key,
                  x.history, x.states, x.transitions);
  }
  std::string Of(const model::Always& x) const { return Fields(x.variables, x.node); }
  std::string Of(const model::Step& x) const { return Fields(x.kind, x.target, x.arguments); }
  std::string Of(const model::Method& x) const {
    return Fields(x.name, x.variables, x.commit, x.guard, x.standing, x.finally, x.steps);
  }
  std::string Of(const model::Task& x) const { return Fields(x.name, x.parameters, x.methods); }
  std::string Of(const model::Action& x) const {
    return Fields(x.name, x.parameter_count, x.variables, x.when, x.standing, x.until, x.changes, x.on_begin,
                  x.on_abort, x.on_failure, x.timeout, x.retry, x.body);
  }
  std::string Of(const model::TraceItem& x) const { return Fields(x.kind, x.target, x.arguments); }
  std::string Of(const model::Statement& x) const {
    return Fields(x.kind, x.write, x.task, x.plan, x.elapsed, x.trace, x.reported, x.condition);
  }
  std::string Of(const model::Test& x) const { return Fields(x.name, x.variables, x.statements); }

  const model::Model& model_;
  TagNames tags_;
};

}  // namespace

std::string Dump(const model::Model& model) { return Dumper(model).Of(model); }
std::string Dump(const model::Model& model, const model::Expr& expr) { return Dumper(model).Of(expr); }
std::string Dump(const model::Model& model, const model::Node& node) { return Dumper(model).Of(node); }

Analysis AnalyseText(std::string text, const std::map<std::string, std::string>& files) {
  return Analyse(std::move(text), "main.htn", [&](const std::string& path) -> absl::StatusOr<std::string> {
    if (!files.contains(path)) return absl::NotFoundError("no " + path);
    return files.at(path);
  });
}

std::string Report(const Analysis& analysis) {
  std::string report;
  for (const Diagnostic& diagnostic : analysis.diagnostics) report += Render(diagnostic, analysis.model.files);
  return report;
}

}  // namespace htn
