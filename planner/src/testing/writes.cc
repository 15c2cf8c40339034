#include "htn/testing/internal/writes.h"

#include <algorithm>

#include "htn/planner/internal/entries.h"

namespace htn {

bool TestsCanSet(const Domain& domain, std::uint32_t key) {
  const std::vector<model::Behaviour>& behaviours = domain.model().behaviours;
  return key != model::kNowKey &&
         std::ranges::find(behaviours, key, &model::Behaviour::entered_key) == behaviours.end();
}

std::vector<std::string> WritesBetween(const WorldState& before, const WorldState& state, const Domain& domain) {
  std::vector<std::string> writes;
  for (const KeyInfo& key : state.schema().keys()) {
    if (!TestsCanSet(domain, key.id)) continue;
    std::vector<Row> rows = engine::RowsOf(state, key);
    for (const Row& row : before.Rows(key.name)) {
      if (state.Get(key.name, row.indexes) == key.initial) rows.push_back({row.indexes, key.initial});
    }
    for (const Row& row : rows) {
      if (before.Get(key.name, row.indexes) != row.value) writes.push_back(engine::WriteText(state.schema(), key, row));
    }
  }
  return writes;
}

}  // namespace htn
