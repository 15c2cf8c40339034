// One agent's work in one tick, when there is more to do than to let time pass.
#pragma once

#include <array>
#include <optional>

#include "concerns.h"
#include "coordinator.h"
#include "record.h"

namespace htn::engine {

inline Word Union(const Word* words, std::uint32_t count) {
  Word all = words[0];
  if (count > 1) [[unlikely]] {
    for (std::uint32_t i = 1; i < count; ++i) all |= words[i];
  }
  return all;
}

/// The change bits of the keys that have been written since the agent last looked.
inline Word PendingBits(const AgentRecord& agent) { return Union(agent.words(), agent.runtime().change_words); }

class Turn final : public Bodies {
 public:
  /// `station` is null for an agent that the host ticks itself.
  Turn(AgentRecord& agent, Station* station)
      : Bodies(agent),
        agent_(agent),
        runtime_(agent.runtime()),
        station_(station),
        change_words_(runtime_.change_words),
        steps_left_(station == nullptr ? program::kNoBudget : station->allowance.steps) {
    agent.ticking = true;
  }

  // Each of these is a whole turn, and gives false after a fault. The agent may be gone afterwards.

  /// The clock has been advanced already.
  bool RunTick();

  /// The rest of a tick in which the step's one operator has reported from its own Tick.
  bool RunAfterReport();

  /// The rest of a tick in which the step has succeeded and its effects have been applied.
  bool RunBetweenSteps();

  /// Goes on with a decision that waits for the budget, and ticks nothing that was running.
  bool RunDeliberation();

  /// Whether the running step's `while`s hold and its plan can still go on. Decides nothing else.
  bool IsPlanPossible();

  /// Aborts all that runs, then does what `ending` says.
  void Stop(AgentRecord::Ending ending);

  /// Abort all that runs, or what a new domain has no place for. The agent outlasts these, whatever callbacks ask.
  void Withdraw();
  void Withdraw(bool step, bool methods, std::span<const std::string_view> always_labels);

  /// A turn in which the caller has made the calls itself.
  bool End();

  /// Brings a search that was saved half-way back to where it was.
  void RestartSlicedSearch(Runner& runner, const WorldState& state, const Rests& rests, std::uint64_t steps);

  absl::StatusOr<Value> CallExtern(std::uint32_t id, const Word* arguments) override {
    return AskExtern(id, sliced_ != nullptr ? sliced_->state : agent_, arguments);
  }
  bool IsResting(std::uint32_t action, const Word* arguments) override {
    return sliced_ == nullptr ? Bodies::IsResting(action, arguments)
                              : sliced_->rests.IsResting(Rests::KeyOf(agent_.domain(), action, arguments));
  }

 private:
  void Solve(program::Inquiry& inquiry) override;

  static constexpr std::uint32_t kMostStepsInTick = 1000;

  enum class Decision : std::uint8_t { kStep, kNoPlan, kRanOut, kWait };

  // What one plan has done in this tick.
  struct Round {
    std::array<std::uint32_t, kMostStepsInTick + 1> first_actions;  // Of the searches from the root.
    std::uint32_t first_count = 0;
    std::optional<SearchStart> adopted;  // What gave the step that was just chosen, if a search did.
    std::optional<SearchStart> redo;
    Place done;  // The step that the rest follows, if that is what was adopted.
  };

  // turn.cc
  program::Machine& BorrowMachine() override;
  bool Defer(const HostCall& call) override { return station_ != nullptr && station_->Defer(agent_, call); }
  void Begin(TurnKind kind, const Withdrawal& part = {}) const {
    if (agent_.tapped) [[unlikely]]
      agent_.agent_tap()->BeginsTurn(kind, station_, part);
  }
  void AbortEverything();
  void AbortAlways(std::uint32_t node);
  void DeliverBetweenTicks();
  void RunMainPlan();
  bool HasNothingPending() const;
  void PlanNextTick();
  void Leave();

  // news.cc
  Word Deliver() { return PendingBits(agent_) != 0 || agent_.replan_requested || agent_.eager ? DeliverPending() : 0; }
  Word DeliverPending();
  void EndRests();
  void DrawRoll() override;
  void NoteNewRest() override;
  bool Commit(const program::RecordedWrite& write) override { return CommitAs(write, nullptr); }
  bool CommitAs(const program::RecordedWrite& write, Runner* author);
  void ApplyOwn(Runner& runner, program::Entry code, Word* frame, bool as_simulated);
  void ApplyEffects(Runner& runner, const program::ActionCode& action, Word* frame);

  // steps.cc
  Outcome Follow(Runner& runner);
  bool AwaitSharedEffects(Runner& runner);
  Outcome RunStep(Runner& runner, Round& round);
  bool MayRunPlainly(const Runner& runner) const;
  Outcome RunPlainStep(Runner& runner, Round& round);
  void EndRunningStep(Runner& runner, Round& round, Outcome outcome);
  bool CleanUpFor(Runner& runner, Round& round, bool replaces_step);
  void BeginStep(Runner& runner, std::uint32_t action, const Word* arguments);
  void FinishStep(Runner& runner, Round& round, std::uint32_t action, Word* frame, bool success);
  void DropStep(Runner& runner);
  void DropPlan(Runner& runner);
  void SetAction(Runner& runner, std::uint32_t action);
  Outcome TickPlan(const program::NodeCode& node, const NodeAt& at, const Word* fresh_arguments) override;
  void TickOperatorsOfPlan(Word progress) override;
  void AbortPlan(Word progress) override;

