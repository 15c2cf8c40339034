// A registry's callbacks, in the order of one domain's declarations.
#pragma once

#include <vector>

#include "htn/domain/domain.h"
#include "htn/domain/problem.h"
#include "htn/operators/registry.h"

namespace htn::engine {

class Bindings {
 public:
  Bindings(const Domain& domain, const Registry& registry);

  /// Each callback of the wrong types, and each missing one that the domain uses.
  const std::vector<Problem>& problems() const { return problems_; }

  const OperatorBinding& operator_at(std::uint32_t id) const { return operators_[id]; }
  const EventBinding& event_at(std::uint32_t id) const { return events_[id]; }

  /// An error if the extern is not bound, or not with the right types.
  absl::StatusOr<Value> Ask(std::uint32_t id, const Query& query, const Word* arguments) const;

 private:
  const Domain* domain_;
  std::vector<OperatorBinding> operators_;
  std::vector<ExternBinding> externs_;
  std::vector<EventBinding> events_;
  std::vector<Problem> problems_;
};

}  // namespace htn::engine
