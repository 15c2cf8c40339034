// Steps, and the blocks among them. A block is a task that takes the variables which it uses:
//
//   optional { S }   method take { S }   method skip { }
//   for Q { S }      method take when Q and (not begun or bindings > last) { S, Itself(true, bindings) }
//                    method skip { }
//
// The `take` of a loop is decisive. All that a loop remembers is in its parameters.
#include <algorithm>
#include <limits>
#include <utility>

#include "check/expression.h"
#include "check/lowering.h"
#include "check/passes.h"

namespace htn::check {
namespace {

using model::Op;

model::Step CheckPlainStep(Scope& scope, const syntax::Call& call) {
  if (call.name.text != "pause") {
    return CheckStep(scope, call, {SymbolKind::kAction, SymbolKind::kTask}, "action or task");
  }
  if (!call.arguments.empty()) scope.Error(call.span, "'pause' takes no arguments");
  return {.kind = model::StepKind::kPause, .span = call.span, .target = kNoId, .arguments = {}};
}

// Stands for the last binding before there is one. No binding comes before it.
model::Expr NoBindingYet(const model::Model& model, const model::Variable& variable) {
  Value value = DefaultOf(variable.type.value);
  if (variable.type == kInt) value = std::numeric_limits<std::int64_t>::min();
  if (variable.type.value == ValueType::kEntityId) value = EntityId{0};
  if (IsEnum(variable.type) && !model.enums[variable.type.enumeration].members.empty())
    value = Tag(model.enums[variable.type.enumeration].members.front());
  model::Expr constant = Constant(std::move(value), variable.span);
  constant.type = variable.type;
  return constant;
}

class BlockLowering {
 public:
  BlockLowering(Scope& scope, const syntax::Step& block)
      : scope_(scope),
        block_(block),
        span_(block.name.span),
        take_(GeneratedMethod("take", span_)),
        transplant_(scope, take_) {}

  model::Step Run(const std::string& path) && {
    const Scope::Level level(scope_);
    const Scope::Block bindings(scope_, /*may_hide=*/false);
    const std::uint32_t outer_count = scope_.variable_count();
    if (block_.kind == syntax::Step::Kind::kFor) CheckLoopQuery();
    take_.steps = CheckSteps(scope_, block_.steps, path);

    Capture(outer_count);
    const std::size_t captured = arguments_.size();
    if (!bound_.empty()) AddLoopParameters();
    model::Method skip = GeneratedMethod("skip", span_, take_.variables);
    ForExpressions([&](model::Expr& expr) { transplant_.Apply(expr); });
    if (!bound_.empty()) CloseLoop(captured);

    model::Task task;
    task.name = path;
    task.span = span_;
    task.methods.push_back(std::move(take_));
    task.methods.push_back(std::move(skip));
    return AddGeneratedTask(scope_.context(), std::move(task), std::move(arguments_));
  }

 private:
  void ForExpressions(const auto& visit) {
    for (model::Expr& conjunct : conjuncts_) visit(conjunct);
    for (model::Step& step : take_.steps) std::ranges::for_each(step.arguments, visit);
  }

  void CheckLoopQuery() {
    const std::size_t errors = scope_.context().error_count();
    AddConjunct(conjuncts_, CheckQuery(scope_, block_.query));
    for (std::size_t at = 0; at < conjuncts_.size(); ++at) {
      for (const model::Expr& operand : conjuncts_[at].operands) {
        if (operand.op != Op::kNewVariable) continue;
        if (bound_.empty()) first_binder_ = at;
        last_binder_ = at;
        bound_.push_back(operand.target);
      }
    }
    if (bound_.empty() && scope_.context().error_count() == errors) {
      scope_.Error(block_.query.span, "'for' repeats its steps for each binding, but nothing here binds a '?variable'");
    }
  }

