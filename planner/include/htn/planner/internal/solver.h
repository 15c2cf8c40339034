// The search for tasks that have a strategy. `Planner`, agents and HDDL all use it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "htn/domain/internal/machine.h"
#include "htn/domain/internal/successors.h"

namespace htn {

/// Never decomposes a task twice with the same arguments from the same state: a second caller is handed the states in
/// which the first decomposition ends, as they are found. So it ends whenever there are finitely many states.
///
/// It works on the storage in place, which nothing else may touch until the solver is destroyed, and then is as it was.
class Solver {
 public:
  enum class Status : std::uint8_t { kSearching, kPlan, kNoPlan, kProblem };

  struct Options {
    Limits limits;                  ///< There is no limit on depth. The bytes are those of all its tables.
    std::uint64_t steps_taken = 0;  ///< Already, towards the limit.
    bool asks_for_rests = false;    ///< Whether to leave out the actions that the host says rest.
    bool shallow_first = false;     ///< One order in place of the strategy's: the nearest state by the least recursion.
    std::span<const program::Milestone> milestones{};  ///< Steer an unordered search, and never rule out a plan.
  };

  /// The task must have a strategy. The arguments are packed.
  Solver(const Domain& domain, Storage& state, program::MachineHost& host, std::uint32_t task,
         std::span<const Word> arguments, const Options& options);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();

  /// Goes on for about `budget` steps. The result does not depend on how the steps are sliced. After a plan, it looks
  /// for one that ends in another state; kNoPlan says that there is none left.
  Status Advance(std::uint64_t budget);

  /// After kPlan. Gives that again, or kProblem if the plan is too long for the limit on bytes.
  Status WriteScript(program::Script& script);

  /// Of kProblem: a fault or a limit.
  const Problem& problem() const;

  std::uint64_t steps() const;
  std::size_t states() const;
  std::size_t bytes() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace htn
