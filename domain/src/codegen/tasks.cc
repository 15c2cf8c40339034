// The code that plans tasks. Actions are written out inside the methods that use them.
#include <algorithm>

#include "codegen/coder.h"
#include "codegen/dispatch.h"

namespace htn::codegen {
namespace {

using program::NoteKind;

constexpr std::size_t kMaxFrameWords = 0xffff;
constexpr std::size_t kMaxCodeWords = std::size_t{1} << 26;

bool UsesVariable(const model::Expr& expr) {
  return expr.op == model::Op::kVariable || std::ranges::any_of(expr.operands, UsesVariable);
}

// False if, whatever is bound, the steps cannot fail or fault, change nothing and cost nothing.
bool BindingsCanMatter(const model::Model& model, const model::Method& method) {
  const auto is_computed = [](const model::Expr& argument) {
    return argument.op != model::Op::kVariable && argument.op != model::Op::kConstant;
  };
  return method.standing || !method.finally.empty() || std::ranges::any_of(method.steps, [&](const model::Step& step) {
           if (step.kind != model::StepKind::kAction) return true;
           const model::Action& action = model.actions[step.target];
           return action.when || action.standing || action.cost || !action.changes.empty() ||
                  !action.on_begin.empty() || std::ranges::any_of(step.arguments, is_computed);
         });
}

// What the methods of all tasks share.
struct TaskLabels {
  std::vector<Label> tasks;
  std::vector<std::uint32_t> first_local_slots;
  std::vector<std::pair<Entry, std::uint32_t>> calls;  // Each waits for its task's frame size.
};

class MethodCoder {
 public:
  MethodCoder(Generator& generator, TaskLabels& labels, std::uint32_t id)
      : generator_(generator),
        code_(generator.assembler),
        labels_(labels),
        id_(id),
        method_(generator.program.methods[id]),
        source_(*method_.source),
        task_(generator.program.tasks[method_.task]),
        frame_{Space::kFrame, labels.first_local_slots[method_.task]},
        coder_(generator, ScopeOf(source_.variables, generator.model.tasks[method_.task].parameters.size(),
                                  OperandAt(Space::kFrame, task_.parameters_slot))) {}

  // Goes on with each binding in turn, and then at `next`, or else with the last open choice. The same method takes
  // the same slots every time.
  void Enter(std::optional<Label> next, bool as_rival = false) {
    const Label otherwise = next.value_or(generator_.backtrack);
    coder_.SetGuardedMethod(id_);
    coder_.NoteGuard(NoteKind::kTry);
    if (source_.commit) RequireInherited(/*commit=*/false, otherwise);
    if (source_.guard.by) return EnterRanked(otherwise, as_rival);
    std::vector<Requirement> requirements;
    if (!BoundBy(source_.guard.when).empty()) {
      if (source_.lowest_binding != kNoId) coder_.StartFrom(coder_.scope()[source_.lowest_binding]);
      next = coder_.Query(*source_.guard.when, otherwise, frame_, frame_);
    } else if (source_.guard.when) {
      coder_.Collect(*source_.guard.when, true, coder_.scope(), requirements);
    }
    if (source_.standing) coder_.Collect(*source_.standing, true, coder_.scope(), requirements);
    if (next && !source_.decisive) {
      coder_.EmitTests(Opcode::kTry0, coder_.Require(requirements, *next, program::kMostTests), *next);
    } else {
      coder_.Require(requirements, otherwise);
    }
  }

