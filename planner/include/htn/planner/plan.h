// A plan: its steps, and the decomposition that led to them.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "htn/domain/domain.h"
#include "htn/operators/arguments.h"

namespace htn {

/// One action with its arguments. Valid as long as the plan is unchanged.
class Step {
 public:
  /// For the engine.
  Step(const Domain& domain, std::uint32_t site, const Word* frame) : domain_(&domain), site_(site), frame_(frame) {}

  /// Its place in the model's actions.
  std::uint32_t action() const { return domain_->program().sites[site_].target; }
  const std::string& name() const { return domain_->model().actions[action()].name; }
  /// An enum's member is its Tag.
  std::vector<Value> arguments() const;
  /// Gives `use` the same, without allocating.
  void ReadArguments(absl::FunctionRef<void(const Arguments&)> use) const;

  /// As the language writes it: `Shoot(#3)`. `names` spells tags that the domain lacks.
  std::string ToString(const TagNames* names = nullptr) const;

 private:
  const Domain* domain_;
  std::uint32_t site_;
  const Word* frame_;
};

/// A task or an action in a plan's decomposition.
struct PlanNode {
  std::uint32_t depth = 0;  ///< Its parent is the nearest node before it that is less deep.
  std::string_view name;
  std::string_view method;  ///< Empty for an action.
  std::vector<Value> arguments;
  std::string text;  ///< Its name and arguments as the language writes them.
  Span span;         ///< Of the step that called it; the first node's is its task's.
};

/// A list of steps. The one in a planner's result lasts until its next search; a copy owns all it needs, the domain
/// included.
class Plan {
 public:
  Plan() = default;
  Plan(const Plan& other);
  Plan& operator=(const Plan& other) { return *this = Plan(other); }
  Plan(Plan&& other) noexcept = default;
  Plan& operator=(Plan&& other) noexcept = default;
  ~Plan() = default;

  std::size_t size() const { return steps_.size(); }
  bool empty() const { return steps_.empty(); }
  /// `index` must be below `size`.
  Step operator[](std::size_t index) const {
    const auto place = std::bit_cast<program::Place>(steps_[index]);
    return {*domain_, place.site, frames_.data() + place.frame};
  }
  std::vector<Step> steps() const;

  /// Whether there is more to plan after the last step, as there is at a `pause`.
  bool paused() const { return paused_; }

  /// `[Reload, Shoot(#3)]`.
  std::string ToString(const TagNames* names = nullptr) const;

  /// The tasks and actions, each before its children. An agent's plan leaves out what is already done.
  std::vector<PlanNode> Decomposition(const TagNames* names = nullptr) const;

  /// For the engine: refers to these words until it is copied. `under_way` says that steps before the first are done.
  void Borrow(const Domain& domain, std::span<const Word> frames, std::span<const Word> steps, bool paused,
              bool under_way = false) {
    domain_ = &domain;
    frames_ = frames;
    steps_ = steps;
    paused_ = paused;
    under_way_ = under_way;
  }

 private:
  struct Owned;

  const Domain* domain_ = nullptr;
  std::span<const Word> frames_;
  std::span<const Word> steps_;
  bool paused_ = false;
  bool under_way_ = false;
  std::shared_ptr<const Owned> owned_;
};

}  // namespace htn
