#include "htn/planner/service.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "service/core.h"
#include "snapshot/image.h"
#include "turn.h"

namespace htn {

using engine::Slot;

Service::Service(Registry registry, ServiceOptions options)
    : core_(std::make_unique<engine::ServiceCore>(std::move(registry), std::move(options))) {}

Service::~Service() { core_->DespawnAll(); }

Registry& Service::registry() { return core_->registry; }

absl::StatusOr<Role> Service::AddDomain(const std::shared_ptr<const Domain>& domain, std::string name) {
  const auto number = static_cast<std::uint32_t>(core_->roles.size());
  absl::StatusOr<std::unique_ptr<Runtime>> runtime = core_->MakeRuntime(domain, number);
  if (!runtime.ok()) return runtime.status();
  if (name.empty()) name = (*runtime)->domain->model().name;
  if (name.size() > engine::kLongestSavedName)
    return absl::InvalidArgumentError(absl::StrCat("a role's name is at most ", engine::kLongestSavedName, " bytes"));
  if (std::ranges::find(core_->roles, name, &engine::RoleData::name) != core_->roles.end()) {
    return absl::AlreadyExistsError("a role is named '" + name + "' already: give this one a name of its own");
  }
  core_->roles.push_back({std::move(name), *std::move(runtime)});
  return Role{number};
}

std::shared_ptr<const Domain> Service::DomainOf(Role role) const {
  return role.number < core_->roles.size() ? core_->roles[role.number].runtime->domain : nullptr;
}

absl::StatusOr<DroppedList> Service::Reload(Role role, const std::shared_ptr<const Domain>& domain) {
  if (role.number >= core_->roles.size()) return absl::NotFoundError("the service has no such role");
  return core_->Reload(role.number, domain);
}

absl::StatusOr<AgentHandle> Service::Spawn(Role role, const AgentOptions& options, GroupId group) {
  if (absl::Status status = core_->CheckIdle(); !status.ok()) return status;
  if (role.number >= core_->roles.size()) return absl::NotFoundError("the service has no such role");
  if (Find(options.entity))
    return absl::AlreadyExistsError("entity " + ToText(options.entity) + " has an agent already");
  if (core_->free_slots.empty()) {
    core_->free_slots.push_back(core_->slots.size());
    core_->slots.emplace_back();
  }
  const std::uint32_t index = core_->free_slots.back();
  core_->free_slots.pop_back();
  AgentOptions seeded = options;
  // Agents with no entity would otherwise all roll alike.
  if (!seeded.seed && seeded.entity == EntityId()) seeded.seed = Word{core_->slots[index].generation} << 32 | index;
  engine::AgentRecord& agent = core_->Occupy(index, core_->ViewOf(role.number, group), seeded);
  if (const auto watcher = core_->arrival_watcher.lock()) watcher->Arrived(agent);
  return core_->HandleOf(agent);
}

bool Service::Despawn(AgentHandle agent) {
  return core_->Alter(agent, [this](Slot& slot) { core_->Despawn(slot); });
}

bool Service::SetMode(AgentHandle agent, Mode mode) {
  return core_->Alter(agent, [this, mode](Slot& slot) { core_->SetMode(slot, mode); });
}

bool Service::Reset(AgentHandle agent) {
  return core_->Alter(agent, [](Slot& slot) { AgentRef(slot.record).Reset(); });
}

bool Service::ChangeRole(AgentHandle agent, Role role) {
  return role.number < core_->roles.size() &&
         core_->Alter(agent, [this, role](Slot& slot) { core_->ChangeRole(slot, role.number); });
}

bool Service::IsAlive(AgentHandle agent) const { return core_->Find(agent) != nullptr; }

std::optional<Mode> Service::ModeOf(AgentHandle agent) const {
  const Slot* slot = core_->Find(agent);
  return slot == nullptr ? std::nullopt : std::optional(slot->mode);
}

std::optional<Role> Service::RoleOf(AgentHandle agent) const {
  const Slot* slot = core_->Find(agent);
  return slot == nullptr ? std::nullopt : std::optional(Role{core_->views[slot->view]->role});
}

std::optional<AgentRef> Service::Get(AgentHandle agent) const {
  const Slot* slot = core_->Find(agent);
  return slot == nullptr ? std::nullopt : std::optional(AgentRef(slot->record));
}

AgentHandle Service::Find(EntityId entity) const {
  const auto found = core_->by_entity.find(entity.id);
  return found == core_->by_entity.end() ? AgentHandle()
                                         : AgentHandle{found->second, core_->slots[found->second].generation};
}

AgentHandle Service::HandleOf(AgentRef agent) const {
  const engine::AgentRecord& record = agent.record();
  return record.runtime().coordinator == core_.get() ? core_->HandleOf(record) : AgentHandle();
}

std::vector<AgentHandle> Service::agents() const {
  std::vector<AgentHandle> handles;
  for (const Slot& slot : core_->slots) {
    if (slot.record != nullptr) handles.push_back(core_->HandleOf(*slot.record));
  }
  return handles;
}

WorldState* Service::SharedKeys(Role role, GroupId group) {
  if (role.number >= core_->roles.size() || (core_->frozen && !core_->view_numbers.contains({group, role.number})))
    return nullptr;
  return core_->views[core_->ViewOf(role.number, group)].get();
}

void Service::AddSensor(Duration period, std::function<void(AgentRef)> sensor) {
  core_->Configure([this, period, sensor = std::move(sensor)] { core_->sensors.push_back({period.count(), sensor}); });
}

void Service::SetRouteHook(std::function<void(AgentRef)> hook) {
  core_->Configure([this, hook = std::move(hook)] {
    core_->route_hook = hook;
    core_->WakeAll();
  });
}

void Service::AddMotionController(std::function<void(AgentRef, Duration)> controller) {
  core_->Configure([this, controller = std::move(controller)] { core_->motion_controllers.push_back(controller); });
}

void Service::SetDebugHook(std::function<void(AgentRef, std::string_view)> hook) {
  core_->Configure([this, hook = std::move(hook)] { core_->debug_hook = hook; });
}

void Service::SetSearchBudget(std::uint64_t steps) {
  core_->Configure([this, steps] {
    const bool lifted = std::exchange(core_->options.search_budget, steps) != 0 && steps == 0;
    if (lifted) core_->WakeAll();
  });
}

void Service::Tick(Duration elapsed) {
  if (core_->busy == 0 && !core_->applying && elapsed.count() >= 0) return core_->Tick(elapsed.count());
  if (core_->roles.empty()) return;
  const Problem problem{Problem::Kind::kWarning, std::nullopt,
                        elapsed.count() < 0 ? "ignored a tick of negative length" : "ignored a tick from a callback"};
  core_->Notify({problem, *core_->roles.front().runtime->domain, EntityId()});
}

void Service::PostWrite(AgentHandle agent, KeyName key, std::vector<Value> indexes, const ValueArg& value) {
  core_->Post(engine::PostedWrite{agent, std::string(key.text()),
                                  key.by_crc() ? std::optional(key.crc()) : std::nullopt, std::move(indexes),
                                  value.value()});
}

void Service::PostComplete(AgentHandle agent, Token token, bool success) {
  core_->Post(engine::PostedReport{agent, {token, success}});
}

void Service::PostReplan(AgentHandle agent) { core_->Post(engine::PostedReplan{agent}); }

void Service::Post(std::function<void()> work) { core_->Post(std::move(work)); }

absl::StatusOr<std::string> Service::Save() {
  if (core_->busy != 0 || core_->applying)
    return absl::FailedPreconditionError("a service is saved between frames, not by a callback or by posted work");
  return core_->Save();
}

absl::StatusOr<DroppedList> Service::Load(std::string_view snapshot,
                                          const std::function<void*(AgentHandle, EntityId)>& user_data_of) {
  if (core_->busy != 0 || core_->applying)
    return absl::FailedPreconditionError("a service is loaded between frames, not by a callback or by posted work");
  absl::StatusOr<DroppedList> dropped = core_->Load(snapshot, user_data_of);
  if (const auto watcher = core_->arrival_watcher.lock(); watcher && dropped.ok()) {
    for (const AgentHandle handle : agents()) watcher->Arrived(*core_->Find(handle)->record);
  }
  return dropped;
}

ServiceStats Service::stats() const {
  ServiceStats stats = core_->totals;
  stats.bytes = core_->memory.bytes();
  stats.frames = core_->frame;
  for (const std::deque<AgentHandle>& line : core_->waiting) stats.waiting += line.size();
  return stats;
}

}  // namespace htn
