// The writes with which a test reaches a state.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "htn/domain/domain.h"
#include "htn/worldstate/world_state.h"

namespace htn {

/// False for the clock, and for the times at which machines entered their states.
bool TestsCanSet(const Domain& domain, std::uint32_t key);

/// One for each entry that a test can set and that differs, as `set` takes it. That includes an entry for which only
/// `state` has the default.
std::vector<std::string> WritesBetween(const WorldState& before, const WorldState& state, const Domain& domain);

}  // namespace htn
