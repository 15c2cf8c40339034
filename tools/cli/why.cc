// `htn why`.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <array>
#include <iostream>
#include <limits>

#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/watchdog.h"
#include "htn/testing/explain.h"

namespace htn::cli {
namespace {

struct WhyOptions {
  SessionOptions session;
  std::optional<std::string> about;
  std::optional<double> timeout;
  bool behaviours = false;
  bool json = false;
  bool cheapest = false;
  std::uint64_t budget = std::numeric_limits<std::uint64_t>::max();
  std::uint32_t lines = 200;
  std::uint32_t bindings = ExplainOptions().most_bindings;
};

std::string NodeToJson(const ExplainedNode& node, const Domain& domain) {
  static constexpr std::array kKinds = {"task", "method", "action", "behaviour", "rule", "transition", "check"};
  static constexpr std::array kVerdicts = {"chosen", "rejected", "undone", "not tried", "stopped"};
  const auto place = [&](Span span) { return ToJson(PlaceOf(span, domain.model().files)); };
  std::string text =
      absl::StrCat(R"({"depth": )", node.depth, R"(, "kind": ")", kKinds[static_cast<std::size_t>(node.kind)],
                   R"(", "verdict": ")", kVerdicts[static_cast<std::size_t>(node.verdict)], R"(", "text": )",
                   ToJson(node.text), R"(, "place": )", place(node.span));
  if (!node.rank.empty()) absl::StrAppend(&text, R"(, "rank": )", ToJson(node.rank));
  if (node.objection) {
    absl::StrAppend(&text, R"(, "because": )", ToJson(Render(*node.objection)), R"(, "because_place": )",
                    place(node.objection->span));
  }
  if (node.afterwards) text += R"(, "afterwards": true)";
  if (node.furthest) text += R"(, "furthest": true)";
  if (node.more_bindings != 0) absl::StrAppend(&text, R"(, "more_bindings": )", node.more_bindings);
  if (node.omitted != 0) absl::StrAppend(&text, R"(, "omitted": )", node.omitted);
  return text + "}";
}

std::string ExplanationToJson(const Explanation& explanation, const Domain& domain) {
  const auto write = [&](std::string* text, const ExplainedNode& node) { *text += NodeToJson(node, domain); };
  return absl::StrCat(R"({"plan": )", explanation.status == PlanStatus::kPlan ? ToJson(explanation.plan) : "null",
                      R"(, "nodes": [)", absl::StrJoin(explanation.nodes, ", ", write), R"(], "omitted": )",
                      explanation.omitted, "}\n");
}

Explanation ExplainCase(const WhyOptions& options, const Domain& domain, Explainer& explainer, Case& next) {
  if (options.behaviours || (!next.goal && domain.model().root_task == kNoId))
    return explainer.ExplainBehaviours(next.state);
  if (options.about && !next.goal) {
    Explanation explanation = explainer.ExplainBehaviours(next.state);
    const absl::StatusOr<Explanation> narrowed = About(explanation, domain, *options.about);
    if (narrowed.ok() && !narrowed->nodes.empty()) return explanation;
  }
  const Goal goal = next.goal.value_or(Goal());
  return options.cheapest ? explainer.ExplainCheapest(next.state, goal, options.budget)
                          : explainer.Explain(next.state, goal);
}

ExitStatus RunWhy(const WhyOptions& options) {
  const Watchdog watchdog(options.timeout, options.session.domain_path);
  const std::unique_ptr<Session> session = Session::Open(options.session);
  if (session == nullptr) return ExitStatus::kBadInput;
  const Domain& domain = session->domain();
  ExplainOptions explain{.limits = options.session.limits, .names = &session->names()};
  explain.most_bindings = options.bindings;
  explain.most_in_rejected = std::max(explain.most_in_rejected, options.lines / 2);
  explain.most_nodes = std::max(explain.most_nodes, options.lines);
  Explainer explainer(domain.shared_from_this(), session->sandbox().registry(), explain);
  for (Case& next : session->cases()) {
    if (!session->Prepare(next)) return ExitStatus::kFaultOrLimit;
    absl::StatusOr<Explanation> explanation = ExplainCase(options, domain, explainer, next);
    if (options.about) explanation = About(*explanation, domain, *options.about);
    if (!explanation.ok()) return Refuse("--about", std::string(explanation.status().message()));
    if (options.json) {
      std::cout << ExplanationToJson(*explanation, domain);
    } else {
      if (&next != &session->cases().front()) std::cout << '\n';
      if (explanation->nodes.empty() && options.about) std::cout << "nothing here leads to " << *options.about << '\n';
      if (explanation->nodes.empty() && !options.about && !explanation->status)
        std::cout << "the domain has " << (options.behaviours ? "" : "no root task, and ")
                  << "no behaviour without parameters\n";
      std::cout << Render(*explanation, domain, options.lines);
    }
    const PlanResult result{explanation->status.value_or(PlanStatus::kPlan), {}, explanation->problem};
    if (session->Answered(result, next) == nullptr) return ExitStatus::kFaultOrLimit;
    if (!result.found() && !options.session.states_path) return ExitStatus::kFailed;
  }
  return ExitStatus::kDone;
}

}  // namespace

Command DeclareWhy(CLI::App& command) {
  const auto options = std::make_shared<WhyOptions>();
  options->session.needs_task = false;
  DeclareSession(command, options->session);
  command.add_option("--about", options->about, "Show only what bears on this method, task, action or behaviour")
      ->type_name("NAME");
  command.add_flag("--json", options->json, "Print each explanation as one line of JSON");
  CLI::Option* cheapest = command.add_flag("--cheapest", options->cheapest, "Explain the plan that costs least");
  command.add_flag("--behaviours", options->behaviours, "Explain rule sets, machines and trees, and not the plan")
      ->excludes(cheapest)
      ->excludes("--task");
  DeclareBudget(command, options->budget, cheapest);
  DeclareCount(command, "--lines", options->lines, "Print at most N lines of the tree")->capture_default_str();
  DeclareCount(command, "--bindings", options->bindings, "Show N bindings of a method that lost")
      ->capture_default_str();
  DeclareTimeout(command, options->timeout);
  return [options] { return RunWhy(*options); };
}

}  // namespace htn::cli
