// The routines with which bodies are run.
#include "codegen/coder.h"

namespace htn::codegen {
namespace {

void GenerateNode(Generator& generator, const Scope& scope, const model::Node& node, bool peeked = false) {
  program::NodeCode& code = generator.program.nodes[generator.node_ids.at(&node)];
  using enum model::NodeKind;
  if (node.kind == kCheck || node.kind == kWaitUntil) {
    code.test = GenerateTest(generator, scope,
                             [&](Coder& coder, Label failure) { coder.Branch(node.operands[0], false, failure); });
  } else {
    code.values = GenerateValues(generator, scope, node.operands);
  }
  const bool never_fails = node.kind == kOperator || node.kind == kEvent || node.kind == kTask || node.kind == kWait ||
                           node.kind == kWaitUntil;
  if (node.kind == kCheck) {
    code.peek = code.test;
  } else if (peeked && !never_fails) {
    code.peek = GenerateTest(generator, scope, [&](Coder& coder, Label failure) {
      const Label running = generator.assembler.NewLabel();
      coder.MakePeeksLive();
      coder.Peek(node, failure, running);
      generator.assembler.Bind(running);
    });
  }
  for (const model::Node& child : node.children) {
    const bool rechecked = node.kind == kSequence && generator.program.nodes[generator.node_ids.at(&child)].pure;
    GenerateNode(generator, scope, child, node.kind == kSelector || rechecked);
  }
}

void GenerateRule(Generator& generator, Scope scope, const model::Rule& rule, program::NodeCode& code) {
  const model::Guard& guard = rule.guard;
  const auto turn_of = [&](Coder& coder) {
    std::vector<Operand> words;
    for (const model::Expr* variable : BoundBy(guard.when)) words.push_back(coder.scope()[variable->target]);
    for (const Operand word : coder.ComputeWords(ArgumentsOf(rule.body))) words.push_back(word);
    return generator.assembler.Publish(program::kNoCode, words);
  };
  code.test = GenerateTest(generator, scope, [&](Coder& coder, Label none) {
    coder.Best(guard, none);
    coder.EmitNote({.kind = program::NoteKind::kRuleMatched,
                    .subject = static_cast<std::uint32_t>(&code - generator.program.nodes.data())});
    code.values = turn_of(coder);
  });
  Slots frame{Space::kFrame, code.slot};
  for (const model::Expr* variable : BoundBy(guard.when)) scope[variable->target] = frame.Take();
  GenerateNode(generator, scope, rule.body);
  if (!guard.margin) return;
  code.keep = GenerateTest(generator, scope, [&](Coder& coder, Label beaten) {
    const Label holds_out = generator.assembler.NewLabel();
    coder.Verify(*guard.when, beaten);
    const Coder::Bar bar = coder.ComputeBar(guard);
    const Label next = coder.Query(*guard.when, holds_out, coder.temps(), coder.temps());
    coder.RequireBelow(bar, guard, coder.Compute(*guard.by), next);
    generator.assembler.Jump(beaten);
    generator.assembler.Bind(holds_out);
    coder.scope() = scope;
    code.kept_values = turn_of(coder);
  });
}

void GenerateMachine(Generator& generator, const Scope& scope, const model::Behaviour& machine,
                     program::BehaviourCode& code) {
  for (const model::State& state : machine.states) {
    code.states.push_back({.min = GenerateValues(generator, scope, state.min),
                           .max = GenerateValues(generator, scope, state.max),
                           .enter_when = GenerateCondition(generator, scope, state.enter_when),
                           .exit_when = GenerateCondition(generator, scope, state.exit_when),
                           .on_enter = GenerateWrites(generator, scope, state.on_enter, WriteMode::kRecord),
                           .on_exit = GenerateWrites(generator, scope, state.on_exit, WriteMode::kRecord),
                           .ways_out = {}});
    if (state.body) GenerateNode(generator, scope, *state.body);
  }
  for (program::TransitionCode& transition : code.transitions) {
    const std::uint32_t from = transition.source->from;
    (from == kNoId ? code.from_any : code.states[from].ways_out).push_back(&transition - code.transitions.data());
    transition.when = GenerateCondition(generator, scope, transition.source->when);
    transition.held_for = GenerateValues(generator, scope, transition.source->held_for);
  }
}

}  // namespace

void GenerateNodes(Generator& generator) {
  const model::Model& model = generator.model;
  program::Program& made = generator.program;
  const auto scope_of = [](const auto& owner) {
    return ScopeOf(owner.variables, owner.parameter_count, OperandAt(Space::kFrame, 0));
  };
  for (std::size_t id = 0; id < model.behaviours.size(); ++id) {
    const model::Behaviour& behaviour = model.behaviours[id];
    const Scope scope = scope_of(behaviour);
    program::NodeCode& root = made.nodes[made.behaviours[id].node];
    root.values = GenerateValues(generator, scope, behaviour.every);
    if (behaviour.root) GenerateNode(generator, scope, *behaviour.root);
    for (std::size_t i = 0; i < behaviour.rules.size(); ++i) {
      GenerateRule(generator, scope, behaviour.rules[i], made.nodes[root.first_child + i]);
    }
    GenerateMachine(generator, scope, behaviour, made.behaviours[id]);
  }
  for (const model::Action& action : model.actions) {
    if (action.body) GenerateNode(generator, scope_of(action), *action.body);
  }
  Dependencies::Uses uses = generator.dependencies.None();
  for (const model::Always& always : model.always) {
    GenerateNode(generator, Scope(always.variables.size()), always.node);
    generator.dependencies.Add(uses, always.node);
  }
  made.always_reads = generator.dependencies.BodyReadsOf(uses);
}

}  // namespace htn::codegen
