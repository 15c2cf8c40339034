// Putting back the progress of bodies.
#include <algorithm>

#include "snapshot/restorer.h"

namespace htn::engine {

using program::NodeCode;
using program::NodeOp;

bool Restorer::RestoreBody(const NodeImage& image, NodeAt at) {
  const std::size_t activations = agent_.activations.size();
  const std::size_t revived = result_.revived.size();
  const std::size_t dropped = dropped_.mark();
  const std::size_t side_plans = agent_.extras == nullptr ? 0 : agent_.extras->side_plans.size();
  if (RestoreNode(image, at)) return true;
  agent_.activations.resize(activations);
  result_.revived.resize(revived);
  dropped_.Rewind(dropped);
  while (agent_.extras != nullptr && agent_.extras->side_plans.size() > side_plans)
    agent_.RemoveSidePlan(*agent_.extras->side_plans.back());
  return false;
}

bool Restorer::RestoreNode(const NodeImage& image, NodeAt at) {
  const NodeCode& node = program_.nodes[at.id];
  return image.label == node.label && image.kind == KindOf(node.op) && RestoreProgress(image, node, at.frame) &&
         RestoreChildren(image, node, at);
}

bool Restorer::RestoreProgress(const NodeImage& image, const NodeCode& node, Word* frame) {
  Word* progress = frame + node.slot;
  switch (node.op) {
    case NodeOp::kEvent:
    case NodeOp::kCheck:
      return false;
    case NodeOp::kOperator:
      return RestoreOperator(image, node, frame);
    case NodeOp::kTask:
      return RestoreTask(image, node, frame);
    case NodeOp::kMachine:
      return RestoreMachine(image, node, frame);
    case NodeOp::kRule:
      return Pack(image.values, node.types, progress);
    case NodeOp::kWait:
    case NodeOp::kTimeout:
    case NodeOp::kCooldown:
    case NodeOp::kRepeat:
      if (image.numbers.size() != 1) return false;
      *progress = image.numbers[0];
      // A `repeat` that has gained or lost its count begins again.
      return node.op != NodeOp::kRepeat ||
             (image.numbers[0] > 0 && (image.numbers[0] == kNever) == (node.values.count == 0)) || same_domain_;
    case NodeOp::kSelector:
      std::fill_n(progress + 1, (node.child_count + 63) / 64, 0);
      for (const Name label : image.names) {
        if (const std::optional<std::uint32_t> child = FindChild(node, label)) SetBit(progress + 1, *child, true);
      }
      return true;
    case NodeOp::kAction:
      if (const program::ActionCode& action = program_.actions[node.target]; action.timeout.count != 0) {
        frame[action.deadline_slot] = image.numbers.empty() ? kNever : image.numbers[0];
      }
      [[fallthrough]];
    default:
      return Pack(image.values, TypesOf(ParametersOf(domain_, node)), frame);
  }
}

// Says which children run, in the way that `ForRunningChildren` reads.
bool Restorer::RestoreChildren(const NodeImage& image, const NodeCode& node, NodeAt at) {
  Word* progress = at.frame + node.slot;
  const std::size_t count = image.children.size();
  if (node.op == NodeOp::kCall) return count == 1 && RestoreNode(image.children[0], at.Callee(node));
  const bool is_parallel = node.op == NodeOp::kParallelAll || node.op == NodeOp::kParallelAny;
  if (is_parallel) {
    std::fill_n(progress, (node.child_count + 63) / 64, 0);
  } else if (node.op == NodeOp::kRepeat || node.op == NodeOp::kMachine ||
             (node.op == NodeOp::kTree && node.values.count != 0)) {
    progress[node.op == NodeOp::kMachine ? kRunningSlot : node.op == NodeOp::kRepeat ? 1 : 0] = count;
    if (count > 1) return false;
  } else if (node.op < NodeOp::kSequence ? count != 0 : count != 1) {
    return false;
  }
  return std::ranges::all_of(image.children, [&](const NodeImage& child) {
    const std::optional<std::uint32_t> number = FindChild(node, child.label);
    if (!number || (is_parallel && BitAt(progress, *number)) || (node.op == NodeOp::kMachine && *number != *progress))
      return false;
    if (is_parallel) SetBit(progress, *number, true);
    if (node.op == NodeOp::kSequence || node.op == NodeOp::kSelector || node.op == NodeOp::kRules) *progress = *number;
    return RestoreNode(child, at.Child(node, *number));
  });
}

bool Restorer::RestoreOperator(const NodeImage& image, const NodeCode& node, Word* frame) {
  const std::vector<Type> types = TypesOf(ParametersOf(domain_, node));
  std::vector<Word> arguments(node.values.count);
  if (image.numbers.size() != 3 || static_cast<Word>(image.numbers[2]) > static_cast<Word>(Outcome::kRunning) ||
      !Pack(image.values, types, arguments.data())) {
    return false;
  }
  if (node.values.code == program::kNoCode) {
    std::array<Word, program::kMaxArgumentWords> written;
    program_.Gather(node.values, frame, written.data());
    if (!SameArguments(types, arguments.data(), written.data())) return false;
  }
  const auto token = static_cast<Token>(image.numbers[0]);
  if (token == 0 || agent_.Find(token) != nullptr) return false;
  frame[node.slot] = token;
  if (node.end_slot > node.slot + 1) std::ranges::copy(arguments, frame + node.slot + 1);
  const auto report = static_cast<Outcome>(image.numbers[2]);
  agent_.activations.push_back({token, node.target, static_cast<std::uint32_t>(image.numbers[1]), report});
  if (report == Outcome::kRunning) result_.revived.push_back({token, node.target, std::move(arguments)});
  return true;
}

bool Restorer::RestoreMachine(const NodeImage& image, const NodeCode& node, Word* frame) {
  if (image.names.size() + 1 != 2 * image.numbers.size()) return false;
  const std::optional<std::uint32_t> state = FindChild(node, image.names[0]);
  const model::Behaviour& machine = domain_.model().behaviours[node.target];
  if (!state || machine.states[*state].is_final) return false;
  frame[node.slot + kStateSlot] = *state;
  frame[node.slot + kEnteredSlot] = image.numbers[0];
  std::vector<bool> taken(image.numbers.size());
  for (const program::TransitionCode& transition : program_.behaviours[node.target].transitions) {
    const bool applies = transition.source->from == kNoId || transition.source->from == *state;
    if (transition.since_slot == 0 || !applies) continue;
    frame[transition.since_slot] = Memories::kNoStamp;
    for (std::size_t i = 1; i < taken.size(); ++i) {
      if (taken[i] || EndsOf(machine, *transition.source) != std::pair(image.names[2 * i - 1], image.names[2 * i]))
        continue;
      frame[transition.since_slot] = image.numbers[i];
      taken[i] = true;
      break;
    }
  }
  return true;
}

bool Restorer::RestoreTask(const NodeImage& image, const NodeCode& node, Word* frame) {
  std::vector<Word> arguments(node.values.count);
  if (image.plan.size() != 1 ||
      !Pack(image.plan[0].arguments, TypesOf(domain_.model().tasks[node.target].parameters), arguments.data())) {
    return false;
  }
  Runner& runner = agent_.AddSidePlan(node.target, arguments);
  frame[node.slot] = reinterpret_cast<std::uintptr_t>(&runner);
  return RestoreRunner(image.plan[0], runner, node.target);
}

std::optional<std::uint32_t> Restorer::FindChild(const NodeCode& node, Name label) const {
  const std::optional<std::uint32_t> child = domain_.FindNode(HashName(node.identity, label));
  return child && *child - node.first_child < node.child_count ? std::optional(*child - node.first_child)
                                                               : std::nullopt;
}

void Restorer::DropOperators(const NodeImage& image) {
  if (image.kind == KindOf(NodeOp::kOperator) && image.numbers.size() == 3 &&
      image.numbers[2] == static_cast<int>(Outcome::kRunning)) {
    Drop(Dropped::Kind::kOperator, image.label.substr(0, image.label.find('#')), static_cast<Token>(image.numbers[0]));
  }
  for (const NodeImage& child : image.children) DropOperators(child);
  for (const RunnerImage& plan : image.plan) {
    for (const NodeImage& step : plan.step) DropOperators(step);
  }
}

}  // namespace htn::engine
