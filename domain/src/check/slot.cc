// A slot is a task that reads what to do from keys. `slot S(x: T) { A(x), B }` stands for:
//
//   enum S.Task { none, A, B }   key S.task: S.Task   key S.x: T
//   task S { method read { S/methods(S.x) } }
//   task S/methods(x: T) { method A while S.task == A and S.x == x { A(x) }   method B ... }
#include <utility>

#include "check/expression.h"
#include "check/lowering.h"
#include "check/passes.h"

namespace htn::check {
namespace {

constexpr const char* kFillerKey = "task";

// Null after an error.
const Symbol* FindSlotKey(const Context& context, const Symbol& slot, const std::string& name) {
  const Symbol* key = context.Find(slot.name + "." + name);
  return key != nullptr && key->kind == SymbolKind::kKey ? key : nullptr;
}

model::Expr ReadSlotKey(const Scope& scope, const std::string& name) {
  const Symbol* key = FindSlotKey(scope.context(), scope.owner(), name);
  return key == nullptr ? Unknown() : ReadKey(scope, key->id, scope.owner().span);
}

model::Method CheckFiller(Context& context, Symbol& slot, const syntax::Call& filler) {
  Scope scope(context, slot);
  scope.EnterPart(filler.name.text);
  std::vector<model::Expr> unchanged;
  const auto require = [&](model::Expr key, model::Expr value) {
    value.type = key.type;
    unchanged.push_back(Make(model::Op::kEqual, kBool, filler.span, ListOf(std::move(key), std::move(value))));
  };
  require(ReadSlotKey(scope, kFillerKey), Constant(Tag(filler.name.text), filler.span));
  for (const syntax::Parameter& parameter : slot.syntax->parameters) {
    model::Expr key = ReadSlotKey(scope, parameter.name.text);
    const bool repeated = scope.Find(parameter.name.text) != kNoId;  // That has been reported of its key.
    const std::uint32_t variable = scope.Bind(parameter.name, repeated ? kUnknown : key.type);
    require(std::move(key), Make(model::Op::kVariable, {}, filler.span, {}, variable));
  }
  model::Method method;
  method.name = filler.name.text;
  method.span = filler.name.span;
  method.holds_slot = true;
  method.standing =
      unchanged.size() == 1 ? std::move(unchanged[0]) : Make(model::Op::kAnd, kBool, filler.span, std::move(unchanged));
  method.steps.push_back(CheckStep(scope, filler, {SymbolKind::kAction, SymbolKind::kTask}, "action or task"));
  method.variables = scope.TakeVariables();
  return method;
}

}  // namespace

std::vector<syntax::Declaration> ImpliedBySlot(const syntax::Declaration& slot) {
  // What is implied takes up no text, so that an editor finds only what is written.
  const auto at = [](const syntax::Name& place, std::string text) {
    return syntax::Name{std::move(text), {place.span.file, place.span.begin, place.span.begin}};
  };
  std::vector<syntax::Declaration> implied;
  const auto add = [&](syntax::DeclarationKind kind, const syntax::Name& place, const std::string& suffix) -> auto& {
    syntax::Declaration& declaration = implied.emplace_back();
    declaration.kind = kind;
    declaration.name = at(place, slot.name.text + "." + suffix);
    declaration.span = declaration.name.span;
    return declaration;
  };
  std::vector<syntax::Name>& members = add(syntax::DeclarationKind::kEnum, slot.name, "Task").names;
  members.push_back(at(slot.name, "none"));
  for (const syntax::Call& filler : slot.fillers) members.push_back(at(filler.name, filler.name.text));
  add(syntax::DeclarationKind::kKey, slot.name, kFillerKey).type = at(slot.name, slot.name.text + ".Task");
  for (const auto& [name, type] : slot.parameters) add(syntax::DeclarationKind::kKey, name, name.text).type = type;
  return implied;
}

void CheckSlot(Context& context, Symbol& symbol) {
  const syntax::Declaration& slot = *symbol.syntax;
  if (slot.fillers.empty()) {
    if (!slot.damaged) context.Error(symbol.span, "the slot " + Quoted(symbol.name) + " needs a task that may fill it");
    return;
  }
  std::vector<model::Method> methods;
  methods.reserve(slot.fillers.size());
  for (const syntax::Call& filler : slot.fillers) methods.push_back(CheckFiller(context, symbol, filler));
  const Scope scope(context, symbol);
  std::vector<model::Expr> arguments;
  arguments.reserve(slot.parameters.size());
  for (const syntax::Parameter& parameter : slot.parameters)
    arguments.push_back(ReadSlotKey(scope, parameter.name.text));
  PutBehind(context, symbol.id, GeneratedMethod("read", symbol.span), std::move(arguments), std::move(methods));
}

}  // namespace htn::check
