// `htn plan` on HDDL, and `htn verify`.
#include "cli/hddl.h"

#include <absl/strings/str_format.h>

#include <chrono>
#include <iostream>
#include <memory>

#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/watchdog.h"
#include "htn/hddl/search.h"
#include "htn/hddl/verify.h"

namespace htn::cli {
namespace {

// These three print why they give nothing.
std::optional<SourceFile> LoadSource(const std::string& path) {
  std::optional<std::string> text = ReadInput(path, hddl::kMaxFileBytes);
  return text ? std::optional(SourceFile(path, *std::move(text))) : std::nullopt;
}

std::optional<hddl::Instance> LoadInstance(const HddlOptions& options) {
  std::optional<SourceFile> domain = LoadSource(options.domain_path);
  std::optional<SourceFile> problem = LoadSource(options.problem_path);
  if (!domain || !problem) return std::nullopt;
  hddl::Instance instance = hddl::Read(*std::move(domain), *std::move(problem));
  if (instance.ok()) return instance;
  for (const Diagnostic& error : instance.errors) std::cerr << Render(error, instance.model.files, UseColour());
  return std::nullopt;
}

std::unique_ptr<hddl::Compiled> CompileInstance(const HddlOptions& options) {
  std::optional<hddl::Instance> instance = LoadInstance(options);
  if (!instance) return nullptr;
  const std::vector<SourceFile> files = instance->model.files;
  std::vector<Diagnostic> errors;
  std::unique_ptr<hddl::Compiled> compiled = hddl::Compiled::From(*std::move(instance), errors);
  for (const Diagnostic& error : errors) std::cerr << Render(error, files, UseColour());
  return compiled;
}

Solver::Status SolveWithProgress(hddl::Search& search) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  double next_report = 0.5;
  Solver::Status status = Solver::Status::kSearching;
  while ((status = search.Advance()) == Solver::Status::kSearching) {
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    if (seconds < next_report) continue;
    next_report = seconds + 0.25;
    ShowProgress(absl::StrFormat("searching: %.1f s, %d steps, %d states, %d MB", seconds, search.steps(),
                                 search.states(), search.bytes() >> 20));
  }
  ShowProgress("");
  return status;
}

ExitStatus RunVerify(const HddlOptions& options, const std::string& plan_path) {
  std::optional<Watchdog> watchdog(std::in_place, options.timeout, plan_path, "the plan may still be valid");
  std::optional<hddl::Instance> instance = LoadInstance(options);
  std::optional<SourceFile> plan = LoadSource(plan_path);
  if (!instance || !plan) return ExitStatus::kBadInput;
  const std::optional<Diagnostic> flaw = hddl::Verify(*instance, *plan);
  watchdog.reset();
  if (!flaw) {
    std::cout << "valid\n";
    return ExitStatus::kDone;
  }
  PrintError(*plan, flaw->span.begin, flaw->span.end, flaw->message);
  return ExitStatus::kFailed;
}

}  // namespace

ExitStatus PlanHddl(const HddlOptions& options) {
  std::optional<Watchdog> watchdog(std::in_place, options.timeout, options.problem_path);
  const std::unique_ptr<hddl::Compiled> compiled = CompileInstance(options);
  if (compiled == nullptr) return ExitStatus::kBadInput;
  hddl::Search search(*compiled, options.limits);
  const Solver::Status status = SolveWithProgress(search);
  watchdog.reset();
  if (status == Solver::Status::kPlan) {
    search.WritePlan(std::cout);
    return ExitStatus::kDone;
  }
  if (status == Solver::Status::kNoPlan) {
    std::cerr << options.problem_path << ": no plan\n";
    return ExitStatus::kFailed;
  }
  PrintError(options.problem_path, search.problem().message + "; there may still be a plan");
  return ExitStatus::kFaultOrLimit;
}

Command DeclareVerify(CLI::App& command) {
  const auto options = std::make_shared<HddlOptions>();
  const auto plan_path = std::make_shared<std::string>();
  command.add_option("DOMAIN", options->domain_path, "The HDDL domain")->required();
  command.add_option("PROBLEM", options->problem_path, "The HDDL problem")->required();
  command.add_option("PLAN", *plan_path, "The plan, in the competition's format")->required();
  DeclareTimeout(command, options->timeout);
  return [options, plan_path] { return RunVerify(*options, *plan_path); };
}

}  // namespace htn::cli
