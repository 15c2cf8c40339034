// Runs one actor's nodes during one tick.
#pragma once

#include <cstdint>
#include <span>

#include "htn/domain/internal/machine.h"
#include "htn/operators/internal/actor.h"
#include "htn/operators/internal/progress.h"

namespace htn::engine {

enum class CallKind : std::uint8_t { kBegin, kTick, kAbort, kResume, kEmit };

/// One call of the host's code. `id` is the operator or the event.
struct HostCall {
  CallKind kind;
  std::uint32_t id;
  Token token;
  std::uint32_t ticks;
  const Word* arguments;
};

inline const model::Signature& SignatureOf(const Domain& domain, const HostCall& call) {
  return (call.kind == CallKind::kEmit ? domain.model().events : domain.model().operators)[call.id];
}

Outcome Invoke(Actor& actor, const HostCall& call);

/// After a fault, and once a callback has stopped the actor, conditions are false and nothing begins, so the walk ends
/// with every node either finished or running. The caller then aborts what runs.
class Bodies : public program::MachineHost {
 public:
  Bodies(const Bodies&) = delete;
  Bodies& operator=(const Bodies&) = delete;

  bool IsResting(std::uint32_t action, const Word* arguments) override;
  bool IsCooling(std::uint32_t node) override;

 protected:
  explicit Bodies(Actor& actor)
      : actor_(actor), program_(actor.environment->program), start_revision_(actor.revision()) {}
  ~Bodies() = default;

  // What the planner supplies.
  virtual program::Machine& BorrowMachine() = 0;
  virtual Outcome TickPlan(const program::NodeCode& node, const NodeAt& at, const Word* fresh_arguments) = 0;
  virtual void TickOperatorsOfPlan(Word progress) = 0;
  virtual void AbortPlan(Word progress) = 0;
  virtual void DrawRoll() = 0;
  virtual void NoteNewRest() = 0;

  /// Makes a write as news, and says whether it changed a value.
  virtual bool Commit(const program::RecordedWrite& write) = 0;

  /// Takes over a call that is for the main thread, or that must follow one. False if it is to be made now.
  virtual bool Defer(const HostCall& call) = 0;

  /// `state` is the actor's, or the copy that a sliced search works on.
  absl::StatusOr<Value> AskExtern(std::uint32_t id, const WorldState& state, const Word* arguments);

  program::Machine& machine() { return machine_ != nullptr ? *machine_ : *(machine_ = &BorrowMachine()); }
  bool halted() const { return faulted_ || actor_.stopping; }
  void Fault(const Problem& problem);

  /// kNoCode holds. Plain tests of keys need no machine.
  bool Holds(program::Entry condition, Word* frame) {
    if (condition == program::kNoCode) return true;
    condition = program_.AfterTests(condition, actor_.storage().words());
    const program::Instruction& next = program_.At(condition);
    if (next.opcode != program::Opcode::kAnswer) return Evaluate(condition, frame);
    return next.flag == static_cast<int>(program::Halt::kTrue) && !halted();
  }

  /// After true, the machine has the code's values.
  bool Evaluate(program::Entry code, Word* frame);
  bool Compute(const program::Values& values, Word* frame, Word* out);
  std::int64_t ComputeInt(const program::Values& values, Word* frame, std::int64_t if_absent = 0);

  /// What a routine writes, not yet made. Clean-up is worked out even when the walk has halted.
  std::span<const program::RecordedWrite> WritesOf(program::Entry code, Word* frame, bool cleans_up = false);
  bool Apply(program::Entry code, Word* frame, bool cleans_up = false);

  bool HasReports() const;
  Outcome Tick(const NodeAt& at, bool fresh);
  void Abort(const NodeAt& at);

  /// Ticks a node that begins again whenever it ends.
  void TickForever(const NodeAt& at, Word& running);

  /// Gives the running operators their tick, and looks at nothing else.
  void TickOperators(const NodeAt& at);

