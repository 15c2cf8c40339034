// What the benchmarks share: the workloads' files, and the baseline that their times are given in.
#pragma once

#include <absl/status/statusor.h>
#include <benchmark/benchmark.h>

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "htn/domain/domain.h"
#include "htn/planner/service.h"
#include "htn/worldstate/world_state.h"

namespace htn::bench {

/// Ends the program, because a time for work that went wrong must not be reported.
[[noreturn]] void Abandon(const std::string& cause);

template <class T>
T OrAbandon(absl::StatusOr<T> result) {
  if (!result.ok()) Abandon(std::string(result.status().message()));
  return *std::move(result);
}

struct Workload {
  std::shared_ptr<const Domain> domain;
  std::vector<WorldState> states;
};

/// `name` is that of a domain in workloads/, without its extension.
Workload LoadWorkload(const std::string& name);

/// A runtime whose agents end the program on any warning, fault or limit.
std::shared_ptr<Runtime> MakeStrictRuntime(const Workload& workload, const Registry& registry);
std::shared_ptr<Service> MakeStrictService(const Registry& registry);

/// The time between two ticks.
inline constexpr Duration kFrame{16'667};

struct Baseline {
  double ns_per_plan = 0;
  std::size_t steps = 0;
};

/// Runs the baseline's program on the same states, the first time that it is asked for each workload.
const Baseline& BaselineOf(const std::string& name);

/// Sets `counter` to `ns`, and `baseline_ns` and `ratio` by the baseline of the workload `yardstick`.
void ReportTime(benchmark::State& state, const std::string& counter, double ns, const std::string& yardstick);

}  // namespace htn::bench
