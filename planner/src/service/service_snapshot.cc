// Saving and loading a whole service: a header, and then each agent's image.
#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "service/core.h"
#include "snapshot/service_image.h"
#include "snapshot/transfer.h"

namespace htn::engine {
namespace {

// Reads all that follows the header, so that nothing changes unless all of it is sound.
absl::Status Validate(const ServiceImage& image, Decoder decoder) {
  absl::flat_hash_set<Word> entities;
  AgentImage agent;
  for (const SlotImage& slot : image.slots) {
    if (!slot.alive || !decoder.Read(agent)) continue;
    decoder.Expect(slot.generation != 0 && slot.view < image.views.size() &&
                   slot.mode <= static_cast<int>(Mode::kDisabled));
    decoder.Expect(agent.entity == EntityId::kNone || entities.insert(agent.entity).second);
  }
  absl::flat_hash_set<std::uint32_t> seen;
  for (const std::uint32_t index : image.free_slots) {
    decoder.Expect(index < image.slots.size() && !image.slots[index].alive && image.slots[index].generation != 0 &&
                   seen.insert(index).second);
  }
  for (const QueueImage& queue : image.queues) {
    for (const std::uint32_t index : queue.slots)
      decoder.Expect(index >= image.slots.size() || seen.insert(index).second);
  }
  decoder.Expect(image.queues.size() <= ServiceCore::kQueues && decoder.at_end());
  return decoder.status();
}

}  // namespace

std::string ServiceCore::Save() {
  ApplyPostedForSave();
  DeliverAllShared();
  const Busy guard(*this);
  ServiceImage image;
  image.frame = frame;
  for (const std::unique_ptr<SharedKeys>& view : views) {
    image.views.push_back(
        {roles[view->role].name, view->group, view->revision(), CaptureState(view->storage(), Keys::kShared)});
  }
  for (const Slot& slot : slots) {
    const std::size_t index = image.slots.size();
    image.slots.push_back({slot.generation, slot.record != nullptr, slot.view, static_cast<std::uint32_t>(slot.mode),
                           index < last_cycles.size() ? last_cycles[index] : kNoCycle});
  }
  image.free_slots.assign(free_slots.begin(), free_slots.end());
  for (const std::deque<AgentHandle>& line : waiting) {
    QueueImage& queue = image.queues.emplace_back();
    for (const AgentHandle handle : line) queue.slots.push_back(Find(handle) != nullptr ? handle.index : slots.size());
  }
  Encoder encoder;
  encoder.Write(image);
  for (const Slot& slot : slots) {
    if (slot.record != nullptr) encoder.Write(Capture(*slot.record));
  }
  return std::move(encoder).Finish(kServiceSignature);
}

absl::StatusOr<DroppedList> ServiceCore::Load(std::string_view snapshot,
                                              const std::function<void*(AgentHandle, EntityId)>& user_data_of) {
  Decoder decoder(snapshot, kServiceSignature, "snapshot of a service", kLongestSavedName);
  ServiceImage image;
  decoder.Read(image);
  if (absl::Status status = Validate(image, decoder); !status.ok()) return status;
  std::vector<std::uint32_t> view_of;
  for (const ViewImage& view : image.views) {
    view_of.push_back(std::ranges::find(roles, view.role, &RoleData::name) - roles.begin());
    if (view_of.back() == roles.size())
      return absl::NotFoundError("the snapshot needs a role named '" + std::string(view.role) + "'");
  }

  DespawnAll();
  DiscardPosted();
  ForgetSharedNews();
  const Busy guard(*this);
  Losses dropped;
  for (const std::unique_ptr<SharedKeys>& view : views) view->storage().Reset();
  for (std::size_t i = 0; i < view_of.size(); ++i) {
    SharedKeys& view = *views[view_of[i] = ViewOf(view_of[i], image.views[i].group)];
    RestoreState(image.views[i].state, view.storage(), Keys::kShared, dropped);
    view.SetRevision(image.views[i].revision);
  }
  std::vector<std::uint32_t> loaded = view_of;
  std::ranges::sort(loaded);
  for (const std::unique_ptr<SharedKeys>& view : views) {
    if (!std::ranges::binary_search(loaded, view->number)) CopyGroupInto(*view, loaded);
    view->DropCopies();
  }

  frame = image.frame;
  slots.assign(image.slots.size(), {});
  last_cycles.assign(slots.size(), kNoCycle);
  free_slots.assign(image.free_slots.begin(), image.free_slots.end());
  std::vector<std::pair<AgentRecord*, Restoration>> running;
  AgentImage agent;
  for (std::uint32_t index = 0; index < slots.size(); ++index) {
    const SlotImage& saved = image.slots[index];
    slots[index].generation = saved.generation;
    if (!saved.alive) continue;
    decoder.Read(agent);
    const EntityId entity{agent.entity};
    AgentRecord& record = Occupy(index, view_of[saved.view],
                                 {.entity = entity,
                                  .user_data = user_data_of ? user_data_of({index, saved.generation}, entity) : nullptr,
                                  .seed = 0});
    slots[index].mode = static_cast<Mode>(saved.mode);
    last_cycles[index] = std::max(kNoCycle, saved.last_cycle);
    running.emplace_back(&record, Restore(agent, record, record.runtime(), record.group(), dropped));
  }
  for (std::size_t queue = 0; queue < kQueues; ++queue) {
    waiting[queue].clear();
    for (std::size_t i = 0; queue < image.queues.size() && i < image.queues[queue].slots.size(); ++i) {
      const std::uint32_t index = image.queues[queue].slots[i];
      waiting[queue].push_back(index < slots.size() ? AgentHandle{index, slots[index].generation} : AgentHandle());
      if (index < slots.size() && slots[index].record != nullptr) slots[index].record->queued = true;
    }
  }
  if (options.search_budget == 0) WakeAll();
  for (const auto& [record, restoration] : running) ResumeOperators(*record, restoration);
  return std::move(dropped).Take();
}

}  // namespace htn::engine
