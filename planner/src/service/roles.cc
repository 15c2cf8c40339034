// A service's domains: binding them, reloading them, and moving an agent from one to another.
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "service/core.h"
#include "snapshot/transfer.h"
#include "turn.h"

namespace htn::engine {
namespace {

absl::Status CheckSharedKeysAgree(const Schema& schema, const RoleData& other) {
  for (const KeyInfo& key : schema.keys()) {
    const KeyInfo* theirs = key.shared ? other.runtime->domain->schema()->Find(key.crc) : nullptr;
    if (theirs == nullptr || !theirs->shared) continue;
    if (theirs->name != key.name || theirs->type.value != key.type.value ||
        !std::ranges::equal(theirs->indexes, key.indexes, {}, &Type::value, &Type::value) ||
        (key.indexed() && theirs->initial != key.initial)) {
      return absl::InvalidArgumentError(
          absl::StrCat("the shared key '", key.name, "' is declared differently by the role '", other.name, "'"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Runtime>> ServiceCore::MakeRuntime(const std::shared_ptr<const Domain>& domain,
                                                                  std::uint32_t role) {
  if (absl::Status status = CheckIdle(); !status.ok()) return status;
  if (domain == nullptr) return absl::InvalidArgumentError("there is no domain: it did not compile");
  for (std::uint32_t other = 0; other < roles.size(); ++other) {
    if (absl::Status status = CheckSharedKeysAgree(*domain->schema(), roles[other]); other != role && !status.ok())
      return status;
  }
  RuntimeOptions runtime_options{
      .sink = {}, .on_state_change = options.on_state_change, .limits = options.limits, .memory = &memory};
  if (options.sink) runtime_options.sink = [this](const Notice& notice) { Notify(notice); };
  auto runtime = std::make_unique<Runtime>(domain, registry, std::move(runtime_options), this);
  if (absl::Status status = runtime->Check(); !status.ok()) return status;
  return runtime;
}

absl::StatusOr<DroppedList> ServiceCore::Reload(std::uint32_t role, const std::shared_ptr<const Domain>& domain) {
  // An operator whose report is on its way must not be aborted.
  if (busy == 0) ApplyPosted();
  absl::StatusOr<std::unique_ptr<Runtime>> runtime = MakeRuntime(domain, role);
  if (!runtime.ok()) return runtime.status();
  DeliverAllShared();
  const Busy guard(*this);
  Losses dropped;
  std::vector<std::unique_ptr<SharedKeys>> replacements(views.size());
  for (const std::unique_ptr<SharedKeys>& view : views) {
    if (view->role != role) continue;
    SharedKeys& replacement = *(replacements[view->number] = std::make_unique<SharedKeys>(
                                    *this, *(*runtime)->domain, view->number, role, view->group));
    CopyGroupInto(replacement);
    RestoreState(CaptureState(view->storage(), Keys::kShared), replacement.storage(), Keys::kShared, dropped);
    replacement.SetRevision(view->revision() + 1);
  }
  frozen = true;  // What clean-up writes to shared keys must reach the new ones.
  for (const Slot& slot : slots) {
    if (slot.record != nullptr && replacements[slot.view] != nullptr)
      Migrate(*slot.record, **runtime, &replacements[slot.view]->storage(), dropped);
  }
  frozen = false;
  for (std::size_t number = 0; number < replacements.size(); ++number) {
    if (replacements[number] != nullptr) views[number] = std::move(replacements[number]);
  }
  for (const std::unique_ptr<Lane>& lane : lanes) lane->Forget(*roles[role].runtime);
  roles[role].runtime = *std::move(runtime);
  for (const Slot& slot : slots) {
    if (slot.record != nullptr) Settle(*slot.record);
  }
  return std::move(dropped).Take();
}

void ServiceCore::ChangeRole(Slot& slot, std::uint32_t role) {
  AgentRecord& agent = *slot.record;
  const std::uint32_t from = views[slot.view]->role;
  Turn(agent, nullptr).Withdraw();
  const StateImage state = CaptureState(agent.storage(), Keys::kOwn);
  const bool roll_pinned = agent.roll_pinned;
  slot.view = ViewOf(role, views[slot.view]->group);
  agent.Rebuild(*roles[role].runtime, &views[slot.view]->storage());
  Losses not_in_this_role;
  RestoreState(state, agent.storage(), Keys::kOwn, not_in_this_role);
  agent.roll_pinned = roll_pinned;
  Settle(agent);
  if (options.on_role_change) options.on_role_change(AgentRef(&agent), Role{from}, Role{role});
}

}  // namespace htn::engine
