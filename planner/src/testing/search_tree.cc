#include "testing/search_tree.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "htn/operators/arguments.h"
#include "outline.h"

namespace htn {
namespace {

class SearchTreeWriter {
 public:
  SearchTreeWriter(const SearchRecord& record, const Wording& wording, const ExplainOptions& options,
                   Explanation& explanation)
      : record_(record),
        tried_(record.nodes()),
        wording_(wording),
        model_(wording.domain().model()),
        program_(wording.domain().program()),
        options_(options),
        out_(explanation),
        child_depths_(tried_.size()),
        furthest_(tried_.size()),
        solved_(model::TasksUnderStrategies(model_)) {}

  void Run() {
    if (out_.status == PlanStatus::kNoPlan) {
      for (std::uint32_t at = record_.furthest(); at != 0; at = tried_[at].previous) furthest_[at] = true;
    }
    for (std::uint32_t at = 1; at < tried_.size(); ++at) {
      if (tried_[at].kind == Tried::Kind::kCandidate) candidates_[{tried_[at].parent, tried_[at].id}].push_back(at);
    }
    std::uint32_t listed = 0;
    for (std::uint32_t at = 1; at < tried_.size(); ++at) {
      const Tried& node = tried_[at];
      const bool in_plan = out_.status == PlanStatus::kPlan ? node.verdict == Verdict::kChosen : furthest_[at];
      if (in_plan && node.planned && listed++ <= options_.most_nodes)
        absl::StrAppend(&out_.plan, listed == 1 ? "" : ", ", listed > options_.most_nodes ? "..." : CallOf(node));
      if (node.kind != Tried::Kind::kCandidate) Visit(at);
    }
    out_.plan = "[" + out_.plan + "]";
    AddPassedOver(0);
  }

 private:
  using Verdict = ExplainedNode::Verdict;

  const model::Method& MethodOf(const Tried& node) const { return *program_.methods[node.id].source; }
  std::uint32_t TargetOf(const Tried& node) const { return program_.sites[node.id].target; }
  bool IsBlock(const model::Task& task) const {
    return !task.methods.empty() && task.methods[0].generated && !IsFrontMethod(model_, task.methods[0]);
  }

  // An ordered task or a slot is two tasks, and a loop is a recursion. Each is shown as one task.
  void Visit(std::uint32_t at) {
    const Tried& node = tried_[at];
    const Tried& parent = tried_[node.parent];
    std::uint32_t depth = child_depths_[node.parent];
    if (node.afterwards && IsFrontMethod(model_, MethodOf(parent))) ++depth;
    bool hidden = false;
    if (node.kind == Tried::Kind::kMethod) {
      const std::vector<model::Method>& methods = model_.tasks[program_.methods[node.id].task].methods;
      const bool ends_loop = methods[0].decisive && &MethodOf(node) != methods.data();
      hidden = IsFrontMethod(model_, MethodOf(node)) || (ends_loop && node.verdict == Verdict::kChosen);
    } else if (node.kind == Tried::Kind::kTask) {
      const std::uint32_t caller = program_.sites[node.id].method;
      const bool is_next_round = caller != kNoId && program_.methods[caller].source->decisive &&
                                 program_.methods[caller].task == TargetOf(node);
      hidden = model_.tasks[TargetOf(node)].shown_as != kNoId || (is_next_round && !node.afterwards);
      if (is_next_round && hidden) --depth;
    }
    child_depths_[at] = hidden ? depth : depth + 1;
    if (out_.nodes.size() >= options_.most_nodes) {
      out_.omitted += hidden ? 0 : 1;
      return;
    }
    if (!hidden) {
      AddPassedOver(depth + 1);
      out_.nodes.push_back(node.kind == Tried::Kind::kMethod ? DescribeMethod(at) : DescribeStep(node));
      ExplainedNode& shown = out_.nodes.back();
      shown.depth = depth;
      shown.verdict = node.verdict;
      shown.afterwards = node.afterwards;
      shown.furthest = furthest_[at];
      shown.more_bindings = node.more_bindings;
      shown.omitted = node.omitted;
      shown.objection = ObjectionOf(node);
    }
    if (node.kind == Tried::Kind::kMethod && node.verdict == Verdict::kChosen) PassOverRivals(at, depth);
  }

