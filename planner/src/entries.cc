#include "htn/planner/internal/entries.h"

#include <absl/strings/str_cat.h>

namespace htn::engine {

Row Unpack(const Schema& schema, const Entry& entry) {
  Row row{{}, schema.Unpack(entry.value.data(), entry.key->type)};
  for (const Type type : entry.key->indexes)
    row.indexes.push_back(schema.Unpack(entry.indexes + row.indexes.size(), type));
  return row;
}

std::vector<Row> RowsOf(const WorldState& state, const KeyInfo& key) {
  return key.indexed() ? state.Rows(key.name) : std::vector<Row>{{{}, *state.Get(key.name)}};
}

std::string EntryText(const Schema& schema, const KeyInfo& key, std::span<const Value> indexes) {
  std::string text = key.name;
  for (std::size_t i = 0; i < indexes.size(); ++i)
    absl::StrAppend(&text, i == 0 ? "[" : ", ", schema.Format(indexes[i], key.indexes[i]));
  return key.indexed() ? text + "]" : text;
}

std::string WriteText(const Schema& schema, const KeyInfo& key, const Row& row) {
  return absl::StrCat(EntryText(schema, key, row.indexes), " = ", schema.Format(row.value, key.type));
}

}  // namespace htn::engine
