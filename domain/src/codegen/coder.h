// Makes the code of one routine or method from expressions, writes and peeked nodes.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "codegen/fusion.h"
#include "codegen/generator.h"

namespace htn::codegen {

/// Where each of an owner's variables lies.
using Scope = std::vector<Operand>;

/// Hands out the words of one space.
struct Slots {
  Space space;
  std::uint32_t next = 0;

  Operand Take(std::uint32_t words = 1) { return OperandAt(space, std::exchange(next, next + words)); }
};

/// A scope in which the first `parameters` variables lie in a row from `first`.
Scope ScopeOf(std::span<const model::Variable> variables, std::size_t parameters, Operand first);

/// One of the conditions that must all be as `wanted`.
struct Requirement {
  const model::Expr* expr;
  bool wanted;
  Scope* scope;
};

enum class WriteMode : std::uint8_t {
  kSimulate,
  kRecord,   ///< Leaves out expectations, and records the others.
  kForesee,  ///< Stores each expectation in the step's memory.
  kCarry,    ///< Takes each expectation from there.
};

/// A binder of one variable, as it was emitted.
struct Loop {
  Assembler::Mark start;
  Assembler::Mark body;
  Instruction next;
  std::array<Operand, 2> list;
  Label next_label;
  Label exhausted;
};

struct ColumnCode;

class Coder {
 public:
  Coder(Generator& generator, Scope scope, Slots temps = {Space::kTemp})
      : generator_(generator), code_(generator.assembler), own_scope_(std::move(scope)), temps_(temps) {}
  Coder(const Coder&) = delete;
  Coder& operator=(const Coder&) = delete;

  /// Has the program make room for what this code uses.
  ~Coder();

  Scope& scope() { return *scope_; }
  Operand Temp(std::uint32_t words = 1) { return temps_.Take(words); }
  Slots& temps() { return temps_; }

  // values.cc

  /// Where the value is once the code has run: wherever it already lies, or else at `hint` or in a new temporary.
  Operand Compute(const model::Expr& expr, std::optional<Operand> hint = {});
  void ComputeInto(const model::Expr& expr, Operand destination);

  /// An operand for each word of the values.
  std::vector<Operand> ComputeWords(std::span<const model::Expr> exprs);
  void Copy(Operand from, Operand to, std::uint32_t words = 1);
  Operand Arithmetic(model::Op op, ValueType type, Operand left, Operand right, Span span,
                     std::optional<Operand> hint = {});
  Operand ReadKey(const KeyInfo& key, std::span<const Operand> indexes, std::optional<Operand> hint = {});
  Routine CallRoutine(Routine::Kind kind, std::uint32_t target, std::span<const Operand> arguments, Span span);
  void Answer(bool truth) { code_.Emit({.opcode = Opcode::kAnswer, .flag = truth}); }

  // conditions.cc

  /// Jumps if the condition is `when`, and otherwise goes on.
  void Branch(const model::Expr& condition, bool when, Label target);
  void BranchOn(Opcode comparison, Operand left, Operand right, bool when, Label target);
  void BranchOnOrder(model::Op op, ValueType type, Operand left, Operand right, bool when, Label target);
  void Collect(const model::Expr& condition, bool wanted, Scope& scope, std::vector<Requirement>& requirements);

  /// Jumps unless all are met. Leaves up to `kept` last tests for the caller to fuse into its next instruction.
  std::vector<program::Test> Require(std::span<const Requirement> requirements, Label otherwise, std::size_t kept = 0);
  void Require(const std::optional<model::Expr>& condition, Label otherwise);
  void EmitTests(Opcode family_start, std::span<const program::Test> tests, Label otherwise);

  // queries.cc

  /// Goes on with each binding, whose variables it takes from `variables` and its progress from `cursors`. Gives the
  /// label that tries the next one. Without `batches_last`, the caller may add to the last binder's loop and batch it.
  Label Query(const model::Expr& query, Label exhausted, Slots& variables, Slots& cursors, bool batches_last = true);

  /// Has the next query's first binder skip the entries whose first variable is below this.
  void StartFrom(Operand lowest) { lowest_ = lowest; }

  /// Goes on with the one binding that comes first.
  void Best(const model::Guard& guard, Label none);

  /// Jumps unless the query holds with the values that its variables have.
  void Verify(const model::Expr& query, Label otherwise);

  /// What a binding must beat to take over from the present one.
  struct Bar {
    Operand present;
    Operand lowered;
  };
  Bar ComputeBar(const model::Guard& guard);
  void RequireBelow(const Bar& bar, const model::Guard& guard, Operand order, Label otherwise);

  // columns.cc

  /// The operands and labels of a `by`, whose code starts at `start`.
  struct Ranked {
    Assembler::Mark start;
    Instruction take;  ///< Its TakeBest.
    Operand order;
    Label otherwise;
  };

  /// Has the last binder and the code after it, which ends in the order, rank whole batches. False if they cannot. If
  /// they only ask for the nearest, sets `nearest`, which the caller must give to `EndNearest` after the TakeBest.
  bool RankInBatches(const Ranked& ranked, std::optional<Label>& nearest);
  void EndNearest(const Ranked& ranked, Label nearest);

  // writes.cc

  /// `expectations` says where the step's memory holds those of these writes.
  void Write(std::span<const model::Write> writes, WriteMode mode,
             std::span<const program::Expectation> expectations = {});

  /// Takes up to `most` fused changes from the front of `writes`.
  std::vector<PlacedChange> TakeChanges(std::span<const model::Write>& writes, std::size_t most);
  void AppendChanges(std::span<const PlacedChange> changes);

  // costs.cc

  /// Adds an action's cost to the sum, if one is being kept.
  void Spend(const model::Expr& cost);

