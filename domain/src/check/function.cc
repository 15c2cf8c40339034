#include "check/function.h"

#include <algorithm>
#include <array>
#include <utility>

namespace htn::check {

using model::Op;

struct Function {
  static constexpr std::size_t kAnyNumber = 0;

  std::string_view name;
  std::size_t arity;
  model::Expr (*check)(Scope& scope, const Function& function, const syntax::Expr& call, Hint hint);
  Op op = Op::kConstant;
  Type parameter = kUnknown;  // Of all its arguments, if that is fixed.
  Type result = kUnknown;
};

namespace {

using syntax::ExprKind;

model::Expr CheckPlain(Scope& scope, const Function& function, const syntax::Expr& call, Hint /*hint*/) {
  std::vector<model::Expr> operands;
  operands.reserve(call.operands.size());
  for (const syntax::Expr& argument : call.operands) operands.push_back(CheckAs(scope, argument, function.parameter));
  return Make(function.op, function.result, call.span, std::move(operands));
}

model::Expr CheckVector(Scope& scope, const Function& function, const syntax::Expr& call, Hint hint) {
  model::Expr vector = CheckPlain(scope, function, call, hint);
  std::array<float, 3> components{};
  for (std::size_t axis = 0; axis < components.size(); ++axis) {
    const model::Expr& operand = vector.operands[axis];
    if (operand.op != Op::kConstant || operand.type != kFloat) return vector;
    components[axis] = *boost::variant2::get_if<float>(&operand.constant);
  }
  return Constant(Vector3{components[0], components[1], components[2]}, call.span);
}

// An Int is whole already, and a Float could not hold all its digits.
model::Expr CheckRounding(Scope& scope, const Function& function, const syntax::Expr& call, Hint /*hint*/) {
  model::Expr value = CheckExpr(scope, call.operands[0]);
  if (value.type == kInt) return value;
  return Make(function.op, kInt, call.span, ListOf(Convert(scope, std::move(value), kFloat)));
}

model::Expr CheckNumeric(Scope& scope, const Function& function, const syntax::Expr& call, Hint /*hint*/) {
  std::vector<model::Expr> operands = CheckAlike(scope, call.operands);
  const Type type = operands[0].type;
  if (!IsNumber(type)) return Mismatch(scope, operands[0], "a number");
  if (function.name == "clamp") {
    model::Expr raised = Make(Op::kMax, type, call.span, ListOf(std::move(operands[0]), std::move(operands[1])));
    operands = ListOf(std::move(raised), std::move(operands[2]));
  }
  return Make(function.op, type, call.span, std::move(operands));
}

model::Expr CheckIf(Scope& scope, const Function& /*function*/, const syntax::Expr& call, Hint hint) {
  model::Expr condition = CheckAs(scope, call.operands[0], kBool);
  std::vector<model::Expr> operands = CheckAlike(scope, std::span(call.operands).subspan(1), hint);
  const Type type = operands[0].type;
  operands.insert(operands.begin(), std::move(condition));
  return Make(Op::kIf, type, call.span, std::move(operands));
}

model::Expr CheckQuantifier(Scope& scope, const Function& function, const syntax::Expr& call, Hint /*hint*/) {
  const Scope::Block block(scope, /*may_hide=*/true);
  std::vector<model::Expr> operands = ListOf(CheckQuery(scope, call.operands[0]));
  if (function.op == Op::kAll) operands.push_back(CheckAs(scope, call.operands[1], kBool));
  return Make(function.op, function.result, call.span, std::move(operands));
}

model::Expr Draw(Scope& scope, Span span) {
  return Make(Op::kRandom, kFloat, span, ListOf(ReadKey(scope, model::kRollKey, span)), scope.NextDraw());
}

model::Expr CheckChance(Scope& scope, const Function& /*function*/, const syntax::Expr& call, Hint /*hint*/) {
  model::Expr draw = Draw(scope, call.span);
  return Make(Op::kLess, kBool, call.span, ListOf(std::move(draw), CheckAs(scope, call.operands[0], kFloat)));
}

model::Expr CheckPick(Scope& scope, const Function& /*function*/, const syntax::Expr& call, Hint hint) {
  const auto bare =
      std::ranges::find_if(call.operands, [](auto& choice) { return choice.kind != ExprKind::kWeighted; });
  if (call.operands.empty() || bare != call.operands.end()) {
    scope.Error(call.operands.empty() ? call.span : bare->span, "'pick' takes weighted values, as in pick(3: a, 1: b)");
    return Unknown();
  }
  std::vector<model::Expr> operands = ListOf(Draw(scope, call.span));
  std::vector<const syntax::Expr*> written;
  written.reserve(call.operands.size());
  for (const syntax::Expr& choice : call.operands) written.push_back(&choice.operands[1]);
  std::vector<model::Expr> values = CheckAlike(scope, written, hint);
  for (std::size_t at = 0; at < values.size(); ++at) {
    operands.push_back(CheckAs(scope, call.operands[at].operands[0], kFloat));
    operands.push_back(std::move(values[at]));
  }
  const Type type = operands.back().type;
  return Make(Op::kPick, type, call.span, std::move(operands));
}

model::Expr CheckTimeIn(Scope& scope, const Function& /*function*/, const syntax::Expr& call, Hint /*hint*/) {
  const syntax::Expr& argument = call.operands[0];
  if (argument.kind != ExprKind::kName) {
    scope.Error(argument.span, "expected a machine's name");
    return Unknown();
  }
  const Symbol* machine = scope.context().Resolve(argument.word, {SymbolKind::kMachine}, "machine", scope.owner());
  if (machine == nullptr) return Unknown();
  const std::uint32_t entered = scope.context().model.behaviours[machine->id].entered_key;
  return Make(Op::kSubtract, kInt, call.span,
              ListOf(ReadKey(scope, model::kNowKey, call.span), ReadKey(scope, entered, call.span)));
}

// `uuid("...")` and `tag(0x...)` only look like calls.
model::Expr CheckSpelt(Scope& scope, const Function& function, const syntax::Expr& call, Hint /*hint*/) {
  const syntax::Expr& argument = call.operands[0];
  const std::string text = argument.operands.empty() ? argument.word.text : "";
  return Decode(scope, call.word.text + "(" + text + ")", function.result.value, call.span);
}

constexpr auto kFunctions = std::to_array<Function>({
    {"min", 2, CheckNumeric, Op::kMin},
    {"max", 2, CheckNumeric, Op::kMax},
    {"abs", 1, CheckNumeric, Op::kAbs},
    {"clamp", 3, CheckNumeric, Op::kMin},
    {"sqrt", 1, CheckPlain, Op::kSqrt, kFloat, kFloat},
    {"floor", 1, CheckRounding, Op::kFloor},
    {"ceil", 1, CheckRounding, Op::kCeil},
    {"round", 1, CheckRounding, Op::kRound},
    {"vec", 3, CheckVector, Op::kVector, kFloat, kVector3},
    {"length", 1, CheckPlain, Op::kLength, kVector3, kFloat},
    {"distance", 2, CheckPlain, Op::kDistance, kVector3, kFloat},
    {"dot", 2, CheckPlain, Op::kDot, kVector3, kFloat},
    {"cross", 2, CheckPlain, Op::kCross, kVector3, kVector3},
    {"normalize", 1, CheckPlain, Op::kNormalize, kVector3, kVector3},
    {"contains", 2, CheckPlain, Op::kContains, kString, kBool},
    {"starts_with", 2, CheckPlain, Op::kStartsWith, kString, kBool},
    {"ends_with", 2, CheckPlain, Op::kEndsWith, kString, kBool},
    {"if", 3, CheckIf},
    {"any", 1, CheckQuantifier, Op::kAny, kBool, kBool},
    {"count", 1, CheckQuantifier, Op::kCount, kBool, kInt},
    {"all", 2, CheckQuantifier, Op::kAll, kBool, kBool},
    {"chance", 1, CheckChance},
    {"pick", Function::kAnyNumber, CheckPick},
    {"time_in", 1, CheckTimeIn},
    {"uuid", 1, CheckSpelt, Op::kConstant, kUnknown, {.value = ValueType::kUuid}},
    {"tag", 1, CheckSpelt, Op::kConstant, kUnknown, kTag},
});

}  // namespace

const Function* FindFunction(std::string_view name) {
  const auto* function = std::ranges::find(kFunctions, name, &Function::name);
  return function == kFunctions.end() ? nullptr : function;
}

std::vector<std::string_view> FunctionNames() {
  std::vector<std::string_view> names(kFunctions.size());
  std::ranges::transform(kFunctions, names.begin(), &Function::name);
  return names;
}

model::Expr CheckFunction(Scope& scope, const Function& function, const syntax::Expr& call, Hint hint) {
  if (function.arity == Function::kAnyNumber || function.arity == call.operands.size()) {
    return function.check(scope, function, call, hint);
  }
  scope.Error(call.span, Quoted(function.name) + " takes " + syntax::Counted(function.arity, "argument", "arguments") +
                             ", not " + std::to_string(call.operands.size()));
  return Unknown();
}

}  // namespace htn::check
