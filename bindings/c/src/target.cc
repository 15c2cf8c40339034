#include "target.h"

#include <absl/strings/str_cat.h>

namespace htn::c {
namespace {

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

htn_status Commit(htn_context* context, const Target& target, Cell value) {
  const absl::Status status = target.state->Write({target.key, target.indexes.data(), value});
  return status.ok() ? HTN_OK : context->Fail(HTN_ERROR_ARGUMENT, status);
}

}  // namespace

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

}  // namespace htn::c
