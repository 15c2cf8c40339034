// Instructions for "the nearest within a range", which is what most choices in a game come down to. The work is done
// apart from the loop, which has too few registers to spare.
#pragma once

#include "machine/bindings.h"
#include "machine/cpu.h"

namespace htn::program {

/// Scores the list of ordering `number` at index `a` by distance from `b`, and goes on as the NextNearest at `c`. It
/// leaves a list that is longer than a batch to the general code that follows its `Reach`.
HTN_INSTRUCTION(FirstNearest) {
  const Instruction* next = m.ScoreNearest(pc);
  const bool taken = next == Target() + 1;
  pc = next;
  if (taken && !(pc->opcode == Opcode::kSettle && Settles())) PushChoice(next - 1);
}

/// Binds `b` to the nearest that is left in the stretch of the ranking stack at `a`, and comes back on failure.
HTN_INSTRUCTION(NextNearest) {
  const Instruction* next = m.TakeNextNearest(pc);
  if (next == pc + 1) PushChoice(pc);
  pc = next;
}

}  // namespace htn::program
