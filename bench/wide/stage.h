// What the wide benchmarks share: a domain set up behind each interface, and counters that keep their best time.
#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "cli/best_time.h"
#include "htn/htn.h"
#include "htn/planner/service.h"
#include "workload.h"

struct lua_State;

namespace htn::bench {

/// Has `counter` hold the least time in nanoseconds that `pass` has taken for each of its `units`.
template <class Pass>
void TimeEach(benchmark::State& state, const std::string& counter, std::size_t units, const Pass& pass) {
  cli::BestTime time;
  time.Measure(pass);
  double& best = state.counters.try_emplace(counter, std::numeric_limits<double>::max()).first->second.value;
  best = std::min(best, time.best_ns() / static_cast<double>(units));
}

std::shared_ptr<const Domain> CompileOrAbandon(const std::string& source);

/// A service whose agents have the entities 0, 1, 2 and so on. `Act` succeeds in its eighth Tick, and `Range` is a
/// cheap extern. The same agents are open to a Lua script.
class Stage {
 public:
  explicit Stage(const std::shared_ptr<const Domain>& domain);
  ~Stage();

  void Spawn(std::size_t count);

  /// The shared keys go to the group, and the others to each agent.
  void Assign(const WorldState& state);
  void RunLua(const std::string& script);

  std::size_t begins = 0;
  std::shared_ptr<Service> service;
  std::vector<AgentRef> agents;

 private:
  lua_State* lua_ = nullptr;
};

/// A copy of a stage behind the C interface.
class StageInC {
 public:
  StageInC(const std::string& source, Stage& original);
  StageInC(const StageInC&) = delete;
  ~StageInC() { htn_destroy(htn); }

  htn_key Key(const std::string& name) const;
  void Check(htn_status status) const {
    if (status != HTN_OK) Abandon(htn_error(htn));
  }

  std::size_t begins = 0;
  htn_context* htn = nullptr;
  std::vector<htn_agent> agents;

 private:
  htn_domain domain_ = 0;
};

}  // namespace htn::bench
