// Turning what a game saw into a unit test.
#pragma once

#include <string>

#include "htn/planner/agent.h"

namespace htn {

/// A `test` block that sets the agent's state, fakes the externs that a search from the root asks with their present
/// answers, and asserts that search's plan. Change the plan to the one that was wanted, and it fails until the domain
/// is put right.
///
/// If the domain reads the clock or has a machine, the block first ticks to the agent's time. It does not hold the
/// agent's place in its plan, its rests, its bodies' progress or `M.entered`; a snapshot does. Not during its tick.
std::string DumpAsTest(AgentRef agent, const std::string& name);

}  // namespace htn
