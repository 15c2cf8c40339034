// Reading and writing one key. Each fast form tries an agent's words first, and otherwise goes the general way.
#include <absl/strings/str_cat.h>

#include "target.h"

namespace htn::c {
namespace {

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
