// What the host can ask about an agent.
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "htn/operators/internal/bodies.h"
#include "htn/planner/internal/entries.h"
#include "outline.h"
#include "record.h"
#include "results.h"

namespace htn {

std::optional<Step> AgentRef::step() const {
  const engine::Runner& plan = record().plan;
  if (plan.stage != engine::Runner::Stage::kRunning) return std::nullopt;
  return Step(domain(), plan.place().site, plan.frames() + plan.place().frame);
}

Plan AgentRef::plan() const {
  const engine::Runner& runner = record().plan;
  if (runner.stage != engine::Runner::Stage::kRunning) return {};
  return engine::CopyPlan(domain(), {runner.frames(), runner.frame_words}, runner.steps().subspan(runner.cursor),
                          runner.paused, /*under_way=*/true);
}

std::vector<RunningOperator> AgentRef::running_operators() const {
  std::vector<RunningOperator> running;
  for (const engine::Activation& activation : actor_->activations) {
    if (activation.report == Outcome::kRunning)
      running.push_back({domain().model().operators[activation.id].name, activation.token});
  }
  // Counted from the next token, so that the order is that of their begins also when tokens have wrapped around.
  std::ranges::sort(running, {}, [&](const RunningOperator& item) { return item.token - actor_->last_token - 1; });
  return running;
}

std::string AgentRef::Label() const {
  constexpr std::size_t kMostMethods = 6;
  const engine::Runner& runner = record().plan;
  const program::Program& program = domain().program();
  std::string label = runner.waiting ? "thinking" : runner.troubled ? "stopped by a fault" : "idle";
  if (const std::optional<Step> running = step()) {
    label = running->ToString();
    std::size_t count = 0;
    engine::ForChain(program, runner.frames(), runner.place(), [&](program::Place place) {
      const std::uint32_t id = program.sites[place.site].method;
      const model::Method& method = *program.methods[id].source;
      if (method.generated) return true;
      const bool shown = ++count <= kMostMethods;
      label = shown ? absl::StrCat(engine::WrittenTaskOf(domain(), id).name, ".", method.name, " > ", label)
                    : "... > " + label;
      return shown;
    });
  }
  for (const char* separator = ": "; const RunningOperator& running : running_operators()) {
    label.append(std::exchange(separator, ", ")).append(running.name);
  }
  return label;
}

std::string AgentRef::Inspect() const {
  const Schema& schema = state().schema();
  std::string text = absl::StrCat("agent ", ToText(entity()), ": ", Label(), "\nplan:\n");
  for (const PlanNode& node : plan().Decomposition()) {
    constexpr std::size_t kDeepestIndent = 32;
    text.append(2 * std::min<std::size_t>(node.depth + 1, kDeepestIndent), ' ').append(node.text);
    text.append(node.method.empty() ? "" : ": ").append(node.method) += '\n';
  }
  text += "running:\n";
  for (std::uint32_t node = 0; node < domain().program().nodes.size(); ++node) {
    if (actor_->AnswerOf(node) == Outcome::kRunning) absl::StrAppend(&text, "  ", domain().PathOf(node), "\n");
  }
  for (const RunningOperator& running : running_operators())
    absl::StrAppend(&text, "  ", std::string(running.name), ", token ", running.token, "\n");
  text += "resting:\n";
  for (std::size_t i = 0; actor_->memories != nullptr && i < actor_->memories->rests.all().size(); ++i) {
    const engine::Rests::Rest& rest = actor_->memories->rests.all()[i];
    if (!rest.ended)
      absl::StrAppend(&text, "  ", domain().model().actions[rest.action].name, " until ", rest.until, "\n");
  }
  absl::StrAppend(&text, "state, at revision ", state().revision(), ":\n");
  for (const KeyInfo& key : schema.keys()) {
    for (const Row& row : engine::RowsOf(state(), key))
      absl::StrAppend(&text, "  ", engine::WriteText(schema, key, row), "\n");
  }
  return text;
}

std::optional<int> AgentRef::NodeStatus(std::string_view path) const {
  std::optional<std::uint32_t> id = domain().FindNode(path);
  if (!id) return std::nullopt;
  // A plan ticks an action's body, not the action's own node.
  const program::NodeCode& node = domain().program().nodes[*id];
  if (node.op == program::NodeOp::kAction && node.child_count != 0 && !actor_->AnswerOf(*id)) id = node.first_child;
  const std::optional<Outcome> answer = actor_->AnswerOf(*id);
  return answer ? static_cast<int>(*answer == Outcome::kSuccess) : -1;
}

std::vector<StateChange> AgentRef::History(std::string_view machine) const {
  std::vector<StateChange> history;
  if (actor_->memories == nullptr) return history;
  for (const engine::RememberedChange& change : actor_->memories->changes) {
    if (const StateChange described = engine::Describe(domain(), change); described.machine == machine)
      history.push_back(described);
  }
  return history;
}

}  // namespace htn
