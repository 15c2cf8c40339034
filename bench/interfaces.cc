// The crowd in a Service, through C++, C and Lua. Each iteration also times its yardstick, so both see the same
// machine.
#include <absl/strings/str_cat.h>

#include <array>
#include <lua.hpp>

#include "cli/best_time.h"
#include "crowd.h"
#include "htn/htn.h"
#include "htn/lua/lua.h"
#include "workload.h"

namespace htn::bench {
namespace {

void ReportBeside(benchmark::State& state, const cli::BestTime& time, const char* yardstick, const cli::BestTime& its) {
  state.counters["ns_per_agent_tick"] = time.best_ns() / (kAgents * kFrames);
  state.counters[absl::StrCat(yardstick, "_ns")] = its.best_ns() / (kAgents * kFrames);
  state.counters[absl::StrCat("ratio_to_", yardstick)] = time.best_ns() / its.best_ns();
}

std::vector<AgentRef> SpawnSoldiers(Service& service, const Workload& workload) {
  const Role role = OrAbandon(service.AddDomain(workload.domain));
  std::vector<AgentRef> agents;
  for (std::size_t i = 0; i < kAgents; ++i) {
    agents.push_back(*service.Get(OrAbandon(service.Spawn(role, {.entity = {i}, .seed = {}}))));
    agents.back().state() = workload.states[i % workload.states.size()];
  }
  return agents;
}

// Gives the number of begins, which shows that another interface did the same work.
std::size_t TimeCpp(const Workload& workload, cli::BestTime& time) {
  std::size_t begins = 0;
  const std::shared_ptr<Service> service = MakeStrictService(BindAct(begins));
  const std::vector<AgentRef> agents = SpawnSoldiers(*service, workload);
  Senses senses(*workload.domain->schema());
  time.Measure([&] {
    for (std::size_t frame = 0; frame < kFrames; ++frame) {
      for (const AgentRef agent : agents) senses.Write(agent.state());
      service->Tick(kFrame);
    }
  });
  return begins;
}

class CrowdInC {
 public:
  explicit CrowdInC(const Workload& workload) {
    htn_domain domain = 0;
    htn_role role = 0;
    Check(htn_create(nullptr, &htn_));
    Check(htn_compile_file(htn_, HTN_WORKLOADS_DIR "/soldier.htn", &domain));
    Check(htn_bind_operator(htn_, "Act", ActInC, 1, &begins));
    Check(htn_add_role(htn_, domain, nullptr, &role));
    Check(htn_find_key(htn_, domain, "range", &range_));
    Check(htn_find_key(htn_, domain, "enemy_visible", &visible_));
    for (std::size_t i = 0; i < kAgents; ++i) {
      const htn_agent_options options = {i, nullptr, 0, 0, 0};
      Check(htn_spawn(htn_, role, &options, &agents_.emplace_back()));
      for (const KeyInfo& info : workload.domain->schema()->keys().subspan(model::kRollKey + 1)) {
        const Value value = *workload.states[i % workload.states.size()].Get(info.name);
        htn_key key = 0;
        Check(htn_find_key(htn_, domain, info.name.c_str(), &key));
        Check(value.index() == 0 ? htn_set_bool(htn_, agents_[i], key, get<bool>(value))
                                 : htn_set_int(htn_, agents_[i], key, get<std::int64_t>(value)));
      }
    }
  }
  ~CrowdInC() { htn_destroy(htn_); }

  void Run(bool batched) {
    for (std::size_t frame = 0; frame < kFrames; ++frame) {
      batched ? SenseInBatches() : SenseSingly();
      Check(htn_tick(htn_, kFrame.count()));
    }
  }

  std::size_t begins = 0;

 private:
  void Check(htn_status status) const {
    if (status != HTN_OK) Abandon(htn_error(htn_));
  }