  std::string CallOf(const Tried& node) const {
    const auto arguments = [&](std::span<const model::Variable> parameters) {
      return Arguments(*wording_.domain().schema(), parameters, node.heard.words.data()).ToString(wording_.names());
    };
    if (node.kind == Tried::Kind::kAction) {
      const model::Action& action = model_.actions[TargetOf(node)];
      return action.name + arguments(ParametersOf(action));
    }
    const model::Task& task = model_.tasks[TargetOf(node)];
    return IsBlock(task) ? (task.methods[0].decisive ? "for" : "optional") : task.name + arguments(task.parameters);
  }

  ExplainedNode DescribeStep(const Tried& node) const {
    ExplainedNode shown;
    const bool is_action = node.kind == Tried::Kind::kAction;
    shown.kind = is_action ? ExplainedNode::Kind::kAction : ExplainedNode::Kind::kTask;
    shown.id = TargetOf(node);
    shown.text = CallOf(node);
    shown.name = shown.text.substr(0, shown.text.find('('));
    shown.span = SpanOfSite(wording_.domain(), node.id);
    return shown;
  }

  ExplainedNode NameMethod(std::uint32_t id) const {
    ExplainedNode shown;
    const model::Method& method = *program_.methods[id].source;
    shown.kind = ExplainedNode::Kind::kMethod;
    shown.verdict = Verdict::kNotTried;
    shown.id = id;
    shown.text = shown.name = method.name;
    shown.span = method.span;
    return shown;
  }

  // A candidate of a front method stands for the written method that it picks.
  ExplainedNode DescribeMethod(std::uint32_t at) const {
    const Tried& node = tried_[at];
    const model::Method& method = MethodOf(node);
    const bool picks = IsFrontMethod(model_, method);
    ExplainedNode shown =
        NameMethod(picks ? program_.tasks[method.steps[0].target].first_method + node.heard.words.back() : node.id);
    if (const std::string bindings = wording_.Bindings(node.heard, method.variables); !bindings.empty())
      shown.text += " with " + bindings;
    shown.rank = RankOf(node.kind == Tried::Kind::kCandidate ? at : CandidateOf(at));
    if (!picks && model_.tasks[program_.methods[node.id].task].shown_as != kNoId) {
      const std::uint32_t front = tried_[node.parent].parent;
      const std::string score = program_.sites[tried_[node.parent].id].method == tried_[front].id
                                    ? RankOf(CandidateOf(front))
                                    : std::string();
      shown.rank = absl::StrCat(score, score.empty() || shown.rank.empty() ? "" : ", ", shown.rank);
    }
    return shown;
  }

  // Zero if the attempt was not ranked.
  std::uint32_t CandidateOf(std::uint32_t attempt) const {
    const Tried& node = tried_[attempt];
    const auto found = candidates_.find({node.parent, node.id});
    if (found == candidates_.end()) return 0;
    const auto same = std::ranges::find_if(found->second, [&](std::uint32_t candidate) {
      return std::ranges::equal(std::span(tried_[candidate].heard.words).subspan(1), node.heard.words);
    });
    return same == found->second.end() ? 0 : *same;
  }

  // A score is ranked negated, and the order of a task `by roll` would mean nothing to a reader.
  std::string RankOf(std::uint32_t candidate) const {
    if (candidate == 0) return "";
    const HeardNote& heard = tried_[candidate].heard;
    const model::Method& method = MethodOf(tried_[candidate]);
    if (!method.generated) return "by " + wording_.Format(heard.words.data(), heard.note->expr->type);
    return method.guard.margin ? "score " + ToText(0.0F - FromWords<float>(heard.words.data())) : "";
  }

