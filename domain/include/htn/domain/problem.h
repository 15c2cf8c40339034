// What can go wrong while a domain's code runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "htn/domain/source.h"

namespace htn {

class Domain;

/// Bounds on one search or evaluation. They count work and not time, so a run repeats.
struct Limits {
  std::uint32_t depth = 250'000;     ///< Recursive tasks inside one another.
  std::uint64_t steps = 20'000'000;  ///< Tasks entered and left, and bindings tried.
  std::size_t bytes = 256 << 20;     ///< Of the search's stacks.
};

/// What a search or an agent met, with its place in the domain if it has one.
struct Problem {
  enum class Kind : std::uint8_t {
    kWarning,  ///< Something was refused or ignored.
    kFault,    ///< An evaluation stopped: an overflow, a division by zero, a NaN, an error in the host's code.
    kLimit,
  };

  Kind kind = Kind::kFault;
  std::optional<Span> span;
  std::string message;
};

/// As the compiler's messages: `file:line:column: error: message`, with the line and a caret, if it has a place.
std::string Render(const Problem& problem, const Domain& domain, bool colour = false);

}  // namespace htn