  void SenseSingly() {
    for (const htn_agent agent : agents_) {
      std::int64_t range = 0;
      htn_bool visible = 0;
      Check(htn_get_int(htn_, agent, range_, &range) | htn_get_bool(htn_, agent, visible_, &visible));
      draws_.Change(range, visible);
      Check(htn_set_int(htn_, agent, range_, range) | htn_set_bool(htn_, agent, visible_, visible));
    }
  }

  // A batch is small enough for its agents to stay in the nearest cache.
  void SenseInBatches() {
    constexpr std::size_t kBatch = 50;
    static_assert(kAgents % kBatch == 0);
    std::array<std::int64_t, kBatch> ranges;
    std::array<htn_bool, kBatch> visibles;
    for (std::size_t first = 0; first < kAgents; first += kBatch) {
      const htn_batch range = {range_, HTN_INT, 0, kBatch, &agents_[first], nullptr};
      const htn_batch visible = {visible_, HTN_BOOL, 0, kBatch, &agents_[first], nullptr};
      Check(htn_get_batch(htn_, &range, ranges.data()) | htn_get_batch(htn_, &visible, visibles.data()));
      for (std::size_t i = 0; i < kBatch; ++i) draws_.Change(ranges[i], visibles[i]);
      Check(htn_set_batch(htn_, &range, ranges.data()) | htn_set_batch(htn_, &visible, visibles.data()));
    }
  }

  htn_context* htn_ = nullptr;
  htn_key range_ = 0;
  htn_key visible_ = 0;
  std::vector<htn_agent> agents_;
  Draws draws_;
};

void CrowdC(benchmark::State& state, bool batched) {
  const Workload workload = LoadWorkload("soldier");
  cli::BestTime time;
  cli::BestTime cpp;
  while (state.KeepRunning()) {
    const std::size_t begins = TimeCpp(workload, cpp);
    CrowdInC crowd(workload);
    time.Measure([&] { crowd.Run(batched); });
    if (crowd.begins != begins) Abandon("crowd: C did other work than C++");
  }
  ReportBeside(state, time, "cpp", cpp);
}

void CheckLua(lua_State* script, int status) {
  if (status != LUA_OK) Abandon(lua_tostring(script, -1));
}

// Runs crowd.lua's loop, and gives the number of begins that the script saw.
std::size_t TimeLuaLoop(lua_State* script, cli::BestTime& time) {
  time.Measure([&] { CheckLua(script, luaL_dostring(script, "return Run()")); });
  return lua_tointeger(script, -1);
}

void CrowdLua(benchmark::State& state, bool scripted_operator) {
  const Workload workload = LoadWorkload("soldier");
  cli::BestTime time;
  cli::BestTime empty;
  while (state.KeepRunning()) {
    std::size_t begins = 0;
    const std::shared_ptr<Service> service = MakeStrictService(scripted_operator ? Registry() : BindAct(begins));
    lua_State* script = luaL_newstate();
    luaL_openlibs(script);
    BindRestToScript(service->registry(), lua::Open(script, service), *workload.domain);
    SpawnSoldiers(*service, workload);
    CheckLua(script, luaL_loadfile(script, HTN_WORKLOADS_DIR "/crowd.lua"));
    for (const lua_Integer number : {kAgents, kFrames, std::size_t{kTicksPerOperator}}) lua_pushinteger(script, number);
    CheckLua(script, lua_pcall(script, 3, 0, 0));
    begins += TimeLuaLoop(script, time);
    if (begins < kAgents * kFrames / kTicksPerOperator) Abandon("crowd: some agents stand idle");

    for (const char* name : {"HtnSetWorldState", "HtnGetWorldState", "HtnCompleteCurrentOperator", "Tick"})
      lua_register(script, name, [](lua_State*) { return 0; });
    TimeLuaLoop(script, empty);
    lua_close(script);
  }
  ReportBeside(state, time, "empty_calls", empty);
}

BENCHMARK_CAPTURE(CrowdC, single, false)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(CrowdC, batched, true)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(CrowdLua, engine_operator, false)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(CrowdLua, scripted_operator, true)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace htn::bench
