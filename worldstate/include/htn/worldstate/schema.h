// The keys that a WorldState has, and where each one lies.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "htn/worldstate/declarations.h"
#include "htn/worldstate/internal/string_pool.h"
#include "htn/worldstate/internal/word.h"
#include "htn/worldstate/key.h"
#include "htn/worldstate/text.h"

namespace htn {

struct KeyInfo : KeyDeclaration {
  std::uint32_t id = 0;
  Tag crc;                 ///< Of its name.
  std::uint32_t slot = 0;  ///< The first word of a plain key; the table of an indexed one.
  Word mask = ~Word{0};    ///< The bits of that word that are this key's: plain Bools share words.
  Cell initial_cell{};
  std::vector<std::uint32_t> orderings;

  bool indexed() const { return !indexes.empty(); }
  Word change_bit() const { return Word{1} << (id % 64); }
};

/// A way in which a Bool key's true entries are listed: by the indexes in `given`, a bit for each.
struct OrderingInfo {
  std::uint32_t key = 0;
  std::uint32_t given = 0;
};

/// Always held by a `shared_ptr`, and never changed once a state has been made from it.
class Schema : public std::enable_shared_from_this<Schema> {
 public:
  /// The declarations must be consistent, as the compiler's are. A key's id is its place in `keys`.
  Schema(std::vector<EnumDeclaration> enums, std::vector<KeyDeclaration> keys, std::span<const std::string> tags = {});
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;

  std::span<const KeyInfo> keys() const { return keys_; }
  std::span<const EnumDeclaration> enums() const { return enums_; }
  const TagNames& tag_names() const { return tag_names_; }

  /// Null for an undeclared key.
  const KeyInfo* Find(KeyName name) const;

  /// A handle for fast access: `Resolve<float>("health")`, `Resolve<Vector3, EntityId>("position")`. Fails if the key
  /// is not declared with just those types.
  template <class T, class... Indexes>
  absl::StatusOr<Key<T, Indexes...>> Resolve(KeyName name) const {
    const std::array<ValueType, sizeof...(Indexes)> indexes{kTypeOf<Indexes>...};
    absl::StatusOr<KeyHandle> handle = Resolve(name, kTypeOf<T>, indexes);
    if (!handle.ok()) return handle.status();
    return Key<T, Indexes...>{*handle};
  }
  absl::StatusOr<KeyHandle> Resolve(KeyName name, ValueType type, std::span<const ValueType> indexes) const;

  /// An enum's name, or the type's.
  std::string_view NameOf(Type type) const;

  /// A value as the language writes it: an enum's member is its bare name. `names` spells tags that the domain lacks.
  std::string Format(const Value& value, Type type, const TagNames* names = nullptr) const;

  /// Why `value` cannot be held as a `type`: it has another type, is a NaN or is outside the enum.
  absl::Status Check(const Value& value, Type type) const;

  // The rest is for the engine.

  KeyHandle HandleOf(const KeyInfo& key) const;

  /// Null if the handle is from another schema, and this one lacks its key.
  const KeyInfo* KeyOf(const KeyHandle& handle) const {
    return handle.id < keys_.size() && keys_[handle.id].crc == handle.name ? &keys_[handle.id] : Find(handle.name);
  }

  /// Packs a value, or is false if `Check` would refuse it. A String is not pooled: the cell points at `value`'s text.
  template <class T>
  bool TryPack(const T& value, Type type, Cell& cell) const;

  /// The same for the indexes of a key.
  bool TryPack(std::span<const Value> indexes, const KeyInfo& key, Word* row) const;

  /// Packs a value that passes `Check`.
  Cell Pack(const Value& value, Type type, StringPool* strings) const;
  Value Unpack(const Word* words, Type type) const;

  /// kNoId for a tag that is not a member.
  std::uint32_t MemberNumber(std::uint32_t enumeration, Tag tag) const;
  Tag MemberTag(std::uint32_t enumeration, Word number) const { return member_tags_[enumeration][number]; }

  /// Has every state keep this ordering, and gives its number. Only before the first state is made.
  std::uint32_t AddOrdering(OrderingInfo ordering);
  std::span<const OrderingInfo> orderings() const { return orderings_; }

  /// A state's words are a bit for each key, which says that it changed; its own keys; then the shared ones.
  std::uint32_t change_words() const { return change_words_; }
  std::uint32_t own_words() const { return own_words_; }
  std::span<const Word> initial_words() const { return initial_words_; }
  std::span<const std::uint32_t> table_keys() const { return table_keys_; }
  bool has_shared_keys() const { return has_shared_keys_; }

  /// Equal for two schemas whose handles are interchangeable. Never zero.
  Word fingerprint() const { return fingerprint_; }

 private:
  void LayOut(bool shared);

  Word fingerprint_ = 0;
  std::uint32_t change_words_ = 0;
  std::uint32_t own_words_ = 0;
  bool has_shared_keys_ = false;
  std::vector<KeyInfo> keys_;
  std::vector<EnumDeclaration> enums_;
  std::vector<std::vector<Tag>> member_tags_;
  std::vector<absl::flat_hash_map<std::uint32_t, std::uint32_t>> member_numbers_;
  absl::flat_hash_map<absl::string_view, std::uint32_t> by_name_;
  absl::flat_hash_map<std::uint32_t, std::uint32_t> by_crc_;
  std::vector<Word> initial_words_;
  std::vector<std::uint32_t> table_keys_;
  std::vector<OrderingInfo> orderings_;
  TagNames tag_names_;
  StringPool strings_;
};

template <class T>
[[gnu::always_inline]] inline bool Schema::TryPack(const T& value, Type type, Cell& cell) const {
  if constexpr (std::is_same_v<T, Value>) {
    return boost::variant2::visit([&](const auto& held) { return TryPack(held, type, cell); }, value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    cell = {WordOf(&value), 0};
    return type.value == ValueType::kString;
  } else {
    cell = ToCell(value);
    if constexpr (std::is_same_v<T, Tag>) {
      if (type.is_enum()) return (cell[0] = MemberNumber(type.enumeration, value)) != kNoId;
    }
    return type.value == kTypeOf<T> && !HoldsNan(value);
  }
}

}  // namespace htn