  void GenerateSteps() {
    method_.variables = coder_.scope();
    method_.body = code_.here();
    coder_.NoteGuard(NoteKind::kEntered);
    coder_.SetGuardedMethod(kNoId);
    if (task_.chosen_slot != 0 && program::LeavesNoTrace(source_)) {
      coder_.Copy(code_.Constant(id_), OperandAt(Space::kFrame, task_.chosen_slot));
    }
    std::uint32_t site = method_.first_site;
    const Operand costs = generator_.program.cost_registers;
    if (source_.cost_budget != 0) code_.Emit({.opcode = Opcode::kWeigh, .a = costs, .b = source_.cost_budget});
    for (const model::Step& step : source_.steps) {
      // Actions are written out in place, so one method can make any amount of code.
      if (!generator_.Fits(code_.here(), kMaxCodeWords, step.span, "words of code")) return;
      if (step.kind == model::StepKind::kAction) GenerateAction(step, site);
      if (step.kind == model::StepKind::kTask) GenerateCall(step, site);
      if (step.kind == model::StepKind::kPause) code_.Emit({.opcode = Opcode::kPause});
      generator_.program.resume[site++] = code_.here();
    }
    if (source_.cost_budget != 0) code_.Emit({.opcode = Opcode::kWeigh, .flag = 1, .a = costs});
    if (!source_.finally.empty()) {
      code_.Emit({.opcode = Opcode::kStep00, .a = site});
      coder_.Write(source_.finally, WriteMode::kSimulate);
      generator_.program.resume[site] = code_.here();
    }
    code_.Emit({.opcode = task_.deep ? Opcode::kReturnDeep : Opcode::kReturn});
    generator_.Fits(frame_.next, kMaxFrameWords, source_.span, "words of bindings and arguments in one method");
    task_.frame_words = std::max(task_.frame_words, frame_.next);
    std::uint32_t& burst = generator_.program.burst_words;
    burst = std::max({burst, frame_.next, site + 1 - method_.first_site});
  }

 private:
  void EnterRanked(Label otherwise, bool as_rival) {
    const model::Guard& guard = source_.guard;
    std::optional<Coder::Bar> bar;
    if (as_rival) {
      coder_.scope() = method_.variables;
      bar = coder_.ComputeBar(guard);
    }
    const Operand ranking = frame_.Take();
    const Operand variables = frame_.Take(0);
    const Label collected = code_.NewLabel();
    const Assembler::Mark start = code_.mark();
    code_.Emit({.opcode = Opcode::kOpenRanking, .a = ranking});
    if (source_.generated && guard.when->op == model::Op::kBindMember && !generator_.traced()) {
      const model::Expr& choice = guard.when->operands[0];
      coder_.scope()[choice.target] = frame_.Take();
      RankMethods(*guard.by, 0, generator_.model.enums[choice.type.enumeration].members.size(), variables, bar);
      code_.Emit({.opcode = Opcode::kCloseRanking, .a = ranking});
      code_.Emit({.opcode = Opcode::kTakeBest, .flag = 1, .number = 1, .a = ranking, .b = variables}, otherwise);
      return;
    }
    const Label next = coder_.Query(*guard.when, collected, frame_, coder_.temps(), /*batches_last=*/false);
    const auto count = static_cast<std::uint16_t>(frame_.next - program::SlotOf(variables));
    const Operand order = coder_.Compute(*guard.by);
    if (bar) coder_.RequireBelow(*bar, guard, order, next);
    coder_.NoteGuard(NoteKind::kRanked, &*guard.by, order);
    const bool by_float = guard.by->type.value == ValueType::kFloat;
    const Instruction take{
        .opcode = Opcode::kTakeBest, .flag = by_float, .number = count, .a = ranking, .b = variables};
    const Coder::Ranked ranked{start, take, order, otherwise};
    std::optional<Label> nearest;
    if (count != 1 || !coder_.RankInBatches(ranked, nearest)) {
      code_.Emit(
          {.opcode = by_float ? Opcode::kRankFloat : Opcode::kRankInt, .number = count, .a = order, .b = variables},
          next);
    }
    code_.Bind(collected);
    code_.Emit({.opcode = Opcode::kCloseRanking, .a = ranking});
    code_.Emit(take, otherwise);
    if (nearest) coder_.EndNearest(ranked, *nearest);
    if (!BindingsCanMatter(generator_.model, source_) && !generator_.traced())
      code_.Emit({.opcode = Opcode::kSettle, .flag = otherwise.id == generator_.backtrack.id, .a = ranking}, otherwise);
    coder_.Require(source_.standing, generator_.backtrack);
  }

  // The order of a task `by score` or `by roll` is a tree of `if(choice < middle, ...)` with a rank at each leaf.
  // Written out in turn, the ranks need no loop and no tests.
  void RankMethods(const model::Expr& order, Word first, Word end, Operand choice,
                   const std::optional<Coder::Bar>& bar) {
    if (end - first > 1) {
      const Word middle = (*AsConstant(generator_, order.operands[0].operands[1]))[0];
      RankMethods(order.operands[1], first, middle, choice, bar);
      return RankMethods(order.operands[2], middle, end, choice, bar);
    }
    const Label next = code_.NewLabel();
    coder_.Copy(code_.Constant(first), choice);
    const Operand rank = coder_.Compute(order);
    if (bar) coder_.RequireBelow(*bar, source_.guard, rank, next);
    code_.Emit({.opcode = Opcode::kRankFloat, .number = 1, .a = rank, .b = choice}, next);
    code_.Bind(next);
  }

