// Code that walks a node as if it began now, and begins nothing.
#include "codegen/coder.h"
#include "htn/domain/internal/machine.h"

namespace htn::codegen {

void Coder::Peek(const model::Node& node, Label failure, Label running) {
  using enum model::NodeKind;
  switch (node.kind) {
    case kEvent:
      return;
    case kOperator:
    case kTask:
    case kWait:
      return code_.Jump(running);
    case kBehaviour:
      return PeekCall(live_peeks_ ? Routine::Kind::kLivePeek : Routine::Kind::kPeek, node, failure, running);
    case kAction:
      return PeekCall(live_peeks_ ? Routine::Kind::kLivePeekAction : Routine::Kind::kPeekAction, node, failure,
                      running);
    case kCheck:
    case kWaitUntil:
      return Branch(node.operands[0], false, node.kind == kCheck ? failure : running);
    case kCooldown:
      if (live_peeks_) code_.Emit({.opcode = Opcode::kCooling, .flag = 1, .a = generator_.node_ids.at(&node)}, failure);
      [[fallthrough]];
    case kSequence:
    case kOnce:
    case kTimeout:
      for (const model::Node& child : node.children) Peek(child, failure, running);
      return;
    case kSelector:
    case kInvert: {
      const Label done = code_.NewLabel();
      for (const model::Node& child : node.children) {
        const Label next = code_.NewLabel();
        Peek(child, next, running);
        code_.Jump(node.kind == kSelector ? done : failure);
        code_.Bind(next);
      }
      if (node.kind == kSelector) code_.Jump(failure);
      return code_.Bind(done);
    }
    case kParallelAll:
    case kParallelAny:
      return PeekParallel(node, failure, running);
    case kRepeat:
      return PeekRepeat(node, failure, running);
  }
}

void Coder::PeekCall(Routine::Kind kind, const model::Node& node, Label failure, Label running) {
  CallRoutine(kind, node.target, ComputeWords(node.operands), node.span);
  BranchOn(Opcode::kEqualWord, program::kAnswerSlot, code_.Constant(static_cast<Word>(program::Halt::kFalse)), true,
           failure);
  BranchOn(Opcode::kEqualWord, program::kAnswerSlot, code_.Constant(static_cast<Word>(program::Halt::kRunning)), true,
           running);
}

// A child that would run does not end the walk, since its siblings begin in the same tick.
void Coder::PeekParallel(const model::Node& node, Label failure, Label running) {
  const bool any = node.kind == model::NodeKind::kParallelAny;
  const Operand some_running = Temp();
  const Label done = code_.NewLabel();
  Copy(code_.Constant(0), some_running);
  for (const model::Node& child : node.children) {
    const Label next = code_.NewLabel();
    const Label runs = code_.NewLabel();
    Peek(child, any ? next : failure, runs);
    code_.Jump(any ? done : next);
    code_.Bind(runs);
    Copy(code_.Constant(1), some_running);
    code_.Bind(next);
  }
  BranchOn(Opcode::kEqualWord, some_running, code_.Constant(1), true, running);
  if (any) code_.Jump(failure);
  code_.Bind(done);
}

void Coder::PeekRepeat(const model::Node& node, Label failure, Label running) {
  const Operand count = node.operands.empty() ? code_.Constant(2) : Compute(node.operands[0]);
  const Label done = code_.NewLabel();
  BranchOn(Opcode::kLessInt, count, code_.Constant(1), true, done);
  Peek(node.children[0], failure, running);
  BranchOn(Opcode::kEqualWord, count, code_.Constant(1), false, running);
  code_.Bind(done);
}

void Coder::PeekRules(const model::Behaviour& rules, Label failure, Label running) {
  const Label done = code_.NewLabel();
  for (const model::Rule& rule : rules.rules) {
    const Label next = code_.NewLabel();
    Best(rule.guard, next);
    Peek(rule.body, failure, running);
    code_.Jump(done);
    code_.Bind(next);
  }
  code_.Jump(failure);
  code_.Bind(done);
}

// What follows an action may depend on its writes, so the walk ends there.
void Coder::PeekAction(std::uint32_t action, Label failure, Label running) {
  const model::Action& source = generator_.model.actions[action];
  std::vector<Operand> arguments(generator_.program.actions[action].argument_words);
  for (std::uint32_t i = 0; i < arguments.size(); ++i) arguments[i] = program::Advance(scope()[0], i);
  if (live_peeks_) code_.Emit({.opcode = Opcode::kResting, .flag = 1, .a = action}, failure, arguments);
  Require(source.when, failure);
  Require(source.standing, failure);
  if (source.body && source.on_begin.empty()) {
    if (source.until) Branch(*source.until, true, running);
    Peek(*source.body, failure, running);
  }
  code_.Jump(running);
}

}  // namespace htn::codegen
