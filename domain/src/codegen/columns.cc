// Turns the code that follows a binder, if it runs straight through and cannot fault, into code for batches.
#include <algorithm>

#include "codegen/coder.h"

namespace htn::codegen {

struct ColumnCode {
  Loop loop;
  std::vector<Instruction> invariants;  // The same for every candidate, so they run once, before the loop.
  std::vector<Instruction> columns;
  std::uint32_t words = 0;
  Operand order = 0;
};

namespace {

constexpr std::size_t kMostColumnInstructions = 32;
constexpr std::uint32_t kColumnWords = 2 * program::kBatchSize;

std::uint32_t ResultWords(Opcode opcode) {
  using enum Opcode;
  const bool wide = opcode == kMove2 || opcode == kGetEntry2 || opcode == kCross || opcode == kNormalize ||
                    (opcode >= kAddVector && opcode <= kDivideVector);
  return wide ? 2 : 1;
}

bool Varies(Operand operand) { return program::SpaceOf(operand) >= Space::kColumn; }
bool IsCandidate(Operand operand) { return program::SpaceOf(operand) == Space::kCandidate; }

// Moves each value that depends on the candidate into a column, and works out each value once.
class ColumnRenamer {
 public:
  explicit ColumnRenamer(const Loop& loop) : renamed_({{loop.next.a, OperandAt(Space::kCandidate, 0)}}) {
    code.loop = loop;
  }

  bool AddAll(const std::optional<std::vector<Instruction>>& body) {
    return body && body->size() <= kMostColumnInstructions &&
           std::ranges::all_of(*body, [&](const Instruction& instruction) { return Add(instruction); });
  }

  bool Rename(Operand& operand) const {
    if (const auto found = renamed_.find(operand); found != renamed_.end()) operand = found->second;
    return operand != kNoId;
  }

  ColumnCode code;

 private:
  // False if it puts a vector together word by word, which columns cannot do.
  bool Add(Instruction instruction) {
    const Operand result = instruction.c;
    if (instruction.opcode == Opcode::kPackXY || !Rename(instruction.a) || !Rename(instruction.b)) return false;
    if (IsComparison(instruction.opcode)) {
      const bool reads_own_entry = IsEntryComparison(instruction.opcode) && IsCandidate(instruction.a);
      instruction.c = reads_own_entry && !Varies(instruction.b) ? program::kOwnEntryFilter : 0;
      code.columns.push_back(instruction);
      return true;
    }
    if (renamed_.contains(result)) return false;
    const bool varies = Varies(instruction.a) || Varies(instruction.b);
    std::vector<Instruction>& list = varies ? code.columns : code.invariants;
    const auto same = std::ranges::find_if(list, [&](const Instruction& other) {
      return other.opcode == instruction.opcode && other.number == instruction.number && other.a == instruction.a &&
             other.b == instruction.b;
    });
    if (same != list.end()) {
      instruction.c = same->c;
    } else {
      if (varies) instruction.c = OperandAt(Space::kColumn, std::exchange(code.words, code.words + kColumnWords));
      list.push_back(instruction);
    }
    renamed_[result] = instruction.c;
    if (ResultWords(instruction.opcode) == 2)
      renamed_[program::Advance(result, 1)] = varies ? kNoId : program::Advance(instruction.c, 1);
    return true;
  }

