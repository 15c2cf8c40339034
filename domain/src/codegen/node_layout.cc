// The table of nodes: their order, names and memory. `htn/operators/internal/progress.h` says what each keeps there.
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "codegen/generator.h"
#include "htn/domain/domain.h"

namespace htn::codegen {
namespace {

using program::NodeCode;
using program::NodeOp;

constexpr std::uint32_t kMaxBodyWords = 1 << 20;

std::pair<NodeOp, std::string> Describe(const model::Model& model, const model::Node& node) {
  using Kind = model::NodeKind;
  switch (node.kind) {
    case Kind::kOperator:
      return {NodeOp::kOperator, model.operators[node.target].name};
    case Kind::kEvent:
      return {NodeOp::kEvent, model.events[node.target].name};
    case Kind::kBehaviour:
      return {NodeOp::kCall, model.behaviours[node.target].name};
    case Kind::kAction:
      return {NodeOp::kCall, model.actions[node.target].name};
    case Kind::kTask:
      return {NodeOp::kTask, model.tasks[node.target].name};
    default:
      break;
  }
  static constexpr std::array kKeywords = {"check",    "wait",   "wait", "sequence", "selector", "parallel",
                                           "parallel", "invert", "once", "repeat",   "cooldown", "timeout"};
  const int offset = static_cast<int>(node.kind) - static_cast<int>(Kind::kCheck);
  return {static_cast<NodeOp>(static_cast<int>(NodeOp::kCheck) + offset), kKeywords[offset]};
}

std::uint32_t BitWords(std::size_t count) { return (count + 63) / 64; }

class NodeLayout {
 public:
  explicit NodeLayout(Generator& generator)
      : generator_(generator), model_(generator.model), program_(generator.program) {}

  void Run() {
    program_.behaviours.resize(model_.behaviours.size());
    for (std::uint32_t id = 0; id < model_.behaviours.size(); ++id) {
      const model::Behaviour& behaviour = model_.behaviours[id];
      const auto op = static_cast<NodeOp>(static_cast<int>(NodeOp::kTree) + static_cast<int>(behaviour.kind));
      program_.behaviours[id].node = AddRoot(op, id, behaviour.name, behaviour.span);
    }
    for (std::uint32_t id = 0; id < model_.actions.size(); ++id) {
      program_.actions[id].node = AddRoot(NodeOp::kAction, id, model_.actions[id].name, model_.actions[id].span);
    }
    placed_.resize(program_.nodes.size());
    for (std::uint32_t id = 0; id < placed_.size(); ++id) PlaceRoot(id);
    for (const program::ActionCode& action : program_.actions) {
      program_.step_words = std::max(program_.step_words, At(action.node).end_slot);
    }
    Labels labels;
    for (const model::Always& always : model_.always) {
      program_.always.push_back(AddNode(kNoId, always.node, labels));
      program_.always_words = Place(program_.always.back(), always.node, program_.always_words + 1);
    }
  }

 private:
  using Labels = absl::flat_hash_map<std::string, std::uint32_t>;

  NodeCode& At(std::uint32_t id) { return program_.nodes[id]; }

  std::uint32_t Add(NodeOp op, std::uint32_t parent, Word parent_identity, std::string label, Span span) {
    const auto id = static_cast<std::uint32_t>(program_.nodes.size());
    NodeCode& node = program_.nodes.emplace_back();
    node.op = op;
    node.parent = parent;
    node.identity = HashName(parent_identity, label);
    node.label = std::move(label);
    node.span = span;
    if (parent != kNoId && At(parent).child_count++ == 0) At(parent).first_child = id;
    return id;
  }

  std::uint32_t AddRoot(NodeOp op, std::uint32_t target, const std::string& name, Span span) {
    const std::uint32_t id = Add(op, kNoId, 0, name, span);
    At(id).target = target;
    return id;
  }

  std::uint32_t AddNode(std::uint32_t parent, const model::Node& node, Labels& siblings) {
    auto [op, label] = Describe(model_, node);
    if (const std::uint32_t count = ++siblings[label]; count > 1) absl::StrAppend(&label, "#", count);
    const Word above = parent == kNoId ? HashName(0, "") : At(parent).identity;
    return generator_.node_ids[&node] = Add(op, parent, above, std::move(label), node.span);
  }

  // Children that never run at the same time share their memory. Each of these gives the end of what it placed.
  std::uint32_t PlaceChildren(std::uint32_t parent, std::span<const model::Node> children, std::uint32_t slot) {
    Labels labels;
    for (const model::Node& child : children) AddNode(parent, child, labels);
    const bool together = At(parent).op == NodeOp::kParallelAll || At(parent).op == NodeOp::kParallelAny;
    std::uint32_t end = slot;
    for (std::uint32_t i = 0; i < children.size(); ++i) {
      end = std::max(end, Place(At(parent).first_child + i, children[i], together ? end : slot));
    }
    return At(parent).end_slot = end;
  }

  std::uint32_t PlaceChild(std::uint32_t parent, const std::optional<model::Node>& child, std::uint32_t slot) {
    return PlaceChildren(parent, child ? std::span(&*child, 1) : std::span<const model::Node>(), slot);
  }