  bool InheritsWhile() const { return generator_.surroundings[method_.task].in_while; }

  void RequireInherited(bool commit, Label otherwise) {
    if (!InheritsWhile()) return;
    code_.Emit({.opcode = Opcode::kFirstStanding, .flag = commit, .a = OperandAt(Space::kFrame, task_.standing_slot)});
    code_.Emit({.opcode = Opcode::kNextStanding}, otherwise);
  }

  void GenerateCall(const model::Step& step, std::uint32_t site) {
    const program::TaskCode& callee = generator_.program.tasks[step.target];
    std::vector<Operand> words = coder_.ComputeWords(step.arguments);
    if (callee.standing_slot != 0) {
      const bool matters = task_.standing_slot != 0 || source_.standing || source_.commit;
      words.insert(words.begin(), matters ? coder_.Temp() : code_.Constant(0));
      if (matters) code_.Emit({.opcode = Opcode::kInherit, .a = id_, .c = words[0]});
    }
    const Opcode opcode = (callee.deep ? Opcode::kCallDeep0 : Opcode::kCall0) + std::min<std::size_t>(words.size(), 2);
    code_.Blame(step.span);
    labels_.calls.emplace_back(code_.here(), step.target);
    const bool ends_method = generator_.program.sites[site].is_last && source_.cost_budget == 0;
    code_.Emit({.opcode = opcode, .flag = ends_method, .a = site}, labels_.tasks[step.target], words);
  }

  // A plan names its steps' arguments, so they must stay in the frame.
  Scope KeepArguments(const model::Step& step, std::uint32_t site) {
    Scope scope(generator_.model.actions[step.target].variables.size());
    std::vector<Operand> words;
    for (std::size_t i = 0; i < step.arguments.size(); ++i) {
      const model::Expr& argument = step.arguments[i];
      const std::uint32_t width = WidthOf(argument.type.value);
      if (argument.op == model::Op::kVariable || AsConstant(generator_, argument)) {
        scope[i] = coder_.Compute(argument);
      } else {
        coder_.ComputeInto(argument, scope[i] = frame_.Take(width));
      }
      for (std::uint32_t word = 0; word < width; ++word) words.push_back(program::Advance(scope[i], word));
    }
    generator_.program.sites[site].arguments = code_.Publish(program::kNoCode, words);
    return scope;
  }

  // The Step comes first, so that nothing of a resting action is evaluated.
  void GenerateAction(const model::Step& step, std::uint32_t site) {
    const model::Action& action = generator_.model.actions[step.target];
    Scope scope = KeepArguments(step, site);
    coder_.EmitNote({NoteKind::kAction, site});
    std::vector<Requirement> requirements;
    if (action.when) coder_.Collect(*action.when, true, scope, requirements);
    if (action.standing) coder_.Collect(*action.standing, true, scope, requirements);
    if (source_.standing && site != method_.first_site)
      coder_.Collect(*source_.standing, true, coder_.scope(), requirements);
    std::span<const Requirement> unmet = requirements;
    const std::vector<program::Test> tests = TakeTests(unmet);
    const bool fuses_changes =
        unmet.empty() && !InheritsWhile() && action.on_begin.empty() && !action.cost && !generator_.traced();
    std::span<const model::Write> writes = action.changes;
    const std::vector<PlacedChange> changes = coder_.TakeChanges(writes, fuses_changes ? program::kMostChanges : 0);
    const bool returns = fuses_changes && writes.empty() && !task_.deep && generator_.program.sites[site].is_last;
    const Opcode family = returns ? Opcode::kLast00 : Opcode::kStep00;
    code_.Emit({.opcode = family + (tests.size() * (program::kMostChanges + 1) + changes.size()), .a = site});
    for (const program::Test& test : tests) code_.Append(test);
    coder_.AppendChanges(changes);
    coder_.Require(unmet, generator_.backtrack);
    RequireInherited(source_.commit, generator_.backtrack);
    std::swap(coder_.scope(), scope);
    coder_.EmitNote({NoteKind::kAdmitted, site});
    if (action.cost) coder_.Spend(*action.cost);
    coder_.Write(action.on_begin, WriteMode::kSimulate);
    coder_.Write(writes, WriteMode::kSimulate);
    coder_.EmitNote({NoteKind::kPlanned, site});
    std::swap(coder_.scope(), scope);
  }

