#include "htn/testing/explain.h"

#include <absl/strings/str_cat.h>

#include <utility>

#include "htn/compiler/internal/generate.h"
#include "record.h"
#include "testing/explain_behaviours.h"
#include "testing/search_tree.h"

namespace htn {

class Explainer::Impl {
 public:
  Impl(std::shared_ptr<const Domain> domain, const Registry& registry, const ExplainOptions& options)
      : domain_(std::move(domain)),
        options_(options),
        record_(options_),
        traced_(GenerateTraced(*domain_, record_)),
        bindings_(*domain_, registry),
        planner_(traced_ == nullptr ? domain_ : traced_, registry, options.limits),
        wording_(planner_.domain(), options.names) {}

  Explanation Search(WorldState& state, const Goal& goal, std::optional<std::uint64_t> cost_budget) {
    if (std::optional<Explanation> refusal = Refusal(state)) return *std::move(refusal);
    record_.Begin(*traced_);
    return Describe(cost_budget ? planner_.Cheapest(state, goal, *cost_budget) : planner_.Search(state, goal));
  }

  Explanation Behaviours(WorldState& state) {
    if (std::optional<Explanation> refusal = Refusal(state)) return *std::move(refusal);
    Probe probe(*traced_, bindings_, {state, EntityId()}, options_.limits, nullptr);
    Explanation explanation;
    AddBehaviours(probe, record_, wording_, explanation);
    return explanation;
  }

  Explanation OfAgent(const engine::AgentRecord& agent) {
    if (std::optional<Explanation> refusal = Refusal(agent)) return *std::move(refusal);
    Probe probe(*traced_, agent.runtime().bindings, {agent, agent.entity(), agent.user_data()}, agent.runtime().limits,
                agent.memories == nullptr ? nullptr : &agent.memories->rests);
    record_.Begin(*traced_);
    Explanation explanation = domain_->model().root_task == kNoId ? Explanation() : Describe(probe.SearchFromRoot());
    AddBehaviours(probe, record_, wording_, explanation);
    return explanation;
  }

 private:
  std::optional<Explanation> Refusal(const WorldState& state) const {
    if (traced_ != nullptr && &state.schema() == domain_->schema().get()) return std::nullopt;
    Explanation refusal;
    refusal.status = PlanStatus::kFault;
    refusal.problem.message =
        traced_ == nullptr ? "the domain is too large to trace" : "the state was made for another domain";
    return refusal;
  }

  Explanation Describe(const PlanResult& result) {
    record_.End(result.status);
    Explanation explanation;
    explanation.status = result.status;
    explanation.paused = result.plan.paused();
    if (result.status == PlanStatus::kFault || result.status == PlanStatus::kLimit)
      explanation.problem = result.problem;
    AddSearchTree(record_, wording_, options_, explanation);
    explanation.cut_short = record_.full();
    if (explanation.cut_short) explanation.plan = result.plan.ToString(options_.names);
    return explanation;
  }

  std::shared_ptr<const Domain> domain_;
  ExplainOptions options_;
  SearchRecord record_;
  std::shared_ptr<const Domain> traced_;
  engine::Bindings bindings_;
  Planner planner_;
  Wording wording_;
};

Explainer::Explainer(std::shared_ptr<const Domain> domain, const Registry& registry, const ExplainOptions& options)
    : impl_(std::make_unique<Impl>(std::move(domain), registry, options)) {}
Explainer::Explainer(Explainer&& other) noexcept = default;
Explainer& Explainer::operator=(Explainer&& other) noexcept = default;
Explainer::~Explainer() = default;

Explanation Explainer::Explain(WorldState& state, const Goal& goal) { return impl_->Search(state, goal, std::nullopt); }

Explanation Explainer::ExplainCheapest(WorldState& state, const Goal& goal, std::uint64_t budget) {
  return impl_->Search(state, goal, budget);
}

Explanation Explainer::ExplainBehaviours(WorldState& state) { return impl_->Behaviours(state); }

Explanation Explainer::Explain(AgentRef agent) { return impl_->OfAgent(agent.record()); }

std::string Why(AgentRef agent) {
  std::string text = absl::StrCat("doing: ", agent.Label(), "\n");
  if (const std::optional<Replan> replan = agent.LastReplan()) absl::StrAppend(&text, Render(*replan), "\n");
  const Explanation explanation = Explainer(agent.domain().shared_from_this()).Explain(agent);
  if (explanation.status) text += "from the root, in its present state:\n";
  return text + Render(explanation, agent.domain());
}

}  // namespace htn
