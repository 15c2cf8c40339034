// The routines that expressions and peeks call.
#include "codegen/coder.h"
#include "htn/domain/internal/machine.h"

namespace htn::codegen {
namespace {

void GeneratePeek(Generator& generator, const Routine& routine, Coder& coder) {
  Assembler& code = generator.assembler;
  const Label failure = code.NewLabel();
  const Label running = code.NewLabel();
  if (routine.kind == Routine::Kind::kLivePeek || routine.kind == Routine::Kind::kLivePeekAction) coder.MakePeeksLive();
  if (routine.is_of_action()) {
    coder.PeekAction(routine.target, failure, running);
  } else if (const model::Behaviour& behaviour = generator.model.behaviours[routine.target]; behaviour.root) {
    coder.Peek(*behaviour.root, failure, running);
  } else if (behaviour.kind == model::BehaviourKind::kRules) {
    coder.PeekRules(behaviour, failure, running);
  } else {
    code.Jump(running);
  }
  coder.Answer(true);
  code.Bind(failure);
  coder.Answer(false);
  code.Bind(running);
  code.Emit({.opcode = Opcode::kAnswer, .flag = static_cast<std::uint8_t>(program::Halt::kRunning)});
}

void GenerateFiringRule(Generator& generator, const Routine& routine, Coder& coder) {
  Assembler& code = generator.assembler;
  const auto answer = [&](Word number) {
    coder.Copy(code.Constant(number), routine.result);
    coder.Answer(true);
  };
  Word number = 0;
  for (const model::Rule& rule : generator.model.behaviours[routine.target].rules) {
    const Label next = code.NewLabel();
    if (rule.guard.when) coder.Query(*rule.guard.when, next, coder.temps(), coder.temps());
    answer(number++);
    code.Bind(next);
  }
  answer(~Word{0});
}

}  // namespace

void GenerateRoutines(Generator& generator) {
  const model::Model& model = generator.model;
  for (; !generator.wanted_routines.empty(); generator.wanted_routines.pop_front()) {
    const Routine routine = generator.wanted_routines.front();
    const auto scope_of = [&](const auto& owner) {
      return ScopeOf(owner.variables, owner.parameter_count, routine.arguments);
    };
    const bool is_definition = routine.kind == Routine::Kind::kDefinition;
    Coder coder(generator,
                is_definition            ? scope_of(model.definitions[routine.target])
                : routine.is_of_action() ? scope_of(model.actions[routine.target])
                                         : scope_of(model.behaviours[routine.target]),
                {Space::kRoutine, generator.program.routine_words});
    generator.assembler.Bind(routine.label);
    if (is_definition) {
      coder.ComputeInto(model.definitions[routine.target].body, routine.result);
      coder.Answer(true);
    } else if (routine.kind == Routine::Kind::kFiringRule) {
      GenerateFiringRule(generator, routine, coder);
    } else {
      GeneratePeek(generator, routine, coder);
    }
  }
}

}  // namespace htn::codegen