  std::optional<Objection> ObjectionOf(const Tried& node) const {
    if (node.failure != nullptr && node.verdict != Verdict::kStopped) {
      Objection objection = wording_.ObjectionTo(*node.failure->expr, node.failure->wanted, node.values);
      if (node.kind == Tried::Kind::kMethod && MethodOf(node).holds_slot) {
        objection.condition =
            engine::WrittenTaskOf(wording_.domain(), node.id).name + ".task == " + MethodOf(node).name;
      }
      return objection;
    }
    if (node.kind == Tried::Kind::kTask && node.verdict == Verdict::kRejected && solved_[TargetOf(node)])
      return Objection{Objection::Kind::kUnsolved, model_.tasks[TargetOf(node)].span, "", {}};
    if (node.kind != Tried::Kind::kAction || node.verdict != Verdict::kRejected) return std::nullopt;
    const model::Action& action = model_.actions[TargetOf(node)];
    if (node.admitted && action.cost) return Objection{Objection::Kind::kTooDear, action.cost->span, "", {}};
    return Objection{Objection::Kind::kResting, action.span, "", {}};
  }

  // What comes after a chosen method waits in `passed_over_`, last first, until that method's steps have been added.
  void PassOverRivals(std::uint32_t chosen, std::uint32_t depth) {
    std::vector<ExplainedNode> rivals;
    const Tried& node = tried_[chosen];
    if (const std::uint32_t candidate = CandidateOf(chosen); candidate != 0) {
      std::vector<std::uint32_t> order = candidates_.at({node.parent, node.id});
      std::ranges::stable_sort(order, [&](std::uint32_t left, std::uint32_t right) { return Before(left, right); });
      const std::span<const std::uint32_t> later(std::ranges::find(order, candidate) + 1, order.end());
      const std::size_t count =
          MethodOf(node).generated ? later.size() : std::min<std::size_t>(later.size(), options_.most_bindings);
      for (const std::uint32_t other : later.first(count)) rivals.push_back(DescribeMethod(other));
      if (count != 0) rivals.back().more_bindings = later.size() - count;
    }
    const std::uint32_t task = program_.methods[node.id].task;
    if (!MethodOf(node).generated && model_.tasks[task].shown_as == kNoId && !solved_[task]) {
      const std::uint32_t end = program_.tasks[task].first_method + model_.tasks[task].methods.size();
      for (std::uint32_t id = node.id + 1; id < end; ++id) rivals.push_back(NameMethod(id));
    }
    for (ExplainedNode& rival : rivals) rival.depth = depth;
    passed_over_.insert(passed_over_.end(), rivals.rbegin(), rivals.rend());
  }

  bool Before(std::uint32_t left, std::uint32_t right) const {
    const Word* first = tried_[left].heard.words.data();
    const Word* second = tried_[right].heard.words.data();
    if (tried_[left].heard.note->expr->type.value == ValueType::kInt)
      return FromWords<std::int64_t>(first) < FromWords<std::int64_t>(second);
    const auto order = [](float value) { return std::pair(std::isnan(value), std::isnan(value) ? 0.0F : value); };
    return order(FromWords<float>(first)) < order(FromWords<float>(second));
  }

  void AddPassedOver(std::uint32_t least_depth) {
    for (; !passed_over_.empty() && passed_over_.back().depth >= least_depth; passed_over_.pop_back()) {
      if (out_.nodes.size() < options_.most_nodes) out_.nodes.push_back(std::move(passed_over_.back()));
    }
  }

  const SearchRecord& record_;
  const std::vector<Tried>& tried_;
  const Wording& wording_;
  const model::Model& model_;
  const program::Program& program_;
  const ExplainOptions& options_;
  Explanation& out_;
  std::vector<std::uint32_t> child_depths_;
  std::vector<bool> furthest_;
  std::vector<bool> solved_;  // By task: whether a strategy chooses its methods.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::uint32_t>> candidates_;  // By task and method.
  std::vector<ExplainedNode> passed_over_;
};

}  // namespace

void AddSearchTree(const SearchRecord& record, const Wording& wording, const ExplainOptions& options,
                   Explanation& explanation) {
  SearchTreeWriter(record, wording, options, explanation).Run();
}

}  // namespace htn
