// Each feature from its source text to a reload, small and at ten times the size. Every counter is in nanoseconds.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <cstdlib>
#include <fstream>

#include "feature_domains.h"
#include "htn/planner/planner.h"
#include "htn/worldstate/json.h"
#include "stage.h"

namespace htn::bench {
namespace {

// The period of every feature's `news`.
constexpr std::int64_t kFramesInPass = 16;

struct Sample {
  Sample(const Feature& feature, int size)
      : source(feature.SourceAt(size)),
        json(feature.JsonAt(size)),
        domain(CompileOrAbandon(source)),
        state(domain->schema()),
        agents(feature.counts_agents ? size
                                     : std::clamp<std::size_t>(50'000 / json.size(),
                                                               domain->schema()->has_shared_keys() ? 200 : 1, 200)) {
    Load();
  }

  void Load() {
    if (const absl::Status status = LoadJson(json, state); !status.ok()) Abandon(std::string(status.message()));
  }

  bool has_root() const { return domain->model().root_task != kNoId; }

  void Populate(Stage& stage) const {
    stage.Spawn(agents);
    stage.Assign(state);
    stage.service->Tick(kFrame);
  }

  std::string source;
  std::string json;
  std::shared_ptr<const Domain> domain;
  WorldState state;
  std::size_t agents;  // Fewer where each has much to hold.
};

void WideRead(benchmark::State& state, const Feature& feature) {
  Sample sample(feature, state.range(0));
  const std::string path = absl::StrCat(HTN_STATES_DIR "/wide_", std::string(feature.name), state.range(0));
  std::ofstream(path + ".htn") << sample.source;
  std::ofstream(path + ".json") << sample.json;
  const std::string command =
      sample.has_root() ? absl::StrFormat("'%s' plan '%s.htn' --state '%s.json' >/dev/null", HTN_PROGRAM, path, path)
                        : absl::StrFormat("'%s' check '%s.htn' 2>/dev/null", HTN_PROGRAM, path);
  while (state.KeepRunning()) {
    TimeEach(state, "compile", 1, [&] { CompileOrAbandon(sample.source); });
    TimeEach(state, "load_json", 1, [&] { sample.Load(); });
    TimeEach(state, "command", 1, [&] {
      if (std::system(command.c_str()) != 0) Abandon(command + " failed");
    });
  }
}

void TimePlans(benchmark::State& state, Sample& sample, Planner& planner, const StageInC& c) {
  constexpr int kPlans = 8;
  TimeEach(state, "plan", kPlans, [&] {
    for (int i = 0; i < kPlans; ++i) {
      if (!planner.Search(sample.state).found()) Abandon("wide: no plan");
    }
  });
  TimeEach(state, "plan_c", kPlans, [&] {
    htn_plan plan;
    for (int i = 0; i < kPlans; ++i) c.Check(htn_search(c.htn, c.agents[0], nullptr, nullptr, 0, &plan));
  });
}

// A tick's time is one agent's, with a write of `news`, or for a quiet one of a key that nothing reads.
void WideRun(benchmark::State& state, const Feature& feature) {
  Sample sample(feature, state.range(0));
  Stage stage(sample.domain);
  sample.Populate(stage);
  StageInC c(sample.source, stage);
  Planner planner(sample.domain, stage.service->registry());
  const std::size_t ticks = kFramesInPass * sample.agents;
  const auto tick = [&](const char* name) {
    const Key<std::int64_t> key = OrAbandon(sample.domain->schema()->Resolve<std::int64_t>(name));
    for (std::int64_t frame = 0; frame < kFramesInPass; ++frame) {
      for (const AgentRef agent : stage.agents) agent.state().Set(key, kFramesInPass - 1 - frame);
      stage.service->Tick(kFrame);
    }
  };
  const htn_key news = c.Key("news");
  const std::string script = absl::StrFormat(R"(
    for news = %d, 0, -1 do
      for entity = 0, %d do HtnSetWorldState(entity, "news", news) end
      require("htn").tick(1 / 60)
    end)",
                                             kFramesInPass - 1, sample.agents - 1);
  while (state.KeepRunning()) {
    if (sample.has_root()) TimePlans(state, sample, planner, c);
    TimeEach(state, "quiet", ticks, [&] { tick("noise"); });
    TimeEach(state, "news", ticks, [&] { tick("news"); });
    TimeEach(state, "news_lua", ticks, [&] { stage.RunLua(script); });
    TimeEach(state, "news_c", ticks, [&] {
      for (std::int64_t value = kFramesInPass - 1; value >= 0; --value) {
        for (const htn_agent agent : c.agents) c.Check(htn_set_int(c.htn, agent, news, value));
        c.Check(htn_tick(c.htn, kFrame.count()));
      }
    });
  }
  if (std::min(stage.begins, c.begins) < sample.agents) Abandon("wide: some agents stand idle");
}

// Each counter is for one agent.
void WideKeep(benchmark::State& state, const Feature& feature) {
  const Sample sample(feature, state.range(0));
  const std::shared_ptr<const Domain> edited = CompileOrAbandon(sample.source + " key morale: Int");
  while (state.KeepRunning()) {
    Stage stage(sample.domain);
    TimeEach(state, "spawn", sample.agents, [&] { stage.Spawn(sample.agents); });
    stage.Assign(sample.state);
    stage.service->Tick(kFrame);
    state.counters["bytes"] = static_cast<double>(stage.service->stats().bytes) / sample.agents;
    std::string snapshot;
    TimeEach(state, "save", sample.agents, [&] { snapshot = OrAbandon(stage.service->Save()); });
    TimeEach(state, "load", sample.agents, [&] { OrAbandon(stage.service->Load(snapshot)); });
    TimeEach(state, "reload", sample.agents, [&] {
      if (!OrAbandon(stage.service->Reload({}, edited)).empty()) Abandon("wide: a new key made the reload drop things");
    });
  }
}

const bool kRegistered = [] {
  for (const auto& [name, function] : {std::make_pair("WideRead/", WideRead), std::make_pair("WideRun/", WideRun),
                                       std::make_pair("WideKeep/", WideKeep)}) {
    for (const Feature& feature : Features()) {
      for (const std::int64_t size : {feature.small_size, 10 * feature.small_size}) {
        benchmark::RegisterBenchmark((name + std::string(feature.name)).c_str(), function, feature)
            ->ArgName(size == feature.small_size ? "small" : "large")
            ->Arg(size)
            ->UseRealTime()
            ->Unit(benchmark::kMillisecond);
      }
    }
  }
  return true;
}();

}  // namespace
}  // namespace htn::bench
