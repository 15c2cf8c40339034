// Lays instructions and constants into a program.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "htn/domain/internal/program.h"

namespace htn::codegen {

using program::Entry;
using program::Instruction;
using program::Opcode;
using program::Operand;
using program::Space;

struct Label {
  std::uint32_t id = kNoId;
};

class Assembler {
 public:
  explicit Assembler(program::Program& program) : program_(program) {}

  Entry here() const { return program_.code.size(); }

  Label NewLabel();
  void Bind(Label label) { labels_[label.id] = here(); }
  Label BindNew();
  Entry EntryOf(Label label) const { return labels_[label.id]; }

  /// Blames this place for faults in the code that follows.
  void Blame(Span span);

  template <class T>
  void Append(const T& data) {
    const Entry at = here();
    program_.code.resize(at + sizeof(T) / sizeof(Word));
    std::memcpy(&program_.code[at], &data, sizeof(T));
  }
  template <class T>
  T Read(Entry at) const {
    std::array<Word, sizeof(T) / sizeof(Word)> words;
    std::copy_n(&program_.code[at], words.size(), words.begin());
    return std::bit_cast<T>(words);
  }

  void Emit(const Instruction& instruction) { Append(instruction); }
  void Emit(Instruction instruction, std::span<const Operand> list);

  /// These put the distance to `target` in `c`.
  void Emit(const Instruction& instruction, Label target, std::span<const Operand> list = {});
  void Jump(Label target) { Emit({.opcode = Opcode::kJump}, target); }

  /// A point in the code, to come back to.
  struct Mark {
    Entry code;
    std::size_t jumps;
    std::size_t labels;
  };
  Mark mark() const { return {here(), jumps_.size(), labels_.size()}; }

  /// The instructions since `start`, if all of them can run on columns and jump nowhere but to `target`.
  std::optional<std::vector<Instruction>> ColumnCodeSince(Mark start, Label target) const;
  void Rewind(Mark start);

  void SetNumber(Entry instruction, std::uint16_t number);

  Operand Constant(Cell cell);
  Operand Constant(Word word) { return Constant(Cell{word, 0}); }
  program::Values Publish(Entry code, std::span<const Operand> words);

  /// Fills in the jumps.
  void Finish();

 private:
  program::Program& program_;
  std::vector<Entry> labels_;
  std::vector<std::pair<Entry, Label>> jumps_;
  absl::flat_hash_map<Cell, Operand> constants_;
};

}  // namespace htn::codegen
