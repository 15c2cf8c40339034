// One key of many states, or many entries of one, in one call.
#include <absl/strings/str_cat.h>

#include "target.h"

namespace htn::c {
namespace {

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

htn_status htn_set_batch(htn_context* context, const htn_batch* batch, const void* values) {
  if (!EnterBatch(context, __func__, batch, values)) return Failure(context);
  return WithType(batch->type, [&]<class T>() { return SetBatch<T>(context, *batch, values); });
}

htn_status htn_get_batch(htn_context* context, const htn_batch* batch, void* values) {
  if (!EnterBatch(context, __func__, batch, values)) return Failure(context);
  context->got_batch.Clear();
  return WithType(batch->type, [&]<class T>() { return GetBatch<T>(context, *batch, values); });
}

}  // extern "C"
}  // namespace htn::c
