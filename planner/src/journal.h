// What an agent keeps while its replans are watched.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "htn/planner/replan.h"
#include "htn/worldstate/internal/storage.h"

namespace htn::engine {

struct Journal {
  /// Keeps the latest value of each of a key's latest entries.
  void Add(const Schema& schema, const Entry& entry, std::int64_t now);

  std::map<std::uint32_t, std::vector<ChangedEntry>> writes;  ///< By key, until the plan has taken them into account.
  std::string steps;                                          ///< What the last decision left, if it gave a step.
  std::optional<Replan> last;
};

}  // namespace htn::engine
