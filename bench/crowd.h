// The crowd workload's rules, whichever interface runs it.
#pragma once

#include <cstdint>

#include "htn/htn.h"
#include "workload.h"

namespace htn::bench {

inline constexpr std::size_t kAgents = 10'000;
inline constexpr std::size_t kFrames = 200;
inline constexpr std::uint32_t kTicksPerOperator = 8;

/// For one random `x` in ten, what a soldier senses has changed.
template <class Flag>
void ChangeSenses(std::int64_t x, std::int64_t& range, Flag& enemy_visible) {
  const bool moves = x % 10 == 0;
  range = moves ? 1 + (x >> 8) % 90 : range;
  enemy_visible = enemy_visible != (moves && (x >> 16) % 4 == 0);
}

/// Changes the senses of one soldier after another, on one thread.
class Draws {
 public:
  template <class Flag>
  void Change(std::int64_t& range, Flag& enemy_visible) {
    random_ = random_ * 6364136223846793005U + 1442695040888963407U;
    ChangeSenses(static_cast<std::int64_t>(random_ >> 33), range, enemy_visible);
  }

 private:
  std::uint64_t random_ = 1;
};

class Senses {
 public:
  explicit Senses(const Schema& schema)
      : range_(OrAbandon(schema.Resolve<std::int64_t>("range"))),
        enemy_visible_(OrAbandon(schema.Resolve<bool>("enemy_visible"))) {}

  [[gnu::always_inline]] void Write(WorldState& world) {
    std::int64_t range = *world.Get(range_);
    bool enemy_visible = *world.Get(enemy_visible_);
    draws_.Change(range, enemy_visible);
    world.Set(range_, range);
    world.Set(enemy_visible_, enemy_visible);
  }

 private:
  Key<std::int64_t> range_;
  Key<bool> enemy_visible_;
  Draws draws_;
};

inline Registry BindAct(std::size_t& begins) {
  const auto begin = [&begins](std::int64_t /*animation*/) {
    ++begins;
    return Outcome::kRunning;
  };
  Registry registry;
  registry.BindOperator("Act", begin).OnTick([](Call& call) {
    return call.ticks() == kTicksPerOperator ? Outcome::kSuccess : Outcome::kRunning;
  });
  return registry;
}

inline htn_outcome ActInC(htn_context*, const htn_call* call, void* begins) {
  if (call->kind == HTN_CALL_BEGIN) ++*static_cast<std::size_t*>(begins);
  return call->ticks == kTicksPerOperator ? HTN_SUCCESS : HTN_RUNNING;
}

}  // namespace htn::bench
