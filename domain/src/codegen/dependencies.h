// What each part of a domain can read, from the text as written.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <span>
#include <vector>

#include "htn/domain/internal/program.h"
#include "passes/task_graph.h"

namespace htn::codegen {

class Dependencies {
 public:
  /// A bit for each key; then, from a new word, one for each extern; then a word that says that a body runs a task.
  using Uses = std::vector<Word>;

  Dependencies(const model::Model& model, const passes::TaskGraph& graph, program::Program& program);

  Uses None() const { return Uses(key_words_ + extern_words_ + 1); }
  static void Add(Uses& uses, const Uses& more);
  static void AddMember(Uses& uses, std::size_t member) { uses[member / 64] |= Word{1} << (member % 64); }
  void Add(Uses& uses, program::SetId keys) const;
  void Add(Uses& uses, const model::Expr& expr);
  void Add(Uses& uses, const std::optional<model::Expr>& expr);
  void Add(Uses& uses, std::span<const model::Write> writes);
  void Add(Uses& uses, const model::Node& node);

  /// What planning these can read.
  void Add(Uses& uses, const model::Step& step);
  void Add(Uses& uses, const model::Method& method);
  const Uses& OfTask(std::uint32_t task) const { return tasks_[task]; }

  template <class... Parts>
  Uses Of(const Parts&... parts) {
    Uses uses = None();
    (Add(uses, parts), ...);
    return uses;
  }

  /// What running an action's body, or the action as a node, can read.
  Uses OfBody(const model::Action& action);
  const Uses& OfWholeAction(std::uint32_t action);

  program::Reads ReadsOf(const Uses& uses);

  /// A task that runs as a node counts as an extern: it has to be looked at on every tick.
  program::Reads BodyReadsOf(const Uses& uses);
  program::SetId ExternsOf(const Uses& uses);
  program::SetId ActionsOf(std::uint32_t task) const { return task_actions_[task]; }

 private:
  void Add(Uses& uses, const model::Guard& guard);
  const Uses& OfDefinition(std::uint32_t definition);
  const Uses& OfBehaviour(std::uint32_t behaviour);
  const Uses& OfPlannedAction(std::uint32_t action);
  program::SetId Intern(std::span<const Word> set);

  const model::Model& model_;
  program::Program& program_;
  std::size_t key_words_;
  std::size_t extern_words_;

  // Each is empty until it is known.
  std::vector<Uses> definitions_;
  std::vector<Uses> behaviours_;
  std::vector<Uses> planned_actions_;
  std::vector<Uses> whole_actions_;
  std::vector<Uses> tasks_;
  std::vector<program::SetId> task_actions_;
  absl::flat_hash_map<std::vector<Word>, program::SetId> interned_;
};

}  // namespace htn::codegen
