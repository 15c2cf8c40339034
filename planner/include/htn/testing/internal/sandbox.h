// Plans and the statements of tests, with no host behind them.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "htn/planner/planner.h"

namespace htn {

/// Each extern answers its type's default until a `set` fakes it. Expressions and statements must come from the
/// domain's own tests. A call that gives false or nothing has met a fault or a limit, which is then in `problem`.
class Sandbox {
 public:
  explicit Sandbox(const std::shared_ptr<const Domain>& domain, const Limits& limits = {});
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  /// The fake externs, which must not be called after the sandbox is gone.
  const Registry& registry() const { return registry_; }
  Planner& planner() { return planner_; }
  const Problem& problem() const { return problem_; }

  /// Carries out a `set`, of a key or of an extern.
  bool Set(const model::Statement& statement, WorldState& state);

  /// Has an extern give the row's value for its indexes as arguments; or has all give their defaults again.
  void Fake(std::uint32_t id, Row answer);
  void ForgetFakes() { answers_.assign(answers_.size(), {}); }

  std::optional<Value> Evaluate(const model::Expr& expression, WorldState& state);
  std::optional<std::vector<Value>> Evaluate(std::span<const model::Expr> expressions, WorldState& state);

  /// The task of a `plan` statement, with its arguments evaluated.
  std::optional<Goal> GoalOf(const model::Statement& statement, WorldState& state);

 private:
  Registry FakeExterns();
  Value Answer(std::uint32_t id, const std::vector<Value>& arguments) const;

  const Domain& domain_;
  std::vector<std::vector<Row>> answers_;  // For each extern; a row's indexes are the arguments.
  Registry registry_;
  Planner planner_;
  Problem problem_;
};

}  // namespace htn
