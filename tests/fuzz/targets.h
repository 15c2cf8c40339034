// Each parser as a function of any bytes. A harness reports through GoogleTest, under libFuzzer as under CTest.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "model/vocabulary.h"

namespace htn::test {

struct FuzzTarget {
  std::string_view name;

  /// Takes the input as far as it will go. False if the parser refused it.
  bool (*run)(std::string_view input);

  /// Inputs that it accepts. They grow in number with `effort`.
  Strings (*seeds)(int effort);
};

/// The file, and after a form feed, what any import of it gives.
bool FuzzLanguage(std::string_view input);
Strings LanguageSeeds(int effort);

/// A domain, a form feed and a problem.
bool FuzzHddl(std::string_view input);
Strings HddlSeeds(int effort);

/// The same, another form feed and a plan.
bool FuzzPlan(std::string_view input);
Strings PlanSeeds(int effort);

/// A domain, a form feed and a snapshot of an agent or of a service.
bool FuzzSnapshot(std::string_view input);
Strings SnapshotSeeds(int effort);

bool FuzzRecording(std::string_view input);
Strings RecordingSeeds(int effort);

/// The server's input; or, if it begins with a brace, a message on each line.
bool FuzzServer(std::string_view input);
Strings ServerSeeds(int effort);

/// A state, or several on a line each, for a domain with keys of every type.
bool FuzzJson(std::string_view input);
Strings JsonSeeds(int effort);

inline constexpr std::array<FuzzTarget, 7> kFuzzTargets{{
    {"language", FuzzLanguage, LanguageSeeds},
    {"hddl", FuzzHddl, HddlSeeds},
    {"plan", FuzzPlan, PlanSeeds},
    {"snapshot", FuzzSnapshot, SnapshotSeeds},
    {"recording", FuzzRecording, RecordingSeeds},
    {"server", FuzzServer, ServerSeeds},
    {"json", FuzzJson, JsonSeeds},
}};

}  // namespace htn::test
