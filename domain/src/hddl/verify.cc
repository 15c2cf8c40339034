#include "htn/hddl/verify.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "hddl/plan_reader.h"
#include "hddl/world.h"

namespace htn::hddl {
namespace {

Diagnostic FlawAt(const PlanLine& line, std::string message) {
  return {Severity::kError, line.span, std::move(message)};
}

// Walks the decomposition from left to right, so it must meet the actions in the order of their lines.
class Verifier {
 public:
  Verifier(const Instance& instance, PlanLines plan)
      : instance_(instance), plan_(std::move(plan)), world_(instance), reached_(plan_.lines.size()) {}

  std::optional<Diagnostic> Run() {
    for (open_ = {plan_.root}; !open_.empty();) {
      const std::size_t place = open_.back();
      open_.pop_back();
      const PlanLine& line = plan_.lines[place];
      if (reached_[place]) return FlawAt(line, "this is a subtask twice");
      reached_[place] = true;
      const std::string flaw = line.kind == model::StepKind::kTask ? Decompose(line) : Execute(place);
      if (!flaw.empty()) return FlawAt(line, flaw);
    }
    if (const auto stray = std::find(reached_.begin(), reached_.end(), false); stray != reached_.end()) {
      return FlawAt(plan_.lines[stray - reached_.begin()], "this is not part of the root's decomposition");
    }
    if (Take(instance_.model.actions[instance_.notation.goal_action], {})) return std::nullopt;
    return FlawAt(plan_.lines[plan_.root], "the goal does not hold after the last action");
  }

 private:
  bool Take(const model::Action& action, Assignment assignment) {
    assignment.resize(action.variables.size(), kUnassigned);
    if (!world_.Holds(*action.when, assignment)) return false;
    world_.Apply(action.changes, assignment);
    return true;
  }

  // These three give the line's flaw, or nothing.
  std::string Execute(std::size_t place) {
    const PlanLine& line = plan_.lines[place];
    if (place != next_action_++)
      return absl::StrCat("the decomposition makes this action number ", next_action_, " of the plan");
    return Take(instance_.model.actions[line.target], line.arguments)
               ? ""
               : "this action's precondition or types do not hold";
  }

  std::string Decompose(const PlanLine& line) {
    std::string flaw;
    for (const model::Method* method : plan_.namesakes[line.method]) {
      flaw = FlawOf(line, *method);
      if (flaw.empty()) break;
    }
    open_.insert(open_.end(), line.children.rbegin(), line.children.rend());
    return flaw;
  }

  std::string FlawOf(const PlanLine& line, const model::Method& method) const {
    const std::size_t count = method.steps.size() - (line.target == instance_.model.root_task ? 1 : 0);  // The goal.
    if (line.children.size() != count) {
      return absl::StrCat("this has ", line.children.size(), " subtasks, and should have ", count);
    }
    std::optional<Assignment> assignment = Match(line, method);
    if (!assignment) return "these subtasks, in this order and with these arguments, are not those of " + method.name;
    if (!world_.Holds(*method.guard.when, *assignment)) {
      return "the precondition, constraints or types of " + method.name + " do not hold";
    }
    return "";
  }

  std::optional<Assignment> Match(const PlanLine& line, const model::Method& method) const {
    Assignment assignment = line.arguments;
    assignment.resize(method.variables.size(), kUnassigned);
    for (std::size_t i = 0; i < line.children.size(); ++i) {
      const model::Step& step = method.steps[i];
      const PlanLine& child = plan_.lines[line.children[i]];
      if (child.kind != step.kind || child.target != step.target) return std::nullopt;
      for (std::size_t j = 0; j < step.arguments.size(); ++j) {
        const model::Expr& term = step.arguments[j];
        if (ObjectOf(term, assignment) == kUnassigned) assignment[term.target] = child.arguments[j];
        if (ObjectOf(term, assignment) != child.arguments[j]) return std::nullopt;
      }
    }
    return assignment;
  }

  const Instance& instance_;
  PlanLines plan_;
  World world_;
  std::vector<bool> reached_;
  std::vector<std::size_t> open_;
  std::size_t next_action_ = 0;
};

}  // namespace

std::optional<Diagnostic> Verify(const Instance& instance, const SourceFile& plan) {
  PlanLines lines = ReadPlan(instance, plan);
  if (lines.flaw) return lines.flaw;
  return Verifier(instance, std::move(lines)).Run();
}

}  // namespace htn::hddl
