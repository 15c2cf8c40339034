// The bytecode.
#pragma once

#include <bit>
#include <cstdint>

#include "htn/worldstate/internal/word.h"

namespace htn::program {

/// Where an operand lies.
enum class Space : std::uint8_t {
  kState,
  kShared,
  kFrame,  ///< Of the task, step or behaviour that the code belongs to.
  kConstant,
  kTemp,       ///< Dead at every choice point.
  kRoutine,    ///< Owned by one routine that other code calls. Routines do not recurse.
  kColumn,     ///< A value for each of a batch of candidates.
  kCandidate,  ///< The batch itself.
};

/// A word's offset in bytes, plus its space.
using Operand = std::uint32_t;

constexpr Operand OperandAt(Space space, std::uint32_t word) { return word * 8 + static_cast<Operand>(space); }
constexpr Space SpaceOf(Operand operand) { return static_cast<Space>(operand & 7); }
constexpr std::uint32_t SlotOf(Operand operand) { return operand / 8; }
constexpr Operand Advance(Operand operand, std::uint32_t words) { return operand + words * 8; }

/// Added to the number of a table or an ordering of a shared key.
inline constexpr std::uint32_t kFirstShared = 0x8000;

/// Where `Answer` leaves its value.
inline constexpr Operand kAnswerSlot = OperandAt(Space::kRoutine, 0);

/// The words from `Program::cost_registers` on. All are zero while no costs are being minimised.
enum CostRegister : std::uint8_t {
  kCostOwner,      ///< One more than the frame whose end is the end of the sum.
  kCostSpent,      ///< This and the next two are doubles.
  kCostFloor,      ///< What costs this or less has been tried.
  kCostCeiling,    ///< What costs more is cut off.
  kCostSurveying,  ///< Whether the search only looks for the lowest cost.
  kCostEntry,
  kCostBudget,
  kCostRegisterCount,
};

// Each group is defined, and its operands are described, by the file of that name in `src/machine`.
// clang-format off
#define HTN_OPCODES(X)                                                                                              \
  /* formulas */                                                                                                    \
  X(Move) X(Move2) X(MinInt) X(MaxInt) X(AddFloat) X(SubtractFloat) X(MultiplyFloat) X(DivideFloat)                 \
  X(RemainderFloat) X(MinFloat) X(MaxFloat) X(AbsFloat) X(NegateFloat) X(Sqrt) X(ToFloat) X(PackXY) X(GetX)         \
  X(GetY) X(GetZ) X(AddVector) X(SubtractVector) X(ScaleVector) X(DivideVector) X(Length) X(Distance) X(Dot)        \
  X(Cross) X(Normalize) X(FloorBelow) X(FloorUpTo)                                                                  \
  X(EqualWord) X(LessInt) X(LessWord) X(EqualFloat) X(LessFloat) X(LessEqualFloat)                                  \
  X(EqualVector) X(EqualUuid) X(EqualText) X(LessText) X(Contains) X(StartsWith) X(EndsWith)                        \
  /* keys */                                                                                                        \
  X(EntryEqualWord) X(EntryLessInt) X(EntryGreaterInt) X(EntryLessFloat) X(EntryLessEqualFloat)                     \
  X(EntryGreaterFloat) X(EntryGreaterEqualFloat)                                                                    \
  X(TestEntry) X(GetEntry) X(GetEntry2) X(EntryDistance) X(GetRow) X(TestRow) X(CallExtern) X(KeepText)             \
  X(RefuseNan) X(Set) X(Set2) X(SetBit) X(SetRow) X(Change1) X(Change2) X(Change3) X(Record)                        \
  /* arithmetic */                                                                                                  \
  X(Bit) X(AddInt) X(SubtractInt) X(MultiplyInt) X(DivideInt) X(RemainderInt) X(AbsInt) X(Floor) X(Ceil) X(Round)   \
  X(ToTag) X(Random)                                                                                                \
  /* branches */                                                                                                    \
  X(Jump) X(Test1) X(Test2) X(Test3) X(Resting) X(Cooling) X(Gosub) X(Answer) X(Stop) X(Note)                       \
  /* bindings */                                                                                                    \
  X(Seek) X(FirstEntry) X(NextEntry) X(FirstRow) X(NextRow) X(FirstMatch) X(NextMatch) X(NextNumber)                \
  X(FirstScan) X(NextScan)                                                                                          \
  X(OpenRanking) X(RankInt) X(RankFloat) X(FirstCountBatch) X(NextCountBatch) X(FirstIntBatch) X(NextIntBatch)      \
  X(FirstFloatBatch) X(NextFloatBatch) X(CloseRanking) X(TakeBest) X(Settle)                                        \
  /* nearest */                                                                                                     \
  X(FirstNearest) X(NextNearest)                                                                                    \
  /* costs */                                                                                                       \
  X(Weigh) X(Spend)                                                                                                 \
  /* strategies */                                                                                                  \
  X(Consult) X(Solve)                                                                                               \
  /* search */                                                                                                      \
  X(Try0) X(Try1) X(Try2) X(Try3) X(Backtrack) X(Call0) X(Call1) X(CallMany) X(CallDeep0) X(CallDeep1)              \
  X(CallDeepMany) X(Return) X(ReturnDeep) X(Pause) X(Done) X(Inherit) X(FirstStanding) X(NextStanding)              \
  X(Step00) X(Step01) X(Step02) X(Step03) X(Step10) X(Step11) X(Step12) X(Step13) X(Step20) X(Step21) X(Step22)     \
  X(Step23) X(Last00) X(Last01) X(Last02) X(Last03) X(Last10) X(Last11) X(Last12) X(Last13) X(Last20) X(Last21)     \
  X(Last22) X(Last23)
// clang-format on

enum class Opcode : std::uint8_t {
#define HTN_ENUMERATE(name) k##name,
  HTN_OPCODES(HTN_ENUMERATE)
#undef HTN_ENUMERATE
};

/// Families such as Try0..Try3 are numbered in a row.
constexpr Opcode operator+(Opcode first, std::size_t offset) {
  return static_cast<Opcode>(static_cast<std::size_t>(first) + offset);
}
constexpr int operator-(Opcode member, Opcode first) { return static_cast<int>(member) - static_cast<int>(first); }

/// The instructions that can also run over a batch of candidates, and those of them that are comparisons.
constexpr bool RunsOnColumns(Opcode opcode) { return opcode <= Opcode::kEntryDistance; }
constexpr bool IsComparison(Opcode opcode) { return opcode >= Opcode::kEqualWord && opcode <= Opcode::kTestEntry; }
constexpr bool IsEntryComparison(Opcode opcode) { return opcode >= Opcode::kEntryEqualWord && IsComparison(opcode); }

inline constexpr std::uint32_t kBatchSize = 64;

/// In the `c` of the commonest column instruction, which compares each candidate's own entry with one value.
inline constexpr std::uint32_t kOwnEntryFilter = 1;

/// How many tests and changes one instruction can carry.
inline constexpr std::size_t kMostTests = 3;
inline constexpr std::size_t kMostStepTests = 2;
inline constexpr std::size_t kMostChanges = 3;

/// Some are followed by `Test`s and `Change`s, or by a list of `b` operands that is padded to a whole word.
struct alignas(Word) Instruction {
  Opcode opcode = Opcode::kStop;
  std::uint8_t flag = 0;
  std::uint16_t number = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;  ///< The result's operand, or a jump in bytes from this instruction.
};

inline const Instruction* TargetOf(const Instruction* jump) {
  return reinterpret_cast<const Instruction*>(reinterpret_cast<const char*>(jump) + static_cast<std::int32_t>(jump->c));
}

/// Follows a FirstNearest: the table of points, and the range that they must be in.
struct alignas(Word) Reach {
  std::uint32_t table;
  Operand floor;  ///< The highest score that is out of range.
};

inline const Reach& ReachOf(const Instruction* nearest) { return *reinterpret_cast<const Reach*>(nearest + 1); }

/// From a distance's bits, the high half of its score. Less its top bit, it falls as the distance grows, down to a NaN
/// of either sign, and always starts an ordinary double.
template <class Bits>
Bits Closeness(Bits distance) {
  return 0x7fe00000U - distance;
}

inline constexpr Word kNoFloor = 0xffffffff;
inline Word FloorOfRange(float range, bool inclusive) {
  if (!(range >= 0)) return ~Word{0};
  return Word{Closeness(std::bit_cast<std::uint32_t>(range + 0.0F) + (inclusive ? 1 : 0))} << 32 | kNoFloor;
}

/// Any comparison of one of the agent's plain keys with a constant, or of several Bool keys at once.
struct Test {
  Word offset;  ///< In bytes.
  Word mask;
  Word low;
  Word span;

  bool Passes(Word word) const { return (word & mask) - low <= span; }
};

/// Sets one of the agent's plain keys to a constant, adds one to an Int, or sets several Bool keys at once.
struct Change {
  Word offset;  ///< In bytes.
  Word keep;
  std::int64_t add;

  /// False on overflow.
  bool Apply(Word old, Word& result) const {
    std::int64_t sum = 0;
    const bool overflow = __builtin_add_overflow(static_cast<std::int64_t>(old & keep), add, &sum);
    result = sum;
    return !overflow;
  }
};

}  // namespace htn::program
