// A domain, states and a task from the command line, ready to plan.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/console.h"
#include "cli/snippets.h"
#include "htn/testing/internal/sandbox.h"
#include "htn/worldstate/json.h"

namespace htn::cli {

struct SessionOptions {
  std::string domain_path;
  std::optional<std::string> task;
  std::optional<std::string> state_path;
  std::optional<std::string> states_path;
  std::vector<std::string> writes;
  Limits limits;
  bool needs_task = true;  ///< Whether a domain with no root task is refused without `task`.
};

/// One search to make.
struct Case {
  WorldState state;
  std::optional<Goal> goal;  ///< Empty for the root task.
  std::size_t offset = 0;    ///< Of its line in the file of states.
};

/// Whatever fails here has printed why.
class Session {
 public:
  /// Null on bad input.
  static std::unique_ptr<Session> Open(const SessionOptions& options);

  Session(SessionOptions options, DomainWithSnippets source);

  const Domain& domain() const { return *source_.domain(); }

  /// The spellings of the tags in the state files.
  const TagNames& names() const { return names_; }

  /// One for each line of `--states`, or else just one. Never none.
  std::vector<Case>& cases() { return cases_; }

  /// Applies `--set` and `--task` to a case, once, and searches. Null on a fault or a limit.
  const PlanResult* PrepareAndSearch(Case& next);

  /// The two ends of that, for other searches: false on a fault, and null on a fault or a limit.
  bool Prepare(Case& next);
  const PlanResult* Answered(const PlanResult& result, const Case& searched) const;
  Sandbox& sandbox() { return sandbox_; }
  Planner& planner() { return sandbox_.planner(); }

  /// Searches a prepared case again.
  const PlanResult& Search(Case& prepared) {
    return prepared.goal ? planner().Search(prepared.state, *prepared.goal) : planner().Search(prepared.state);
  }

 private:
  bool CheckSnippets() const;
  bool LoadStates();
  bool Stop(const Problem& problem, const Case& culprit) const;

  SessionOptions options_;
  DomainWithSnippets source_;
  Sandbox sandbox_;
  TagNames names_;
  std::string states_text_;
  std::vector<Case> cases_;
};

}  // namespace htn::cli
