// The general way to read and write: find the entry that handles and indexes name, then check and pack its value.
#pragma once

#include <array>
#include <optional>

#include "context.h"

namespace htn::c {

enum class Access : std::uint8_t { kRead, kWrite };

/// One entry of one state.
struct Target {
  WorldState* state = nullptr;
  const KeyInfo* key = nullptr;
  std::array<Word, kMaxIndexes> indexes;
};

/// Null unless the key held a `T` when it was last used.
template <class T>
const KeyHandle* PeekKey(const htn_context* context, htn_key key) {
  const std::uint64_t index = PlaceOf(Kind::kKey, key);
  const bool fits = context != nullptr && index < context->keys.size() && context->keys[index].type == kTypeOf<T>;
  return fits ? &context->keys[index].handle : nullptr;
}

/// Notes where the key lies in this schema, for the fast forms.
void Remember(KeyEntry& entry, const Schema& schema, const KeyInfo& key);

/// Fills in the target's state and key; `LocateEntry` also its indexes.
htn_status Locate(htn_context* context, Access access, htn_state state, htn_key key, Target& target);
htn_status LocateEntry(htn_context* context, Access access, htn_state state, htn_key key, const htn_value* indexes,
                       std::size_t index_count, Target& target);

/// With `commit` false, it only checks.
htn_status Write(htn_context* context, const Target& target, const htn_value& value, bool commit);

/// Adds the value to `handout`.
htn_status Read(htn_context* context, const Target& target, std::optional<ValueType> wanted, Handout& handout);

}  // namespace htn::c
