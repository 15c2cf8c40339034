#include "htn/testing/dump.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "htn/testing/internal/sandbox.h"
#include "htn/testing/internal/writes.h"
#include "record.h"
#include "testing/doubles.h"
#include "testing/probe.h"
#include "testing/wording.h"

namespace htn {
namespace {

// As a test's new agent is after one tick.
WorldState StateAfterTick(const std::shared_ptr<const Domain>& domain, std::int64_t elapsed) {
  Sandbox sandbox(domain);
  Doubles doubles;
  Agent agent(*MakeRuntime(domain, doubles.Bind(domain->model(), sandbox.registry())));
  agent.Tick(Duration(elapsed));
  return agent.state();
}

}  // namespace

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
  for (const std::string& write : WritesBetween(before, record, domain)) absl::StrAppend(&text, "  set ", write, "\n");
  if (domain.model().root_task == kNoId) return text + "}\n";

  Probe probe(domain, record.runtime().bindings, {record, record.entity(), record.user_data()}, record.runtime().limits,
              nullptr);
  const PlanResult result = probe.SearchFromRoot();
  for (const auto& [call, answer] : probe.answers()) absl::StrAppend(&text, "  set ", call, " = ", answer, "\n");
  return absl::StrCat(text, "  plan => ", result.found() ? result.plan.ToString() : "none", "\n}\n");
}

}  // namespace htn