  // The parts of running an action that a plan's step and an action node have in common. `at` is its kAction node.
  void StartDeadline(const program::ActionCode& action, Word* frame);
  Outcome SettleAction(const program::ActionCode& action, const NodeAt& at);
  Outcome TickActionBody(const program::ActionCode& action, const NodeAt& at, bool fresh);

  /// An action that ends in a fault has applied neither its effects nor `on failure`, so these two apply `on abort`.
  void NoteSuccess(std::uint32_t action, Word* frame);

  /// Says whether it started a rest.
  bool NoteFailure(std::uint32_t action, Word* frame);

  /// If the time has not come, the actor wakes when it does.
  bool HasCome(std::int64_t time) {
    if (actor_.now() >= time) return true;
    actor_.wake_at = std::min(actor_.wake_at, time);
    return false;
  }

  /// Something happened, so the same walk may not give the same result again.
  void Disturb() {
    undisturbed_ = false;
    eventful_ = true;
  }

  /// Whether guards would come out as they did on the last tick, or do not count because a report comes first.
  bool SkipsGuards() const { return settling_ || (undisturbed_ && actor_.revision() == start_revision_); }

  Actor& actor_;
  const program::Program& program_;
  program::Machine* machine_ = nullptr;
  std::uint64_t start_revision_;
  bool undisturbed_ = false;
  bool eventful_ = false;
  bool cleaned_up_ = false;  // Whether clean-up has changed a value.
  bool faulted_ = false;

 private:
  Outcome TickKind(const program::NodeCode& node, const NodeAt& at, bool fresh);
  Outcome Settled(const NodeAt& at);
  Outcome SettledParallel(const program::NodeCode& node, const NodeAt& at);
  void AbortChildren(const program::NodeCode& node, const NodeAt& at);

  // leaves.cc
  Outcome CallHost(const HostCall& call);
  Outcome BeginOperator(const program::NodeCode& node, Word* frame);
  Outcome TickOperator(Token token);
  Outcome Conclude(Token token, Outcome answer);
  void AbortOperator(Token token);
  Outcome Emit(const program::NodeCode& node, Word* frame);
  Outcome TickTask(const program::NodeCode& node, const NodeAt& at, bool fresh);

  // composites.cc
  bool PeekPasses(const NodeAt& at);
  Outcome TickSequence(const program::NodeCode& node, const NodeAt& at, bool fresh);
  Outcome TickSelector(const program::NodeCode& node, const NodeAt& at, bool fresh);
  Outcome TickParallel(const program::NodeCode& node, const NodeAt& at, bool fresh);
  Outcome TickRules(const program::NodeCode& node, const NodeAt& at, bool fresh);

  // decorators.cc
  Outcome TickRepeat(const program::NodeCode& node, const NodeAt& at, bool fresh);
  Outcome TickCooldown(const program::NodeCode& node, const NodeAt& at, bool fresh);
  void StartCooldown(const program::NodeCode& node, const Word* frame);
  Outcome TickTimeout(const program::NodeCode& node, const NodeAt& at, bool fresh);
  Outcome TickThrottled(const program::NodeCode& node, const NodeAt& at, bool fresh);

  // action.cc
  Outcome TickAction(const program::NodeCode& node, const NodeAt& at, bool fresh);

  // state_machine.cc
  Outcome TickMachine(const program::NodeCode& node, const NodeAt& at, bool fresh);
  std::uint32_t ChooseState(const program::NodeCode& node, Word* frame);
  void EnterState(const program::NodeCode& node, const NodeAt& at, std::uint32_t from, std::uint32_t to);
  void AnnounceState(const RememberedChange& change);

  bool settling_ = false;
  bool timed_out_ = false;  // Whether the action whose failure is about to be noted has been aborted.
};

/// As the host sees it.
StateChange Describe(const Domain& domain, const RememberedChange& change);

}  // namespace htn::engine