  std::vector<program::Test> TakeTests(std::span<const Requirement>& requirements) {
    std::vector<program::Test> tests;
    for (; !requirements.empty(); requirements = requirements.subspan(1)) {
      const auto test = AsTest(generator_, *requirements.front().expr, requirements.front().wanted);
      if (!test) break;
      AddTest(tests, *test);
      if (tests.size() <= program::kMostStepTests) continue;
      tests.pop_back();
      break;
    }
    return tests;
  }

  Generator& generator_;
  Assembler& code_;
  TaskLabels& labels_;
  std::uint32_t id_;
  program::MethodCode& method_;
  const model::Method& source_;
  program::TaskCode& task_;
  Slots frame_;
  Coder coder_;
};

// The ways in which an agent comes to a method, apart from planning its task. They lie away from the hot code.
void GenerateSideEntries(Generator& generator, TaskLabels& labels, std::uint32_t id, Label steps) {
  program::MethodCode& method = generator.program.methods[id];
  const auto enter = [&](bool as_rival) {
    const Entry entry = generator.assembler.here();
    MethodCoder(generator, labels, id).Enter(std::nullopt, as_rival);
    generator.assembler.Jump(steps);
    return entry;
  };
  if (method.source != &generator.model.tasks[method.task].methods.back()) method.takeover = enter(false);
  if (method.source->guard.margin) method.rival = enter(true);
  method.standing = GenerateCondition(generator, method.variables, method.source->standing);
  method.standing_is_closed = method.source->standing && !UsesVariable(*method.source->standing);
  method.finally = GenerateWrites(generator, method.variables, method.source->finally, WriteMode::kRecord);
}

}  // namespace

void GenerateTasks(Generator& generator) {
  Assembler& code = generator.assembler;
  program::Program& made = generator.program;
  made.resume.assign(made.sites.size(), code.here());
  code.Emit({.opcode = Opcode::kDone});
  TaskLabels labels;
  for (program::TaskCode& task : made.tasks) {
    if (generator.under_strategy[labels.tasks.size()]) ++task.frame_words;  // For the count of its answers.
    labels.tasks.push_back(code.NewLabel());
    labels.first_local_slots.push_back(task.frame_words);
  }
  std::vector<Label> steps;
  for (std::uint32_t task = 0; task < made.tasks.size(); ++task) {
    const std::vector<model::Method>& methods = generator.model.tasks[task].methods;
    code.Bind(labels.tasks[task]);
    made.tasks[task].code = code.here();
    made.burst_words = std::max(made.burst_words, made.tasks[task].frame_words);
    Coder(generator, {}).EmitNote({NoteKind::kTask, task});
    if (generator.under_strategy[task]) {
      const Operand answers = OperandAt(Space::kFrame, labels.first_local_slots[task] - 1);
      code.Emit({.opcode = Opcode::kConsult, .a = answers});
      code.Emit({.opcode = Opcode::kSolve, .a = answers, .b = task});
    }
    if (methods.empty()) code.Emit({.opcode = Opcode::kBacktrack});
    Dispatch dispatch(generator, task);
    for (const model::Method& method : methods) {
      if (!generator.Fits(code.here(), kMaxCodeWords, method.span, "words of code")) return;
      const std::optional<Label> next = dispatch.Begin(&method - methods.data());
      MethodCoder coder(generator, labels, steps.size());
      coder.Enter(next);
      steps.push_back(code.BindNew());
      coder.GenerateSteps();
    }
  }
  for (const auto& [call, task] : labels.calls) code.SetNumber(call, made.tasks[task].frame_words);
  for (std::uint32_t id = 0; id < steps.size(); ++id) GenerateSideEntries(generator, labels, id, steps[id]);
}

}  // namespace htn::codegen
