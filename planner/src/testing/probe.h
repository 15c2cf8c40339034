// Runs a domain's code for an agent or a state, and changes neither.
#pragma once

#include <map>
#include <string>

#include "htn/domain/internal/machine.h"
#include "htn/operators/internal/actor.h"
#include "htn/planner/planner.h"

namespace htn {

class Probe final : public program::MachineHost {
 public:
  /// Works on a copy of `query.state`. With `rests`, those actions are kept out of plans.
  Probe(const Domain& domain, const engine::Bindings& bindings, const Query& query, const Limits& limits,
        const engine::Rests* rests);
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;

  /// The domain must have a root task.
  PlanResult SearchFromRoot();

  program::Machine& machine() { return machine_; }
  const WorldState& state() const { return state_; }

  /// What the externs have answered, as the language writes it: `Visible(#4)` and `true`.
  const std::map<std::string, std::string>& answers() const { return answers_; }

  absl::StatusOr<Value> CallExtern(std::uint32_t id, const Word* arguments) override;
  bool IsResting(std::uint32_t action, const Word* arguments) override;
  void Solve(program::Inquiry& inquiry) override;

 private:
  const Domain& domain_;
  const engine::Bindings& bindings_;
  const engine::Rests* rests_;
  WorldState state_;
  Query query_;
  program::Machine machine_;
  std::map<std::string, std::string> answers_;
};

}  // namespace htn
