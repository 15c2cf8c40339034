#include "snapshot/transfer.h"

namespace htn::engine {
namespace {

bool IsAmong(const KeyInfo& key, Keys which) { return which == Keys::kAll || key.shared == (which == Keys::kShared); }

// False if any entry does not fit. The others are stored.
bool RestoreKey(const KeyImage& image, const KeyInfo& key, Storage& storage) {
  const Schema& schema = storage.schema();
  const std::size_t stride = key.indexes.size() + 1;
  if (image.arity != key.indexes.size() || image.values.size() % stride != 0) return false;
  bool whole = true;
  std::array<Word, kMaxIndexes> row;
  Entry entry{&key, row.data(), {}};
  for (const Value* values = image.values.begin(); values != image.values.end(); values += stride) {
    if ((key.indexed() && !schema.TryPack({values, image.arity}, key, row.data())) ||
        !schema.TryPack(values[image.arity], key.type, entry.value)) {
      whole = false;
      continue;
    }
    if (key.type.value == ValueType::kString) entry.value[0] = storage.MakeStrings().Intern(TextOf(entry.value[0]));
    storage.Exchange(entry);
  }
  return whole;
}

}  // namespace

Keys KeysOf(const AgentRecord& agent) { return agent.runtime().coordinator == nullptr ? Keys::kAll : Keys::kOwn; }

StateImage CaptureState(const Storage& storage, Keys which) {
  const Schema& schema = storage.schema();
  StateImage image;
  image.reserve(schema.keys().size());
  for (const KeyInfo& key : schema.keys()) {
    if (!IsAmong(key, which)) continue;
    KeyImage& saved = image.emplace_back();
    saved.name = key.name;
    saved.arity = key.indexes.size();
    if (!key.indexed()) {
      saved.values.push_back(schema.Unpack(storage.Read(key, nullptr).data(), key.type));
      continue;
    }
    const std::vector<Word> entries = storage.SortedEntries(key);
    saved.values.reserve(entries.size());
    for (std::size_t at = 0; at < entries.size(); at += WidthOf(key.type.value)) {
      for (const Type index : key.indexes) saved.values.push_back(schema.Unpack(&entries[at++], index));
      saved.values.push_back(schema.Unpack(&entries[at], key.type));
    }
  }
  return image;
}

void RestoreState(const StateImage& image, Storage& storage, Keys which, Losses& dropped) {
  const std::span<const KeyInfo> keys = storage.schema().keys();
  std::size_t likely = 0;
  for (const KeyImage& saved : image) {
    const KeyInfo* key =
        likely < keys.size() && keys[likely].name == saved.name ? &keys[likely] : storage.schema().Find(saved.name);
    if (key != nullptr) likely = key->id + 1;
    if (key == nullptr || !IsAmong(*key, which) || !RestoreKey(saved, *key, storage)) dropped.AddKey(saved.name);
  }
}

}  // namespace htn::engine
