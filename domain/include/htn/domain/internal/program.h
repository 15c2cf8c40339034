// What code generation adds to the model.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "htn/domain/internal/frame.h"
#include "htn/domain/internal/instruction.h"
#include "htn/domain/internal/note.h"
#include "htn/domain/model/model.h"
#include "htn/worldstate/internal/string_pool.h"

namespace htn::program {

/// The offset, in words, of a piece of code. A condition that is left out is true.
using Entry = std::uint32_t;
inline constexpr Entry kNoCode = 0;

/// Values that stand in `count` operands, a word each, once `code` has run. Without code they are constants or lie in
/// the frame.
struct Values {
  Entry code = kNoCode;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// A set of keys or of actions, as an offset into `Program::sets`.
using SetId = std::uint32_t;

/// What some code depends on.
struct Reads {
  SetId keys = 0;
  bool calls_extern = false;
};

enum class SiteKind : std::uint8_t { kAction, kTask, kPause, kFinally, kRoot };

/// A step as it is written. The first sites stand for the start of a search from each task.
struct Site {
  SiteKind kind = SiteKind::kRoot;
  bool is_last = true;
  std::uint32_t target = 0;
  std::uint32_t method = kNoId;
  std::uint32_t occurrence = 0;  ///< How many earlier steps of its method have its target.
  Values arguments;              ///< Of an action; they need no code.
  Reads rest;                    ///< Of what its method still has to do, and of that method's `while`.
  SetId watched = 0;             ///< All the keys that can matter at an action, whatever it is inside, or with no plan.
  bool meets_extern = false;     ///< Whether the rest can call an extern, whatever it is inside.
  bool has_while = false;        ///< Whether any `while` can stand here.
  bool while_calls_extern = false;
};

struct MethodCode {
  const model::Method* source = nullptr;
  std::uint32_t task = 0;
  std::uint32_t first_site = 0;
  std::uint32_t standing_slot = 0;  ///< As its task's.
  bool commit = false;
  bool standing_is_closed = false;  ///< Its `while` uses no variable, so a recursion need only check it once.
  Entry standing = kNoCode;
  Entry body = kNoCode;      ///< Its steps, once its variables are bound.
  Entry takeover = kNoCode;  ///< Plans this method alone.
  Entry rival = kNoCode;     ///< Plans it with the bindings that beat the frame's by the margin.
  Entry finally = kNoCode;
  Reads reads;
  Reads standing_reads;
  SetId above = 0;                 ///< What the methods that could take over from it read.
  std::vector<Operand> variables;  ///< In the frame for parameters and bindings, in the model's order.
};

struct TaskCode {
  Entry code = kNoCode;
  std::uint32_t first_method = 0;
  std::uint32_t frame_words = 1;
  std::uint32_t standing_slot = 0;  ///< Zero if it has none.
  std::uint32_t parameters_slot = 1;
  std::uint32_t chosen_slot = 0;  ///< If not zero, where a method that leaves no other trace puts its number.
  bool deep = false;              ///< Whether it has a `Descent`.
  Reads reads;
  SetId actions = 0;
};

/// Where a running step keeps an entry's indexes, followed by the value that it expects.
struct Expectation {
  std::uint32_t key;
  std::uint32_t slot;
};

/// The frame of all of these is a running step's memory: arguments, expectations, deadline and body.
struct ActionCode {
  const model::Action* source = nullptr;
  Word identity = 0;
  std::uint32_t node = 0;
  std::uint32_t argument_words = 0;
  std::uint32_t deadline_slot = 0;
  Entry when = kNoCode;
  Entry standing = kNoCode;
  Entry until = kNoCode;
  Values timeout;
  Values retry;
  Entry effects = kNoCode;  ///< This and the next three record their writes.
  Entry on_begin = kNoCode;
  Entry on_abort = kNoCode;
  Entry on_failure = kNoCode;
  Entry foresee = kNoCode;            ///< Fills in the expectations.
  Entry carry = kNoCode;              ///< Simulates the changes, with the expectations that it began with.
  std::vector<Change> plain_effects;  ///< The same as `effects`, if each is a constant for a different key.
  std::vector<Expectation> expectations;
  Word expected_bits = 0;
  SetId writes = 0;
  Reads change_reads;
  Reads standing_reads;
  Reads body_reads;            ///< With `until`.
  bool sole_operator = false;  ///< Whether, once begun, it has nothing to do but tick one operator.
};

enum class NodeOp : std::uint8_t {
  kOperator,
  kEvent,
  kCall,
  kTask,
  kCheck,
  kWait,
  kWaitUntil,
  kSequence,
  kSelector,
  kParallelAll,
  kParallelAny,
  kInvert,
  kOnce,
  kRepeat,
  kCooldown,
  kTimeout,
  // The roots of frames, which a kCall's `target` names.
  kTree,
  kRules,
  kMachine,
  kAction,
  // The children of a kRules and of a kMachine.
  kRule,
  kState,
};

struct NodeCode {
  NodeOp op = NodeOp::kCheck;
  bool pure = false;  ///< A test that a sequence checks again.
  std::uint32_t target = kNoId;
  std::uint32_t parent = kNoId;
  std::uint32_t first_child = 0;
  std::uint32_t child_count = 0;
  std::uint32_t slot = 0;      ///< Where its progress lies in the frame. A root's is after the parameters.
  std::uint32_t end_slot = 0;  ///< The end of its own and its descendants' memory.
  Entry peek = kNoCode;        ///< False if the node would fail. Made only where its parent asks.
  Entry test = kNoCode;        ///< Its condition, or whether a rule matches.
  Values values;         ///< Arguments or a duration. A rule's turn, after `test`: bindings, then its body's arguments.
  Entry keep = kNoCode;  ///< Whether a rule's present bindings hold out against its margin.
  Values kept_values;    ///< Its turn, after `keep`.
  std::vector<Type> types;  ///< Of a rule's turn.
  Word identity = 0;        ///< A hash of its path.
  std::string label;        ///< The last part of its path.
  Span span;
};

struct StateCode {
  Values min;
  Values max;
  Entry enter_when = kNoCode;
  Entry exit_when = kNoCode;
  Entry on_enter = kNoCode;
  Entry on_exit = kNoCode;
  std::vector<std::uint32_t> ways_out;  ///< The transitions that name it as their start, in order.
};

struct TransitionCode {
  const model::Transition* source = nullptr;
  Entry when = kNoCode;
  Values held_for;
  std::uint32_t since_slot = 0;  ///< Zero without `for`.
};

struct BehaviourCode {
  std::uint32_t node = 0;
  std::vector<StateCode> states;
  std::vector<TransitionCode> transitions;  ///< By priority, then in written order.
  std::vector<std::uint32_t> from_any;
};

struct Successors;

/// So many methods in a row, and so many of those groups, have one set of all that they read.
inline constexpr std::uint32_t kMethodsInGroup = 16;

struct Program {
  std::vector<Word> code;
  std::vector<Word> constants;
  std::vector<Operand> operands;
  std::vector<Word> sets;
  std::vector<std::pair<Entry, Span>> spans;  ///< Of the code that can fault, in order.
  StringPool strings;

