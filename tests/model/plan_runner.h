// "Deciding" and "One tick" of docs/runtime.md, word for word: it keeps no plan, and searches on every tick.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "model/news.h"
#include "model/planner.h"
#include "model/run.h"

namespace htn::naive {

class PlanRunner {
 public:
  enum class Role : std::uint8_t { kRoot, kNode };

  PlanRunner(Context& context, Entry task, Role role);
  PlanRunner(const PlanRunner&) = delete;
  PlanRunner& operator=(const PlanRunner&) = delete;
  ~PlanRunner();

  /// The answer is that of a task as a node.
  Answer Tick();
  void Coast();

  /// Aborts the step, and leaves every method.
  void Drop();

  void RequestReplan() { replan_requested_ = true; }
  void HearOfChange(const Change& change);
  void HearOfEveryKey();
  void HearOfRestedAction(std::uint32_t action) { news_.rested_actions.insert(action); }

 private:
  // An action that has begun. It outlasts `step_` while steps without a body go by.
  struct Running {
    Entry call;
    std::int64_t deadline = 0;
    std::vector<Change> expectations;
    Slot body;
  };

  const State& state() const { return context_->state; }
  const model::Action& ActionOf(const Entry& call) const { return context_->model().actions[call.id]; }
  Scope ScopeOf(const Entry& call) const { return Scope(state(), AsParameters(call.indexes)); }
  Planner NewPlanner() const { return Planner(context_->Resting()); }

  // A search's result, and how to make the same choice again if deciding as usual would not.
  struct Decision {
    std::optional<Plan> plan;
    std::function<Decision()> again;
  };

  Decision Decide();
  Decision OrFromRoot(Decision decision);
  bool MustStartOver() const;
  bool SlotChangedInCommit() const;
  Decision FindBetter(const Chain& inside);
  Decision PlanAnew(const Goal& goal);
  Decision PlanTheRest();
  bool StepCanGoOn() const;
  Decision SearchFromRoot();

  bool CleanUpFor(const PlanStep& step);
  void LeaveMethods(std::size_t kept);
  void EndMethod();
  void EndFinishedMethods();
  void AbortRunning();

  Answer RunStep(const Entry& call);
  bool UntilHolds(const Entry& call) const;
  void Finish(const Entry& call, Answer answer);

  Context* context_;
  Entry task_;
  Role role_;
  bool has_plan_ = false;  // Also one that has just run out.
  std::optional<PlanStep> step_;
  Rest rest_;
  std::optional<Running> running_;
  Chain open_;  // The methods with a `finally` that have begun and not ended.
  News news_;
  bool replan_requested_ = false;
  std::set<const void*> first_actions_;  // Of this tick's searches from the root.
  bool looped_ = false;
};

}  // namespace htn::naive
