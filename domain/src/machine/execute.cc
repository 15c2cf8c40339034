// The loop. Each instruction ends in its own indirect jump, which the processor predicts on its own.
#include <algorithm>
#include <array>

#include "machine/arithmetic.h"
#include "machine/bindings.h"
#include "machine/branches.h"
#include "machine/costs.h"
#include "machine/keys.h"
#include "machine/nearest.h"
#include "machine/search.h"
#include "machine/strategies.h"

namespace htn::program {
namespace {

// The compiler cannot tell which instructions are common. If all that call a function were in the loop, it would keep
// the registers in memory for their sake.
constexpr bool RunsApart(Opcode opcode) {
  using enum Opcode;
  constexpr std::array kCallers = {kRemainderFloat, kGetRow,  kTestRow, kCallExtern, kKeepText, kSetRow, kRecord,
                                   kFloor,          kCeil,    kRound,   kResting,    kCooling,  kNote,   kSeek,
                                   kFirstRow,       kNextRow, kConsult, kSolve,      kPause};
  return std::ranges::find(kCallers, opcode) != kCallers.end() || (opcode >= kEqualText && opcode <= kEndsWith) ||
         (opcode >= kFirstCountBatch && opcode <= kNextFloatBatch);
}

// One method's guard mostly leads to the next one's, and a branch to that is predicted better than a jump.
constexpr bool IsGuardedTry(Opcode opcode) { return opcode >= Opcode::kTry1 && opcode <= Opcode::kTry3; }

template <Opcode kOpcode>
[[gnu::noinline]] const Instruction* RunApart(Machine& machine, const Instruction* pc) {
  Cpu cpu(machine);
  cpu.pc = pc;
  cpu.Do<kOpcode>();
  cpu.Save();
  return cpu.pc;
}

template <Opcode kOpcode>
HTN_INLINE void Run(Cpu& cpu) {
  if constexpr (RunsApart(kOpcode)) {
    cpu.Save();
    cpu.Load(RunApart<kOpcode>(cpu.m, cpu.pc));
  } else {
    cpu.Do<kOpcode>();
  }
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, readability-function-size, modernize-avoid-c-arrays)
void Machine::Execute() {
#define HTN_ADDRESS(name) &&Do##name,
#define HTN_WATCHED_ADDRESS(name) Opcode::k##name >= Opcode::kStep00 ? &&CheckStep : &&Do##name,
  static const void* const kHandlers[] = {HTN_OPCODES(HTN_ADDRESS)};
  // A second table makes steps look for a `retry` rest and at the guide, so that they pay nothing while there is none.
  static const void* const kWatchedHandlers[] = {HTN_OPCODES(HTN_WATCHED_ADDRESS)};
  const void* const* handlers = resting_ == 0 && guide_frames_ == nullptr ? kHandlers : kWatchedHandlers;
  Cpu cpu(*this);

#define HTN_DISPATCH goto* handlers[static_cast<int>(cpu.pc->opcode)]
#define HTN_HANDLER(name)                                                       \
  Do##name : if constexpr (Opcode::k##name == Opcode::kStop) return cpu.Save(); \
  Run<Opcode::k##name>(cpu);                                                    \
  if constexpr (IsGuardedTry(Opcode::k##name)) {                                \
    if (cpu.pc->opcode == Opcode::kTry1) goto DoTry1;                           \
    if (cpu.pc->opcode == Opcode::kTry2) goto DoTry2;                           \
  }                                                                             \
  HTN_DISPATCH;

  HTN_DISPATCH;
  HTN_OPCODES(HTN_HANDLER)

CheckStep:
  cpu.Save();
  const bool refused = RefusesStep(cpu.pc->a, cpu.steps);
  cpu.Load(cpu.pc);
  if (refused) goto DoBacktrack;
  goto* kHandlers[static_cast<int>(cpu.pc->opcode)];
}
// NOLINTEND(bugprone-macro-parentheses, readability-function-size, modernize-avoid-c-arrays)

}  // namespace htn::program