  // finally.cc
  std::size_t CountStayingOpen(Runner& runner);
  void OpenMethods(Runner& runner);
  void CloseMethods(Runner& runner, std::size_t kept);
  void RunFinally(Runner& runner);
  void RunDueFinallys(Runner& runner);

  // decide.cc
  Decision Decide(Runner& runner, Round& round);
  [[gnu::cold]] Decision ChooseAgain(Runner& runner, Round& round, SearchStart start);
  Decision Reconsider(Runner& runner, Round& round);
  Decision TakeOver(Runner& runner, Round& round, Place inside);
  Decision TryMethod(Runner& runner, Round& round, SearchStart start);
  Decision NextStep(Runner& runner, Round& round);
  Decision FromRoot(Runner& runner, Round& round);
  bool WhilesHold(Runner& runner);
  bool RestHolds(Runner& runner);
  bool RestIsStale(const Runner& runner) const;
  bool IsCommitted(const Runner& runner, Place place) const;
  bool Concerns(const Word* news, std::span<const std::uint32_t> ended_rests, std::uint32_t method) const;

  // replans.cc
  Decision DecideWatched(Runner& runner, Round& round);
  std::vector<program::SetId> ReadsBehind(Replan::Cause cause, const Runner& runner) const;

  // slots.cc
  bool SlotsHold(Runner& runner) { return !program_.has_slots || SlotsAreUnchanged(runner); }
  bool SlotsAreUnchanged(Runner& runner);

  // searching.cc
  Decision Search(Runner& runner, SearchStart start);
  Decision SearchInSlices(Runner& runner, SearchStart start);
  program::Halt SearchInPlace(Runner& runner, SearchStart start, std::uint64_t budget,
                              std::span<const Word> guide_frames = {}, std::span<const Word> guide_steps = {});
  void StartSlicedSearch(Runner& runner, const WorldState& state, const Rests* rests);
  program::Halt AdvanceSlicedSearch(SlicedSearch& search, std::uint64_t steps);
  bool Prepare(program::Machine& machine, const Runner& runner, SearchStart start);
  Decision Conclude(Runner& runner, program::Machine& machine, program::Halt halt);
  void ForgetTailCalls(Runner& runner);
  Decision Wait(Runner& runner, SearchStart start);
  void Charge(std::uint64_t steps);
  void EndDeliberation(Runner& runner);
  bool IsBudgeted(const Runner& runner) const { return steps_left_ != program::kNoBudget && &runner == &agent_.plan; }

  Word* Stale(const Runner& runner) const { return runner.stale(change_words_); }
  Word* StepMemory(const Runner& runner) const { return runner.step_memory(change_words_); }
  NodeAt StepNode(const Runner& runner) const {
    return {program_.actions[runner.action].node, StepMemory(runner), program_.actions[runner.action].identity};
  }
  std::uint32_t RootOf(const Runner& runner) const {
    return &runner == &agent_.plan ? agent_.domain().model().root_task : runner.extras->task;
  }

  bool Meets(const Word* bits, program::SetId set) const { return Meet(bits, program_.Set(set), change_words_); }
  bool Any(const Word* bits) const { return Union(bits, change_words_) != 0; }
  void Clear(Word* bits) const {
    bits[0] = 0;
    if (change_words_ > 1) [[unlikely]]
      std::fill_n(bits, change_words_, 0);
  }

  AgentRecord& agent_;
  const Runtime& runtime_;
  Station* station_;
  Workspace* workspace_ = nullptr;
  const SlicedSearch* sliced_ = nullptr;
  const Runner* awaiting_shared_ = nullptr;  // Its last step has posted a change to a shared key that it reads.
  std::uint32_t change_words_;
  std::uint32_t nesting_ = 0;
  std::uint64_t steps_left_;
  bool any_fault_ = false;
  bool deliberating_only_ = false;
  bool acted_ = false;
};

/// Gives the new time. `elapsed` is not negative.
inline std::int64_t AdvanceClock(AgentRecord& agent, std::int64_t elapsed) {
  const Runtime& runtime = agent.runtime();
  Word* words = agent.words();
  const Word now = words[runtime.now_slot] = std::min<Word>(words[runtime.now_slot] + elapsed, kNever);
  if (runtime.reads_now && elapsed != 0) words[0] |= Word{1} << model::kNowKey;
  return static_cast<std::int64_t>(now);
}

/// Advances an agent's clock and does its tick, with no Turn where none is needed. The agent may be gone afterwards.
bool TickAgent(AgentRecord& agent, std::int64_t elapsed, Station* station);

}  // namespace htn::engine