  std::uint32_t Place(std::uint32_t id, const model::Node& node, std::uint32_t slot) {
    At(id).slot = slot;
    At(id).target = node.target;
    if (At(id).op == NodeOp::kCall) {
      const bool is_action = node.kind == model::NodeKind::kAction;
      At(id).target = is_action ? program_.actions[node.target].node : program_.behaviours[node.target].node;
      PlaceRoot(At(id).target);
    }
    std::uint32_t end = PlaceChildren(id, node.children, slot + OwnWords(At(id), node));
    if (!generator_.Fits(end, kMaxBodyWords, node.span, "words of memory for one body")) end = At(id).end_slot = 0;
    const NodeOp op = At(id).op;
    const auto children = std::span(program_.nodes).subspan(At(id).first_child, At(id).child_count);
    At(id).pure =
        op == NodeOp::kCheck || ((op == NodeOp::kSequence || op == NodeOp::kSelector || op == NodeOp::kInvert) &&
                                 std::ranges::all_of(children, &NodeCode::pure));
    return end;
  }

  std::uint32_t OwnWords(const NodeCode& code, const model::Node& node) {
    switch (code.op) {
      case NodeOp::kOperator: {
        const bool fixed = std::ranges::all_of(node.operands, [](const model::Expr& argument) {
          return argument.op == model::Op::kConstant || argument.op == model::Op::kVariable;
        });
        return 1 + (fixed ? 0 : WordsOf(model_.operators[node.target].parameters));
      }
      case NodeOp::kCall:
        return At(code.target).end_slot;
      case NodeOp::kSelector:
        return 1 + BitWords(node.children.size());
      case NodeOp::kParallelAll:
      case NodeOp::kParallelAny:
        return BitWords(node.children.size());
      case NodeOp::kRepeat:
        return 2;
      case NodeOp::kTask:
      case NodeOp::kWait:
      case NodeOp::kSequence:
      case NodeOp::kCooldown:
      case NodeOp::kTimeout:
        return 1;
      default:
        return 0;
    }
  }

  void PlaceRoot(std::uint32_t id) {
    if (placed_[id]) return;
    placed_[id] = true;
    if (At(id).op == NodeOp::kAction) {
      const program::ActionCode& action = program_.actions[At(id).target];
      PlaceChild(id, action.source->body, At(id).slot = action.deadline_slot + (action.source->timeout ? 1 : 0));
      return;
    }
    const model::Behaviour& behaviour = model_.behaviours[At(id).target];
    const std::uint32_t slot = At(id).slot = WordsOf(ParametersOf(behaviour));
    if (behaviour.kind == model::BehaviourKind::kTree) PlaceChild(id, behaviour.root, slot + (behaviour.every ? 1 : 0));
    if (behaviour.kind == model::BehaviourKind::kRules) PlaceRules(id, behaviour, slot + 1);
    if (behaviour.kind == model::BehaviourKind::kMachine) PlaceMachine(id, behaviour, slot + 3);
  }

  void PlaceRules(std::uint32_t id, const model::Behaviour& behaviour, std::uint32_t slot) {
    for (const model::Rule& rule : behaviour.rules) Add(NodeOp::kRule, id, At(id).identity, rule.name, rule.span);
    std::uint32_t end = slot;
    std::uint32_t child = At(id).first_child;
    for (const model::Rule& rule : behaviour.rules) {
      std::vector<Type>& types = At(child).types;
      for (const model::Expr* variable : BoundBy(rule.guard.when)) types.push_back(variable->type);
      for (const model::Expr& argument : ArgumentsOf(rule.body)) types.push_back(argument.type);
      std::uint32_t words = 0;
      for (const Type type : types) words += WidthOf(type.value);
      generator_.Fits(words, program::kMaxArgumentWords, rule.span, "words of bindings and arguments for one rule");
      At(child).slot = slot;
      end = std::max(end, PlaceChildren(child++, {&rule.body, 1}, slot + words));
    }
    At(id).end_slot = end;
  }

  void PlaceMachine(std::uint32_t id, const model::Behaviour& behaviour, std::uint32_t slot) {
    for (const model::Transition& transition : behaviour.transitions) {
      program::TransitionCode& code = program_.behaviours[At(id).target].transitions.emplace_back();
      code.source = &transition;
      code.since_slot = transition.held_for ? slot++ : 0;
    }
    std::ranges::sort(program_.behaviours[At(id).target].transitions, {}, [](const program::TransitionCode& code) {
      return std::pair(~code.source->priority, code.source);
    });
    for (const model::State& state : behaviour.states) Add(NodeOp::kState, id, At(id).identity, state.name, state.span);
    std::uint32_t end = slot;
    std::uint32_t child = At(id).first_child;
    for (const model::State& state : behaviour.states) {
      At(child).slot = slot;
      end = std::max(end, PlaceChild(child++, state.body, slot));
    }
    At(id).end_slot = end;
  }

  Generator& generator_;
  const model::Model& model_;
  program::Program& program_;
  std::vector<bool> placed_;
};

}  // namespace

std::span<const model::Expr> ArgumentsOf(const model::Node& node) {
  return node.kind <= model::NodeKind::kTask ? std::span(node.operands) : std::span<const model::Expr>();
}

void LayOutNodes(Generator& generator) { NodeLayout(generator).Run(); }

}  // namespace htn::codegen
