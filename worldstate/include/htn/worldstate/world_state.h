// What one agent knows: a value for each declared key, and a revision.
#pragma once

#include <absl/status/status.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "htn/worldstate/internal/storage.h"
#include "htn/worldstate/key.h"
#include "htn/worldstate/schema.h"

namespace htn {

/// An entry of an indexed key.
struct Row {
  std::vector<Value> indexes;
  Value value;
};

/// Types are locked: a write to an undeclared key, of another type, of a NaN or of a tag outside the key's enum is
/// refused and changes nothing. Every other write bumps the revision, also one that stores the value already there.
/// One thread at a time may use a state.
class WorldState {
 public:
  /// Every key at its default. A Domain gives the schema.
  explicit WorldState(std::shared_ptr<const Schema> schema) : storage_(std::move(schema)) {}

  /// A copy belongs to no agent.
  WorldState(const WorldState& other) : storage_(other.storage_), revision_(other.revision_) {}
  WorldState(WorldState&& other) noexcept;

  /// An agent's state takes the values as writes, `now` and `roll` aside.
  WorldState& operator=(WorldState other);
  ~WorldState() = default;

  const Schema& schema() const { return storage_.schema(); }
  std::uint64_t revision() const { return revision_; }

  /// False if the write is refused; an agent's sink then gets a warning with the cause.
  bool Set(KeyName key, const ValueArg& value) { return Accept(TrySet(key, {}, value.value())); }
  bool Set(KeyName key, std::initializer_list<ValueArg> indexes, const ValueArg& value);

  /// Gives the cause of a refusal instead of warning.
  absl::Status TrySet(KeyName key, std::span<const Value> indexes, const Value& value);
  absl::Status TrySet(const KeyInfo& key, std::span<const Value> indexes, const Value& value);

  /// Whether `TrySet` would accept these types and values.
  absl::Status Check(const KeyInfo& key, std::span<const Value> indexes, const Value& value) const;

  /// Writes the default to every entry of a key.
  bool Clear(KeyName key);

  /// Empty for an undeclared key, or for indexes that do not fit it.
  std::optional<Value> Get(KeyName key, std::initializer_list<ValueArg> indexes = {}) const;
  std::optional<Value> Get(KeyName key, std::span<const Value> indexes) const;

  /// The entries of an indexed key that do not hold its default, in index order.
  std::vector<Row> Rows(KeyName key) const;

  /// The fast forms: `Set(health, 0.5F)`, `Set(position, {enemy}, point)`, `Get(position, {enemy})`.
  template <class T>
  bool Set(const Key<T>& key, const std::type_identity_t<T>& value);
  template <class T, class... Indexes>
  bool Set(const Key<T, Indexes...>& key, const std::type_identity_t<std::tuple<Indexes...>>& indexes,
           const std::type_identity_t<T>& value);
  template <class T, class... Indexes>
  std::optional<T> Get(const Key<T, Indexes...>& key,
                       const std::type_identity_t<std::tuple<Indexes...>>& indexes = {}) const;

  // The rest is for the engine.

  /// How an agent hears about its state.
  struct Hooks {
    absl::Status (*write_watched)(WorldState&, const Entry&);  ///< Makes, puts off or refuses the write.
    void (*warn)(WorldState&, std::string message);
    void (*collect_strings)(WorldState&);
  };

  Storage& storage() { return storage_; }
  const Storage& storage() const { return storage_; }

  /// The inline halves of the fast forms, for a plain key of type `T`. `SetDirect` is false, and writes nothing, where
  /// the full checks are needed. `GetDirect` needs `IsDirect`.
  bool IsDirect(const KeyHandle& key) const { return key.fingerprint == schema().fingerprint(); }
  template <class T>
  bool SetDirect(const KeyHandle& key, const T& value);
  template <class T>
  T GetDirect(const KeyHandle& key) const;

  /// Stores a checked entry and bumps the revision. Says whether the value changed, and leaves the key's bit alone.
  bool Store(const Entry& entry);

  /// Makes a checked write as the host would. A String need not be pooled.
  absl::Status Write(const Entry& entry);

  /// Frees texts that nothing refers to any more, when there are enough of them.
  void TidyStrings() {
    if (storage_.WorthCollectingStrings()) [[unlikely]]
      hooks_ != nullptr ? hooks_->collect_strings(*this) : storage_.CollectStrings({});
  }

  void MarkChanged(const KeyInfo& key) { storage_.words()[key.id / 64] |= key.change_bit(); }

 protected:
  WorldState(Storage storage, const Hooks* hooks) : storage_(std::move(storage)), hooks_(hooks) {}

  Storage storage_;
  std::uint64_t revision_ = 0;
  Word watched_ = 0;  // Change bits of the keys whose writes go to the hooks.
  const Hooks* hooks_ = nullptr;

 private:
  bool Accept(const absl::Status& status) { return status.ok() || Refuse(status); }
  bool Refuse(const absl::Status& status);

