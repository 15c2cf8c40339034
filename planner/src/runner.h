// One plan that an agent follows: its main one, or that of a task which runs as a node.
#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <vector>

#include "frames.h"
#include "runtime_data.h"

namespace htn::engine {

/// Where a search begins.
struct SearchStart {
  enum class Kind : std::uint8_t {
    kRoot,
    kMethod,    ///< In place of the method of `frame`.
    kRest,      ///< After the step at the cursor, which is done.
    kWithStep,  ///< After the running step.
  };

  Kind kind = Kind::kRoot;
  program::Entry entry = program::kNoCode;
  std::uint32_t frame = 0;
  std::uint32_t method = 0;

  friend bool operator==(const SearchStart&, const SearchStart&) = default;
};

/// A search that goes on over several frames, on its own copy of the state and of the rests.
struct SlicedSearch {
  SlicedSearch(const WorldState& original, const Runtime& runtime)
      : state(original), rests(runtime.memory), machine(*runtime.domain, runtime.limits, runtime.memory) {}

  WorldState state;
  Rests rests;
  program::Machine machine;
};

/// A decision whose searches go on in slices.
struct Deliberation {
  SearchStart waiting;
  std::vector<Word> news;  ///< Since it began.
  std::vector<std::uint32_t> ended_rests;
  bool state_changed = false;  ///< Since the sliced search began.
  std::uint8_t restarts = 0;
  std::unique_ptr<SlicedSearch> search;
};

/// A method with `finally` that has begun and not ended.
struct OpenMethod {
  std::uint32_t method;
  std::uint32_t frame;  ///< Where a copy of its frame lies in `open_frames`.
};

/// What most plans never need.
struct RunnerExtras {
  explicit RunnerExtras(std::pmr::memory_resource* memory)
      : ended_rests(memory), open_methods(memory), open_frames(memory), arguments(memory) {}

  std::pmr::vector<std::uint32_t> ended_rests;  ///< Actions, as news.
  std::pmr::vector<OpenMethod> open_methods;
  std::pmr::vector<Word> open_frames;
  std::uint32_t first_unopened_frame = 0;
  std::unique_ptr<Deliberation> deliberation;

  // Of a task that runs as a node.
  std::uint32_t task = kNoId;
  std::pmr::vector<Word> arguments;
};

struct Runner {
  enum class Stage : std::uint8_t {
    kNowhere,
    kRunning,  ///< The step at the cursor runs.
    kAfter,    ///< It is done.
  };

  Word* frames() const { return plan; }
  std::span<Word> steps() const { return {plan + frame_words, step_count}; }
  Place place() const { return std::bit_cast<Place>(plan[frame_words + cursor]); }

  /// Keys that have changed: by anything but the plan's own actions, and other than as the plan simulated.
  Word* news() const { return memory; }
  Word* stale(std::uint32_t change_words) const { return memory + change_words; }
  Word* step_memory(std::uint32_t change_words) const { return memory + 2 * change_words; }

  Deliberation* deliberation() const { return extras == nullptr ? nullptr : extras->deliberation.get(); }
  RunnerExtras& MakeExtras(std::pmr::memory_resource* resource);
  Deliberation& MakeDeliberation(const Runtime& runtime);

  void SetPlan(std::span<const Word> new_frames, std::span<const Word> new_steps, std::pmr::memory_resource* resource);

  /// Frees what it holds, `memory` aside.
  void Release(std::pmr::memory_resource* resource);

  Word* plan = nullptr;  ///< Its frames, then its steps.
  Word* memory = nullptr;
  RunnerExtras* extras = nullptr;
  std::uint32_t frame_words = 0;
  std::uint32_t step_count = 0;
  std::uint32_t capacity = 0;
  std::uint32_t cursor = 0;

  /// Whose body runs. While steps without a body go by, that is not the action at the cursor.
  std::uint32_t action = kNoId;

  Stage stage = Stage::kNowhere;
  bool paused : 1 = false;       ///< There is more to plan after the last step.
  bool provisional : 1 = false;  ///< The steps after the cursor work, but may not be the first plan.
  bool doubted : 1 = false;      ///< The next decision must search, whatever has changed.
  bool requested : 1 = false;
  bool waiting : 1 = false;      ///< For the budget.
  bool idle : 1 = false;         ///< The last search from the root gave no step.
  bool troubled : 1 = false;     ///< It ended in a fault, so any change is worth another try.
  bool revised : 1 = false;      ///< Its domain has changed, so the news concerns even the methods that read no key.
  bool may_be_deep : 1 = false;  ///< In this turn it got a plan that may have tail calls to forget.
};

/// From the progress of a task that runs as a node.
inline Runner& RunnerAt(Word progress) { return *reinterpret_cast<Runner*>(static_cast<std::uintptr_t>(progress)); }

}  // namespace htn::engine
