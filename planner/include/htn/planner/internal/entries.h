// The entries of keys as values, and as the language writes them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "htn/worldstate/world_state.h"

namespace htn::engine {

Row Unpack(const Schema& schema, const Entry& entry);

/// `WorldState::Rows`, or the one value of a plain key.
std::vector<Row> RowsOf(const WorldState& state, const KeyInfo& key);

/// `position[#3]`.
std::string EntryText(const Schema& schema, const KeyInfo& key, std::span<const Value> indexes);

/// `position[#3] = vec(1.0, 2.0, 0.0)`, as `set` takes it.
std::string WriteText(const Schema& schema, const KeyInfo& key, const Row& row);

}  // namespace htn::engine
