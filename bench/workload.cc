#include "workload.h"

#include <absl/strings/str_format.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

#include "htn/compiler/compiler.h"
#include "htn/worldstate/json.h"

namespace htn::bench {
namespace {

std::string StatesPath(const std::string& name) { return HTN_STATES_DIR "/" + name + ".jsonl"; }

Baseline MeasureBaseline(const std::string& name) {
  const std::string command = absl::StrFormat("\"%s\" %s \"%s\"", HTN_BASELINE, name, StatesPath(name));
  std::FILE* output = popen(command.c_str(), "r");
  if (output == nullptr) Abandon("cannot run " + command);
  const auto result = nlohmann::json::parse(output, nullptr, /*allow_exceptions=*/false);
  if (pclose(output) != 0 || result.is_discarded()) Abandon(command + " failed");
  return {result["ns_per_plan"], result["steps"]};
}

}  // namespace

void Abandon(const std::string& cause) {
  std::cerr << cause << '\n';
  std::exit(EXIT_FAILURE);
}

Workload LoadWorkload(const std::string& name) {
  const Compilation compilation = CompileFile(HTN_WORKLOADS_DIR "/" + name + ".htn");
  if (!compilation.ok()) Abandon(compilation.Report());
  Workload workload{compilation.domain, {}};
  const std::string path = StatesPath(name);
  const WorldState defaults(workload.domain->schema());
  for (JsonLine& line : OrAbandon(LoadJsonLines(OrAbandon(ReadFile(path)), defaults, {.path = path}))) {
    workload.states.push_back(std::move(line.state));
  }
  return workload;
}

std::shared_ptr<Runtime> MakeStrictRuntime(const Workload& workload, const Registry& registry) {
  RuntimeOptions options;
  options.sink = [](const Notice& notice) { Abandon(notice.ToString()); };
  return OrAbandon(MakeRuntime(workload.domain, registry, std::move(options)));
}

std::shared_ptr<Service> MakeStrictService(const Registry& registry) {
  ServiceOptions options;
  options.sink = [](const Notice& notice) { Abandon(notice.ToString()); };
  return std::make_shared<Service>(registry, options);
}

const Baseline& BaselineOf(const std::string& name) {
  static std::map<std::string, Baseline> measured;
  if (!measured.contains(name)) measured[name] = MeasureBaseline(name);
  return measured[name];
}

void ReportTime(benchmark::State& state, const std::string& counter, double ns, const std::string& yardstick) {
  const double baseline_ns = BaselineOf(yardstick).ns_per_plan;
  state.counters[counter] = ns;
  state.counters["baseline_ns"] = baseline_ns;
  state.counters["ratio"] = ns / baseline_ns;
}

}  // namespace htn::bench
