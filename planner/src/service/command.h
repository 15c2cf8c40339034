// What waits for the thread that calls Tick.
#pragma once

#include <absl/container/inlined_vector.h>

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "htn/operators/internal/bodies.h"
#include "htn/planner/service.h"

namespace htn::engine {

struct PostedWrite {
  AgentHandle agent;
  std::string name;
  std::optional<Tag> crc;
  std::vector<Value> indexes;
  Value value;
};

struct PostedReport {
  AgentHandle agent;
  Inbox::Report report;
};

struct PostedReplan {
  AgentHandle agent;
};

/// By name, because the role may be reloaded before it is applied.
struct SharedWrite {
  std::uint32_t view;
  Tag key;
  model::Assignment assignment;
  absl::InlinedVector<Value, 2> values;  ///< The indexes, then the operand.
};

struct MainThreadCall {
  AgentHandle agent;
  HostCall call;
  absl::InlinedVector<Value, 2> arguments;
};

using Command = std::variant<PostedWrite, PostedReport, PostedReplan, SharedWrite, std::function<void()>>;

/// What one chunk of agents leaves behind.
struct alignas(64) Outbox {
  std::vector<MainThreadCall> calls;
  std::vector<Command> notices;
  std::vector<Command> commands;
  std::vector<AgentHandle> waiting;
};

}  // namespace htn::engine
