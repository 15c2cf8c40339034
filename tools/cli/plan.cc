// `htn plan`.
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/hddl.h"
#include "cli/watchdog.h"
#include "htn/domain/internal/machine.h"

namespace htn::cli {
namespace {

struct PlanOptions {
  SessionOptions session;
  bool json = false;
  std::optional<std::string> problem_path;
  std::optional<double> timeout;
  bool cheapest = false;
  std::uint64_t budget = std::numeric_limits<std::uint64_t>::max();
  bool all = false;
  std::uint64_t first = 0;

  bool lists() const { return all || first != 0; }
};

// The shortest text that reads back as the same number.
std::string CostToText(double cost) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), cost).ptr};
}

std::string CostToJson(const PlanResult& result) {
  if (!result.cost) return "";
  return absl::StrCat(R"(, "cost": )", std::isinf(*result.cost) ? R"("inf")" : CostToText(*result.cost),
                      R"(, "cut_short": )", ToJson(result.cut_short));
}

std::string CostComment(const PlanResult& result) {
  return absl::StrCat("// cost ", CostToText(*result.cost), result.cut_short ? ", the best so far" : "");
}

std::string PlanToJson(const PlanResult& result, const TagNames& names) {
  if (!result.found()) return R"({"plan": null})";
  const auto write_value = [&](std::string* text, const Value& value) { *text += ToJson(value, &names); };
  const auto write_step = [&](std::string* text, const Step& step) {
    absl::StrAppend(text, R"({"action": )", ToJson(step.name()), R"(, "arguments": [)",
                    absl::StrJoin(step.arguments(), ", ", write_value), "]}");
  };
  return absl::StrCat(R"({"plan": [)", absl::StrJoin(result.plan.steps(), ", ", write_step), R"(], "paused": )",
                      ToJson(result.plan.paused()), CostToJson(result), "}");
}

void PrintPlan(const PlanOptions& options, const PlanResult& result, const TagNames& names) {
  if (options.json) {
    std::cout << PlanToJson(result, names) << '\n';
  } else if (options.session.states_path || (options.lists() && result.found())) {
    std::cout << (result.found() ? result.plan.ToString(&names) : "none")
              << (result.cost ? " " + CostComment(result) : "") << '\n';
  } else {
    for (const Step& step : result.plan.steps()) std::cout << step.ToString(&names) << '\n';
    if (result.cost) std::cout << CostComment(result) << '\n';
  }
}

const PlanResult& FirstPlan(const PlanOptions& options, Session& session, Case& next) {
  const Goal goal = next.goal.value_or(Goal());
  const PlanOrder order = options.cheapest ? PlanOrder::kCheapestFirst : PlanOrder::kDepthFirst;
  if (options.lists()) return session.planner().First(next.state, goal, order);
  return options.cheapest ? session.planner().Cheapest(next.state, goal, options.budget) : session.Search(next);
}

ExitStatus PrintFurtherPlans(const PlanOptions& options, Session& session, const Case& next) {
  for (std::uint64_t printed = 1; options.all || printed < options.first; ++printed) {
    const PlanResult* result = session.Answered(session.planner().Next(), next);
    if (result == nullptr) return ExitStatus::kFaultOrLimit;
    if (!result->found()) break;
    PrintPlan(options, *result, session.names());
  }
  return ExitStatus::kDone;
}

// A competition's problem is given all the steps and more of the memory, unless the flags say otherwise.
ExitStatus RunHddlPlan(const CLI::App& command, const PlanOptions& options) {
  for (const CLI::Option* flag : command.get_options()) {
    const std::string name = flag->get_name();
    if (flag->count() != 0 && flag->nonpositional() && name != "--timeout" && name != "--max-steps" &&
        name != "--max-memory") {
      return Refuse("htn", name + " does not apply to an HDDL problem");
    }
  }
  Limits limits = options.session.limits;
  if (command.count("--max-steps") == 0) limits.steps = program::kNoBudget;
  if (command.count("--max-memory") == 0) limits.bytes = std::size_t{2} << 30;
  return PlanHddl({options.session.domain_path, *options.problem_path, limits, options.timeout});
}

ExitStatus RunPlan(const PlanOptions& options) {
  if (absl::EndsWithIgnoreCase(options.session.domain_path, ".hddl")) {
    return Refuse("htn", "an HDDL domain needs a problem: htn plan DOMAIN.hddl PROBLEM.hddl");
  }
  const Watchdog watchdog(options.timeout, options.session.domain_path);
  const std::unique_ptr<Session> session = Session::Open(options.session);
  if (session == nullptr) return ExitStatus::kBadInput;
  const bool many = options.session.states_path.has_value();
  for (Case& next : session->cases()) {
    const PlanResult* result =
        session->Prepare(next) ? session->Answered(FirstPlan(options, *session, next), next) : nullptr;
    if (result == nullptr) return ExitStatus::kFaultOrLimit;
    PrintPlan(options, *result, session->names());
    if (options.lists() && result->found()) return PrintFurtherPlans(options, *session, next);
    if (!many && !result->found()) {
      std::cerr << options.session.domain_path << ": no plan\n";
      return ExitStatus::kFailed;
    }
  }
  return ExitStatus::kDone;
}

}  // namespace

Command DeclarePlan(CLI::App& command) {
  const auto options = std::make_shared<PlanOptions>();
  DeclareSession(command, options->session);
  command.add_flag("--json", options->json, "Print each plan as one line of JSON");
  CLI::Option* cheapest = command.add_flag("--cheapest", options->cheapest, "Find the plan whose actions cost least");
  CLI::Option* all =
      command.add_flag("--all", options->all, "Print every plan, one on each line")->excludes("--states");
  CLI::Option* first =
      DeclareCount(command, "--first", options->first, "Print the first N plans")->excludes(all)->excludes("--states");
  DeclareBudget(command, options->budget, cheapest)->excludes(all)->excludes(first);
  command.add_option("PROBLEM", options->problem_path, "With an HDDL domain, the problem");
  DeclareTimeout(command, options->timeout);
  return [options, &command] { return options->problem_path ? RunHddlPlan(command, *options) : RunPlan(*options); };
}

}  // namespace htn::cli
