#include "htn/planner/plan.h"

#include <array>

#include "frames.h"
#include "outline.h"

namespace htn {
namespace {

template <class Use>
auto WithArguments(const Domain& domain, std::uint32_t site, const Word* frame, Use use) {
  const program::Site& step = domain.program().sites[site];
  const model::Action& action = domain.model().actions[step.target];
  std::array<Word, program::kMaxArgumentWords> words;
  domain.program().Gather(step.arguments, frame, words.data());
  return use(Arguments(*domain.schema(), ParametersOf(action), words.data()));
}

}  // namespace

std::vector<Value> Step::arguments() const {
  return WithArguments(*domain_, site_, frame_, [](const Arguments& arguments) { return arguments.values(); });
}

void Step::ReadArguments(absl::FunctionRef<void(const Arguments&)> use) const {
  WithArguments(*domain_, site_, frame_, use);
}

std::string Step::ToString(const TagNames* names) const {
  return WithArguments(*domain_, site_, frame_,
                       [&](const Arguments& arguments) { return name() + arguments.ToString(names); });
}

struct Plan::Owned {
  std::shared_ptr<const Domain> domain;
  std::vector<Word> frames;
  std::vector<Word> steps;
  StringPool strings;
};

Plan::Plan(const Plan& other)
    : domain_(other.domain_),
      frames_(other.frames_),
      steps_(other.steps_),
      paused_(other.paused_),
      under_way_(other.under_way_),
      owned_(other.owned_) {
  if (owned_ != nullptr || domain_ == nullptr) return;
  const auto owned = std::make_shared<Owned>();
  owned->domain = domain_->shared_from_this();
  owned->frames.assign(frames_.begin(), frames_.end());
  owned->steps.assign(steps_.begin(), steps_.end());
  if (domain_->program().passes_strings) engine::KeepStrings(*domain_, owned->frames, steps_, owned->strings);
  frames_ = owned->frames;
  steps_ = owned->steps;
  owned_ = owned;
}

std::vector<Step> Plan::steps() const {
  std::vector<Step> all;
  all.reserve(size());
  for (std::size_t i = 0; i < size(); ++i) all.push_back((*this)[i]);
  return all;
}

std::string Plan::ToString(const TagNames* names) const {
  std::string text = "[";
  for (std::size_t i = 0; i < size(); ++i) text.append(i == 0 ? "" : ", ").append((*this)[i].ToString(names));
  return text + "]";
}

std::vector<PlanNode> Plan::Decomposition(const TagNames* names) const {
  std::vector<PlanNode> nodes;
  if (frames_.empty()) return nodes;
  const program::Program& program = domain_->program();
  for (const engine::OutlineItem& item :
       engine::AsWritten(*domain_, engine::Outline(program, frames_, steps_, under_way_))) {
    PlanNode& node = nodes.emplace_back();
    node.depth = item.depth;
    node.span = SpanOfSite(*domain_, item.place.site);
    if (item.frame == kNoId) {
      const Step step(*domain_, item.place.site, &frames_[item.place.frame]);
      node.name = step.name();
      node.arguments = step.arguments();
      node.text = step.ToString(names);
      continue;
    }
    const model::Task& task = engine::WrittenTaskOf(*domain_, item.method);
    const program::TaskCode& code = program.tasks[program.methods[item.method].task];
    const Arguments arguments(*domain_->schema(), task.parameters, frames_.data() + item.frame + code.parameters_slot);
    node.name = task.name;
    node.method = program.methods[item.method].source->name;
    node.arguments = arguments.values();
    node.text = task.name + arguments.ToString(names);
  }
  return nodes;
}

}  // namespace htn
