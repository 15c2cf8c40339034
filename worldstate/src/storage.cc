#include "htn/worldstate/internal/storage.h"

#include <algorithm>
#include <utility>

namespace htn {
namespace {

// Ints are signed; every other index is not.
Word RankOf(Type type, Word index) {
  return type.value == ValueType::kInt ? index ^ Word { 1 } << 63 : index;
}

bool RowLess(std::span<const Type> types, const Word* left, const Word* right) {
  const std::size_t i = std::mismatch(left, left + types.size() - 1, right).first - left;
  return RankOf(types[i], left[i]) < RankOf(types[i], right[i]);
}

}  // namespace

Storage::Storage(std::shared_ptr<const Schema> schema, std::pmr::memory_resource* memory) : schema_(schema.get()) {
  MakeExtras(memory);
  extras_->schema = std::move(schema);
  extras_->words.assign(schema_->initial_words().begin(), schema_->initial_words().end());
  words_ = extras_->words.data();
}

Storage::Storage(const Schema& schema, Word* words, Storage* group, std::pmr::memory_resource* memory)
    : words_(words), schema_(&schema) {
  if (!schema.table_keys().empty() || schema.has_shared_keys()) {
    MakeExtras(memory);
    extras_->group = group;
  }
  Reset();
}

Storage::Storage(const Storage& other, bool with_shared) : Storage(other.schema_->shared_from_this()) {
  if (other.extras_ != nullptr) extras_->strings = other.extras_->strings;
  CopyKeys(other, /*shared=*/false);
  if (with_shared && schema_->has_shared_keys()) CopyKeys(other.group(), /*shared=*/true);
}

Storage::Storage(Storage&& other) noexcept
    : words_(other.words_), schema_(other.schema_), extras_(std::exchange(other.extras_, nullptr)) {}

Storage& Storage::operator=(Storage other) noexcept {
  std::swap(words_, other.words_);
  std::swap(schema_, other.schema_);
  std::swap(extras_, other.extras_);
  return *this;
}

Storage::~Storage() {
  if (extras_ != nullptr) std::pmr::polymorphic_allocator<>(extras_->tables.get_allocator()).delete_object(extras_);
}

void Storage::MakeExtras(std::pmr::memory_resource* memory) {
  extras_ = std::pmr::polymorphic_allocator<>(memory).new_object<Extras>(memory);
  extras_->tables.reserve(schema_->table_keys().size());
  for (const std::uint32_t id : schema_->table_keys()) {
    const KeyInfo& key = schema_->keys()[id];
    extras_->tables.emplace_back(key.indexes.size(), WidthOf(key.type.value), key.initial_cell, memory);
  }
  extras_->orderings.reserve(schema_->orderings().size());
  for (const OrderingInfo& ordering : schema_->orderings()) {
    extras_->orderings.emplace_back(schema_->keys()[ordering.key].indexes, ordering.given, memory);
  }
}

StringPool& Storage::MakeStrings() {
  if (extras_ == nullptr) MakeExtras(std::pmr::new_delete_resource());
  return extras_->strings;
}

void Storage::CopyKeys(const Storage& other, bool shared) {
  const std::size_t begin = shared ? schema_->own_words() : 0;
  const std::size_t end = shared ? schema_->initial_words().size() : schema_->own_words();
  std::copy(other.words_ + begin, other.words_ + end, words_ + begin);
  for (const std::uint32_t id : schema_->table_keys()) {
    const KeyInfo& key = schema_->keys()[id];
    if (key.shared != shared) continue;
    tables()[key.slot] = other.tables()[key.slot];
    for (const std::uint32_t ordering : key.orderings) orderings()[ordering] = other.orderings()[ordering];
  }
  if (!shared) return;
  // The group's texts are in another pool than the one that was copied.
  for (const KeyInfo& key : schema_->keys()) {
    if (!key.shared || key.type.value != ValueType::kString) continue;
    const std::vector<Word> entries = key.indexed() ? tables()[key.slot].Entries() : std::vector{words_[key.slot]};
    for (std::size_t at = 0; at < entries.size(); at += key.indexes.size() + 1) {
      Exchange({&key, &entries[at], {extras_->strings.Intern(TextOf(entries[at + key.indexes.size()])), 0}});
    }
  }
}

Cell Storage::Read(const KeyInfo& key, const Word* indexes) const {
  const Word* value = key.indexed() ? tables()[key.slot].Find(indexes) : words_ + key.slot;
  if (key.type.value == ValueType::kBool) return {Word{(*value & key.mask) != 0}, 0};
  return {value[0], WidthOf(key.type.value) == 2 ? value[1] : 0};
}

Cell Storage::Exchange(const Entry& entry) {
  const KeyInfo& key = *entry.key;
  if (key.indexed()) {
    const Cell old = tables()[key.slot].Exchange(entry.indexes, entry.value);
    if (old[0] != entry.value[0]) {
      for (const std::uint32_t ordering : key.orderings) orderings()[ordering].Update(entry.indexes, old[0] == 0);
    }
    return old;
  }
  const Cell old = Read(key, nullptr);
  Word* held = words_ + key.slot;
  held[0] = key.type.value == ValueType::kBool ? (held[0] & ~key.mask) | entry.value[0] * key.mask : entry.value[0];
  if (WidthOf(key.type.value) == 2) held[1] = entry.value[1];
  return old;
}

std::vector<Word> Storage::SortedEntries(const KeyInfo& key) const {
  const std::vector<Word> entries = tables()[key.slot].Entries();
  const std::size_t stride = key.indexes.size() + WidthOf(key.type.value);
  // Each row's place, after its first index, which nearly always settles the order.
  std::vector<std::pair<Word, const Word*>> rows;
  rows.reserve(entries.size() / stride);
  for (std::size_t at = 0; at < entries.size(); at += stride) {
    if (key.type.value != ValueType::kString ||
        !SameValue(key.type.value, &entries[at + key.indexes.size()], key.initial_cell.data())) {
      rows.emplace_back(RankOf(key.indexes[0], entries[at]), &entries[at]);
    }
  }
  const auto less = [&](const auto& left, const auto& right) {
    return left.first != right.first ? left.first < right.first : RowLess(key.indexes, left.second, right.second);
  };
  if (!std::ranges::is_sorted(rows, less)) std::ranges::sort(rows, less);
  std::vector<Word> sorted(rows.size() * stride);
  for (std::size_t at = 0; const auto& row : rows) {
    for (std::size_t i = 0; i < stride; ++i) sorted[at++] = row.second[i];
  }
  return sorted;
}

void Storage::Clear(const KeyInfo& key) {
  tables()[key.slot].Clear();
  for (const std::uint32_t ordering : key.orderings) orderings()[ordering].Clear();
}

void Storage::Reset() {
  const std::size_t count = &group() == this ? schema_->initial_words().size() : schema_->own_words();
  std::copy_n(schema_->initial_words().begin(), count, words_);
  if (extras_ == nullptr) return;
  for (RowMap& table : extras_->tables) table.Clear();
  for (Ordering& ordering : extras_->orderings) ordering.Clear();
}

void Storage::CollectStrings(std::vector<Word> roots) {
  for (const KeyInfo& key : schema_->keys()) {
    if (key.type.value != ValueType::kString || &HolderOf(key) != this) continue;
    const std::vector<Word> entries = key.indexed() ? tables()[key.slot].Entries() : std::vector{words_[key.slot]};
    roots.insert(roots.end(), entries.begin(), entries.end());
  }
  extras_->strings.Keep(std::move(roots));
}

}  // namespace htn
