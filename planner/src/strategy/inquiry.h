// How a planner or an agent serves a depth-first search that has come to a task with a strategy.
#pragma once

#include "htn/domain/internal/machine.h"

namespace htn::strategy {

/// Keeps nothing between inquiries, so a search that is abandoned or suspended owes it nothing.
void Answer(program::Inquiry& inquiry, program::MachineHost& host);

}  // namespace htn::strategy
