// Rewritings of a checked model that keep its plans, and make a search meet its failures sooner.
#pragma once

#include <cstdint>
#include <vector>

#include "htn/compiler/internal/facts.h"
#include "htn/domain/internal/successors.h"
#include "htn/domain/model/model.h"

namespace htn::passes {

/// Adds to the guard of each method in a task with a strategy, or under one, what its steps need and no earlier step
/// can bring about. The order of plans stays as it was.
void HoistNeeds(model::Model& model);

/// For a model whose guards bind free variables by their sorts, and in which any plan will do. Each variable is bound
/// just before the step that first uses it, by the literals that select it best. What a step needs is checked as soon
/// as no earlier step can bring it about, and from then on no action may undo it.
///
/// The tasks, actions and keys that this takes are added after the model's own. An added task is the rest of a method.
/// Gives milestones that a state loses if what the root task's last step needs is left to steps that are not about it.
std::vector<program::Milestone> ScheduleMethods(model::Model& model, const Facts& facts);

// These take a model as `ScheduleMethods` does.

/// Has a variable that is only ever tested for its sorts try one object of each kind. May add a sort for that.
void NarrowIdleVariables(model::Model& model, Facts& facts);

/// The goals that `goal_action` needs, and the entries that must be used up one after another to reach them.
std::vector<program::Milestone> FindMilestones(const model::Model& model, const Facts& facts,
                                               std::uint32_t goal_action);

/// Makes a model with no actions, which has a plan whenever the original has one. Each entry that a condition needs
/// becomes a task, a wish: its first method finds the entry true at the start, and each other does an action that
/// makes it true. Gives, for each task, the key that it wishes for, or kNoId. `any_object` is the sort of all objects.
std::vector<std::uint32_t> Relax(model::Model& model, std::uint32_t any_object);

}  // namespace htn::passes
