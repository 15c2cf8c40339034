// An HDDL problem that is ready for a `Search`, and the text of its plans.
#pragma once

#include <memory>
#include <ostream>
#include <vector>

#include "htn/domain/internal/machine.h"
#include "htn/domain/internal/successors.h"
#include "htn/hddl/instance.h"

namespace htn::hddl {

/// For the engine: the state in which just these entries are true.
Storage StateOf(const Domain& domain, const Facts& facts);

/// Never changes, so any number of searches may share one.
class Compiled {
 public:
  /// `instance` must have no errors. Null, with the cause added to `errors`, if it passes a limit of size.
  static std::unique_ptr<Compiled> From(Instance instance, std::vector<Diagnostic>& errors);

  // The rest is for the engine.

  /// Its root task is the problem's network.
  const Domain& domain() const { return *domain_; }
  Storage InitialState() const { return StateOf(*domain_, facts_); }
  std::span<const program::Milestone> milestones() const { return milestones_; }

  /// Writes a decomposition of the root task in the competition's format.
  void WritePlan(const program::Script& script, std::ostream& out) const;

  /// The same problem where nothing is ever undone, and whatever a condition needs can be had from any action. It has
  /// one state, and a plan whenever this has one. Null if it passes a limit of size.
  std::unique_ptr<Compiled> Relaxed() const;

  /// Of a relaxed problem: the entries that a decomposition of it needed and did not find at the start.
  std::vector<program::Milestone> WishesOf(const program::Script& script) const;

 private:
  Compiled() = default;

  static std::unique_ptr<Compiled> Finish(Instance instance, std::vector<program::Milestone> milestones,
                                          std::vector<Diagnostic>& errors);

  std::shared_ptr<const Domain> domain_;
  Notation notation_;
  Facts facts_;
  std::vector<program::Milestone> milestones_;
  std::vector<std::uint32_t> wished_keys_;
};

}  // namespace htn::hddl
