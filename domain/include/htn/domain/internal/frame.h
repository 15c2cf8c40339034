// How a plan lies in memory.
//
// A plan is a list of steps and an array of frames, one for each task that was decomposed, parents first. A frame is
// the `Place` that called it; a `Descent` if the task can recurse; a `Standing` if it can be inside a `while` or a
// `commit`; its parameters; then its method's bindings and steps' arguments. No word of it is a code address.
#pragma once

#include <bit>
#include <cstdint>

#include "htn/worldstate/internal/word.h"

namespace htn::program {

/// One of a method's written steps, in one decomposition.
struct Place {
  std::uint32_t site;
  std::uint32_t frame;
};

struct Descent {
  std::uint32_t depth;
  std::uint32_t returning_frame;  ///< The outermost of the frames that end when this one does.
};

/// The innermost method around a frame whose `while` stands.
struct Standing {
  std::uint32_t method_plus_one : 31;  ///< Zero if there is none.
  std::uint32_t committed : 1;
  std::uint32_t frame;
};

inline Place CallerOf(const Word* frame) { return std::bit_cast<Place>(frame[0]); }
inline Descent DescentOf(const Word* frame) { return std::bit_cast<Descent>(frame[1]); }

/// `is_last` says that the caller has nothing left to do.
inline Descent Descend(Descent caller, bool is_last, std::uint32_t frame) {
  return {caller.depth + 1, is_last ? caller.returning_frame : frame};
}

/// What stands around a method's steps, its own `while` aside: the outermost `commit` leaves out all that is outside.
inline Standing WithinMethod(Standing inherited, bool commit) {
  return commit && inherited.committed == 0 ? Standing{.method_plus_one = 0, .committed = 1, .frame = 0} : inherited;
}

}  // namespace htn::program
