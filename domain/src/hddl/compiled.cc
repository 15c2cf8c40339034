#include "htn/hddl/compiled.h"

#include <absl/container/btree_set.h>

#include <algorithm>
#include <iterator>

#include "hddl/script_walk.h"
#include "htn/compiler/internal/generate.h"
#include "passes/passes.h"

namespace htn::hddl {

Storage StateOf(const Domain& domain, const Facts& facts) {
  Storage state(domain.schema());
  for (std::size_t id = 0; id < facts.size(); ++id) {
    const KeyInfo& key = domain.schema()->keys()[id];
    for (std::size_t i = 0; i < facts[id].count; ++i) {
      state.Exchange({&key, facts[id].rows.data() + i * key.indexes.size(), {1, 0}});
    }
  }
  return state;
}

std::unique_ptr<Compiled> Compiled::From(Instance instance, std::vector<Diagnostic>& errors) {
  passes::NarrowIdleVariables(instance.model, instance.facts);
  std::vector<program::Milestone> goals =
      passes::FindMilestones(instance.model, instance.facts, instance.notation.goal_action);
  return Finish(std::move(instance), std::move(goals), errors);
}

// The passes have used the model up, and reading it again costs less than a copy would cost every easy problem.
std::unique_ptr<Compiled> Compiled::Relaxed() const {
  Instance instance = Read(domain_->model().files[0], domain_->model().files[1]);
  passes::NarrowIdleVariables(instance.model, instance.facts);
  std::vector<std::uint32_t> wished_keys = passes::Relax(instance.model, instance.any_object);
  std::vector<Diagnostic> errors;
  std::unique_ptr<Compiled> relaxed = Finish(std::move(instance), {}, errors);
  if (relaxed != nullptr) relaxed->wished_keys_ = std::move(wished_keys);
  return relaxed;
}

std::vector<program::Milestone> Compiled::WishesOf(const program::Script& script) const {
  struct Collector : ScriptVisitor {
    void Close(const program::MethodCode& method, std::span<const Word> arguments) override {
      const bool was_true = method.source->steps.empty();
      if (method.task >= keys.size() || keys[method.task] == kNoId || was_true) return;
      wishes.emplace(keys[method.task], std::vector(arguments.begin(), arguments.end()));
    }

    std::span<const std::uint32_t> keys;
    absl::btree_set<std::pair<std::uint32_t, std::vector<Word>>> wishes;
  } collector;
  collector.keys = wished_keys_;
  WalkScript(*domain_, script, collector);
  std::vector<program::Milestone> milestones;
  for (const auto& [key, indexes] : collector.wishes) milestones.push_back({key, indexes, true, 1});
  return milestones;
}

std::unique_ptr<Compiled> Compiled::Finish(Instance instance, std::vector<program::Milestone> milestones,
                                           std::vector<Diagnostic>& errors) {
  model::Model& model = instance.model;
  model.tasks[model.root_task].strategy = model::Strategy::kUnordered;
  std::ranges::move(passes::ScheduleMethods(model, instance.facts), std::back_inserter(milestones));
  std::shared_ptr<const Domain> domain = Generate(std::move(model), errors);
  if (domain == nullptr) return nullptr;
  std::unique_ptr<Compiled> compiled(new Compiled());
  compiled->domain_ = std::move(domain);
  compiled->notation_ = std::move(instance.notation);
  compiled->facts_ = std::move(instance.facts);
  compiled->milestones_ = std::move(milestones);
  return compiled;
}

}  // namespace htn::hddl