  // Null unless this state has the key, and the indexes fit it.
  template <class... Indexes>
  const KeyInfo* Locate(const KeyHandle& key, std::array<Word, sizeof...(Indexes)>& row,
                        const Indexes&... indexes) const;
  template <class T, class... Indexes>
  bool SetEntry(const KeyHandle& key, const T& value, const Indexes&... indexes);
  template <class T, class... Indexes>
  std::optional<T> GetEntry(const KeyHandle& key, const Indexes&... indexes) const;
};

template <class T>
[[gnu::always_inline]] inline bool WorldState::SetDirect(const KeyHandle& key, const T& value) {
  if (!IsDirect(key) || (watched_ & key.change_bit) != 0 || HoldsNan(value)) [[unlikely]]
    return false;
  Word* words = storage_.words();
  Cell cell = ToCell(value);
  if constexpr (std::is_same_v<T, bool>) cell[0] = (words[key.slot] & ~key.mask) | cell[0] * key.mask;
  const bool changed = !SameValue(kTypeOf<T>, words + key.slot, cell.data());
  std::copy_n(cell.begin(), WidthOf(kTypeOf<T>), words + key.slot);
  words[key.id / 64] |= changed ? key.change_bit : 0;
  ++revision_;
  return true;
}

template <class T>
T WorldState::GetDirect(const KeyHandle& key) const {
  if constexpr (std::is_same_v<T, bool>) {
    return (storage_.words()[key.slot] & key.mask) != 0;
  } else {
    return FromWords<T>(storage_.words() + key.slot);
  }
}

template <class... Indexes>
const KeyInfo* WorldState::Locate(const KeyHandle& key, std::array<Word, sizeof...(Indexes)>& row,
                                  const Indexes&... indexes) const {
  if (IsDirect(key)) {
    row = {ToCell(indexes)[0]...};
    return &schema().keys()[key.id];
  }
  const KeyInfo* info = schema().KeyOf(key);
  std::size_t at = 0;
  [[maybe_unused]] const auto pack = [&](const auto& index) {
    Cell cell;
    const bool fits = schema().TryPack(index, info->indexes[at], cell);
    row[at++] = cell[0];
    return fits;
  };
  return info != nullptr && info->indexes.size() == row.size() && (pack(indexes) && ...) ? info : nullptr;
}

template <class T, class... Indexes>
[[gnu::noinline]] bool WorldState::SetEntry(const KeyHandle& key, const T& value, const Indexes&... indexes) {
  std::array<Word, sizeof...(Indexes)> row;
  Entry entry{Locate(key, row, indexes...), row.data(), {}};
  if (entry.key != nullptr && schema().TryPack(value, entry.key->type, entry.value)) [[likely]]
    return Accept(Write(entry));
  return Set(key.name, {indexes...}, value);  // For the cause.
}

template <class T, class... Indexes>
[[gnu::noinline]] std::optional<T> WorldState::GetEntry(const KeyHandle& key, const Indexes&... indexes) const {
  std::array<Word, sizeof...(Indexes)> row;
  const KeyInfo* info = Locate(key, row, indexes...);
  if (info == nullptr || info->type.value != kTypeOf<T>) return std::nullopt;
  const Cell cell = storage_.HolderOf(*info).Read(*info, row.data());
  if constexpr (std::is_same_v<T, Tag>) {
    if (info->type.is_enum()) return schema().MemberTag(info->type.enumeration, cell[0]);
  }
  return FromWords<T>(cell.data());
}

template <class T>
bool WorldState::Set(const Key<T>& key, const std::type_identity_t<T>& value) {
  if constexpr (std::is_same_v<T, std::string>) {
    return SetEntry(key, value);
  } else {
    if (SetDirect(key, value)) [[likely]]
      return true;
    return SetEntry(key, T(value));  // A copy, so that the caller's may stay in a register.
  }
}

template <class T, class... Indexes>
bool WorldState::Set(const Key<T, Indexes...>& key, const std::type_identity_t<std::tuple<Indexes...>>& indexes,
                     const std::type_identity_t<T>& value) {
  return std::apply([&](const Indexes&... index) { return SetEntry(key, value, index...); }, indexes);
}

template <class T, class... Indexes>
std::optional<T> WorldState::Get(const Key<T, Indexes...>& key,
                                 const std::type_identity_t<std::tuple<Indexes...>>& indexes) const {
  return std::apply(
      [&](const Indexes&... index) -> std::optional<T> {
        if (!IsDirect(key)) [[unlikely]]
          return GetEntry<T>(key, index...);
        if constexpr (sizeof...(Indexes) > 0) {
          const std::array<Word, sizeof...(Indexes)> row{ToCell(index)[0]...};
          return FromWords<T>(storage_.tables()[key.slot].Find(row.data()));
        } else {
          return GetDirect<T>(key);
        }
      },
      indexes);
}

}  // namespace htn
