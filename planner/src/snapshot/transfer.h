// From an agent to its image, and back.
#pragma once

#include <span>
#include <vector>

#include "htn/operators/internal/bodies.h"
#include "htn/planner/snapshot.h"
#include "record.h"
#include "snapshot/image.h"
#include "snapshot/losses.h"

namespace htn::engine {

enum class Keys : std::uint8_t { kOwn = 1, kShared = 2, kAll = 3 };

// state_image.cc

StateImage CaptureState(const Storage& storage, Keys which);

/// Stores the values with no revision and no news. Adds the keys that do not fit to `dropped`.
void RestoreState(const StateImage& image, Storage& storage, Keys which, Losses& dropped);

/// The keys that an agent holds itself.
Keys KeysOf(const AgentRecord& agent);

// capture.cc

AgentImage Capture(AgentRecord& agent);

// restore.cc

/// An operator that was running, with its packed arguments.
struct Revived {
  Token token;
  std::uint32_t id;
  std::vector<Word> arguments;
};

struct Restoration {
  std::vector<Revived> revived;
  bool lost_step = false;
  bool lost_open_methods = false;
  Names lost_always;
};

/// Makes an agent that runs nothing into the image's, as far as the runtime's domain has a place for it. It calls
/// nothing of the host's but externs.
Restoration Restore(const AgentImage& image, AgentRecord& agent, const Runtime& runtime, Storage* group,
                    Losses& dropped);

// snapshot.cc

void ResumeOperators(AgentRecord& agent, const Restoration& restoration);

/// Moves a running agent to another runtime, aborting what that has no place for.
void Migrate(AgentRecord& agent, const Runtime& runtime, Storage* group, Losses& dropped);

// What both directions need to agree on.

Name KindOf(program::NodeOp op);
Name TargetOf(const Domain& domain, const program::Site& site);

/// The types of the values that a node's image holds.
std::vector<Type> TypesOf(std::span<const model::Variable> variables);
std::span<const model::Variable> ParametersOf(const Domain& domain, const program::NodeCode& node);

/// A transition with `for` is known by its states: this gives the two names.
std::pair<Name, Name> EndsOf(const model::Behaviour& machine, const model::Transition& transition);

}  // namespace htn::engine
