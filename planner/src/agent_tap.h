// What a tap hears of an agent besides its callbacks.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "htn/operators/internal/tap.h"

namespace htn::engine {

class Station;

/// Which of Turn's functions runs. A recording holds these numbers.
enum class TurnKind : std::uint8_t { kTick, kDeliberation, kCheck, kStop, kWithdraw, kWithdrawPart };

/// The arguments of `Turn::Withdraw`.
struct Withdrawal {
  bool step = false;
  bool methods = false;
  std::span<const std::string_view> always_labels;
};

/// A tapped agent takes a whole turn for every tick, so nothing passes the tap by.
class AgentTap : public Tap {
 public:
  /// The host is about to write one of the agent's own keys.
  virtual void Writes(const Entry& /*entry*/) {}

  // One of its group's shared keys has changed; later, the agent may be told of that very entry.
  virtual void SharedChanged(const Entry& /*entry*/) {}
  virtual void HearsOf(const Entry& /*entry*/) {}

  virtual void BeginsTurn(TurnKind /*kind*/, const Station* /*station*/, const Withdrawal& /*part*/) {}

  /// It is about to abort all that runs: at the end of a turn, or as a turn by itself.
  virtual void Stops(const Station* /*station*/) {}
  virtual void EndsTurn() {}

  /// The route hook is about to run. `Returned` follows.
  virtual void Routes() {}

  /// A line of the host's own.
  virtual void Note(std::string_view /*text*/) {}

  /// It has been emptied, to be reset, loaded, reloaded or given another role.
  virtual void Rebuilt() {}

  /// It is about to be freed.
  virtual void Gone() {}

 protected:
  ~AgentTap() = default;
};

}  // namespace htn::engine