  void Capture(std::uint32_t outer_count) {
    std::vector<std::uint32_t> used;
    ForExpressions([&](const model::Expr& expr) {
      ForVariablesRead(expr, [&](std::uint32_t variable) {
        if (variable < outer_count) used.push_back(variable);
      });
    });
    std::ranges::sort(used);
    used.erase(std::ranges::unique(used).begin(), used.end());
    for (const std::uint32_t variable : used) {
      transplant_.Map(variable);
      arguments_.push_back(Make(Op::kVariable, scope_.variable(variable).type, span_, {}, variable));
    }
  }

  void AddLoopParameters() {
    take_.variables.push_back({"/begun", kBool, span_});
    arguments_.push_back(Constant(false, span_));
    for (const std::uint32_t number : bound_) {
      const model::Variable& variable = scope_.variable(number);
      take_.variables.push_back({variable.name + "/last", variable.type, span_});
      arguments_.push_back(NoBindingYet(scope_.context().model, variable));
    }
  }

  // The loop's own parameters start at `begun`.
  void CloseLoop(std::uint32_t begun) {
    const auto read = [&](std::uint32_t variable) { return ReadVariable(take_.variables, variable); };
    const auto compare = [&](Op op, std::uint32_t at) {
      return Make(op, kBool, span_, ListOf(read(transplant_.Map(bound_[at])), read(begun + 1 + at)));
    };
    std::vector<model::Expr> is_later = ListOf(Make(Op::kNot, kBool, span_, ListOf(read(begun))));
    std::vector<model::Expr> next = ReadVariables(take_.variables, begun);
    next.push_back(Constant(true, span_));
    for (std::uint32_t at = 0; at < bound_.size(); ++at) {
      std::vector<model::Expr> differs_here = ListOf(compare(Op::kGreater, at));
      for (std::uint32_t before = 0; before < at; ++before) differs_here.push_back(compare(Op::kEqual, before));
      is_later.push_back(at == 0 ? std::move(differs_here[0]) : Make(Op::kAnd, kBool, span_, std::move(differs_here)));
      next.push_back(read(transplant_.Map(bound_[at])));
    }
    if (model::Expr& binder = conjuncts_[first_binder_]; binder.op == Op::kBindRange) {  // It need not start over.
      binder.operands[1] = Make(Op::kMax, kInt, span_, ListOf(std::move(binder.operands[1]), read(begun + 1)));
    }
    conjuncts_.insert(conjuncts_.begin() + static_cast<std::ptrdiff_t>(last_binder_) + 1,
                      Make(Op::kOr, kBool, span_, std::move(is_later)));
    take_.guard.when = Make(Op::kAnd, kBool, block_.query.span, std::move(conjuncts_));
    take_.decisive = true;
    take_.lowest_binding = begun + 1;
    const auto itself = static_cast<std::uint32_t>(scope_.context().model.tasks.size());
    take_.steps.push_back(
        {.kind = model::StepKind::kTask, .span = span_, .target = itself, .arguments = std::move(next)});
  }

  Scope& scope_;
  const syntax::Step& block_;
  Span span_;
  model::Method take_;
  Transplant transplant_;
  std::vector<model::Expr> arguments_;

  // Of a loop's query.
  std::vector<model::Expr> conjuncts_;
  std::vector<std::uint32_t> bound_;
  std::size_t first_binder_ = 0;
  std::size_t last_binder_ = 0;
};

}  // namespace

std::vector<model::Step> CheckSteps(Scope& scope, std::span<const syntax::Step> steps, const std::string& path) {
  std::vector<model::Step> checked;
  std::unordered_map<std::string_view, std::size_t> counts;
  for (const syntax::Step& step : steps) {
    if (step.kind == syntax::Step::Kind::kCall) {
      checked.push_back(CheckPlainStep(scope, step));
      continue;
    }
    std::string name = path + "/" + step.name.text;
    if (const std::size_t ordinal = ++counts[step.name.text]; ordinal > 1) name += "#" + std::to_string(ordinal);
    checked.push_back(BlockLowering(scope, step).Run(name));
  }
  return checked;
}

}  // namespace htn::check
