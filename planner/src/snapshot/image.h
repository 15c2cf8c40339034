// An agent as names and values, with nothing that depends on how its domain was laid out. Snapshots are these, encoded;
// a reload takes one and puts it back. The names point into a domain, or into a snapshot's bytes.
//
// Each `Fields` lists what is encoded, in order: changing one changes the format, and needs a new version.
#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <string_view>
#include <tuple>
#include <vector>

#include "htn/worldstate/value.h"

namespace htn::engine {

using Name = std::string_view;
using Names = std::vector<Name>;

/// Bounds the work that one mention of a name can cause. The name of a block within 256 others still fits.
inline constexpr std::size_t kLongestSavedName = 8192;

using Values = absl::InlinedVector<Value, 1>;

struct KeyImage {
  Name name;
  std::uint32_t arity = 0;
  Values values;  ///< For each entry, its indexes and its value.

  auto Fields() { return std::tie(name, arity, values); }
};

using StateImage = std::vector<KeyImage>;

struct VariableImage {
  Name name;
  Value value;

  auto Fields() { return std::tie(name, value); }
};

/// A method, with its parameters and bindings.
struct MethodImage {
  Name task;
  Name name;
  std::vector<VariableImage> variables;

  auto Fields() { return std::tie(task, name, variables); }
};

/// A task or a step of a plan, each before its children.
struct ItemImage {
  std::uint32_t depth = 0;
  Name target;                      ///< Empty for a `finally`.
  std::uint32_t occurrence = 0;     ///< How many earlier steps of its method have that target.
  std::vector<MethodImage> method;  ///< One for a task.
  Values arguments;                 ///< Of a step.

  auto Fields() { return std::tie(depth, target, occurrence, method, arguments); }
};

struct RunnerImage;

/// A running node.
struct NodeImage {
  Name label;
  Name kind;
  Values values;                      ///< Arguments, or a rule's turn.
  std::vector<std::int64_t> numbers;  ///< Times, counts, and an operator's token, ticks and report.
  Names names;  ///< A selector's left-out children; a machine's state, then its timed transitions.
  StateImage expected;
  std::vector<NodeImage> children;
  std::vector<RunnerImage> plan;  ///< One for a task.

  auto Fields() { return std::tie(label, kind, values, numbers, names, expected, children, plan); }
};

struct RestImage {
  Name action;
  std::uint64_t key = 0;
  std::int64_t until = 0;
  std::uint32_t failures = 0;
  bool ended = false;

  auto Fields() { return std::tie(action, key, until, failures, ended); }
};

struct DeliberationImage {
  std::uint32_t kind = 0;
  std::uint32_t depth = 0;  ///< Of the task whose method is tried.
  Name method;
  bool as_rival = false;
  Names news;
  Names ended_rests;
  bool state_changed = false;
  std::uint32_t restarts = 0;
  bool searching = false;
  std::uint64_t steps = 0;
  StateImage start;
  std::vector<RestImage> rests;

  auto Fields() {
    return std::tie(kind, depth, method, as_rival, news, ended_rests, state_changed, restarts, searching, steps, start,
                    rests);
  }
};

struct RunnerImage {
  std::vector<ItemImage> items;  ///< The tasks around the present step, that step, and all that follows.
  bool running = false;
  bool paused = false;
  bool provisional = false;
  bool doubted = false;
  bool requested = false;
  bool idle = false;
  bool troubled = false;
  bool waiting = false;
  bool revised = false;
  Values arguments;             ///< Of a task that runs as a node.
  std::vector<NodeImage> step;  ///< One if a body runs.
  std::vector<MethodImage> open_methods;
  Names news;
  Names stale;
  Names ended_rests;
  std::vector<DeliberationImage> deliberation;

  auto Fields() {
    return std::tie(items, running, paused, provisional, doubted, requested, idle, troubled, waiting, revised,
                    arguments, step, open_methods, news, stale, ended_rests, deliberation);
  }
};

struct ChangeImage {
  Name machine;
  Name from;
  Name to;
  std::int64_t at = 0;

  auto Fields() { return std::tie(machine, from, to, at); }
};

/// A number for a node, or for a place, by the hash of its path.
struct MarkImage {
  std::uint64_t identity = 0;
  std::int64_t value = 0;

  auto Fields() { return std::tie(identity, value); }
};

inline constexpr std::string_view kAgentSignature = "HTNAGENT";

struct AgentImage {
  std::uint64_t fingerprint = 0;  ///< Of its domain. Only with the same one is the rest of its plan trusted.
  std::uint64_t entity = 0;
  std::uint64_t seed = 0;
  std::uint64_t revision = 0;
  std::uint32_t last_token = 0;
  bool eager = false;
  bool revision_judged = false;
  bool roll_pinned = false;
  bool replan_requested = false;
  StateImage state;
  Names written;  ///< Since its last tick.
  RunnerImage plan;
  std::vector<NodeImage> always;
  std::vector<RestImage> rests;
  std::vector<MarkImage> stamps;
  std::vector<MarkImage> statuses;
  std::vector<ChangeImage> changes;

  auto Fields() {
    return std::tie(fingerprint, entity, seed, revision, last_token, eager, revision_judged, roll_pinned,
                    replan_requested, state, written, plan, always, rests, stamps, statuses, changes);
  }
};

}  // namespace htn::engine
