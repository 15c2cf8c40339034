// The inside of a Service.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>

#include "htn/planner/service.h"
#include "record.h"
#include "service/command.h"
#include "service/counting_resource.h"
#include "service/lane.h"
#include "service/shared_keys.h"

namespace htn::engine {

struct RoleData {
  std::string name;
  std::unique_ptr<Runtime> runtime;
};

/// A place for one agent. Free ones keep their generation.
struct Slot {
  AgentRecord* record = nullptr;
  std::uint32_t generation = 1;
  std::uint32_t view : 30 = 0;  ///< Its role and its group.
  Mode mode : 2;
};

using EntityMap = absl::flat_hash_map<Word, std::uint32_t, absl::Hash<Word>, std::equal_to<>,
                                      std::pmr::polymorphic_allocator<std::pair<const Word, std::uint32_t>>>;

struct Sensor {
  std::int64_t period;
  std::function<void(AgentRef)> sense;
};

class ServiceCore final : public Coordinator {
 public:
  /// Agents that one job takes at a time.
  static constexpr std::uint32_t kChunk = 256;

  /// Decisions that wait for the budget are tried with more steps in each queue; in the last they go on in slices.
  static constexpr std::size_t kQueues = 3;

  static constexpr std::int64_t kNoCycle = -1;

  ServiceCore(Registry bound, ServiceOptions given);

  // roles.cc
  absl::StatusOr<std::unique_ptr<Runtime>> MakeRuntime(const std::shared_ptr<const Domain>& domain, std::uint32_t role);
  absl::StatusOr<DroppedList> Reload(std::uint32_t role, const std::shared_ptr<const Domain>& domain);
  void ChangeRole(Slot& slot, std::uint32_t role);

  // population.cc
  const Slot* Find(AgentHandle handle) const {
    return handle.index < slots.size() && slots[handle.index].generation == handle.generation &&
                   slots[handle.index].record != nullptr
               ? &slots[handle.index]
               : nullptr;
  }
  Slot* Find(AgentHandle handle) { return const_cast<Slot*>(std::as_const(*this).Find(handle)); }
  AgentHandle HandleOf(const AgentRecord& agent) const { return {agent.slot, slots[agent.slot].generation}; }
  AgentRecord& Occupy(std::uint32_t index, std::uint32_t view, const AgentOptions& agent_options);
  void Despawn(Slot& slot);
  void DespawnAll();
  void WakeAll();
  void SetMode(Slot& slot, Mode mode);

  /// Does a reset that a callback asked for when there was no tick to end.
  static void Settle(AgentRecord& agent);

  /// Does `change` to an agent now, or posts it if a callback is asking. False for a stale handle.
  bool Alter(AgentHandle handle, const std::function<void(Slot&)>& change);
  void Configure(std::function<void()> change) { busy != 0 ? Post(std::move(change)) : change(); }
  absl::Status CheckIdle() const;

  // shared_keys.cc
  std::uint32_t ViewOf(std::uint32_t role, GroupId group);
  void WriteShared(AgentRecord& agent, const Entry& entry, model::Assignment assignment) override;
  void WriteShared(SharedKeys& view, const Entry& entry, model::Assignment assignment);

  /// Gives it the values that its group has in other roles: in all of them, or in those whose views are listed.
  void CopyGroupInto(SharedKeys& view, std::span<const std::uint32_t> sources = {});
  void DeliverAllShared();
  void DeliverShared(const Slot& slot) const;
  void ForgetSharedNews();
  void CollectSharedStrings();

  // commands.cc
  void Post(Command command);
  void ApplyPosted();

  /// Also the writes and reports that this leads to, which a snapshot would otherwise lose.
  void ApplyPostedForSave();
  void DiscardPosted();
  Lane* StationOfThisThread() const override;
  void Notify(const Notice& notice);

  // frame.cc
  void Tick(std::int64_t elapsed);

  /// Runs `work` for each of so many chunks, and then takes what they left, in the order of the chunks.
  void RunChunks(std::size_t count, const Allowance& allowance, absl::FunctionRef<void(Lane&, std::size_t)> work);

  // budget.cc
  void ServeWaiting();

  // service_snapshot.cc
  std::string Save();
  absl::StatusOr<DroppedList> Load(std::string_view snapshot,
                                   const std::function<void*(AgentHandle, EntityId)>& user_data_of);

  /// While one of these lives, callbacks may be running, so changes to the population are posted.
  class Busy {
   public:
    explicit Busy(ServiceCore& core) : core_(core) { ++core_.busy; }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;
    ~Busy() { --core_.busy; }

   private:
    ServiceCore& core_;
  };

  Registry registry;
  ServiceOptions options;
  CountingResource memory;
  std::vector<RoleData> roles;
  std::vector<std::unique_ptr<Lane>> lanes;

  std::vector<std::unique_ptr<SharedKeys>> views;
  std::map<std::pair<GroupId, std::uint32_t>, std::uint32_t> view_numbers;  ///< By group, then role.
  std::vector<SharedKeys*> views_with_news;
  std::size_t shared_text_bytes = 0;  ///< Written to shared keys since their texts were last collected.

  std::pmr::vector<Slot> slots;
  std::pmr::vector<std::uint32_t> free_slots;
  std::pmr::vector<std::int64_t> last_cycles;  ///< Each agent's clock when it last ticked, if any hook needs that.
  EntityMap by_entity;

  std::vector<Sensor> sensors;
  std::function<void(AgentRef)> route_hook;
  std::vector<std::function<void(AgentRef, Duration)>> motion_controllers;
  std::function<void(AgentRef, std::string_view)> debug_hook;

  std::array<std::deque<AgentHandle>, kQueues> waiting;
  std::uint64_t frame = 0;
  std::uint64_t spent_this_frame = 0;
  ServiceStats totals;
  std::uint32_t busy = 0;
  bool frozen = false;    ///< Writes to shared keys are posted.
  bool applying = false;  ///< Posted work is running.

 private:
  void TickChunk(Lane& lane, std::size_t chunk, std::int64_t elapsed);
  void TickSlot(Lane& lane, std::uint32_t index, std::int64_t elapsed);
  void RunCycle(Lane& lane, std::uint32_t index);
  bool IsDue(Lane& lane, std::uint32_t index);
  void ServeQueue(std::size_t queue, std::uint64_t end);
  static bool IsWaiting(const Slot& slot) { return slot.mode <= Mode::kInactive && slot.record->plan.waiting; }
  void ApplyAll(std::vector<Command>& commands);
  void Apply(PostedWrite& write);
  void Apply(PostedReport& posted);
  void Apply(PostedReplan& posted);
  void Apply(SharedWrite& write);
  static void Apply(std::function<void()>& work) { work(); }
  void MakeMainThreadCalls();

  std::int64_t frame_elapsed_ = 0;
  std::vector<MainThreadCall> main_thread_calls_;
  std::vector<Outbox> outboxes_;  // One for each chunk.
  std::vector<Command> frame_notices_;
  std::vector<Command> frame_commands_;
  std::atomic<std::thread::id> main_thread_;  // While it makes the calls that waited for it.
  std::vector<AgentHandle> serving_;
  std::mutex posted_mutex_;
  std::vector<Command> posted_;
  std::vector<Command> taken_;
};

}  // namespace htn::engine
