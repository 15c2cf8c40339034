// What a snapshot of a service begins with. An `AgentImage` follows for each slot that is alive.
#pragma once

#include "snapshot/codec.h"

namespace htn::engine {

inline constexpr Signature kServiceSignature = "HTNWORLD";

struct ViewImage {
  Name role;
  std::uint32_t group = 0;
  std::uint64_t revision = 0;
  StateImage state;

  auto Fields() { return std::tie(role, group, revision, state); }
};

struct SlotImage {
  std::uint32_t generation = 0;
  bool alive = false;
  std::uint32_t view = 0;
  std::uint32_t mode = 0;
  std::int64_t last_cycle = 0;

  auto Fields() { return std::tie(generation, alive, view, mode, last_cycle); }
};

struct QueueImage {
  std::vector<std::uint32_t> slots;  // One beyond the last stands for an agent that has gone.

  auto Fields() { return std::tie(slots); }
};

struct ServiceImage {
  std::uint64_t frame = 0;
  std::vector<ViewImage> views;
  std::vector<SlotImage> slots;
  std::vector<std::uint32_t> free_slots;
  std::vector<QueueImage> queues;

  auto Fields() { return std::tie(frame, views, slots, free_slots, queues); }
};

}  // namespace htn::engine
