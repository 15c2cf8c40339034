// Narrowing an explanation to one name.
#include <algorithm>

#include "htn/testing/explain.h"
#include "htn/worldstate/internal/spelling.h"
#include "outline.h"

namespace htn {
namespace {

// What has the name, and the tasks and methods that can lead to it.
class Topic {
 public:
  Topic(const Domain& domain, std::string_view name)
      : domain_(domain),
        name_(name),
        leading_tasks_(domain.model().tasks.size()),
        leading_methods_(domain.program().methods.size()) {
    const model::Model& model = domain.model();
    std::vector<std::vector<std::uint32_t>> callers(model.tasks.size());
    std::vector<std::uint32_t> found;
    for (std::uint32_t id = 0; id < leading_methods_.size(); ++id) {
      bool leads = IsMethod(id);
      for (const model::Step& step : domain.program().methods[id].source->steps) {
        if (step.kind == model::StepKind::kTask) callers[step.target].push_back(id);
        leads |= step.kind == model::StepKind::kTask && model.tasks[step.target].name == name;
        leads |= step.kind == model::StepKind::kAction && model.actions[step.target].name == name;
      }
      if (leads) found.push_back(id);
    }
    while (!found.empty()) {
      const std::uint32_t method = found.back();
      found.pop_back();
      leading_methods_[method] = true;
      const std::uint32_t task = domain.program().methods[method].task;
      if (!leading_tasks_[task]) found.insert(found.end(), callers[task].begin(), callers[task].end());
      leading_tasks_[task] = true;
    }
  }

  bool Is(const ExplainedNode& node) const {
    if (node.kind == Kind::kMethod) return IsMethod(node.id);
    if (node.kind == Kind::kBehaviour) {  // A rule is explained by those above it.
      const model::Behaviour& behaviour = domain_.model().behaviours[node.id];
      return std::ranges::any_of(behaviour.rules,
                                 [&](const auto& rule) { return IsPart(behaviour.name, rule.name); }) ||
             node.name == name_;
    }
    return node.kind <= Kind::kAction && node.name == name_;
  }

  bool CanFollow(const ExplainedNode& node) const {
    return node.kind == Kind::kTask ? leading_tasks_[node.id] : node.kind == Kind::kMethod && leading_methods_[node.id];
  }

 private:
  using Kind = ExplainedNode::Kind;

  bool IsPart(const std::string& owner, const std::string& part) const {
    return part == name_ || owner + "." + part == name_;
  }
  bool IsMethod(std::uint32_t id) const {
    const model::Method& method = *domain_.program().methods[id].source;
    return !method.generated && IsPart(engine::WrittenTaskOf(domain_, id).name, method.name);
  }

  const Domain& domain_;
  std::string_view name_;
  std::vector<bool> leading_tasks_;
  std::vector<bool> leading_methods_;
};

absl::Status CheckTopic(const Domain& domain, std::string_view name) {
  std::vector<std::string> names;
  const auto add = [&](const std::string& owner, const auto& parts) {
    if (owner.find('/') == std::string::npos) names.push_back(owner);
    for (const auto& part : parts) names.insert(names.end(), {part.name, owner + "." + part.name});
  };
  const model::Model& model = domain.model();
  for (const model::Task& task : model.tasks) {
    const bool generated = !task.methods.empty() && task.methods[0].generated;
    if (!generated) add(task.shown_as == kNoId ? task.name : model.tasks[task.shown_as].name, task.methods);
  }
  for (const model::Behaviour& behaviour : model.behaviours) add(behaviour.name, behaviour.rules);
  for (const model::Action& action : model.actions) names.push_back(action.name);
  if (std::ranges::find(names, name) != names.end()) return absl::OkStatus();
  return absl::NotFoundError("no task, method, action, behaviour or rule is called '" + std::string(name) + "'" +
                             DidYouMean(name, std::vector<std::string_view>(names.begin(), names.end())));
}

}  // namespace

absl::StatusOr<Explanation> About(const Explanation& explanation, const Domain& domain, std::string_view name) {
  if (absl::Status status = CheckTopic(domain, name); !status.ok()) return status;
  enum class Show : std::uint8_t { kNothing, kWhatLeads, kAll };
  const Topic topic(domain, name);
  Explanation narrowed = explanation;
  narrowed.nodes.clear();
  std::vector<Show> beneath = {Show::kWhatLeads};  // For each depth, what the latest node above it wants.
  for (const ExplainedNode& node : explanation.nodes) {
    beneath.resize(node.depth + 1, Show::kNothing);
    const Show show = beneath.back();
    const bool is_method = node.kind == ExplainedNode::Kind::kMethod;
    // A step that failed, or a method that was chosen instead, is what kept the search from going on.
    const bool obstacle = node.depth != 0 && (is_method ? node.verdict == ExplainedNode::Verdict::kChosen
                                                        : node.verdict == ExplainedNode::Verdict::kRejected);
    const bool whole = show == Show::kAll || topic.Is(node) || (obstacle && !is_method && !topic.CanFollow(node));
    const bool kept = show != Show::kNothing && (whole || obstacle || topic.CanFollow(node));
    if (kept) narrowed.nodes.push_back(node);
    beneath.push_back(!kept ? Show::kNothing : whole ? Show::kAll : topic.CanFollow(node) ? show : Show::kNothing);
  }
  return narrowed;
}

}  // namespace htn
