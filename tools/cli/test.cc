// `htn test`.
#include <iostream>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "cli/coverage.h"
#include "cli/flags.h"
#include "cli/junit.h"
#include "htn/compiler/compiler.h"
#include "htn/testing/runner.h"
#include "htn/testing/viewer.h"

namespace htn::cli {
namespace {

struct TestCommandOptions {
  std::vector<std::string> paths;
  std::optional<std::string> junit_path;
  std::optional<std::string> html_path;
  TestOptions tests;
  bool coverage = false;
};

ExitStatus RunTest(const TestCommandOptions& options) {
  JunitReport junit;
  TracePage page;
  CoverageReport coverage;
  std::map<TestStatus, int> counts;
  bool broken = false;
  for (const std::string& path : options.paths) {
    const Compilation compilation = CompileInput(path);
    if (!compilation.ok()) {
      junit.AddBrokenFile(path, compilation.Report());
      broken = true;
      continue;
    }
    if (compilation.domain->model().tests.empty()) std::cerr << path << ": warning: this file has no tests\n";
    const std::vector<TestResult> results = RunTests(compilation.domain, options.tests);
    for (const TestResult& result : results) {
      std::cerr << Render(result, *compilation.domain, UseColour());
      ++counts[result.status];
    }
    junit.AddFile(*compilation.domain, results);
    if (options.html_path) page.AddTests(compilation.domain, options.tests);
    if (options.coverage && !coverage.Add(*compilation.domain, options.tests)) broken = true;
  }

  const bool ran_none = counts.empty();
  const int failed = counts[TestStatus::kFailed] + counts[TestStatus::kFaulted];
  std::cout << counts[TestStatus::kPassed] << " passed, " << failed << " failed\n";
  if (options.coverage) std::cout << coverage.ToText();
  if (options.junit_path && !WriteOutput(*options.junit_path, junit.ToXml())) return ExitStatus::kBadInput;
  if (options.html_path && !WriteOutput(*options.html_path, page.ToHtml())) return ExitStatus::kBadInput;
  if (broken) return ExitStatus::kBadInput;
  if (ran_none && !options.tests.filter.empty()) {
    return Refuse("--filter", "no test's name contains " + ToText(options.tests.filter));
  }
  if (counts[TestStatus::kFaulted] > 0) return ExitStatus::kFaultOrLimit;
  return failed > 0 ? ExitStatus::kFailed : ExitStatus::kDone;
}

}  // namespace

Command DeclareTest(CLI::App& command) {
  const auto options = std::make_shared<TestCommandOptions>();
  command.add_option("FILE", options->paths, "The domains")->required();
  command.add_option("--filter", options->tests.filter, "Run only the tests whose names contain this");
  command.add_option("--junit", options->junit_path, "Also write the results to this file, as JUnit XML");
  command.add_option("--html", options->html_path, "Also write a page that shows each test's run");
  command.add_flag("--coverage", options->coverage, "List the methods, rules and transitions that no test reached");
  DeclareLimits(command, options->tests.limits);
  return [options] { return RunTest(*options); };
}

}  // namespace htn::cli