  std::vector<Site> sites;
  std::vector<Entry> resume;  ///< For each site, the code of what follows it.
  std::vector<TaskCode> tasks;
  std::vector<MethodCode> methods;
  std::array<std::vector<SetId>, 2> group_reads;  ///< For whole groups of methods, and for whole groups of groups.
  std::vector<ActionCode> actions;
  std::vector<NodeCode> nodes;
  std::vector<BehaviourCode> behaviours;
  std::vector<std::uint32_t> always;  ///< Nodes. Each one's slots are in one frame that they share.
  absl::flat_hash_map<const model::Expr*, Values> test_values;
  std::shared_ptr<const Successors> successors;  ///< Null unless a task has a strategy.

  Reads always_reads;
  bool reads_now = false;
  SetId used_externs = 0;
  Word fingerprint = 0;           ///< The same for the same source and the same compiler, in any process.
  bool simulates_shared = false;  ///< Whether any code writes a shared key.
  bool makes_strings = false;     ///< Whether anything can add texts to a state's pool.
  bool has_finally = false;
  bool has_expectations = false;
  bool has_slots = false;
  Operand cost_registers = 0;   ///< Zero if the domain has no `cost`.
  bool passes_strings = false;  ///< Whether a task or an action has a String parameter.

  Listener* listener = nullptr;  ///< Only a traced program has one, and notes.
  std::vector<Note> notes;

  std::uint32_t temp_words = 0;
  std::uint32_t column_words = 0;
  std::uint32_t routine_words = 1;
  std::uint32_t routine_count = 0;
  std::uint32_t step_words = 0;
  std::uint32_t always_words = 0;
  std::uint32_t burst_words = 8;  ///< The most that one step of a search adds to any of its stacks.

  const Word* Set(SetId id) const { return sets.data() + id; }
  bool Contains(SetId id, std::uint32_t member) const { return (Set(id)[member / 64] >> (member % 64) & 1) != 0; }

  const Instruction& At(Entry entry) const { return *reinterpret_cast<const Instruction*>(&code[entry]); }

  /// Where some code has come to after the `Test`s with which it begins. That far it needs no machine.
  Entry AfterTests(Entry entry, const Word* state) const {
    for (int count = 0;
         (count = At(entry).opcode - Opcode::kTest1 + 1) >= 1 && count <= static_cast<int>(kMostTests);) {
      bool passed = true;
      for (const Test& test : std::span(reinterpret_cast<const Test*>(&At(entry) + 1), count))
        passed &= test.Passes(state[test.offset / sizeof(Word)]);
      const std::uint32_t jump = passed ? sizeof(Instruction) + count * sizeof(Test) : At(entry).c;
      entry = static_cast<std::uint32_t>(entry * sizeof(Word) + jump) / sizeof(Word);
    }
    return entry;
  }

  /// Copies values that need no code.
  void Gather(const Values& values, const Word* frame, Word* out) const {
    for (std::uint32_t i = 0; i < values.count; ++i) {
      const Operand operand = operands[values.first + i];
      out[i] = (SpaceOf(operand) == Space::kFrame ? frame : constants.data())[SlotOf(operand)];
    }
  }

  /// What stands around the steps of a method, its own `while` aside.
  Standing Around(const MethodCode& method, const Word* frame) const {
    const auto inherited = std::bit_cast<Standing>(method.standing_slot == 0 ? Word{0} : frame[method.standing_slot]);
    return WithinMethod(inherited, method.commit);
  }

  /// What stands around a task that a method calls.
  Standing Inherited(std::uint32_t id, const Word* frames, std::uint32_t frame) const {
    const MethodCode& method = methods[id];
    Standing standing = Around(method, frames + frame);
    if (method.standing != kNoCode && !(method.standing_is_closed && standing.method_plus_one == id + 1)) {
      standing.method_plus_one = id + 1;
      standing.frame = frame;
    }
    return standing;
  }
};

/// Whether a plan can hold the method and none of its steps.
inline bool LeavesNoTrace(const model::Method& method) {
  return method.steps.empty() || method.steps.front().kind == model::StepKind::kPause;
}

/// The most words that the arguments of one call may take.
inline constexpr std::size_t kMaxArgumentWords = 64;

}  // namespace htn::program
