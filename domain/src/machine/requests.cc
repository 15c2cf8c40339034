// What the loop asks of the state and of the host, off its fast path.
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "machine/cpu.h"

namespace htn::program {

static_assert(kBatchSize <= Ordering::Window().words.size());

Ordering::List Machine::FindList(std::uint32_t number, const Word* given, Word position, Word wanted) {
  return orderings_[number].Find(given, position, wanted, window_);
}

void Machine::Seek(const Instruction& seek) {
  const Instruction* next = &seek + 1;
  const auto* operands = reinterpret_cast<const Operand*>(next + 1);
  for (std::uint32_t i = 1; i < next->b; ++i) row_[i] = *At(operands[i]);
  *At(operands[0]) = orderings_[next->number].Seek(&row_[1], *At(seek.a));
}

bool Machine::CallExtern(const Instruction& instruction, const Word* arguments) {
  RowMap& answers = answers_[instruction.a];
  const auto give = [&](const Word* answer) {
    At(instruction.c)[0] = answer[0];
    if (answers.width() == 2) At(instruction.c)[1] = answer[1];
    return true;
  };
  if (const Word* known = answers.Find(arguments); *known != kUnanswered[0]) return give(known);
  const model::Signature& signature = domain_->model().externs[instruction.a];
  const absl::StatusOr<Value> answer = host_->CallExtern(instruction.a, arguments);
  Cell cell;
  if (!answer.ok() || !own_->schema().TryPack(*answer, signature.result, cell)) [[unlikely]] {
    const absl::Status status = answer.ok() ? own_->schema().Check(*answer, signature.result) : answer.status();
    Fault(&instruction, absl::StrCat("extern '", signature.name, "': ", status.message()));
    return false;
  }
  if (signature.result.value == ValueType::kString) cell[0] = own_->MakeStrings().Intern(TextOf(cell[0]));
  if (answers.size() == 0) asked_externs_.push_back(instruction.a);
  if (answers.size() < kMostAnswers) answers.Exchange(arguments, cell);
  return give(cell.data());
}

void Machine::ClearAnswers() {
  for (const std::uint32_t id : asked_externs_) answers_[id].Clear();
  asked_externs_.clear();
}

bool Machine::RefusesStep(std::uint32_t site, const Word* steps_top) {
  const Site& step = program_->sites[site];
  const bool may_rest = step.kind == SiteKind::kAction && (resting_ >> (step.target % 64) & 1) != 0;
  if (!may_rest && guide_frames_ == nullptr) return false;
  Gather(step.arguments, row_.data());
  if (may_rest && host_->IsResting(step.target, row_.data())) return true;
  if (guide_frames_ == nullptr) return false;
  const std::size_t number = steps_top - steps_.data();
  if (number >= guide_steps_.size() || std::bit_cast<Place>(guide_steps_[number]).site != site) return true;
  std::array<Word, kMaxArgumentWords> wanted;
  program_->Gather(step.arguments, guide_frames_ + std::bit_cast<Place>(guide_steps_[number]).frame, wanted.data());
  for (std::uint32_t word = 0, i = 0; word < step.arguments.count; ++i) {
    const ValueType type = program_->actions[step.target].source->variables[i].type.value;
    if (type != ValueType::kFloat && type != ValueType::kVector3 && !SameValue(type, &row_[word], &wanted[word]))
      return true;
    word += WidthOf(type);
  }
  return false;
}

bool Machine::HasActionStep(const Word* steps_top) const {
  return std::any_of(steps_.data(), steps_top, [&](Word step) {
    return program_->sites[std::bit_cast<Place>(step).site].kind == SiteKind::kAction;
  });
}

}  // namespace htn::program
