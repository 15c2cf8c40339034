// The machine's registers while it runs. Every instruction is a `Do` that is inlined into one loop, and leaves the
// next instruction in `pc`. Nothing may take the registers' address, or they would live in memory.
#pragma once

#include <bit>
#include <cstdint>

#include "htn/domain/internal/machine.h"
#include "machine/formulas.h"

#define HTN_INLINE [[gnu::always_inline]] inline

namespace htn::program {

inline constexpr Instruction kStopInstruction{.opcode = Opcode::kStop};

/// The column instructions that follow a binder and its two operands.
inline const Instruction* ColumnsOf(const Instruction* binder) {
  return reinterpret_cast<const Instruction*>(reinterpret_cast<const Word*>(binder + 1) + 1);
}

/// The list that a binder of one variable walks. Its operands are its cursor and the index that is given.
HTN_INLINE Ordering::List Machine::OneIndexList(const Instruction* binder, Word position, Word wanted) {
  const Word* given = At(reinterpret_cast<const Operand*>(binder + 1)[1]);
  Ordering::List list{};
  if (orderings_[binder->number].FindQuickly(*given, 1, list)) [[likely]]
    return list;
  return FindList(binder->number, given, position, wanted);
}

struct Cpu {
  using TrailEntry = Machine::TrailEntry;
  using Choice = Machine::Choice;

  HTN_INLINE explicit Cpu(Machine& machine) : m(machine), frames_top(m.frames_top_), fuel(m.fuel_) { Load(m.pc_); }

  HTN_INLINE void Load(const Instruction* next) {
    pc = next;
    state = m.At(0);
    trail = m.trail_top_;
    steps = m.steps_top_;
    choices = m.choices_top_;
    frame = m.frame_;
  }

  HTN_INLINE void Save() const {
    m.trail_top_ = trail;
    m.steps_top_ = steps;
    m.choices_top_ = choices;
    m.frame_ = frame;
  }

  template <class T>
  HTN_INLINE T Get(Operand operand) const {
    return FromWords<T>(m.At(operand));
  }

  /// Stores the result in `c` and goes on.
  template <class T>
  HTN_INLINE void Give(const T& value) {
    StoreWords(value, m.At(pc->c));
    ++pc;
  }

  template <class T>
  HTN_INLINE const T* Payload(std::size_t skipped_bytes = 0) const {
    return reinterpret_cast<const T*>(reinterpret_cast<const char*>(pc + 1) + skipped_bytes);
  }

  HTN_INLINE void Skip(std::size_t payload_bytes) { pc = Payload<Instruction>(payload_bytes); }
  HTN_INLINE std::size_t ListBytes() const { return (pc->b + 1) / 2 * sizeof(Word); }

  /// Copies the words that the instruction's list of operands names.
  HTN_INLINE void ReadList(Word* out, std::size_t skipped_bytes = 0) const {
    const auto* operands = Payload<Operand>(skipped_bytes);
    for (std::uint32_t i = 0, count = pc->b; i < count; ++i) out[i] = *m.At(operands[i]);
  }

  HTN_INLINE const Instruction* Target() const { return TargetOf(pc); }

  /// Jumps if the outcome is the one in `flag`.
  HTN_INLINE void Branch(bool outcome, std::size_t payload_bytes = 0) {
    if (outcome == (pc->flag != 0)) {
      pc = Target();
    } else {
      Skip(payload_bytes);
    }
  }

  HTN_INLINE void Stop(Halt halt) {
    m.halt_ = halt;
    m.pc_ = pc;
    pc = &kStopInstruction;
  }

  /// Counts one step. If there is none left, stops so that this instruction runs again later.
  HTN_INLINE bool OutOfFuel() {
    if (--fuel >= 0) [[likely]]
      return false;
    fuel = 0;
    Stop(Halt::kSuspended);
    return true;
  }

  HTN_INLINE Word& StateAt(Word offset) const {
    return *reinterpret_cast<Word*>(reinterpret_cast<char*>(state) + offset);
  }

  template <int kCount>
  HTN_INLINE bool Passes() const {
    const Test* tests = Payload<Test>();
    bool passed = true;
#pragma GCC unroll 4
    for (int i = 0; i < kCount; ++i) passed = passed && tests[i].Passes(StateAt(tests[i].offset));
    return passed;
  }

  template <int kCount>
  HTN_INLINE bool Apply(const Change* changes) {
#pragma GCC unroll 4
    for (int i = 0; i < kCount; ++i) {
      const Word offset = changes[i].offset;
      const Word old = StateAt(offset);
      Word result = 0;
      if (!changes[i].Apply(old, result)) [[unlikely]] {
        m.ArithmeticFault(changes + i, static_cast<std::int64_t>(old), '+', changes[i].add);
        Stop(Halt::kProblem);
        return false;
      }
      *trail++ = {offset, old};
      StateAt(offset) = result;
    }
    return true;
  }

  HTN_INLINE void Overwrite(Operand operand, Word value) {
    Word* held = m.At(operand);
    *trail++ = {operand, *held};
    *held = value;
  }

  HTN_INLINE Word* Frame(std::uint32_t offset) const { return m.frames_.data() + offset; }

  HTN_INLINE void EnterFrame(std::uint32_t offset) {
    frame = offset;
    m.SetBase(Space::kFrame, Frame(offset));
  }

  HTN_INLINE void PushChoice(const Instruction* alternative) {
    *choices++ = {alternative, trail, steps, frame, frames_top};
  }

  HTN_INLINE const RowMap& Table() const { return m.TableAt(pc->number); }

  template <class Compute>
  HTN_INLINE void Checked(char sign, Compute compute);
  template <class Rounding>
  HTN_INLINE void ToInt(Rounding rounding);
  template <std::uint32_t kWidth>
  HTN_INLINE const Word* FindEntry() const;
  template <bool kOneIndex>
  HTN_INLINE void Bind(bool first);
  template <class Use>
  HTN_INLINE void RunBatch(Word position, Use use);
  HTN_INLINE void CountBatch(Word position);
  template <class T>
  HTN_INLINE void RankBatch(Word position);
  template <class T>
  HTN_INLINE void Rank();
  HTN_INLINE void ReturnFrom(std::uint32_t ending_frame);
  HTN_INLINE bool Settles();
  HTN_INLINE void Backtrack();

  // The families of instructions that differ only in a count.
  template <int kTests>
  HTN_INLINE void TestAll();
  template <int kChanges>
  HTN_INLINE void ChangeAll();
  template <int kTests>
  HTN_INLINE void Try();
  template <bool kDeep, int kArguments>
  HTN_INLINE void Call();
  template <int kTests, int kChanges, bool kReturns>
  HTN_INLINE void Step();

  template <Opcode kOpcode>
  HTN_INLINE void Do();

  Machine& m;
  const Instruction* pc;
  Word* state;
  TrailEntry* trail;
  Word* steps;
  Choice* choices;
  std::uint32_t frame;

  // There are not enough registers for these.
  std::uint32_t& frames_top;
  std::int64_t& fuel;
};

/// Defines one instruction.
#define HTN_INSTRUCTION(name) \
  template <>                 \
  HTN_INLINE void Cpu::Do<Opcode::k##name>()

}  // namespace htn::program