  // notes.cc

  void EmitNote(program::Note note, Operand value = 0);

  /// Says whose guard the conditions that follow are: a method's, or with kNoId something else's.
  void SetGuardedMethod(std::uint32_t method);
  void NoteGuard(program::NoteKind kind, const model::Expr* expr = nullptr, Operand value = 0);

  // peeks.cc

  /// Goes on if the node would succeed at once.
  void Peek(const model::Node& node, Label failure, Label running);
  /// Has `Peek` ask about rests and cooldowns, as a selector's does. A peek in an expression never asks.
  void MakePeeksLive() { live_peeks_ = true; }
  void PeekRules(const model::Behaviour& rules, Label failure, Label running);
  void PeekAction(std::uint32_t action, Label failure, Label running);

 private:
  // While one lives, a false condition is only a part of another, or of a value.
  struct Nested {
    explicit Nested(Coder& coder) : tells(coder.tells_failures_), told(std::exchange(tells, false)) {}
    ~Nested() { tells = told; }

    bool& tells;
    bool told;
  };

  Operand Noted(const model::Expr& expr, Operand value);
  Operand ComputeNoted(const model::Expr& expr);
  void RequireWithNotes(std::span<const Requirement> requirements, Label otherwise);
  // A guard with one filter is as fast with one candidate at a time, because its list is seldom walked to the end.
  void MatchInBatches(bool across_choices, std::size_t fewest_columns = 2);
  bool CountInBatches(Operand count);
  Operand ComputeFloor(const Instruction& comparison);
  std::optional<ColumnCode> TakeLoop(std::optional<Operand> order = {});
  void RestartAt(Assembler::Mark start, const ColumnCode& code);
  void EmitBatchLoop(Opcode first, const ColumnCode& code, Operand result, std::span<const Instruction> again = {});
  bool BranchOnEntryComparison(const model::Expr& comparison, bool when, Label target);
  static bool IsOneIndexEntry(const model::Expr& expr) {
    return expr.op == model::Op::kKey && expr.operands.size() == 1;
  }
  static std::size_t EntryOperandOf(const model::Expr& expr);
  std::array<Operand, 2> ComputeEntryAndOther(const model::Expr& expr, std::size_t entry);
  Operand ComputeDistance(const model::Expr& expr, std::optional<Operand> hint);
  Operand Destination(Type type, std::optional<Operand> hint) { return hint ? *hint : Temp(WidthOf(type.value)); }
  Operand Apply(Opcode opcode, const model::Expr& expr, std::optional<Operand> hint);
  Operand ComputeArithmetic(const model::Expr& expr, std::optional<Operand> hint);
  Operand ComputeCall(const model::Expr& expr, std::optional<Operand> hint);
  Operand ComputeChoice(const model::Expr& expr, Operand result);
  Operand ComputePick(const model::Expr& expr, Operand result);
  Operand ComputeCount(const model::Expr& expr, Operand result);
  Scope InlineScope(const model::Expr& call);
  void BranchOnChain(const model::Expr& chain, bool when, Label target);
  void BranchOnComparison(const model::Expr& comparison, bool when, Label target);
  void BranchOnEntry(const KeyInfo& key, std::span<const Operand> indexes, bool when, Label target);
  void BranchOnQuantifier(const model::Expr& quantifier, bool when, Label target);
  Label BindEntry(const model::Expr& binder, Label exhausted, Slots& variables, Slots& cursors,
                  std::optional<Operand> lowest);
  Label BindNumber(const model::Expr& binder, Label exhausted, Slots& variables, Slots& cursors);
  void WriteOne(const model::Write& write, WriteMode mode, const program::Expectation* expectation);
  void Store(const KeyInfo& key, std::span<const Operand> indexes, Operand value);
  void PeekCall(Routine::Kind kind, const model::Node& node, Label failure, Label running);
  void PeekParallel(const model::Node& node, Label failure, Label running);
  void PeekRepeat(const model::Node& node, Label failure, Label running);

  Generator& generator_;
  Assembler& code_;
  Scope own_scope_;
  Scope* scope_ = &own_scope_;
  Slots temps_;
  std::optional<Loop> loop_;
  std::optional<Operand> lowest_;
  std::uint32_t trail_entries_ = 0;
  bool live_peeks_ = false;
  bool tells_failures_ = generator_.traced() && !generator_.for_strategy && temps_.space == Space::kTemp;
  std::uint32_t guarded_method_ = kNoId;
  std::vector<const model::Expr*> bindings_;
};

/// The number that an instruction gives for a key's table, or for one of its orderings.
std::uint16_t NumberOf(const KeyInfo& key, std::uint32_t table);

/// Routines of their own. Each is kNoCode if there is nothing to do.
Entry GenerateCondition(Generator& generator, const Scope& scope, const std::optional<model::Expr>& condition);
Entry GenerateWrites(Generator& generator, const Scope& scope, std::span<const model::Write> writes, WriteMode mode,
                     std::span<const program::Expectation> expectations = {});
program::Values GenerateValues(Generator& generator, const Scope& scope, std::span<const model::Expr> exprs);
program::Values GenerateValues(Generator& generator, const Scope& scope, const std::optional<model::Expr>& expr);

/// A routine that answers false where `body` jumps to the label that it is given, and otherwise true.
template <class Body>
Entry GenerateTest(Generator& generator, const Scope& scope, Body body) {
  const Entry entry = generator.assembler.here();
  const Label failure = generator.assembler.NewLabel();
  Coder coder(generator, scope);
  body(coder, failure);
  coder.Answer(true);
  generator.assembler.Bind(failure);
  coder.Answer(false);
  return entry;
}

}  // namespace htn::codegen
