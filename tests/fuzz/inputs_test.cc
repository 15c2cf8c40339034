// The harnesses without libFuzzer.
#include <gtest/gtest.h>

#include "fuzz/material.h"
#include "fuzz/targets.h"
#include "htn/compiler/compiler.h"

namespace htn::test {
namespace {

TEST(Fuzz, EachTargetAcceptsItsSeedsAndRefusesNonsense) {
  for (const FuzzTarget& target : kFuzzTargets) {
    const Strings seeds = target.seeds(0);
    EXPECT_FALSE(seeds.empty()) << target.name;
    for (const std::string& seed : seeds) EXPECT_TRUE(target.run(seed)) << target.name << "\n" << seed;
    EXPECT_FALSE(target.run("?")) << target.name;
  }
}

// Each of these once showed a fault, and lies in the folder of its target.
TEST(Fuzz, KeptInputsPass) {
  for (const std::filesystem::path& path : FilesUnder("tests/fuzz/inputs")) {
    SCOPED_TRACE(path);
    const auto* target = std::ranges::find(kFuzzTargets, path.parent_path().filename().string(), &FuzzTarget::name);
    ASSERT_NE(target, kFuzzTargets.end());
    target->run(ReadFile(path).value());
  }
}

}  // namespace
}  // namespace htn::test
