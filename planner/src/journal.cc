#include "journal.h"

#include <utility>

#include "htn/planner/internal/entries.h"

namespace htn::engine {

void Journal::Add(const Schema& schema, const Entry& entry, std::int64_t now) {
  constexpr std::size_t kMostEntriesOfKey = 16;
  const KeyInfo& key = *entry.key;
  const Row row = Unpack(schema, entry);
  std::string name = EntryText(schema, key, row.indexes);

  std::vector<ChangedEntry>& entries = writes[key.id];
  std::erase_if(entries, [&](const ChangedEntry& other) { return other.entry == name; });
  if (entries.size() == kMostEntriesOfKey) entries.erase(entries.begin());
  entries.push_back({std::move(name), schema.Format(row.value, key.type), now});
}

}  // namespace htn::engine
