#include "testing/describe.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <array>
#include <utility>

#include "htn/planner/internal/entries.h"

namespace htn {
namespace {

class EntryLister {
 public:
  EntryLister(const Domain& domain, const WorldState& state)
      : model_(domain.model()), state_(state), visited_(model_.definitions.size()) {}

  void Visit(const model::Expr& expression) {
    if (expression.op == model::Op::kKey) Add(expression);
    if (expression.op == model::Op::kDefinition && !visited_[expression.target]) {
      visited_[expression.target] = true;
      Visit(model_.definitions[expression.target].body);
    }
    for (const model::Expr& operand : expression.operands) Visit(operand);
  }

  const std::vector<std::string>& entries() const { return entries_; }

 private:
  void Add(const model::Expr& read) {
    const Schema& schema = state_.schema();
    const KeyInfo& key = schema.keys()[read.target];
    std::vector<Value> indexes;
    for (const model::Expr& index : read.operands) {
      if (index.op != model::Op::kConstant) return;
      indexes.push_back(index.constant);
    }
    std::string entry = engine::WriteText(schema, key, {indexes, *state_.Get(key.name, indexes)});
    if (std::ranges::find(entries_, entry) == entries_.end()) entries_.push_back(std::move(entry));
  }

  const model::Model& model_;
  const WorldState& state_;
  std::vector<bool> visited_;
  std::vector<std::string> entries_;
};

}  // namespace

std::string DescribeCall(const Domain& domain, const std::string& name, std::span<const model::Variable> parameters,
                         std::span<const Value> arguments) {
  std::vector<std::string> texts;
  texts.reserve(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    texts.push_back(domain.schema()->Format(arguments[i], parameters[i].type));
  }
  return texts.empty() ? name : absl::StrCat(name, "(", absl::StrJoin(texts, ", "), ")");
}

std::string DescribeTrace(const Domain& domain, const std::vector<TraceEntry>& trace) {
  static constexpr std::array kWords = {"begin ", "abort ", "emit "};
  const auto describe = [&](std::string* text, const TraceEntry& entry) {
    const model::Model& model = domain.model();
    const model::Signature& callee =
        (entry.kind == model::TraceKind::kEmit ? model.events : model.operators)[entry.target];
    absl::StrAppend(text, kWords[static_cast<std::size_t>(entry.kind)],
                    DescribeCall(domain, callee.name, callee.parameters, entry.arguments));
  };
  return "[" + absl::StrJoin(trace, ", ", describe) + "]";
}

std::string DescribeFalseCondition(const Domain& domain, const model::Expr& condition, const WorldState& state) {
  EntryLister lister(domain, state);
  lister.Visit(condition);
  return lister.entries().empty() ? "false" : "false, with " + absl::StrJoin(lister.entries(), ", ");
}

}  // namespace htn
