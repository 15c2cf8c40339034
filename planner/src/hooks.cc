// How an agent hears of writes to its state.
#include <algorithm>

#include "concerns.h"
#include "coordinator.h"
#include "htn/operators/internal/progress.h"
#include "record.h"

namespace htn::engine {

const WorldState::Hooks AgentRecord::kHooks = {
    .write_watched = WriteWatched,
    .warn = [](WorldState& state, std::string message) { static_cast<AgentRecord&>(state).Warn(std::move(message)); },
    .collect_strings = CollectStrings};

void AgentRecord::UpdateWatched() {
  watched_ = tapped || journal() != nullptr ? ~Word{0} : runtime().guarded_bits;
  ForRunners([&](const Runner& runner) {
    if (runner.action != kNoId) watched_ |= runtime().program.actions[runner.action].expected_bits;
  });
}

bool AgentRecord::HasRelevantWrites() const {
  const program::Program& program = runtime().program;
  const auto written = [&](program::SetId keys) { return Meet(words(), program.Set(keys), runtime().change_words); };
  if (concern == program.sites.size() + kEverything) return true;
  return written(program.always_reads.keys) ||
         (concern < program.sites.size() && written(program.sites[concern].watched));
}

absl::Status AgentRecord::WriteWatched(WorldState& state, const Entry& entry) {
  auto& agent = static_cast<AgentRecord&>(state);
  if (agent.asking_extern) return absl::FailedPreconditionError("an extern may not write the state");
  if (entry.key->id == model::kNowKey)
    return absl::InvalidArgumentError("key 'now' is the agent's clock, which only a tick moves");
  if (entry.key->id == model::kRollKey) {
    if (FromWords<std::int64_t>(entry.value.data()) < 0)
      return absl::InvalidArgumentError("key 'roll' cannot be negative");
    agent.roll_pinned = true;
  }
  if (entry.key->shared && agent.runtime().coordinator != nullptr) {
    agent.runtime().coordinator->WriteShared(agent, entry, model::Assignment::kSet);
    return absl::OkStatus();
  }
  if (agent.tapped) agent.agent_tap()->Writes(entry);
  // A write that came here only for a tap, or for another key with its change bit, is made as it would have been.
  const bool plain = agent.journal() == nullptr && entry.key->id != model::kRollKey &&
                     !agent.ExpectsKey([&](std::uint32_t key) { return key == entry.key->id; });
  if (agent.Store(entry)) plain ? agent.MarkChanged(*entry.key) : void(agent.Announce(entry, nullptr));
  return absl::OkStatus();
}

bool AgentRecord::Expects(const Runner& runner, const Entry& entry) const {
  if (runner.action == kNoId) return false;
  const std::size_t arity = entry.key->indexes.size();
  return std::ranges::any_of(
      runtime().program.actions[runner.action].expectations, [&](program::Expectation expectation) {
        const Word* expected = runner.step_memory(runtime().change_words) + expectation.slot;
        return expectation.key == entry.key->id && std::equal(expected, expected + arity, entry.indexes) &&
               SameValue(entry.key->type.value, expected + arity, entry.value.data());
      });
}

template <class Predicate>
bool AgentRecord::ExpectsKey(Predicate is_meant) {
  bool expects = false;
  ForRunners([&](const Runner& runner) {
    if (runner.action == kNoId) return;
    for (const program::Expectation expectation : runtime().program.actions[runner.action].expectations)
      expects |= is_meant(expectation.key);
  });
  return expects;
}

bool AgentRecord::ExpectsAnyOf(const Word* keys) {
  return ExpectsKey([&](std::uint32_t key) { return BitAt(keys, key); });
}

bool AgentRecord::Announce(const Entry& entry, const Runner* author) {
  const std::uint32_t key = entry.key->id;
  if (journal() != nullptr && author != &plan) [[unlikely]]
    journal()->Add(schema(), entry, now());
  bool unexpected = true;
  ForRunners([&](Runner& runner) {
    Deliberation* deliberation = runner.deliberation();
    if (deliberation != nullptr) deliberation->state_changed = true;
    if (&runner == author) return;
    SetBit(runner.stale(runtime().change_words), key, true);
    wake_at = kAtOnce;
    if (Expects(runner, entry)) {
      unexpected = false;
      return;
    }
    SetBit(runner.news(), key, true);
    if (deliberation != nullptr) SetBit(deliberation->news.data(), key, true);
  });
  return unexpected;
}

// In a tick, texts are in use in places that are not listed here. They wait for the end of a whole turn, which an agent
// that only ticks its operator would never have.
void AgentRecord::CollectStrings(WorldState& state) {
  auto& agent = static_cast<AgentRecord&>(state);
  if (agent.ticking) {
    agent.wake_at = kAtOnce;
    return;
  }
  std::vector<Word> roots;
  agent.AddStringRoots(roots);
  agent.storage().CollectStrings(std::move(roots));
}

void AgentRecord::AddStringRoots(std::vector<Word>& roots) {
  const auto add = [&](std::span<const Word> part) { roots.insert(roots.end(), part.begin(), part.end()); };
  add({always_memory(), words() + runtime().agent_words});
  ForRunners([&](const Runner& runner) {
    add({runner.memory, runtime().runner_words});
    add({runner.plan, runner.frame_words});
    if (runner.extras == nullptr) return;
    add(runner.extras->open_frames);
    add(runner.extras->arguments);
  });
}

}  // namespace htn::engine
