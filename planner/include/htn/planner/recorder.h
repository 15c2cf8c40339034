// Recording what agents are told, so that `htn replay` can run them again without the game.
#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <string_view>

#include "htn/planner/agent.h"

namespace htn {

namespace engine {
struct Tracks;
}

class Service;

/// Keeps, in memory, each attached agent's domain, a snapshot of it, and all that reaches it from then on: writes,
/// shared keys, reports, ticks, and what the host's operators and externs answer and do.
///
/// It may outlive its agents, or they it. Use it where they could be saved: on the thread that ticks them, between
/// ticks or frames. No callback of theirs may destroy it.
class Recorder {
 public:
  Recorder();
  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(Recorder&& other) noexcept;
  ~Recorder();

  /// Records the agent until it is detached or gone, through loads, reloads and changes of role. It may be in mid-plan.
  /// Fails if another recorder has it, or it is in its tick.
  absl::Status Attach(AgentRef agent);

  /// Attaches those of the service's agents that nothing records yet, and from now on each that it spawns or loads.
  /// Of several recorders, the latest to be attached gets the new ones.
  absl::Status Attach(Service& service);

  /// Keeps what has been recorded. Fails if this recorder does not record the agent, or in its tick.
  absl::Status Detach(AgentRef agent);

  /// Detaches those of the service's agents that it records, and takes no new ones.
  absl::Status Detach(Service& service);

  /// Puts a line of the host's own into an agent's trace, if it is being recorded. Its callbacks may do this too.
  static void Note(AgentRef agent, std::string_view text);

  /// All that has been recorded so far, as the contents of a file. Recording goes on. Fails in an agent's callback.
  absl::StatusOr<std::string> Save() const;

 private:
  engine::Tracks& tracks();

  std::shared_ptr<engine::Tracks> tracks_;
};

}  // namespace htn
