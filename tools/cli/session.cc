#include "cli/session.h"

#include <algorithm>
#include <iostream>
#include <utility>

namespace htn::cli {

std::unique_ptr<Session> Session::Open(const SessionOptions& options) {
  std::vector<Snippet> snippets;
  snippets.reserve(options.writes.size() + 1);
  for (const std::string& write : options.writes) snippets.push_back({"--set", "set", write, ""});
  if (options.task) snippets.push_back({"--task", "plan", *options.task, "=> none"});
  std::optional<DomainWithSnippets> source = DomainWithSnippets::Compile(options.domain_path, std::move(snippets));
  if (!source) return nullptr;
  if (options.needs_task && !options.task && source->domain()->model().root_task == kNoId) {
    PrintError(options.domain_path, "the domain has no root task; mark one 'root', or name one with --task");
    return nullptr;
  }
  auto session = std::make_unique<Session>(options, *std::move(source));
  return session->CheckSnippets() && session->LoadStates() ? std::move(session) : nullptr;
}

Session::Session(SessionOptions options, DomainWithSnippets source)
    : options_(std::move(options)),
      source_(std::move(source)),
      sandbox_(source_.domain(), options_.limits),
      names_(domain().schema()->tag_names()) {}

// Further statements in a snippet would compile.
bool Session::CheckSnippets() const {
  for (std::size_t i = 0; i < options_.writes.size(); ++i) {
    if (!std::ranges::all_of(source_.StatementsOf(i),
                             [](const auto& statement) { return statement.write.has_value(); })) {
      PrintError("--set", "expected only writes, as in 'ammo = 0, health -= 0.5'");
      return false;
    }
  }
  if (options_.task && source_.StatementsOf(options_.writes.size()).size() != 1) {
    PrintError("--task", "expected only a task and its arguments, as in 'Go(3)'");
    return false;
  }
  return true;
}

bool Session::LoadStates() {
  WorldState state(domain().schema());
  const std::optional<std::string>& path = options_.states_path ? options_.states_path : options_.state_path;
  if (path) {
    std::optional<std::string> text = ReadInput(*path, kMaxDataBytes);
    if (!text) return false;
    states_text_ = *std::move(text);
  }

  JsonError error;
  const JsonOptions json = {.path = path.value_or(""), .names = &names_, .error = &error};
  absl::Status status;
  if (options_.states_path) {
    absl::StatusOr<std::vector<JsonLine>> lines = LoadJsonLines(states_text_, state, json);
    status = lines.status();
    if (lines.ok()) {
      for (JsonLine& line : *lines) cases_.push_back({std::move(line.state), std::nullopt, line.offset});
    }
  } else {
    if (path) status = LoadJson(states_text_, state, json);
    cases_.push_back({std::move(state), std::nullopt, 0});
  }
  if (!status.ok()) PrintError({json.path, states_text_}, error.begin, error.end, error.message);
  if (status.ok() && cases_.empty()) PrintError(json.path, "this file holds no state");
  return status.ok() && !cases_.empty();
}

bool Session::Prepare(Case& next) {
  for (std::size_t i = 0; i < options_.writes.size(); ++i) {
    for (const model::Statement& statement : source_.StatementsOf(i)) {
      if (!sandbox_.Set(statement, next.state)) return Stop(sandbox_.problem(), next);
    }
  }
  if (options_.task) {
    next.goal = sandbox_.GoalOf(source_.StatementsOf(options_.writes.size()).front(), next.state);
    if (!next.goal) return Stop(sandbox_.problem(), next);
  }
  return true;
}

const PlanResult* Session::Answered(const PlanResult& result, const Case& searched) const {
  if (result.found() || result.status == PlanStatus::kNoPlan) return &result;
  Stop(result.problem, searched);
  return nullptr;
}

const PlanResult* Session::PrepareAndSearch(Case& next) {
  return Prepare(next) ? Answered(Search(next), next) : nullptr;
}

bool Session::Stop(const Problem& problem, const Case& culprit) const {
  source_.Print(problem);
  if (options_.states_path) {
    const SourceFile file(*options_.states_path, states_text_);
    const auto offset = static_cast<std::uint32_t>(culprit.offset);
    std::cerr << PlaceOf({0, offset, offset}, {&file, 1}) << ": note: while planning from this state\n";
  }
  return false;
}

}  // namespace htn::cli
