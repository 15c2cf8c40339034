// Spawning agents, changing their modes and despawning them.
#include "service/core.h"
#include "turn.h"

namespace htn::engine {

ServiceCore::ServiceCore(Registry bound, ServiceOptions given)
    : registry(std::move(bound)),
      options(std::move(given)),
      memory(options.memory),
      slots(&memory),
      free_slots(&memory),
      last_cycles(&memory),
      by_entity(&memory) {
  const std::uint32_t workers = options.executor == nullptr ? 1 : std::max(1U, options.executor->worker_count());
  for (std::uint32_t number = 0; number < workers; ++number) lanes.push_back(std::make_unique<Lane>(*this, number));
}

void ServiceCore::DespawnAll() {
  const Busy guard(*this);
  for (Slot& slot : slots) {
    if (slot.record != nullptr) Despawn(slot);
  }
}

AgentRecord& ServiceCore::Occupy(std::uint32_t index, std::uint32_t view, const AgentOptions& agent_options) {
  Slot& slot = slots[index];
  slot.view = view;
  slot.mode = Mode::kActive;
  slot.record = AgentRecord::Create(*roles[views[view]->role].runtime, agent_options, &views[view]->storage());
  slot.record->slot = index;
  ++totals.agents;
  if (agent_options.entity != EntityId()) by_entity[agent_options.entity.id] = index;
  if (index < last_cycles.size()) last_cycles[index] = kNoCycle;
  return *slot.record;
}

// A slot whose generations have run out is never used again.
void ServiceCore::Despawn(Slot& slot) {
  const EntityId entity = slot.record->entity();
  Turn(*slot.record, nullptr).Stop(AgentRecord::Ending::kDestroy);
  by_entity.erase(entity.id);
  slot.record = nullptr;
  --totals.agents;
  if (++slot.generation != 0) free_slots.push_back(&slot - slots.data());
}

void ServiceCore::SetMode(Slot& slot, Mode mode) {
  if (mode == Mode::kDisabled) Turn(*slot.record, nullptr).Stop(AgentRecord::Ending::kNone);
  if (slot.mode == Mode::kDisabled && slot.record->slot < last_cycles.size()) last_cycles[slot.record->slot] = kNoCycle;
  slot.mode = mode;
}

void ServiceCore::Settle(AgentRecord& agent) {
  if (agent.stopping) Turn(agent, nullptr).End();
}

void ServiceCore::WakeAll() {
  for (std::deque<AgentHandle>& line : waiting) line.clear();
  for (const Slot& slot : slots) {
    if (slot.record == nullptr) continue;
    slot.record->wake_at = Actor::kAtOnce;
    slot.record->queued = false;
  }
}

bool ServiceCore::Alter(AgentHandle handle, const std::function<void(Slot&)>& change) {
  Slot* slot = Find(handle);
  if (slot == nullptr) return false;
  if (busy != 0 || slot->record->ticking) {
    Post([this, handle, change] { Alter(handle, change); });
  } else {
    const Busy guard(*this);
    change(*slot);
  }
  return true;
}

absl::Status ServiceCore::CheckIdle() const {
  return busy == 0 ? absl::OkStatus() : absl::FailedPreconditionError("a callback cannot do this; it can Post it");
}

}  // namespace htn::engine
