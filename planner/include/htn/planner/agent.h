// An agent: a state, a plan and the operators that it runs.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "htn/operators/internal/actor.h"
#include "htn/planner/plan.h"
#include "htn/planner/replan.h"
#include "htn/planner/runtime.h"

namespace htn {

namespace engine {
class AgentRecord;
}

/// The unit of `now` and of the language's durations. `std::chrono::round<Duration>` makes one from float seconds.
using Duration = std::chrono::microseconds;

struct AgentOptions {
  EntityId entity;                    ///< Names the agent in callbacks and messages.
  void* user_data = nullptr;          ///< Handed to callbacks.
  std::optional<std::uint64_t> seed;  ///< Of `roll`. By default the entity's number.
  bool eager = false;  ///< Counts every change of revision, its own effects included, as news of every key.
};

/// An operator that has begun and not yet ended.
struct RunningOperator {
  std::string_view name;
  Token token = 0;
};

/// Refers to an agent that something else owns. One thread at a time may use an agent, except for `Complete`.
class AgentRef {
 public:
  /// For the engine.
  explicit AgentRef(engine::Actor* actor) : actor_(actor) {}

  /// What it knows. A write that changes a value is news to its next decision.
  WorldState& state() const { return *actor_; }
  /// Valid until the agent is reloaded or changes its role.
  const Domain& domain() const { return actor_->domain(); }
  EntityId entity() const { return actor_->entity(); }
  void* user_data() const { return actor_->user_data(); }

  /// Later callbacks get this in place of `AgentOptions::user_data`.
  void set_user_data(void* data) const { actor_->host_data = data; }

  /// Reports how an operator ended, from any thread. It counts at the next tick, where a stale, unknown or already used
  /// token is ignored with a warning.
  void Complete(Token token, bool success) const { actor_->Report(token, success); }

  /// Has the next decision start over from the root task.
  void RequestReplan() const { actor_->RequestReplan(); }

  /// Aborts what runs, then puts the agent back as it was made, except that its clock, tokens and `roll` go on. From a
  /// callback, that happens as the tick ends.
  void Reset() const;

  /// The running step, if there is one. Valid until the next tick.
  std::optional<Step> step() const;

  /// The running step, and what is planned after it.
  Plan plan() const;

  /// One line that says what the agent is doing: `Live.fight > Load.empty > Reload: Animate`.
  std::string Label() const;

  /// A page of text: its label, plan, running nodes, rests and every key.
  std::string Inspect() const;

  /// In the order in which they began.
  std::vector<RunningOperator> running_operators() const;

  /// The last answer of the node at a path (see `Domain::FindNode`): 1 for success, 0 for failure or running, -1 if it
  /// is idle because it never ran or was aborted. Empty if there is no such node.
  std::optional<int> NodeStatus(std::string_view path) const;

  /// A machine's latest changes of state, oldest first.
  std::vector<StateChange> History(std::string_view machine) const;

  /// Has the agent remember why it last changed its plan. Until that is switched off again, its writes and decisions
  /// are slower and allocate; what it does is the same. Not from one of its callbacks.
  void WatchReplans(bool on = true) const;

  /// Empty if there has been none while they were watched. A plan that simply ends is not one.
  std::optional<Replan> LastReplan() const;

  /// For the engine.
  engine::AgentRecord& record() const;

 protected:
  engine::Actor* actor_;
};

/// An agent that the host ticks itself.
class Agent : public AgentRef {
 public:
  /// It keeps the runtime, which must not be null, alive.
  explicit Agent(const std::shared_ptr<Runtime>& runtime, const AgentOptions& options = {});
  /// References to the agent stay valid. `other` may then only be destroyed or assigned to.
  Agent(Agent&& other) noexcept;
  Agent& operator=(Agent&& other) noexcept;

  /// Aborts what runs, while the state can still be read. From one of the agent's callbacks, that happens as the tick
  /// ends, and nothing more begins.
  ~Agent();

  /// Advances the clock, decides, and runs the step. False if a fault or a limit cut that short: the sink has the
  /// cause, and what was running is aborted. A warm tick allocates nothing.
  bool Tick(Duration elapsed = {});
};

}  // namespace htn