  absl::flat_hash_map<Operand, Operand> renamed_;
};

// Whether the code orders the candidates by their points' distance from one place, and at most keeps those in a range.
bool IsNearest(std::span<const Instruction> code, Operand order) {
  if (code.empty() || code.size() > 2) return false;
  const Instruction& distance = code.front();
  const Instruction& limit = code.back();
  const bool is_range = (limit.opcode == Opcode::kLessFloat || limit.opcode == Opcode::kLessEqualFloat) &&
                        limit.flag == 0 && limit.a == order && !Varies(limit.b);
  return distance.opcode == Opcode::kEntryDistance && IsCandidate(distance.a) && !Varies(distance.b) &&
         distance.c == order && (code.size() == 1 || is_range);
}

}  // namespace

std::optional<ColumnCode> Coder::TakeLoop(std::optional<Operand> order) {
  const std::optional<Loop> loop = std::exchange(loop_, std::nullopt);
  if (!loop) return std::nullopt;
  ColumnRenamer renamer(*loop);
  if (!renamer.AddAll(code_.ColumnCodeSince(loop->body, loop->next_label))) return std::nullopt;
  if (order && !(renamer.Rename(*order) && Varies(*order))) return std::nullopt;
  renamer.code.order = order.value_or(0);
  return std::move(renamer.code);
}

void Coder::RestartAt(Assembler::Mark start, const ColumnCode& code) {
  code_.Rewind(start);
  for (const Instruction& instruction : code.invariants) code_.Emit(instruction);
}

void Coder::EmitBatchLoop(Opcode first, const ColumnCode& code, Operand result, std::span<const Instruction> again) {
  const Loop& loop = code.loop;
  code_.Emit({.opcode = first, .flag = static_cast<std::uint8_t>(again.size())});
  code_.Bind(loop.next_label);
  for (const Instruction& instruction : again) code_.Emit(instruction);
  const auto count = static_cast<std::uint8_t>(code.columns.size());
  code_.Emit({.opcode = first + 1, .flag = count, .number = loop.next.number, .a = result}, loop.exhausted, loop.list);
  for (const Instruction& instruction : code.columns) code_.Emit(instruction);
  generator_.program.column_words = std::max(generator_.program.column_words, code.words);
}

void Coder::MatchInBatches(bool across_choices, std::size_t fewest_columns) {
  const std::optional<ColumnCode> code = TakeLoop();
  if (!code || code->columns.size() < fewest_columns) return;
  RestartAt(code->loop.start, *code);
  const bool scans = std::ranges::all_of(
      code->columns, [](const Instruction& column) { return column.c == program::kOwnEntryFilter; });
  EmitBatchLoop(scans ? Opcode::kFirstScan : Opcode::kFirstMatch, *code, code->loop.next.a,
                across_choices ? code->invariants : std::span<const Instruction>());
}

bool Coder::CountInBatches(Operand count) {
  const std::optional<ColumnCode> code = TakeLoop();
  if (!code) return false;
  RestartAt(code->loop.start, *code);
  EmitBatchLoop(Opcode::kFirstCountBatch, *code, count);
  return true;
}

bool Coder::RankInBatches(const Ranked& ranked, std::optional<Label>& nearest) {
  const std::optional<ColumnCode> code = TakeLoop(ranked.order);
  if (!code) return false;
  const Loop& loop = code->loop;
  const bool is_nearest = IsNearest(code->columns, code->order);
  // A FirstNearest needs no OpenRanking, so that moves after it unless a condition stands between them.
  const bool opens_late = is_nearest && loop.start.code == ranked.start.code + sizeof(Instruction) / sizeof(Word);
  RestartAt(opens_late ? ranked.start : loop.start, *code);
  if (is_nearest) {
    const Instruction& distance = code->columns.front();
    const Operand floor =
        code->columns.size() == 1 ? code_.Constant(program::kNoFloor) : ComputeFloor(code->columns[1]);
    nearest = code_.NewLabel();
    code_.Emit({.opcode = Opcode::kFirstNearest, .number = loop.next.number, .a = loop.list[1], .b = distance.b},
               *nearest);
    code_.Append(program::Reach{distance.number, floor});
  }
  if (opens_late) code_.Emit({.opcode = Opcode::kOpenRanking, .a = ranked.take.a});
  EmitBatchLoop(ranked.take.flag != 0 ? Opcode::kFirstFloatBatch : Opcode::kFirstIntBatch, *code, code->order);
  return true;
}

Operand Coder::ComputeFloor(const Instruction& comparison) {
  const bool below = comparison.opcode == Opcode::kLessFloat;
  if (program::SpaceOf(comparison.b) == Space::kConstant) {
    const auto range = FromWords<float>(&generator_.program.constants[program::SlotOf(comparison.b)]);
    return code_.Constant(program::FloorOfRange(range, /*inclusive=*/!below));
  }
  const Operand floor = Temp();
  code_.Emit(
      {.opcode = below ? Opcode::kFloorBelow : Opcode::kFloorUpTo, .a = comparison.b, .b = comparison.b, .c = floor});
  return floor;
}

void Coder::EndNearest(const Ranked& ranked, Label nearest) {
  const Label taken = code_.NewLabel();
  code_.Jump(taken);
  code_.Bind(nearest);
  code_.Emit({.opcode = Opcode::kNextNearest, .a = ranked.take.a, .b = ranked.take.b}, ranked.otherwise);
  code_.Bind(taken);
}

}  // namespace htn::codegen
