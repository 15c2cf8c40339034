// Reading a total-order HDDL domain and problem into the checked model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "htn/compiler/internal/facts.h"
#include "htn/domain/model/model.h"

namespace htn::hddl {

/// A file that passes one of these is refused.
inline constexpr std::size_t kMaxFileBytes = std::size_t{1} << 28;
inline constexpr std::size_t kMaxNesting = 100;

/// What the model has no place for, and a plan's text needs.
struct Notation {
  std::vector<std::string> objects;  ///< As the files spell them. In the model, an object is its number, as an Int.

  /// The actions before this one are the domain's. It ends the network, and its condition is the goal.
  std::uint32_t goal_action = 0;
};

/// A problem as its files state it. A predicate or a type is a Bool key, and the network is the root task, which is the
/// last. A method's guard first binds each free variable to the objects of its type.
struct Instance {
  model::Model model;  ///< Its files are the domain and the problem.
  Facts facts;
  std::uint32_t any_object = 0;  ///< The key of the type `object`.
  Notation notation;
  std::vector<Diagnostic> errors;  ///< If there are any, only these and the files may be used.

  bool ok() const { return errors.empty(); }
};

/// Names are not case-sensitive. A partial order, and anything else that is not supported, is an error.
Instance Read(SourceFile domain, SourceFile problem);

}  // namespace htn::hddl
