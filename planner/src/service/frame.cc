// One frame: every agent's work cycle, then what waits for the budget, then what waits for this thread.
#include <algorithm>

#include "service/core.h"
#include "turn.h"

namespace htn::engine {
namespace {

// Records lie apart in memory, so each is asked for some time before its turn.
constexpr std::uint32_t kLookAhead = 8;

}  // namespace

void ServiceCore::Tick(std::int64_t elapsed) {
  ApplyPosted();
  frame_elapsed_ = elapsed;
  const bool has_cycle = !sensors.empty() || !motion_controllers.empty() || debug_hook;
  last_cycles.resize(has_cycle ? slots.size() : 0, kNoCycle);
  spent_this_frame = 0;
  {
    const Busy guard(*this);
    frozen = true;
    // Half of the budget is kept for the agents that have to wait.
    Allowance allowance;
    if (options.search_budget != 0)
      allowance.steps = options.search_budget / 2 / std::max<std::size_t>(1, totals.agents);
    RunChunks((slots.size() + kChunk - 1) / kChunk, allowance,
              [&](Lane& lane, std::size_t chunk) { TickChunk(lane, chunk, elapsed); });
    ForgetSharedNews();
    ServeWaiting();
    main_thread_.store(std::this_thread::get_id(), std::memory_order_relaxed);
    // Before the commands, which may despawn an agent and so end the life of the `user_data` in its notices.
    ApplyAll(frame_notices_);
    MakeMainThreadCalls();
    main_thread_.store(std::thread::id(), std::memory_order_relaxed);
    frozen = false;
  }
  ++frame;
  ApplyAll(frame_commands_);
}

void ServiceCore::RunChunks(std::size_t count, const Allowance& allowance,
                            absl::FunctionRef<void(Lane&, std::size_t)> work) {
  if (outboxes_.size() < count) outboxes_.resize(count);
  const auto lane_count = static_cast<std::uint32_t>(std::min(lanes.size(), count));
  for (std::uint32_t number = 0; number < lane_count; ++number) {
    lanes[number]->next_chunk.store(count * number / lane_count, std::memory_order_relaxed);
    lanes[number]->end_chunk = count * (number + 1) / lane_count;
  }
  // A lane starts with the same chunks in every frame, which its core may still have in cache, and then helps the
  // others.
  const auto job = [&](std::uint32_t number) {
    Lane& lane = *lanes[number];
    lane.allowance = allowance;
    lane.wants_before_acting = static_cast<bool>(route_hook);
    lane.thread.store(std::this_thread::get_id(), std::memory_order_relaxed);
    for (std::uint32_t offset = 0; offset < lane_count; ++offset) {
      Lane& owner = *lanes[(number + offset) % lane_count];
      const auto take = [&] { return owner.next_chunk.fetch_add(1, std::memory_order_relaxed); };
      for (std::size_t chunk = take(); chunk < owner.end_chunk; chunk = take()) {
        lane.outbox = &outboxes_[chunk];
        work(lane, chunk);
      }
    }
    lane.thread.store(std::thread::id(), std::memory_order_relaxed);
  };
  if (lane_count == 1) job(0);
  if (lane_count > 1) options.executor->Run(lane_count, job);

  for (const std::unique_ptr<Lane>& lane : std::span(lanes).first(lane_count)) {
    spent_this_frame += lane->allowance.steps_spent;
    totals.search_steps += lane->allowance.steps_spent;
    totals.searches += lane->allowance.searches;
    totals.skipped_searches += lane->allowance.skipped_searches;
  }
  const auto take = [](auto& from, auto& to) {
    std::ranges::move(from, std::back_inserter(to));
    from.clear();
  };
  for (Outbox& outbox : std::span(outboxes_).first(count)) {
    take(outbox.calls, main_thread_calls_);
    take(outbox.notices, frame_notices_);
    take(outbox.commands, frame_commands_);
    take(outbox.waiting, waiting.front());
  }
}

void ServiceCore::TickChunk(Lane& lane, std::size_t chunk, std::int64_t elapsed) {
  const std::size_t end = std::min(slots.size(), (chunk + 1) * kChunk);
  const bool plain = last_cycles.empty() && views_with_news.empty() && lane.allowance.steps == program::kNoBudget;
  for (std::size_t index = chunk * kChunk; index < end; ++index) {
    if (index + kLookAhead < slots.size()) Prefetch(slots[index + kLookAhead].record);
    const Slot& slot = slots[index];
    if (slot.record == nullptr) continue;
    if (plain && slot.mode == Mode::kActive) {
      TickAgent(*slot.record, elapsed, &lane);
    } else {
      TickSlot(lane, index, elapsed);
    }
  }
}

void ServiceCore::TickSlot(Lane& lane, std::uint32_t index, std::int64_t elapsed) {
  Slot& slot = slots[index];
  AgentRecord& agent = *slot.record;
  if (!views_with_news.empty()) DeliverShared(slot);
  const Mode mode = slot.mode;
  if (mode == Mode::kPaused) return;
  AdvanceClock(agent, elapsed);
  if (mode == Mode::kDisabled) return;
  // One that waits is served by the queues alone, whether or not anything has woken it.
  const std::uint64_t steps = lane.allowance.steps;
  if ((agent.queued || agent.plan.waiting) && steps != program::kNoBudget) lane.allowance.steps = 0;
  if (mode == Mode::kActive || IsDue(lane, index)) RunCycle(lane, index);
  lane.allowance.steps = steps;
  if (steps == program::kNoBudget || !agent.plan.waiting || agent.queued) return;
  agent.queued = true;
  lane.outbox->waiting.push_back(HandleOf(agent));
}

bool ServiceCore::IsDue(Lane& lane, std::uint32_t index) {
  if ((frame + index) % std::max(1U, options.inactive_period) == 0) return true;
  AgentRecord& agent = *slots[index].record;
  // A reload may leave a step running that has no place in a plan.
  if (agent.plan.stage != Runner::Stage::kRunning) return agent.plan.action != kNoId;
  const bool may_be_impossible =
      ((PendingBits(agent) & agent.relevant()) != 0 && agent.HasRelevantWrites()) || agent.wake_at == Actor::kAtOnce;
  return may_be_impossible && !Turn(agent, &lane).IsPlanPossible();
}

void ServiceCore::RunCycle(Lane& lane, std::uint32_t index) {
  AgentRecord& record = *slots[index].record;
  if (last_cycles.empty()) {
    TickAgent(record, 0, &lane);
    return;
  }
  const AgentRef agent(&record);
  const std::int64_t now = record.now();
  const std::int64_t last = std::exchange(last_cycles[index], now);
  for (const Sensor& sensor : sensors) {
    const auto round_at = [&](std::int64_t time) {
      return (static_cast<Word>(time) + Mix(index) % sensor.period) / sensor.period;
    };
    if (sensor.period <= 0 || last == kNoCycle || round_at(now) != round_at(last)) sensor.sense(agent);
  }
  TickAgent(record, 0, &lane);
  for (const auto& controller : motion_controllers)
    controller(agent, Duration(last == kNoCycle ? frame_elapsed_ : now - last));
  if (debug_hook) debug_hook(agent, agent.Label());
}

}  // namespace htn::engine
