#include "htn/testing/dump.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "htn/testing/internal/sandbox.h"
#include "record.h"
#include "testing/doubles.h"
#include "testing/probe.h"
#include "testing/wording.h"

namespace htn {
namespace {

// What a tick may have written must be written again, also where the state has the default.
std::vector<std::string> WritesOver(const WorldState& before, const WorldState& state, const Domain& domain) {
  std::vector<std::string> writes;
  for (const KeyInfo& key : state.schema().keys()) {
    if (!TestsCanSet(domain, key.id)) continue;
    std::vector<Row> rows = key.indexed() ? state.Rows(key.name) : std::vector<Row>{{{}, *state.Get(key.name)}};
    for (const Row& row : before.Rows(key.name)) {
      if (state.Get(key.name, row.indexes) == key.initial) rows.push_back({row.indexes, key.initial});
    }
    for (const Row& row : rows) {
      if (before.Get(key.name, row.indexes) != row.value) writes.push_back(WriteText(state.schema(), key, row));
    }
  }
  return writes;
}

// As a test's new agent is after one tick.
WorldState StateAfterTick(const std::shared_ptr<const Domain>& domain, std::int64_t elapsed) {
  Sandbox sandbox(domain);
  Doubles doubles;
  Agent agent(*MakeRuntime(domain, doubles.Bind(domain->model(), sandbox.registry())));
  agent.Tick(Duration(elapsed));
  return agent.state();
}

}  // namespace

bool TestsCanSet(const Domain& domain, std::uint32_t key) {
  const std::vector<model::Behaviour>& behaviours = domain.model().behaviours;
  return key != model::kNowKey &&
         std::ranges::find(behaviours, key, &model::Behaviour::entered_key) == behaviours.end();
}

std::string WriteText(const Schema& schema, const KeyInfo& key, const Row& row) {
  std::string text = key.name;
  for (std::size_t i = 0; i < row.indexes.size(); ++i)
    absl::StrAppend(&text, i == 0 ? "[" : ", ", schema.Format(row.indexes[i], key.indexes[i]));
  return absl::StrCat(text, key.indexed() ? "] = " : " = ", schema.Format(row.value, key.type));
}

std::vector<std::string> WritesOf(const WorldState& state, const Domain& domain) {
  return WritesOver(WorldState(domain.schema()), state, domain);
}

std::string DumpAsTest(AgentRef agent, const std::string& name) {
  const engine::AgentRecord& record = agent.record();
  const Domain& domain = agent.domain();
  std::string text = absl::StrCat("test ", ToText(name), " {\n");
  const bool has_machine =
      std::ranges::count(domain.model().behaviours, model::BehaviourKind::kMachine, &model::Behaviour::kind) != 0;
  WorldState before(domain.schema());
  if (has_machine || domain.program().reads_now) {
    absl::StrAppend(&text, "  tick ", DurationText(record.now()), "\n");
    before = StateAfterTick(domain.shared_from_this(), record.now());
  }
  before.Set("roll", -1);  // A test's agent has drawn its own.
  for (const std::string& write : WritesOver(before, record, domain)) absl::StrAppend(&text, "  set ", write, "\n");
  if (domain.model().root_task == kNoId) return text + "}\n";

  Probe probe(domain, record.runtime().bindings, {record, record.entity(), record.user_data()}, record.runtime().limits,
              nullptr);
  const PlanResult result = probe.SearchFromRoot();
  for (const auto& [call, answer] : probe.answers()) absl::StrAppend(&text, "  set ", call, " = ", answer, "\n");
  return absl::StrCat(text, "  plan => ", result.found() ? result.plan.ToString() : "none", "\n}\n");
}

}  // namespace htn
