// How one agent's dealings with the host's code are overheard.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>

#include "htn/domain/problem.h"
#include "htn/operators/internal/inbox.h"

namespace htn::engine {

struct HostCall;
struct RememberedChange;

/// Called on the thread that is using the agent. It must outlive every callback that it has heard begin.
class Tap {
 public:
  // A callback is about to run. `Returned` follows, or for an extern `Answered`. The agent may be gone by then.
  virtual void Calls(const HostCall& /*call*/) {}
  virtual void Announces(const RememberedChange& /*change*/) {}
  virtual void Notifies(const Problem& /*problem*/) {}
  virtual void Asks(std::uint32_t /*id*/, const Word* /*arguments*/) {}
  virtual void Returned(Outcome /*outcome*/) {}
  virtual void Answered(const absl::StatusOr<Value>& /*answer*/) {}

  /// Reports come from any thread at any time, so what counts is which look finds them. True if the tap has handed
  /// the agent some itself.
  virtual bool LooksForReports() { return false; }
  virtual void Accepts(Inbox::Report /*report*/) {}

 protected:
  ~Tap() = default;
};

}  // namespace htn::engine
