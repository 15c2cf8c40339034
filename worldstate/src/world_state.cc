#include "htn/worldstate/world_state.h"

#include <absl/strings/str_cat.h>

namespace htn {
namespace {

using PackedRow = std::array<Word, kMaxIndexes>;

bool TryPack(const Schema& schema, std::initializer_list<ValueArg> indexes, const KeyInfo& key, Word* row) {
  if (indexes.size() != key.indexes.size()) return false;
  for (std::size_t i = 0; i < indexes.size(); ++i) {
    Cell cell;
    if (!schema.TryPack(indexes.begin()[i].value(), key.indexes[i], cell)) return false;
    row[i] = cell[0];
  }
  return true;
}

absl::Status CheckIndexes(const Schema& schema, const KeyInfo& key, std::span<const Value> indexes) {
  if (indexes.size() != key.indexes.size()) {
    return absl::InvalidArgumentError(absl::StrCat("key '", key.name, "' takes ", key.indexes.size(),
                                                   key.indexes.size() == 1 ? " index" : " indexes", ", not ",
                                                   indexes.size()));
  }
  for (std::size_t i = 0; i < indexes.size(); ++i) {
    if (const absl::Status status = schema.Check(indexes[i], key.indexes[i]); !status.ok()) {
      return absl::InvalidArgumentError(absl::StrCat("index ", i + 1, " of key '", key.name, "': ", status.message()));
    }
  }
  return absl::OkStatus();
}

Value ValueAt(const Storage& storage, const KeyInfo& key, const PackedRow& row) {
  return storage.schema().Unpack(storage.HolderOf(key).Read(key, row.data()).data(), key.type);
}

absl::Status Undeclared(KeyName key) { return absl::NotFoundError("no key " + key.ToString() + " is declared"); }

bool OverfillsOrdering(const Storage& storage, const Entry& entry) {
  if (entry.key->orderings.empty()) return false;
  const RowMap& table = storage.HolderOf(*entry.key).tables()[entry.key->slot];
  return table.size() >= Ordering::kMostEntries && entry.value[0] != 0 && *table.Find(entry.indexes) == 0;
}

}  // namespace

// An agent's state cannot be given away, so it is copied.
WorldState::WorldState(WorldState&& other) noexcept
    : storage_(other.hooks_ == nullptr ? std::move(other.storage_) : Storage(other.storage_)),
      revision_(other.revision_) {}

WorldState& WorldState::operator=(WorldState other) {
  if (hooks_ == nullptr) {
    storage_ = std::move(other.storage_);
    revision_ = other.revision_;
    return *this;
  }
  const bool same_schema = &schema() == &other.schema();
  for (const KeyInfo& key : other.schema().keys()) {
    if (key.name == "now" || key.name == "roll") continue;
    if (!key.indexed()) {
      same_schema ? Accept(Write({&key, nullptr, other.storage_.Read(key, nullptr)}))
                  : Set(key.name, *other.Get(key.name));
    } else if (!Clear(key.name)) {
      continue;
    } else if (same_schema) {
      const std::vector<Word> entries = other.storage_.SortedEntries(key);
      const std::size_t width = WidthOf(key.type.value);
      for (std::size_t at = 0; at < entries.size(); at += key.indexes.size() + width) {
        const Word* value = &entries[at + key.indexes.size()];
        Accept(Write({&key, &entries[at], {value[0], width == 2 ? value[1] : 0}}));
      }
    } else {
      for (const Row& row : other.Rows(key.name)) Accept(TrySet(key.name, row.indexes, row.value));
    }
  }
  return *this;
}

bool WorldState::Refuse(const absl::Status& status) {
  if (hooks_ != nullptr) hooks_->warn(*this, absl::StrCat("write refused: ", status.message()));
  return false;
}

bool WorldState::Set(KeyName key, std::initializer_list<ValueArg> indexes, const ValueArg& value) {
  PackedRow row;
  Entry entry{schema().Find(key), row.data(), {}};
  if (entry.key != nullptr && TryPack(schema(), indexes, *entry.key, row.data()) &&
      schema().TryPack(value.value(), entry.key->type, entry.value)) [[likely]] {
    return Accept(Write(entry));
  }
  std::vector<Value> values;
  for (const ValueArg& index : indexes) values.push_back(index.value());
  return Accept(TrySet(key, values, value.value()));
}

absl::Status WorldState::TrySet(KeyName key, std::span<const Value> indexes, const Value& value) {
  const KeyInfo* info = schema().Find(key);
  return info == nullptr ? Undeclared(key) : TrySet(*info, indexes, value);
}

absl::Status WorldState::Check(const KeyInfo& key, std::span<const Value> indexes, const Value& value) const {
  if (absl::Status status = CheckIndexes(schema(), key, indexes); !status.ok()) return status;
  if (const absl::Status status = schema().Check(value, key.type); !status.ok()) {
    return absl::InvalidArgumentError(absl::StrCat("key '", key.name, "': ", status.message()));
  }
  return absl::OkStatus();
}

absl::Status WorldState::TrySet(const KeyInfo& key, std::span<const Value> indexes, const Value& value) {
  PackedRow row;
  Entry entry{&key, row.data(), {}};
  const bool fits = schema().TryPack(indexes, key, row.data()) && schema().TryPack(value, key.type, entry.value);
  return fits ? Write(entry) : Check(key, indexes, value);
}

absl::Status WorldState::Write(const Entry& entry) {
  const bool is_text = entry.key->type.value == ValueType::kString;
  if (OverfillsOrdering(storage_, entry)) [[unlikely]] {
    return absl::ResourceExhaustedError(
        absl::StrCat("key '", entry.key->name, "' is at the limit of ", Ordering::kMostEntries, " true entries"));
  }
  absl::Status status;
  if ((watched_ & entry.key->change_bit()) != 0) {
    status = hooks_->write_watched(*this, entry);
  } else if (Store(entry)) {
    MarkChanged(*entry.key);
  }
  if (is_text) TidyStrings();
  return status;
}

bool WorldState::Store(const Entry& entry) {
  const ValueType type = entry.key->type.value;
  ++revision_;
  if (type != ValueType::kString) return !SameValue(type, storage_.Exchange(entry).data(), entry.value.data());
  const std::string_view text = TextOf(entry.value[0]);
  if (text == TextOf(storage_.Read(*entry.key, entry.indexes)[0])) return false;
  // The default's own text, so that the entry leaves its table.
  const bool is_default = text == TextOf(entry.key->initial_cell[0]);
  storage_.Exchange(
      {entry.key, entry.indexes, is_default ? entry.key->initial_cell : Cell{storage_.MakeStrings().Intern(text), 0}});
  return true;
}

bool WorldState::Clear(KeyName key) {
  const KeyInfo* info = schema().Find(key);
  if (info == nullptr) return Accept(Undeclared(key));
  if (!info->indexed()) return Accept(TrySet(*info, {}, info->initial));
  if ((watched_ & info->change_bit()) == 0) {
    // As if each of the `SortedEntries` were written.
    storage_.tables()[info->slot].ForEach([&](const Word* /*row*/, const Word* value) {
      const bool same = SameValue(info->type.value, value, info->initial_cell.data());
      if (!same) MarkChanged(*info);
      if (!same || info->type.value != ValueType::kString) ++revision_;
    });
    storage_.Clear(*info);
    ++revision_;
    return true;
  }
  // From the back, which an ordering drops without moving anything.
  const std::vector<Word> entries = storage_.HolderOf(*info).SortedEntries(*info);
  const std::size_t stride = info->indexes.size() + WidthOf(info->type.value);
  for (std::size_t end = entries.size(); end > 0; end -= stride) {
    if (!Accept(Write({info, &entries[end - stride], info->initial_cell}))) return false;
  }
  ++revision_;
  return true;
}

std::optional<Value> WorldState::Get(KeyName key, std::initializer_list<ValueArg> indexes) const {
  PackedRow row;
  const KeyInfo* info = schema().Find(key);
  if (info == nullptr || !TryPack(schema(), indexes, *info, row.data())) return std::nullopt;
  return ValueAt(storage_, *info, row);
}

std::optional<Value> WorldState::Get(KeyName key, std::span<const Value> indexes) const {
  PackedRow row;
  const KeyInfo* info = schema().Find(key);
  if (info == nullptr || !schema().TryPack(indexes, *info, row.data())) return std::nullopt;
  return ValueAt(storage_, *info, row);
}

std::vector<Row> WorldState::Rows(KeyName key) const {
  std::vector<Row> rows;
  const KeyInfo* info = schema().Find(key);
  if (info == nullptr || !info->indexed()) return rows;
  const std::vector<Word> entries = storage_.HolderOf(*info).SortedEntries(*info);
  for (std::size_t at = 0; at < entries.size(); at += WidthOf(info->type.value)) {
    Row& row = rows.emplace_back();
    for (const Type index : info->indexes) row.indexes.push_back(schema().Unpack(&entries[at++], index));
    row.value = schema().Unpack(&entries[at], info->type);
  }
  return rows;
}

}  // namespace htn
