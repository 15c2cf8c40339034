// Variables of which nothing matters but their types.
#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "passes/expressions.h"
#include "passes/passes.h"
#include "passes/task_graph.h"

namespace htn::passes {
namespace {

using Marks = std::vector<bool>;

bool IsSortTest(const model::Expr& expr, const Facts& facts) {
  return (expr.op == model::Op::kKey || expr.op == model::Op::kBindEntry) && facts[expr.target].is_sort;
}

void MarkMattering(const model::Expr& expr, const Facts& facts, Marks& marks) {
  if (expr.op == model::Op::kVariable) marks[expr.target] = true;
  if (IsSortTest(expr, facts)) return;
  for (const model::Expr& operand : expr.operands) MarkMattering(operand, facts, marks);
}

// The first object of each group that no sort tells apart.
KeyFacts RepresentativesOf(const Facts& facts) {
  std::vector<std::uint32_t> groups;
  std::uint32_t group_count = 1;
  for (const KeyFacts& key : facts) {
    if (!key.is_sort || key.rows.empty()) continue;
    groups.resize(std::max<std::size_t>(groups.size(), key.rows.back() + 1));
    absl::flat_hash_map<std::uint32_t, std::uint32_t> inside;
    for (const Word object : key.rows) {
      const auto [found, added] = inside.try_emplace(groups[object], group_count);
      group_count += added ? 1 : 0;
      groups[object] = found->second;
    }
  }
  KeyFacts representatives{.is_sort = true, .count = 0, .rows = {}};
  Marks seen(group_count);
  for (Word object = 0; object < groups.size(); ++object) {
    if (!seen[groups[object]]) representatives.rows.push_back(object);
    seen[groups[object]] = true;
  }
  representatives.count = representatives.rows.size();
  return representatives;
}

class Mattering {
 public:
  Mattering(const model::Model& model, const Facts& facts) : facts_(facts) {
    for (const model::Action& action : model.actions) {
      Marks& marks = actions_.emplace_back(action.variables.size());
      MarkMattering(*action.when, facts, marks);
      for (const model::Write& write : action.changes) {
        MarkMattering(write.value, facts, marks);
        for (const model::Expr& index : write.indexes) MarkMattering(index, facts, marks);
      }
    }
    for (const model::Task& task : model.tasks) tasks_.emplace_back(task.parameters.size());
    const std::vector<std::uint32_t> order = CalleesFirst(model);
    for (bool changed = true; std::exchange(changed, false);) {
      for (const std::uint32_t task : order) {
        for (const model::Method& method : model.tasks[task].methods) {
          const Marks marks = In(method);
          for (std::size_t i = 0; i < tasks_[task].size(); ++i) {
            if (marks[i] && !tasks_[task][i]) tasks_[task][i] = changed = true;
          }
        }
      }
    }
  }

  Marks In(const model::Method& method) const {
    Marks marks(method.variables.size());
    MarkMattering(*method.guard.when, facts_, marks);
    for (const model::Step& step : method.steps) {
      const Marks& callee = (step.kind == model::StepKind::kTask ? tasks_ : actions_)[step.target];
      for (std::size_t i = 0; i < step.arguments.size(); ++i) {
        if (callee[i]) MarkMattering(step.arguments[i], facts_, marks);
      }
    }
    return marks;
  }

 private:
  const Facts& facts_;
  std::vector<Marks> actions_;
  std::vector<Marks> tasks_;
};

}  // namespace

void NarrowIdleVariables(model::Model& model, Facts& facts) {
  const Mattering mattering(model, facts);
  const std::uint32_t key = model.keys.size();
  bool is_used = false;
  for (model::Task& task : model.tasks) {
    for (model::Method& method : task.methods) {
      const Marks marks = mattering.In(method);
      std::vector<model::Expr> parts;
      for (const model::Expr& part : ConjunctsOf(*method.guard.when)) {
        if (part.op != model::Op::kBindEntry || marks[part.operands[0].target]) continue;
        parts.push_back(MakeTest(model::Op::kKey, ListOf(MakeVariable(part.operands[0].target)), key));
      }
      is_used |= !parts.empty();
      if (!parts.empty()) AddConditions(method.guard.when, std::move(parts));
    }
  }
  if (!is_used) return;
  model.keys.push_back(MakeKey("(representatives)", 1));
  facts.push_back(RepresentativesOf(facts));
}

}  // namespace htn::passes
