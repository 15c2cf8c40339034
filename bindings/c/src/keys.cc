// Reading and writing states. Each fast form tries an agent's words first, and otherwise goes the general way.
#include <absl/strings/str_cat.h>

#include "context.h"

namespace htn::c {
namespace {

enum class Access : std::uint8_t { kRead, kWrite };

// One entry of one state.
struct Target {
  WorldState* state = nullptr;
  const KeyInfo* key = nullptr;
  std::array<Word, kMaxIndexes> indexes;
};

void Remember(KeyEntry& entry, const Schema& schema, const KeyInfo& key) {
  if (entry.fingerprint == schema.fingerprint()) return;
  entry.fingerprint = schema.fingerprint();
  entry.handle = schema.HandleOf(key);
  if (key.indexed()) entry.handle.fingerprint = 0;
  entry.type = key.type.value;
}

htn_status Locate(htn_context* context, Access access, htn_state state, htn_key key, Target& target) {
  target.state = context->FindState(state);
  if (target.state == nullptr) return Failure(context);
  if (PlaceOf(Kind::kKey, key) >= context->keys.size()) return context->RefuseHandle(key, Kind::kKey);
  KeyEntry& entry = context->keys[PlaceOf(Kind::kKey, key)];
  const Schema& schema = target.state->schema();
  target.key = schema.KeyOf(entry.handle);
  if (target.key == nullptr)
    return context->Fail(HTN_ERROR_NAME, absl::StrCat("the state's domain declares no key '", entry.name, "'"));
  Remember(entry, schema, *target.key);
  if (KindOf(state) == Kind::kShared && !target.key->shared)
    return context->Fail(HTN_ERROR_ARGUMENT, absl::StrCat("key '", entry.name, "' is not shared"));
  if (access == Access::kWrite && context->query != nullptr)
    return context->Fail(HTN_ERROR_CALLBACK, "an extern may not write");
  return HTN_OK;
}

// For anything but a String.
bool TryPack(const Schema& schema, const htn_value& value, Type type, Cell& cell) {
  return IsType(value.type) && WithType(value.type, [&]<class T>() {
           if constexpr (std::is_same_v<T, std::string>) {
             return false;
           } else {
             return schema.TryPack(Load<T>(&value.as), type, cell);
           }
         });
}

[[gnu::noinline]] htn_status RefuseIndexes(htn_context* context, const Target& target, const htn_value* indexes) {
  std::vector<Value> values;
  if (!context->ToValues("index", indexes, target.key->indexes.size(), values)) return Failure(context);
  return context->Fail(HTN_ERROR_TYPE, target.state->Check(*target.key, values, target.key->initial));
}

htn_status LocateEntry(htn_context* context, Access access, htn_state state, htn_key key, const htn_value* indexes,
                       std::size_t index_count, Target& target) {
  if (Locate(context, access, state, key, target) != HTN_OK) return Failure(context);
  if (index_count != target.key->indexes.size()) {
    return context->Fail(HTN_ERROR_TYPE, absl::StrCat("the index count of key '", target.key->name, "' is ",
                                                      target.key->indexes.size(), ", not ", index_count));
  }
  for (std::size_t i = 0; i < index_count; ++i) {
    Cell cell;
    if (!TryPack(target.state->schema(), indexes[i], target.key->indexes[i], cell))
      return RefuseIndexes(context, target, indexes);
    target.indexes[i] = cell[0];
  }
  return HTN_OK;
}

htn_status Commit(htn_context* context, const Target& target, Cell value) {
  const absl::Status status = target.state->Write({target.key, target.indexes.data(), value});
  return status.ok() ? HTN_OK : context->Fail(HTN_ERROR_ARGUMENT, status);
}

// With `commit` false, it only checks.
htn_status Write(htn_context* context, const Target& target, const htn_value& value, bool commit) {
  const Schema& schema = target.state->schema();
  Cell cell;
  if (TryPack(schema, value, target.key->type, cell)) return commit ? Commit(context, target, cell) : HTN_OK;
  const absl::StatusOr<Value> converted = ToValue(value);
  if (!converted.ok()) return context->Fail(HTN_ERROR_TYPE, converted.status());
  if (schema.TryPack(*converted, target.key->type, cell)) return commit ? Commit(context, target, cell) : HTN_OK;
  return context->Fail(HTN_ERROR_TYPE, absl::StrCat("key '", target.key->name,
                                                    "': ", schema.Check(*converted, target.key->type).message()));
}

// Adds the value to `handout`.
htn_status Read(htn_context* context, const Target& target, std::optional<ValueType> wanted, Handout& handout) {
  const KeyInfo& key = *target.key;
  if (wanted && *wanted != key.type.value) {
    return context->Fail(HTN_ERROR_TYPE,
                         absl::StrCat("key '", key.name, "' holds ", std::string(TypeName(key.type.value)), ", not ",
                                      std::string(TypeName(*wanted))));
  }
  const Cell cell = target.state->storage().HolderOf(key).Read(key, target.indexes.data());
  handout.Add(target.state->schema().Unpack(cell.data(), key.type));
  return HTN_OK;
}

[[gnu::noinline]] htn_status SetAny(htn_context* context, const char* function, htn_state state, htn_key key,
                                    const htn_value* indexes, std::size_t index_count, const htn_value* value) {
  Target target;
  if (!Enter(context, function, {{"indexes", indexes, index_count}, {"value", value}}) ||
      LocateEntry(context, Access::kWrite, state, key, indexes, index_count, target) != HTN_OK) {
    return Failure(context);
  }
  return Write(context, target, *value, /*commit=*/true);
}

template <class T>
[[gnu::noinline]] htn_status SetSlowly(htn_context* context, htn_state state, htn_key key, T value,
                                       const char* function) {
  const htn_value wrapped = MakeValue<T>(value);
  return SetAny(context, function, state, key, nullptr, 0, &wrapped);
}

template <class T>
[[gnu::noinline]] htn_status GetSlowly(htn_context* context, htn_state state, htn_key key, void* value,
                                       const char* function) {
  Target target;
  if (!Enter(context, function, {{"value", value}}) ||
      LocateEntry(context, Access::kRead, state, key, nullptr, 0, target) != HTN_OK ||
      Read(context, target, kTypeOf<T>, context->got_plain) != HTN_OK) {
    return Failure(context);
  }
  Store(value, 0, Load<T>(&context->got_plain.values.back().as));
  context->got_plain.values.clear();
  return HTN_OK;
}

// Null unless the key held a `T` when it was last used.
template <class T>
const KeyHandle* PeekKey(const htn_context* context, htn_key key) {
  const std::uint64_t index = PlaceOf(Kind::kKey, key);
  const bool fits = context != nullptr && index < context->keys.size() && context->keys[index].type == kTypeOf<T>;
  return fits ? &context->keys[index].handle : nullptr;
}

template <class T>
[[gnu::always_inline]] inline htn_status SetPlain(htn_context* context, htn_state state, htn_key key, T value,
                                                  const char* function) {
  if (const KeyHandle* handle = PeekKey<T>(context, key); handle != nullptr && context->query == nullptr) [[likely]] {
    if (WorldState* agent = context->PeekAgent(state); agent != nullptr && agent->SetDirect(*handle, value)) [[likely]]
      return HTN_OK;
  }
  return SetSlowly(context, state, key, value, function);
}

template <class T>
[[gnu::always_inline]] inline htn_status GetPlain(htn_context* context, htn_state state, htn_key key, void* value,
                                                  const char* function) {
  if (const KeyHandle* handle = PeekKey<T>(context, key); handle != nullptr && value != nullptr) [[likely]] {
    if (const WorldState* agent = context->PeekAgent(state); agent != nullptr && agent->IsDirect(*handle)) [[likely]] {
      Store(value, 0, agent->GetDirect<T>(*handle));
      return HTN_OK;
    }
  }
  return GetSlowly<T>(context, state, key, value, function);
}

bool EnterBatch(htn_context* context, const char* function, const htn_batch* batch, const void* values) {
  if (!Enter(context, function, {{"batch", batch}}) ||
      !Enter(context, function,
             {{"states", batch->states, batch->count},
              {"indexes", batch->indexes, batch->index_count == 0 ? 0 : batch->count},
              {"values", values, batch->count}})) {
    return false;
  }
  if (!IsType(batch->type)) context->Fail(HTN_ERROR_TYPE, absl::StrCat(batch->type, " is not an htn_type"));
  return IsType(batch->type);
}

htn_status LocateInBatch(htn_context* context, Access access, const htn_batch& batch, std::size_t i, Target& target) {
  return LocateEntry(context, access, batch.states[i], batch.key, batch.indexes + i * batch.index_count,
                     batch.index_count, target);
}

htn_status FailAtEntry(htn_context* context, std::size_t i) {
  absl::StrAppend(&context->message, " (at [", i, "] of the batch)");
  return Failure(context);
}

[[gnu::noinline]] htn_status WriteEntry(htn_context* context, const htn_batch& batch, std::size_t i,
                                        const htn_value& value, bool commit) {
  Target target;
  if (LocateInBatch(context, Access::kWrite, batch, i, target) != HTN_OK) return FailAtEntry(context, i);
  // Only an agent refuses these, and only as it is written.
  if (target.key->id <= model::kRollKey)
    return context->Fail(HTN_ERROR_ARGUMENT, absl::StrCat("a batch cannot write '", target.key->name, "'"));
  return Write(context, target, value, commit) == HTN_OK ? HTN_OK : FailAtEntry(context, i);
}

[[gnu::noinline]] htn_status ReadEntry(htn_context* context, const htn_batch& batch, std::size_t i) {
  Target target;
  const bool read = LocateInBatch(context, Access::kRead, batch, i, target) == HTN_OK &&
                    Read(context, target, static_cast<ValueType>(batch.type), context->got_batch) == HTN_OK;
  return read ? HTN_OK : FailAtEntry(context, i);
}

// A copy, which stays in registers. It is direct in no state if the batch must go the general way.
template <class T>
KeyHandle HandleForBatch(const htn_context* context, const htn_batch& batch) {
  const KeyHandle* handle = PeekKey<T>(context, batch.key);
  const bool plain = handle != nullptr && batch.index_count == 0 && handle->id > model::kRollKey;
  return plain && context->query == nullptr ? *handle : KeyHandle();
}

template <class T>
htn_status SetBatch(htn_context* context, const htn_batch batch, const void* values) {
  const KeyHandle handle = HandleForBatch<T>(context, batch);
  const std::span<const engine::Slot> slots = context->core->slots;
  for (std::size_t i = 0; i < batch.count; ++i) {
    const WorldState* agent = AgentIn(slots, batch.states[i]);
    if (agent != nullptr && agent->IsDirect(handle) && !HoldsNan(Load<T>(values, i))) [[likely]]
      continue;
    if (WriteEntry(context, batch, i, MakeValue<T>(Load<T>(values, i)), /*commit=*/false) != HTN_OK)
      return Failure(context);
  }
  for (std::size_t i = 0; i < batch.count; ++i) {
    if constexpr (!std::is_same_v<T, std::string>) {
      WorldState* agent = AgentIn(slots, batch.states[i]);
      if (agent != nullptr && agent->SetDirect(handle, Load<T>(values, i))) [[likely]]
        continue;
    }
    WriteEntry(context, batch, i, MakeValue<T>(Load<T>(values, i)), /*commit=*/true);
  }
  return HTN_OK;
}

template <class T>
htn_status GetBatch(htn_context* context, const htn_batch batch, void* values) {
  const KeyHandle handle = HandleForBatch<T>(context, batch);
  const std::span<const engine::Slot> slots = context->core->slots;
  for (std::size_t i = 0; i < batch.count; ++i) {
    if constexpr (!std::is_same_v<T, std::string>) {
      const WorldState* agent = AgentIn(slots, batch.states[i]);
      if (agent != nullptr && agent->IsDirect(handle)) [[likely]] {
        Store(values, i, agent->GetDirect<T>(handle));
        continue;
      }
    }
    if (ReadEntry(context, batch, i) != HTN_OK) return Failure(context);
    Store(values, i, Load<T>(&context->got_batch.values.back().as));
  }
  return HTN_OK;
}

}  // namespace

extern "C" {

htn_status htn_find_key(htn_context* context, htn_domain domain, const char* name, htn_key* key) {
  if (!Enter(context, __func__, {{"name", name}, {"key", key}})) return Failure(context);
  const std::shared_ptr<const Domain> found = context->FindDomain(domain);
  if (found == nullptr) return Failure(context);
  const KeyInfo* info = found->schema()->Find(name);
  if (info == nullptr) return context->Fail(HTN_ERROR_NAME, absl::StrCat("the domain declares no key '", name, "'"));
  const auto [known, is_new] =
      context->keys_by_name.try_emplace(context->Intern(name), Pack(Kind::kKey, context->keys.size()));
  if (is_new) {
    context->keys.push_back({.handle = {.name = Tag(name)}, .name = known->first});
    Remember(context->keys.back(), *found->schema(), *info);
  }
  *key = known->second;
  return HTN_OK;
}

htn_status htn_set(htn_context* context, htn_state state, htn_key key, const htn_value* indexes, size_t index_count,
                   const htn_value* value) {
  return SetAny(context, __func__, state, key, indexes, index_count, value);
}

htn_status htn_get(htn_context* context, htn_state state, htn_key key, const htn_value* indexes, size_t index_count,
                   htn_value* value) {
  Target target;
  if (!Enter(context, __func__, {{"indexes", indexes, index_count}, {"value", value}}) ||
      LocateEntry(context, Access::kRead, state, key, indexes, index_count, target) != HTN_OK) {
    return Failure(context);
  }
  context->got.Clear();
  if (Read(context, target, std::nullopt, context->got) != HTN_OK) return Failure(context);
  *value = context->got.values.back();
  return HTN_OK;
}

htn_status htn_set_bool(htn_context* context, htn_state state, htn_key key, htn_bool value) {
  return SetPlain(context, state, key, value != 0, __func__);
}
htn_status htn_set_int(htn_context* context, htn_state state, htn_key key, int64_t value) {
  return SetPlain(context, state, key, value, __func__);
}
htn_status htn_set_float(htn_context* context, htn_state state, htn_key key, float value) {
  return SetPlain(context, state, key, value, __func__);
}
htn_status htn_set_vector3(htn_context* context, htn_state state, htn_key key, htn_vector3 value) {
  return SetPlain(context, state, key, Vector3{value.x, value.y, value.z}, __func__);
}
htn_status htn_set_entity(htn_context* context, htn_state state, htn_key key, htn_entity value) {
  return SetPlain(context, state, key, EntityId{value}, __func__);
}
htn_status htn_set_tag(htn_context* context, htn_state state, htn_key key, htn_tag value) {
  return SetPlain(context, state, key, Tag::FromCrc(value), __func__);
}

htn_status htn_get_bool(htn_context* context, htn_state state, htn_key key, htn_bool* value) {
  return GetPlain<bool>(context, state, key, value, __func__);
}
htn_status htn_get_int(htn_context* context, htn_state state, htn_key key, int64_t* value) {
  return GetPlain<std::int64_t>(context, state, key, value, __func__);
}
htn_status htn_get_float(htn_context* context, htn_state state, htn_key key, float* value) {
  return GetPlain<float>(context, state, key, value, __func__);
}
htn_status htn_get_vector3(htn_context* context, htn_state state, htn_key key, htn_vector3* value) {
  return GetPlain<Vector3>(context, state, key, value, __func__);
}
htn_status htn_get_entity(htn_context* context, htn_state state, htn_key key, htn_entity* value) {
  return GetPlain<EntityId>(context, state, key, value, __func__);
}
htn_status htn_get_tag(htn_context* context, htn_state state, htn_key key, htn_tag* value) {
  return GetPlain<Tag>(context, state, key, value, __func__);
}

htn_status htn_set_batch(htn_context* context, const htn_batch* batch, const void* values) {
  if (!EnterBatch(context, __func__, batch, values)) return Failure(context);
  return WithType(batch->type, [&]<class T>() { return SetBatch<T>(context, *batch, values); });
}

htn_status htn_get_batch(htn_context* context, const htn_batch* batch, void* values) {
  if (!EnterBatch(context, __func__, batch, values)) return Failure(context);
  context->got_batch.Clear();
  return WithType(batch->type, [&]<class T>() { return GetBatch<T>(context, *batch, values); });
}

htn_status htn_get_rows(htn_context* context, htn_state state, htn_key key, const htn_value** values,
                        size_t* row_count) {
  Target target;
  if (!Enter(context, __func__, {{"values", values}, {"row_count", row_count}}) ||
      Locate(context, Access::kRead, state, key, target) != HTN_OK) {
    return Failure(context);
  }
  if (!target.key->indexed()) return context->Fail(HTN_ERROR_TYPE, "key '" + target.key->name + "' has no indexes");
  const std::vector<Row> rows = target.state->Rows(target.key->name);
  context->got_rows.Clear();
  for (const Row& row : rows) {
    for (const Value& index : row.indexes) context->got_rows.Add(index);
    context->got_rows.Add(row.value);
  }
  *values = context->got_rows.values.data();
  *row_count = rows.size();
  return HTN_OK;
}

htn_status htn_clear(htn_context* context, htn_state state, htn_key key) {
  Target target;
  if (!Enter(context, __func__) || Locate(context, Access::kWrite, state, key, target) != HTN_OK)
    return Failure(context);
  if (target.key->indexed()) {
    target.state->Clear(target.key->name);
    return HTN_OK;
  }
  const absl::Status status = target.state->TrySet(*target.key, {}, target.key->initial);
  return status.ok() ? HTN_OK : context->Fail(HTN_ERROR_ARGUMENT, status);
}

htn_status htn_get_revision(htn_context* context, htn_state state, uint64_t* revision) {
  if (!Enter(context, __func__, {{"revision", revision}})) return Failure(context);
  const WorldState* found = context->FindState(state);
  if (found == nullptr) return Failure(context);
  *revision = found->revision();
  return HTN_OK;
}

}  // extern "C"
}  // namespace htn::c
