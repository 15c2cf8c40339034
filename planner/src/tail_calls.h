// Keeps the plan of an endless recursion, such as `Walk, pause, Patrol`, from growing.
//
// A method whose last step is under way has nothing left to do. The agent is still inside it, but only its `while` and
// the methods that could take over from it can show that. Where an outer call of the same method answers both in the
// same way, the inner one is forgotten.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <memory_resource>
#include <vector>

#include "frames.h"

namespace htn::engine {

struct Runner;

class TailCalls {
 public:
  /// Recursions shallower than this stay whole, for those who read a plan.
  static constexpr std::uint32_t kLeastDepth = 8;

  struct Scratch {
    explicit Scratch(std::pmr::memory_resource* memory) : chain(memory), new_frames(memory), seen(memory) {}

    std::pmr::vector<Place> chain;
    std::pmr::vector<std::uint32_t> new_frames;
    absl::flat_hash_set<Word, absl::Hash<Word>, std::equal_to<>, std::pmr::polymorphic_allocator<Word>> seen;
  };

  explicit TailCalls(const Domain& domain);

  /// Moves the runner's frames, so nothing else may hold a place in them. It costs as much as copying the plan.
  void Forget(Runner& runner, Scratch& scratch) const;

 private:
  bool IsDeep(const Runner& runner) const;
  Word HashOf(Word hash, const Word* frames, Place place) const;
  bool ShortenChain(const Runner& runner, Scratch& scratch) const;
  void MoveFrames(Runner& runner, Scratch& scratch) const;

  const program::Program& program_;
  std::vector<std::vector<std::uint32_t>> telling_;  // For each method, the variables that can tell its calls apart.
};

}  // namespace htn::engine
