// What an agent asks of the service that ticks it among others.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "htn/operators/internal/bodies.h"

namespace htn::engine {

class AgentRecord;
struct Workspace;

/// What one thread's agents may spend on searching, and what they have spent.
struct Allowance {
  std::uint64_t steps = program::kNoBudget;  ///< For each agent's turn.
  bool slices = false;                       ///< Whether a search that needs more goes on later, or starts again.
  std::uint64_t steps_spent = 0;
  std::uint64_t searches = 0;
  std::uint64_t skipped_searches = 0;
};

/// One thread's part in a frame.
class Station {
 public:
  virtual Workspace& WorkspaceFor(const AgentRecord& agent) = 0;

  /// Shared keys on which this thread may simulate.
  virtual Storage& SharedFor(AgentRecord& agent) = 0;

  /// False if the call is to be made now.
  virtual bool Defer(AgentRecord& agent, const HostCall& call) = 0;
  virtual void BeforeActing(AgentRecord& agent) = 0;

  Allowance allowance;
  bool wants_before_acting = false;

 protected:
  ~Station() = default;
};

/// Hears of each agent that a service has spawned or loaded.
class ArrivalWatcher {
 public:
  virtual void Arrived(AgentRecord& agent) = 0;

 protected:
  ~ArrivalWatcher() = default;
};

class Coordinator {
 public:
  /// `entry.value` is the operand.
  virtual void WriteShared(AgentRecord& agent, const Entry& entry, model::Assignment assignment) = 0;

  /// Null unless this thread is in one of a frame's jobs.
  virtual Station* StationOfThisThread() const = 0;

  std::vector<AgentRecord*> tapped_agents;
  std::weak_ptr<ArrivalWatcher> arrival_watcher;

 protected:
  ~Coordinator() = default;
};

}  // namespace htn::engine
