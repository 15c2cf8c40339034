// The language: compiling, formatting, the file's own tests, and a few frames of a random host.
#include <gtest/gtest.h>

#include "format/format.h"
#include "fuzz/material.h"
#include "fuzz/targets.h"
#include "htn/compiler/compiler.h"
#include "htn/testing/runner.h"
#include "service/random_run.h"

namespace htn::test {
namespace {

void CheckFormatting(const std::string& text, bool compiles) {
  const std::optional<std::string> formatted = format::Format(text);
  EXPECT_TRUE(formatted || !compiles) << "it compiles, and cannot be formatted";
  if (formatted) {
    EXPECT_EQ(format::Format(*formatted), formatted);
  }
}

void PlayFrames(const std::shared_ptr<const Domain>& domain, std::uint64_t seed) {
  RandomRun run(domain, {.seed = seed, .lone = seed % 4 != 0, .budget = 20});
  for (int frame = 0; frame < 4; ++frame) {
    run.Disturb();
    run.Tick();
    if (frame == 2) {
      EXPECT_TRUE(run.Restart().empty()) << "a snapshot lost something in its own domain";
    }
  }
  EXPECT_TRUE(run.End()) << "an operator did not end exactly once";
}

}  // namespace

bool FuzzLanguage(std::string_view input) {
  const std::pair<std::string, std::string> files = SplitInput(input);
  const Compilation compilation =
      Compile(files.first, "domain.htn", [&](const std::string& /*path*/) { return files.second; });
  EXPECT_EQ(compilation.Report().empty(), compilation.ok() && compilation.diagnostics.empty());
  CheckFormatting(files.first, compilation.ok());
  if (!compilation.ok()) return false;
  for (const TestResult& result : RunTests(compilation.domain, {.filter = "", .limits = kFuzzLimits})) {
    EXPECT_EQ(Render(result, *compilation.domain).empty(), result.passed());
  }
  PlayFrames(compilation.domain, input.size());
  return true;
}

Strings LanguageSeeds(int effort) {
  Strings seeds = {"import \"keys.htn\"\nroot task Live { method m when awake { } }\fkey awake: Bool"};
  for (const SampleDomain& sample : SampleDomains(effort)) {
    if (sample.tests.empty()) seeds.push_back(sample.declarations);
    for (const std::string& test : sample.tests) seeds.push_back(sample.declarations + test);
  }
  return seeds;
}

}  // namespace htn::test
