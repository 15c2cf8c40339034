// Starting and driving the loop, and keeping room on its stacks.
#include "htn/domain/internal/machine.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "machine/cpu.h"

namespace htn::program {
namespace {

constexpr Instruction kAnsweredInstruction{.opcode = Opcode::kDone};

template <class T>
void GrowTo(std::pmr::vector<T>& stack, std::size_t size) {
  if (stack.size() < size) stack.resize(std::max(size, stack.size() + stack.size() / 2));
}

}  // namespace

Machine::Machine(const Domain& domain, const Limits& limits, std::pmr::memory_resource* memory)
    : code_(domain.program().code.data()),
      resume_(domain.program().resume.data()),
      interval_(std::clamp<std::uint32_t>(1536 / domain.program().burst_words, 1, 256)),
      room_((interval_ + 2) * domain.program().burst_words),
      first_checkpoint_(std::min<std::uint64_t>(interval_, limits.steps)),
      limits_(limits),
      domain_(&domain),
      program_(&domain.program()),
      frames_(room_ + domain.program().burst_words, memory),
      steps_(room_, memory),
      trail_(room_, memory),
      choices_(room_ / 4, memory),
      ranking_(memory),
      temps_(program_->temp_words + program_->routine_words + program_->column_words + 1, memory),
      returns_(program_->routine_count + 2, memory),
      recorded_(memory),
      answers_(memory),
      asked_externs_(memory) {
  // Frames and choices are addressed with 32 bits.
  limits_.bytes = std::min<std::uint64_t>(limits_.bytes, std::uint64_t{8} << 30);
  const Schema& schema = *domain.schema();
  if (schema.table_keys().empty() && !schema.has_shared_keys() && program_->cost_registers == 0 &&
      schema.own_words() <= starting_words_.size()) {
    copied_bytes_ = schema.own_words() * sizeof(Word);
  }
  SetBase(Space::kConstant, program_->constants.data());
  SetBase(Space::kTemp, temps_.data());
  SetBase(Space::kRoutine, temps_.data() + program_->temp_words);
  SetBase(Space::kColumn, temps_.data() + program_->temp_words + program_->routine_words);
  trail_top_ = trail_.data();
  steps_top_ = steps_.data();
  choices_top_ = choices_.data();
  for (const model::Signature& signature : domain.model().externs) {
    std::uint32_t words = 0;
    for (const model::Variable& parameter : signature.parameters) words += WidthOf(parameter.type.value);
    answers_.emplace_back(words, WidthOf(signature.result.value), kUnanswered, memory);
  }
}

Halt Machine::Evaluate(Entry entry, Word* frame) {
  SetBase(Space::kFrame, frame);
  pc_ = CodeAt(entry);
  returns_[0] = &kAnsweredInstruction;
  returns_top_ = returns_.data() + 1;
  steps_taken_ = 0;
  checkpoint_ = first_checkpoint_;
  searching_ = false;
  const Halt halt = Drive(kNoBudget);
  return halt == Halt::kTrue ? static_cast<Halt>(*At(kAnswerSlot)) : halt;
}

bool Machine::Evaluate(const Values& values, Word* frame, Word* out) {
  SetBase(Space::kFrame, frame);
  if (values.code != kNoCode && Evaluate(values.code, frame) == Halt::kProblem) return false;
  Gather(values, out);
  return true;
}

void Machine::Gather(const Values& values, Word* out) const {
  for (std::uint32_t i = 0; i < values.count; ++i) out[i] = *At(program_->operands[values.first + i]);
}

Halt Machine::DriveOn(std::uint64_t budget, std::uint64_t granted) {
  for (; halt_ == Halt::kSuspended; granted = RunToCheckpoint(budget)) {
    if (steps_taken_ == checkpoint_ && !PassCheckpoint()) return Halt::kProblem;
    if (budget != kNoBudget) budget -= granted;
    if (budget == 0) break;
  }
  return halt_;
}

// Checkpoints come at fixed counts of steps, so a limit is reached at the same one however the search is sliced.
bool Machine::PassCheckpoint() {
  if (steps_taken_ >= limits_.steps) {
    ReachLimit(absl::StrCat(limits_.steps, " steps"));
    return false;
  }
  if (searching_) {
    const std::size_t bytes = (frames_top_ + ranking_top_ + steps().size()) * sizeof(Word) +
                              (trail_top_ - trail_.data()) * sizeof(TrailEntry) +
                              (choices_top_ - choices_.data()) * sizeof(Choice);
    if (bytes > limits_.bytes) {
      ReachLimit(absl::StrCat(limits_.bytes, " bytes of memory"));
      return false;
    }
    Reserve();
  }
  checkpoint_ = std::min(checkpoint_ + interval_, limits_.steps);
  return true;
}

void Machine::Reserve() {
  const auto offset = [](const auto* top, const auto* bottom) {
    return (reinterpret_cast<std::uintptr_t>(top) - reinterpret_cast<std::uintptr_t>(bottom)) / sizeof(*top);
  };
  const TrailEntry* old_trail = trail_.data();
  const Word* old_steps = steps_.data();
  const std::size_t base_frame = offset(At(OperandAt(Space::kFrame, 0)), frames_.data());
  const std::size_t trail_size = offset(trail_top_, old_trail);
  const std::size_t steps_size = offset(steps_top_, old_steps);
  const std::size_t choices_size = offset(choices_top_, choices_.data());
  GrowTo(frames_, frames_top_ + room_);
  GrowTo(trail_, trail_size + room_);
  GrowTo(steps_, steps_size + room_);
  GrowTo(choices_, choices_size + room_ / 4);
  SetBase(Space::kFrame, frames_.data() + base_frame);
  trail_top_ = trail_.data() + trail_size;
  steps_top_ = steps_.data() + steps_size;
  choices_top_ = choices_.data() + choices_size;
  if (trail_.data() == old_trail && steps_.data() == old_steps) return;
  for (Choice& choice : std::span(choices_.data(), choices_size)) {
    choice.trail_top = trail_.data() + offset(choice.trail_top, old_trail);
    choice.steps_top = steps_.data() + offset(choice.steps_top, old_steps);
  }
}

void Machine::GrowFrames(std::size_t words) { GrowTo(frames_, words + room_); }

void Machine::GrowRanking(std::size_t words) {
  GrowTo(ranking_, words + 256);
  ranking_room_ = ranking_.size();
}

}  // namespace htn::program
