// `htn bench`.
#include <absl/strings/str_format.h>

#include <iostream>
#include <memory>

#include "cli/best_time.h"
#include "cli/commands.h"
#include "cli/flags.h"

namespace htn::cli {
namespace {

struct BenchOptions {
  SessionOptions session;
  double seconds = 1;
  bool json = false;
};

ExitStatus RunBench(const BenchOptions& options) {
  const std::unique_ptr<Session> session = Session::Open(options.session);
  if (session == nullptr) return ExitStatus::kBadInput;
  std::vector<Case>& cases = session->cases();

  std::size_t steps = 0;
  for (Case& next : cases) {
    const PlanResult* result = session->PrepareAndSearch(next);
    if (result == nullptr) return ExitStatus::kFaultOrLimit;
    steps += result->plan.size();
  }

  // Over a few states, reading the clock would take as long as planning.
  constexpr std::size_t kFewestPlansTimed = 64;
  const std::size_t rounds = (kFewestPlansTimed + cases.size() - 1) / cases.size();
  BestTime time;
  do {
    time.Measure([&] {
      for (std::size_t round = 0; round < rounds; ++round) {
        for (Case& prepared : cases) session->Search(prepared);
      }
    });
  } while (time.total_ns() < options.seconds * 1e9);

  const double ns_per_plan = time.best_ns() / static_cast<double>(rounds * cases.size());
  std::cout << (options.json ? absl::StrFormat("{\"ns_per_plan\": %.1f, \"steps\": %d, \"states\": %d}\n", ns_per_plan,
                                               steps, cases.size())
                             : absl::StrFormat("ns per plan: %.1f\nsteps:       %d\nstates:      %d\n", ns_per_plan,
                                               steps, cases.size()));
  return ExitStatus::kDone;
}

}  // namespace

Command DeclareBench(CLI::App& command) {
  const auto options = std::make_shared<BenchOptions>();
  DeclareSession(command, options->session);
  command.add_option("--seconds", options->seconds, "How long to keep measuring")
      ->check(SecondsBetween(0, 3600))
      ->capture_default_str();
  command.add_flag("--json", options->json, "Print the result as JSON");
  return [options] { return RunBench(*options); };
}

}  // namespace htn::cli
