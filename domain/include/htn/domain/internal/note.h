// What a traced program tells of its work. An ordinary program has no notes, and pays nothing.
#pragma once

#include <cstdint>
#include <vector>

#include "htn/domain/model/expression.h"
#include "htn/worldstate/internal/word.h"

namespace htn::program {

/// Backtracking has no note of its own: it shows as a note about a method in an earlier frame.
enum class NoteKind : std::uint8_t {
  kTask,  ///< The frame has just been entered.

  // `subject` is a method, or kNoId for a condition that is not one's guard. `variables` are the bindings so far.
  kTry,
  kBinder,   ///< `expr` is about to be tried. It has no binding unless kMatched follows.
  kMatched,  ///< Also comes for each later binding.
  kFailed,   ///< `expr` was not `wanted`.
  kRanked,   ///< A candidate, whose order is `expr`.
  kEntered,

  kCondition,  ///< The values that follow belong to a new condition.
  kValue,      ///< Of `expr`. `variables` are those that it mentions.

  // `subject` is a site.
  kAction,
  kAdmitted,  ///< Its conditions hold. Its cost is still to be added.
  kPlanned,

  // `subject` is a place in `Program::nodes`; or a behaviour, with `part` as a place in its code's transitions.
  kRuleMatched,
  kTransitionTaken,
};

struct Note {
  NoteKind kind = NoteKind::kTask;
  std::uint32_t subject = kNoId;
  const model::Expr* expr = nullptr;
  bool wanted = true;
  std::uint32_t part = 0;
  std::vector<const model::Expr*> variables = {};

  bool has_value() const { return kind == NoteKind::kValue || kind == NoteKind::kRanked; }
};

class Listener {
 public:
  /// `words` are the value of `expr`, if the note has one, and then those of its variables.
  virtual void Hear(const Note& note, const Word* words, const Word* frames, std::uint32_t frame) = 0;

 protected:
  ~Listener() = default;
};

}  // namespace htn::program
