// Many agents, ticked together within a frame's budget.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "htn/planner/agent.h"
#include "htn/planner/executor.h"
#include "htn/planner/snapshot.h"

namespace htn {

namespace engine {
class ServiceCore;
}

/// Stays stale for good once its agent is gone. The default one is null.
struct AgentHandle {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  explicit operator bool() const { return generation != 0; }
  friend bool operator==(const AgentHandle&, const AgentHandle&) = default;
};

/// One of a service's domains, through all its reloads.
struct Role {
  std::uint32_t number = 0;

  friend bool operator==(const Role&, const Role&) = default;
};

/// The agents of one group have the same shared keys. The host picks the numbers.
using GroupId = std::uint32_t;

enum class Mode : std::uint8_t {
  kActive,
  kInactive,  ///< Ticks once in `inactive_period` frames, and at once when its plan becomes impossible.
  kPaused,    ///< Frozen, clock included. Its operators are neither ticked nor aborted.
  kDisabled,  ///< No AI at all: what ran is aborted. Its clock goes on.
};

struct ServiceOptions {
  Sink sink;                            ///< Called on the thread that calls `Tick`, in the order of the agents.
  StateChangeCallback on_state_change;  ///< Called in the agent's tick.
  /// Called once the agent has its new role.
  std::function<void(AgentRef, Role from, Role to)> on_role_change;
  Limits limits;
  Executor* executor = nullptr;  ///< Must outlive the service. By default everything runs on the calling thread.

  /// For agents, their tables and their searches. It is called from the executor's threads.
  std::pmr::memory_resource* memory = std::pmr::new_delete_resource();

  /// Search steps in one frame. 0 is no limit.
  std::uint64_t search_budget = 0;
  std::uint32_t inactive_period = 8;  ///< In frames; see `Mode::kInactive`.
};

struct ServiceStats {
  std::size_t agents = 0;
  std::size_t bytes = 0;    ///< In use from `ServiceOptions::memory`.
  std::size_t waiting = 0;  ///< Agents whose decisions wait for the budget.
  std::uint64_t frames = 0;
  std::uint64_t searches = 0;
  std::uint64_t skipped_searches = 0;  ///< Times that a change, or a step's end, needed none.
  std::uint64_t search_steps = 0;
};

/// A run depends on its inputs alone, not on the number of workers.
///
/// The `Post` functions may be called from any thread and any callback. The others are for the thread that calls
/// `Tick`; of those, `Despawn`, `SetMode`, `Reset` and `ChangeRole` post themselves when a callback calls them, and
/// `HandleOf`, `Find` and `IsAlive` work there too. A callback may use its own agent directly, and no other.
class Service {
 public:
  explicit Service(Registry registry = {}, ServiceOptions options = {});
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;

  /// Despawns every agent.
  ~Service();

  /// What domains are bound to when they are added or reloaded.
  Registry& registry();

  /// Fails as `MakeRuntime` does, if the name is taken or too long, or if a shared key has other types in another role.
  /// A snapshot knows a role by its name, which by default is the domain's.
  absl::StatusOr<Role> AddDomain(const std::shared_ptr<const Domain>& domain, std::string name = {});

  /// Null for an unknown role.
  std::shared_ptr<const Domain> DomainOf(Role role) const;

  /// Swaps in a recompiled domain, as `ReloadAgent` does. If it is null or cannot be bound, the old one runs on.
  absl::StatusOr<DroppedList> Reload(Role role, const std::shared_ptr<const Domain>& domain);

  /// Fails for an unknown role, for an entity that has an agent already, and in a callback, which can `Post` it.
  absl::StatusOr<AgentHandle> Spawn(Role role, const AgentOptions& options = {}, GroupId group = 0);

  // Each of these is false for a stale handle.

  /// Aborts what runs, while the state can still be read.
  bool Despawn(AgentHandle agent);
  bool SetMode(AgentHandle agent, Mode mode);
  /// As `AgentRef::Reset`.
  bool Reset(AgentHandle agent);

  /// Aborts what runs and starts on the other domain. Keys of the same name and type keep their values. Also false for
  /// an unknown role.
  bool ChangeRole(AgentHandle agent, Role role);

  bool IsAlive(AgentHandle agent) const;
  /// This and the next two are empty for a stale handle.
  std::optional<Mode> ModeOf(AgentHandle agent) const;
  std::optional<Role> RoleOf(AgentHandle agent) const;

  /// Valid, with its state, until the agent is despawned.
  std::optional<AgentRef> Get(AgentHandle agent) const;
  /// Null if the entity has no agent.
  AgentHandle Find(EntityId entity) const;
  /// Null for an agent that is not this service's.
  AgentHandle HandleOf(AgentRef agent) const;
  AgentHandle HandleOf(const Call& call) const { return HandleOf(AgentRef(&call.actor())); }
  /// The living ones, by their index.
  std::vector<AgentHandle> agents() const;

  /// A group's shared keys, as one role declares them, with their own revision. A write reaches every role that has
  /// the key, and is news to the group's agents in the next frame. During a frame they do not change: a callback's
  /// write, and a plan's effect, is posted. Valid until the role is reloaded; null for an unknown role.
  WorldState* SharedKeys(Role role, GroupId group = 0);

  // The work cycle. These run in parallel between agents, in this order, and a callback that adds one posts that.

  /// Runs on an agent's first tick and then once in `period` of its clock, at different times for different agents.
  void AddSensor(Duration period, std::function<void(AgentRef)> sensor);

  /// Runs when the agent has decided, before each step's body ticks, or once if it has no step.
  void SetRouteHook(std::function<void(AgentRef)> hook);
  /// Runs after the agent's tick, with the time since its last one.
  void AddMotionController(std::function<void(AgentRef, Duration elapsed)> controller);

  /// Debug mode is on while there is a hook. It gets `AgentRef::Label`, and may ask for `AgentRef::Inspect`.
  void SetDebugHook(std::function<void(AgentRef, std::string_view label)> hook);

  /// Replaces `ServiceOptions::search_budget`.
  void SetSearchBudget(std::uint64_t steps);

  /// One frame. What other threads have posted is applied first, in the order in which it came. What callbacks post
  /// is applied last, in the order of their agents.
  void Tick(Duration elapsed);

  // These wait for `Tick`, and then do what the agent's own functions do. For a stale handle they do nothing.

  void PostWrite(AgentHandle agent, KeyName key, const ValueArg& value) { PostWrite(agent, key, {}, value); }
  void PostWrite(AgentHandle agent, KeyName key, std::vector<Value> indexes, const ValueArg& value);
  void PostComplete(AgentHandle agent, Token token, bool success);
  void PostReplan(AgentHandle agent);

  /// Runs `work` on the thread that calls `Tick`, where it may use all of the service except `Tick`, `Save` and `Load`.
  void Post(std::function<void()> work);

  /// Every agent with its handle and mode, and the shared keys. It first applies what has been posted.
  absl::StatusOr<std::string> Save();

  /// Replaces the agents with the saved ones, whose handles work again. Their roles must have been added.
  /// `user_data_of` is asked for each before its operators get their `Resume`. A refused snapshot changes nothing.
  absl::StatusOr<DroppedList> Load(std::string_view snapshot,
                                   const std::function<void*(AgentHandle, EntityId)>& user_data_of = {});

  ServiceStats stats() const;

  /// For the engine.
  engine::ServiceCore& core() { return *core_; }

 private:
  std::unique_ptr<engine::ServiceCore> core_;
};

}  // namespace htn
