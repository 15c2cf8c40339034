// The routines that a strategy calls: a method's bindings one at a time, and each step on its own.
#include "htn/domain/internal/successors.h"

#include <absl/container/btree_set.h>

#include <algorithm>

#include "codegen/coder.h"
#include "passes/expressions.h"

namespace htn::codegen {
namespace {

using program::Successors;

bool IsPlain(const model::Expr& expr) { return expr.op == model::Op::kVariable || expr.op == model::Op::kConstant; }

// Writes that read nothing need not be simulated for one another.
void RecordWrites(Generator& generator, Coder& coder, std::vector<model::Write> writes) {
  const bool independent = std::ranges::all_of(writes, [](const model::Write& write) {
    return write.assignment == model::Assignment::kSet && write.value.op == model::Op::kConstant &&
           std::ranges::all_of(write.indexes, IsPlain);
  });
  if (!independent) {
    for (model::Write& write : writes) write.expected = false;
    return coder.Write(writes, WriteMode::kRecord);
  }
  for (const model::Write& write : writes) {
    const std::vector<Operand> indexes = coder.ComputeWords(write.indexes);
    const Operand value = coder.Compute(write.value);
    generator.assembler.Emit(
        {.opcode = Opcode::kRecord, .number = static_cast<std::uint16_t>(write.key), .a = value, .c = value}, indexes);
  }
}

void GenerateActionStep(Generator& generator, const Scope& scope, const model::Step& source, Successors::Step& step) {
  const model::Action& action = generator.model.actions[source.target];
  std::vector<model::Write> writes = action.on_begin;
  writes.insert(writes.end(), action.changes.begin(), action.changes.end());
  step.action = source.target;
  step.writes = !writes.empty();
  step.code = GenerateTest(generator, scope, [&](Coder& coder, Label failure) {
    Scope inner(action.variables.size());
    for (std::size_t i = 0; i < source.arguments.size(); ++i) {
      const model::Expr& argument = source.arguments[i];
      if (IsPlain(argument)) {
        inner[i] = coder.Compute(argument);
      } else {
        coder.ComputeInto(argument, inner[i] = coder.Temp(WidthOf(argument.type.value)));
      }
    }
    coder.scope() = std::move(inner);
    coder.Require(action.when, failure);
    coder.Require(action.standing, failure);
    RecordWrites(generator, coder, std::move(writes));
  });
}

Scope GenerateBindings(Generator& generator, std::uint32_t task, const model::Method& source,
                       Successors::Method& method) {
  const std::vector<model::Variable>& parameters = generator.model.tasks[task].parameters;
  Scope scope = ScopeOf(source.variables, parameters.size(), OperandAt(Space::kFrame, 0));
  Slots frame{Space::kFrame, WordsOf(parameters)};
  method.first = GenerateTest(generator, scope, [&](Coder& coder, Label exhausted) {
    const Label next = source.guard.when ? coder.Query(*source.guard.when, exhausted, frame, frame) : exhausted;
    coder.Require(source.standing, next);
    if (next.id != exhausted.id) method.next = generator.assembler.EntryOf(next);
    scope = coder.scope();
  });
  method.decisive = source.decisive;
  method.frame_words = frame.next;
  method.rank = GenerateValues(generator, scope, source.guard.by);
  for (const model::Expr* variable : BoundBy(source.guard.when)) {
    method.bindings.push_back({variable->target, program::SlotOf(scope[variable->target])});
  }
  return scope;
}

void GenerateMethodSuccessors(Generator& generator, Successors& made, std::uint32_t id) {
  const model::Method& source = *generator.program.methods[id].source;
  Successors::Method& method = made.methods[id];
  const Scope scope = GenerateBindings(generator, generator.program.methods[id].task, source, method);
  method.first_step = made.steps.size();
  method.step_count = source.steps.size() + (source.finally.empty() ? 0 : 1);
  made.steps.resize(made.steps.size() + method.step_count);

  absl::btree_set<std::uint32_t> live;
  const auto read = [&](std::span<const model::Expr> exprs) {
    std::vector<std::uint32_t> variables;
    for (const model::Expr& expr : exprs) passes::AppendFreeVariables(expr, variables);
    for (const std::uint32_t variable : variables) {
      const std::uint32_t slot = program::SlotOf(scope[variable]);
      live.insert({slot, slot + WidthOf(source.variables[variable].type.value) - 1});
    }
  };
  for (std::uint32_t i = method.step_count; i-- > 0;) {
    Successors::Step& step = made.steps[method.first_step + i];
    step.method = id;
    step.is_last = i + 1 == method.step_count;
    if (i == source.steps.size()) {
      step.writes = true;
      step.code =
          GenerateTest(generator, scope, [&](Coder& coder, Label) { RecordWrites(generator, coder, source.finally); });
      for (const model::Write& write : source.finally) read(write.indexes), read({&write.value, 1});
      continue;
    }
    if (source.steps[i].kind == model::StepKind::kAction) {
      GenerateActionStep(generator, scope, source.steps[i], step);
    } else {
      step.task = source.steps[i].target;
      step.recurs = generator.graph.group_of[step.task] == generator.graph.group_of[generator.program.methods[id].task];
      step.live_slots.assign(live.begin(), live.end());
    }
    step.arguments = GenerateValues(generator, scope, source.steps[i].arguments);
    read(source.steps[i].arguments);
  }
}

void FindLeastWork(const passes::TaskGraph& graph, Successors& made) {
  const auto measure = [&](Successors::Task& task) {
    const std::uint32_t before = task.work;
    for (Successors::Method& method : std::span(made.methods).subspan(task.first_method, task.method_count)) {
      std::uint32_t work = 0;
      bool ends = true;
      for (std::uint32_t i = method.step_count; i-- > 0;) {
        Successors::Step& step = made.steps[method.first_step + i];
        const std::uint32_t own = step.task == kNoId ? 1 : made.tasks[step.task].work;
        step.work_after = work;
        ends &= own != Successors::kEndless;
        work = std::min(work + own, Successors::kEndless / 2);
      }
      method.work = ends ? work + 1 : Successors::kEndless;
      task.work = std::min(task.work, method.work);
    }
    return task.work != before;
  };
  for (const std::vector<std::uint32_t>& group : graph.groups) {
    for (bool changed = true; std::exchange(changed, false);) {
      for (const std::uint32_t task : group) changed |= measure(made.tasks[task]);
    }
  }
}

}  // namespace

void GenerateSuccessors(Generator& generator) {
  if (std::ranges::count(generator.under_strategy, true) == 0) return;
  const auto made = std::make_shared<Successors>();
  made->tasks.resize(generator.model.tasks.size());
  made->methods.resize(generator.program.methods.size());
  generator.for_strategy = true;
  for (std::uint32_t id = 0; id < made->tasks.size(); ++id) {
    if (!generator.under_strategy[id]) continue;
    Successors::Task& task = made->tasks[id];
    task.first_method = generator.program.tasks[id].first_method;
    task.method_count = generator.model.tasks[id].methods.size();
    task.frame_words = task.parameter_words = WordsOf(generator.model.tasks[id].parameters);
    for (std::uint32_t method = task.first_method; method < task.first_method + task.method_count; ++method) {
      GenerateMethodSuccessors(generator, *made, method);
      task.frame_words = std::max(task.frame_words, made->methods[method].frame_words);
    }
  }
  generator.for_strategy = false;
  FindLeastWork(generator.graph, *made);
  generator.program.successors = made;
}

}  // namespace htn::codegen
