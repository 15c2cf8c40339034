#include "check/ordered_task.h"

#include <algorithm>
#include <array>
#include <limits>
#include <string>
#include <unordered_map>
#include <utility>

#include "check/expression.h"
#include "check/lowering.h"

namespace htn::check {
namespace {

using model::Op;

// In the order of `Order`.
constexpr auto kOrderWords = std::to_array<std::string_view>({"", "score", "roll", "cost"});
constexpr std::int64_t kMostCostBudget = std::numeric_limits<std::uint32_t>::max();

template <class... Exprs>
model::Expr FloatOf(Op op, Span span, Exprs... operands) {
  return Make(op, kFloat, span, ListOf(std::move(operands)...));
}

// Methods race with exponentially distributed times, -ln(u) / weight, so each wins in proportion to its weight. Square
// roots are the same on every build and logarithms are not: with s the 32nd root of u, 1/s - s is nearly -ln(u) / 16.
model::Expr RaceTime(const Scope& scope, const std::string& method, model::Expr weight) {
  const Span span = weight.span;
  model::Expr root = FloatOf(Op::kRandom, span, ReadKey(scope, model::kRollKey, span));
  root.target = Tag(scope.owner().name + "/" + method + "/weight").crc();
  for (int i = 0; i < 5; ++i) root = FloatOf(Op::kSqrt, span, std::move(root));
  model::Expr time = FloatOf(Op::kSubtract, span, FloatOf(Op::kDivide, span, Constant(1.0F, span), root), root);
  model::Expr rate = FloatOf(Op::kAbs, span, FloatOf(Op::kMax, span, std::move(weight), Constant(0.0F, span)));
  return FloatOf(Op::kDivide, span, std::move(time), std::move(rate));
}

// The front method's variables begin with the task's parameters, as the scope's do.
void MoveToFront(const Scope& scope, model::Expr& expr, model::Method& front) {
  Transplant transplant(scope, front);
  for (std::uint32_t number = 0; number < scope.owner().parameters.size(); ++number) transplant.Keep(number);
  transplant.Apply(expr);
}

}  // namespace

OrderedTask::OrderedTask(Context& context, Symbol& task)
    : context_(context),
      task_(task),
      front_(GeneratedMethod("order", task.span, task.parameters)),
      choice_(task.parameters.size()) {
  Scope scope(context, task);
  const Clauses clauses(scope, task.syntax->clauses);
  ReadOrder(clauses);
  AllowOnlyWith(clauses, Clauses::Kind::kMargin, Order::kScore);
  AllowOnlyWith(clauses, Clauses::Kind::kWithin, Order::kCost);
  if (ranks()) DeclareChoice();
  if (order_ == Order::kCost)
    front_.cost_budget = clauses.Number(Clauses::Kind::kWithin, 1, kMostCostBudget).value_or(kMostCostBudget);
  if (order_ != Order::kScore) return;
  const syntax::Clause* written = clauses.Find(Clauses::Kind::kMargin);
  model::Expr margin = written == nullptr ? Constant(0.0F, task.span) : CheckAs(scope, written->value, kFloat);
  MoveToFront(scope, margin, front_);
  front_.guard.margin = std::move(margin);
}

void OrderedTask::ReadOrder(const Clauses& clauses) {
  const syntax::Clause* by = clauses.Find(Clauses::Kind::kBy);
  if (by == nullptr) return;
  const auto* word = std::ranges::find(kOrderWords, by->value.word.text);
  const bool known = by->value.kind == syntax::ExprKind::kName && word != kOrderWords.end();
  order_ = known ? static_cast<Order>(word - kOrderWords.begin()) : Order::kMistaken;
  if (!known) context_.Error(by->value.span, "a task is ordered 'by score', 'by roll' or 'by cost'");
}

void OrderedTask::AllowOnlyWith(const Clauses& clauses, syntax::ClauseKind kind, Order order) const {
  const syntax::Clause* clause = clauses.Find(kind);
  if (clause == nullptr || order_ == order || order_ == Order::kMistaken) return;
  const std::string words = "by " + std::string(kOrderWords[static_cast<std::size_t>(order)]);
  context_.Error(clause->span,
                 Quoted(WordsOf(kind)) + " needs " + Quoted(words) + " in the head of " + Quoted(task_.name));
}

// An enum of the methods' names, so that a saved choice survives their reordering.
void OrderedTask::DeclareChoice() {
  const Type type = {.value = ValueType::kTag, .enumeration = static_cast<std::uint32_t>(context_.model.enums.size())};
  front_.variables.push_back({"/method", type, task_.span});
  model::Enum& choices = context_.model.enums.emplace_back();
  choices.name = task_.name + "/Method";
  choices.span = task_.span;
  std::unordered_map<std::uint32_t, std::string_view> crcs;
  for (const syntax::Part& part : task_.syntax->parts) {
    const std::string& name = choices.members.emplace_back(part.name.text);
    const std::string_view other = crcs.try_emplace(Tag(name).crc(), part.name.text).first->second;
    if (other != name) context_.ReportSameCrc(part.name.span, "method", name, other);
  }
  if (choices.members.empty()) context_.model.enums.pop_back();
}

void OrderedTask::BeginMethod(Scope& scope) const {
  if (ranks()) scope.BindHidden(task_.span, front_.variables[choice_].type);
}

model::Expr OrderedTask::IsChosen(Op comparison, std::size_t method) const {
  model::Expr member = Constant(Tag(task_.syntax->parts[method].name.text), task_.span);
  member.type = front_.variables[choice_].type;
  return Make(comparison, kBool, task_.span, ListOf(ReadVariable(front_.variables, choice_), std::move(member)));
}

void OrderedTask::Rank(Scope& scope, const Clauses& clauses, model::Method& method) {
  AllowOnlyWith(clauses, Clauses::Kind::kScore, Order::kScore);
  AllowOnlyWith(clauses, Clauses::Kind::kWeight, Order::kRoll);
  if (!ranks()) return;
  const bool by_score = order_ == Order::kScore;
  const syntax::Clause* clause = clauses.Find(by_score ? Clauses::Kind::kScore : Clauses::Kind::kWeight);
  const std::uint32_t bound = scope.variable_count();
  model::Expr value =
      clause == nullptr ? Constant(by_score ? 0.0F : 1.0F, method.span) : CheckAs(scope, clause->value, kFloat);
  if (clause != nullptr && Mentions(value, choice_, bound)) {
    scope.Error(clause->value.span, "a " + std::string(WordsOf(clause->kind)) +
                                        " is worked out before the method's bindings, so it cannot use them");
  }
  MoveToFront(scope, value, front_);

  std::vector<model::Expr> conjuncts = ListOf(IsChosen(Op::kEqual, ranks_.size()));
  if (method.guard.when) AddConjunct(conjuncts, *std::move(method.guard.when));
  method.guard.when =
      conjuncts.size() == 1 ? std::move(conjuncts[0]) : Make(Op::kAnd, kBool, method.span, std::move(conjuncts));
  ranks_.push_back(by_score ? FloatOf(Op::kNegate, method.span, std::move(value))
                            : RaceTime(scope, method.name, std::move(value)));
}

// Halving keeps the expression shallow, however many methods there are.
model::Expr OrderedTask::RankAmong(std::size_t begin, std::size_t end) {
  if (end - begin == 1) return std::move(ranks_[begin]);
  const std::size_t middle = (begin + end) / 2;
  return FloatOf(Op::kIf, task_.span, IsChosen(Op::kLess, middle), RankAmong(begin, middle), RankAmong(middle, end));
}

void OrderedTask::Finish(std::vector<model::Method> methods) {
  if (methods.empty() || (!ranks() && order_ != Order::kCost)) {
    context_.model.tasks[task_.id].methods = std::move(methods);
    return;
  }
  if (ranks()) {
    const model::Variable& choice = front_.variables[choice_];
    for (model::Method& method : methods) method.variables[choice_] = choice;
    front_.guard.when =
        Make(Op::kBindMember, kBool, task_.span, ListOf(Make(Op::kNewVariable, choice.type, task_.span, {}, choice_)));
    front_.guard.by = RankAmong(0, ranks_.size());
  }
  std::vector<model::Expr> arguments = ReadVariables(front_.variables, choice_ + (ranks() ? 1 : 0));
  PutBehind(context_, task_.id, std::move(front_), std::move(arguments), std::move(methods));
}

}  // namespace htn::check
