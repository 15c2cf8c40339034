// All that one agent is.
#pragma once

#include <memory>
#include <vector>

#include "agent_tap.h"
#include "htn/planner/agent.h"
#include "journal.h"
#include "runner.h"
#include "runtime_data.h"

namespace htn::engine {

/// What most agents never need.
struct AgentExtras {
  explicit AgentExtras(std::pmr::memory_resource* memory) : side_plans(memory), spare_plans(memory) {}

  std::pmr::vector<Runner*> side_plans;  ///< Of the tasks that run as nodes.
  std::pmr::vector<Runner*> spare_plans;
  std::uint64_t judged_revision = 0;  ///< Of an eager agent.
  std::unique_ptr<Journal> journal;   ///< Of one whose replans are watched.
  AgentTap* tap = nullptr;
};

class AgentRecord final : public Actor {
 public:
  /// What a tick has to do when nothing has happened. kPlain is a step that the shortcuts can also end and follow.
  enum class Pace : std::uint8_t { kNothing, kTickOperator, kPlain, kWalk };

  /// What a callback asked for, to be done as the tick ends.
  enum class Ending : std::uint8_t { kNone, kReset, kDestroy };

  /// The record and its words are one block. `group` holds the shared keys of an agent of a service.
  static AgentRecord* Create(const Runtime& runtime, const AgentOptions& options, Storage* group);

  /// Frees it without calling the host.
  void Free();

  /// Starts afresh in another runtime, without calling the host. It keeps its identity, clock, tokens and seed.
  void Rebuild(const Runtime& runtime, Storage* group);

  const Runtime& runtime() const { return static_cast<const Runtime&>(*environment); }
  Word* words() const { return storage_.words(); }
  Word* always_memory() const { return words() + runtime().always_slot; }
  /// Not zero while that `always` node runs.
  Word& always_running(std::uint32_t node) const { return always_memory()[runtime().program.nodes[node].slot - 1]; }
  Storage* group() { return &storage_.group() == &storage_ ? nullptr : &storage_.group(); }

  /// Change bits of the keys that can matter to what it is doing now.
  Word relevant() const { return runtime().steps[concern].relevant; }

  /// Whether one of those has been written. With more than 64 keys, several have the same change bit.
  bool HasRelevantWrites() const;
  AgentExtras& MakeExtras();
  Journal* journal() const { return extras == nullptr ? nullptr : extras->journal.get(); }

  AgentTap* agent_tap() const { return tapped ? extras->tap : nullptr; }

  /// Null takes the tap off. Not during a tick, nor during its service's frame.
  void SetTap(AgentTap* listener);

  template <class Visit>
  void ForRunners(Visit visit) {
    visit(plan);
    if (extras == nullptr) [[likely]]
      return;
    for (Runner* runner : extras->side_plans) visit(*runner);
  }
  Runner& AddSidePlan(std::uint32_t task, std::span<const Word> arguments);
  void RemoveSidePlan(Runner& runner);

  /// Has the hooks hear of writes to the keys that running steps expect, and to those that need care.
  void UpdateWatched();

  /// Tells the plans that an entry has changed. It is not news to `author`, nor to a step that expects it. False
  /// if one did.
  bool Announce(const Entry& entry, const Runner* author);
  bool ExpectsAnyOf(const Word* keys);

  /// To an eager agent, a change of its group's keys is as a change of its own revision.
  void NoteSharedChange() {
    if (eager) MakeExtras().judged_revision = revision() - 1;
  }
  void DrawRoll();

  /// Appends the words of its plans and nodes, any of which may point at a text.
  void AddStringRoots(std::vector<Word>& roots);

  Pace pace : 2 = Pace::kWalk;
  Ending ending : 2 = Ending::kNone;
  bool ticking : 1 = false;
  bool eager : 1 = false;
  bool roll_pinned : 1 = false;
  bool queued : 1 = false;  ///< For its service's budget.
  std::uint16_t inline_words = 0;
  Runner plan;
  std::uint64_t seed = 0;
  AgentExtras* extras = nullptr;
  std::uint32_t slot = 0;     ///< In its service.
  std::uint32_t concern = 0;  ///< Its entry in the runtime's `steps`.

 private:
  AgentRecord(const Runtime& runtime, Storage* group, std::uint16_t words_in_block);
  ~AgentRecord() = default;

  static absl::Status WriteWatched(WorldState& state, const Entry& entry);
  static void CollectStrings(WorldState& state);
  static const Hooks kHooks;

  Word* inline_block() { return reinterpret_cast<Word*>(this + 1); }
  static Word* WordsFor(const Runtime& runtime, Word* block, std::uint16_t words_in_block);
  void Initialise();
  template <class Predicate>
  bool ExpectsKey(Predicate is_meant);
  void ReleaseParts();
  bool Expects(const Runner& runner, const Entry& entry) const;
};

/// Asks for the parts of a record that a quiet tick reads.
inline void Prefetch(const AgentRecord* agent) {
  constexpr std::uintptr_t kLine = 64;
  for (std::uintptr_t offset = 0; offset < sizeof(AgentRecord) + 2 * kLine; offset += kLine) {
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(agent) + offset));
  }
}

}  // namespace htn::engine
