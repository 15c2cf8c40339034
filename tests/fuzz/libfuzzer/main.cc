// libFuzzer's entry points. HTN_FUZZ_TARGET names the target. With HTN_FUZZ_SEEDS, it only fills that folder.
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "fuzz/libfuzzer/mutators.h"
#include "fuzz/targets.h"

namespace htn::test {
namespace {

constexpr int kSeedEffort = 60;

const FuzzTarget* chosen = nullptr;

std::string Mutate(const std::string& input, Dice& dice) {
  if (chosen->name == "recording") return MutateRecording(input, dice);
  if (chosen->name == "snapshot") return MutateSnapshot(input, dice);
  const std::size_t plan = chosen->name == "plan" && dice.Chance(80) ? input.rfind('\f') + 1 : 0;
  return input.substr(0, plan) + MutateText(input.substr(plan), dice);
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* name = std::getenv("HTN_FUZZ_TARGET");
  chosen = std::ranges::find(kFuzzTargets, name == nullptr ? "" : name, &FuzzTarget::name);
  if (chosen == kFuzzTargets.end()) {
    std::cerr << "The targets are:";
    for (const FuzzTarget& target : kFuzzTargets) std::cerr << ' ' << target.name;
    std::cerr << '\n';
    std::exit(2);
  }
  // The exception ends the program, and libFuzzer keeps the input.
  GTEST_FLAG_SET(throw_on_failure, true);
  if (const char* folder = std::getenv("HTN_FUZZ_SEEDS")) {
    for (int number = 0; const std::string& seed : chosen->seeds(kSeedEffort))
      std::ofstream(std::filesystem::path(folder) / ("seed-" + std::to_string(number++)), std::ios::binary) << seed;
    std::exit(0);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  Dice dice(seed);
  return Mutate({reinterpret_cast<const char*>(data), size}, dice).copy(reinterpret_cast<char*>(data), max_size);
}

}  // namespace htn::test
