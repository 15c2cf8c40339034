// The inside of a Runtime.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "htn/domain/internal/machine.h"
#include "htn/operators/internal/actor.h"
#include "htn/planner/runtime.h"
#include "step_table.h"
#include "tail_calls.h"

namespace htn {
namespace engine {

class Coordinator;

/// The memory that one thread needs to tick agents.
struct Workspace {
  Workspace(const Domain& domain, const Limits& limits, std::pmr::memory_resource* memory)
      : machine(domain, limits, memory), places(memory), tail_calls(memory) {}

  program::Machine machine;
  std::pmr::vector<program::Place> places;
  TailCalls::Scratch tail_calls;
};

}  // namespace engine

class Runtime : public engine::Environment, public std::enable_shared_from_this<Runtime> {
 public:
  /// An operator's callbacks, with what its `Call` needs.
  struct Callbacks {
    const OperatorBinding* binding;
    const model::Signature* signature;
  };

  /// With a coordinator, agents leave the shared keys to their groups.
  Runtime(const std::shared_ptr<const Domain>& compiled, const Registry& registry, RuntimeOptions options,
          engine::Coordinator* service);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  /// What is wrong with the bindings.
  absl::Status Check() const;

  /// One of a task's methods, as a snapshot names it.
  std::optional<std::uint32_t> FindMethod(std::uint32_t task, std::string_view name) const;

  /// Its agents keep it alive, without a `shared_ptr` each, unless a service does. The last to go gets the owner.
  void Hold() const;
  std::shared_ptr<const Runtime> Release() const;

  engine::Workspace* Borrow() const {
    engine::Workspace* workspace = spare_.exchange(nullptr, std::memory_order_acquire);
    return workspace != nullptr ? workspace : BorrowSlowly();
  }
  void GiveBack(engine::Workspace* workspace) const {
    if (engine::Workspace* other = spare_.exchange(workspace, std::memory_order_acq_rel)) Shelve(other);
  }

  Limits limits;
  engine::Coordinator* coordinator;
  std::uint32_t change_words;
  std::uint32_t roll_slot;
  bool reads_now;
  bool is_large;          ///< Keys share change bits, or there are many methods, or plans may be deep.
  Word guarded_bits = 0;  ///< Change bits of the keys that the host may not simply write.

  // An agent's words are its state, its nodes' answers, its plan's memory, and that of its `always` nodes.
  std::uint32_t runner_slot;
  std::uint32_t runner_words;
  std::uint32_t always_slot;
  std::uint32_t agent_words;

  std::vector<engine::StepInfo> steps;
  std::vector<Word> method_bits;  ///< Change bits of what each method reads.
  std::vector<Callbacks> callbacks;
  std::vector<std::uint32_t> status_nodes;  ///< The node that has each of the `status_numbers`.
  engine::TailCalls tail_calls;

 private:
  engine::Workspace* BorrowSlowly() const;
  void Shelve(engine::Workspace* workspace) const;

  mutable std::atomic<engine::Workspace*> spare_ = nullptr;
  mutable std::mutex mutex_;
  mutable std::vector<engine::Workspace*> shelf_;
  mutable std::once_flag methods_listed_;
  mutable absl::flat_hash_map<std::pair<std::uint32_t, std::string_view>, std::uint32_t> methods_;
  mutable std::size_t holders_ = 0;
  mutable std::shared_ptr<const Runtime> self_;
};

}  // namespace htn
