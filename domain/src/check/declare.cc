// The first pass: names, and then the signatures that may use them.
#include <utility>

#include "check/lowering.h"
#include "check/passes.h"

namespace htn::check {
namespace {

using enum SymbolKind;

// The model's entry for `symbol`, with what all kinds have in common.
template <class T>
T& AddEntry(std::vector<T>& entries, Symbol& symbol) {
  symbol.id = static_cast<std::uint32_t>(entries.size());
  T& entry = entries.emplace_back();
  entry.name = symbol.name;
  entry.span = symbol.span;
  return entry;
}

class Declarer {
 public:
  explicit Declarer(Context& context) : context_(context), model_(context.model) {}

  void Run(const Program& program) {
    AddSuppliedKey({"now", {}});
    AddSuppliedKey({"roll", {}});
    for (const Unit& unit : program.units) {
      for (const syntax::Declaration& declaration : unit.tree.declarations) Add(declaration, unit.origin);
    }
    for (const SymbolKind kind : {kEnum, kMachine}) {
      for (Symbol* owner : context_.enums) {
        if (owner->kind == kind) PublishMembers(*owner);
      }
    }
    for (Symbol& symbol : context_.symbols) {
      if (symbol.syntax != nullptr && !symbol.syntax->slot) ResolveSignature(symbol);
    }
  }

 private:
  void Add(const syntax::Declaration& declaration, Origin origin) {
    using Kind = syntax::DeclarationKind;
    if (declaration.kind == Kind::kDomain && origin == Origin::kMain) {
      if (!model_.name.empty()) context_.Error(declaration.span, "the domain is already named " + Quoted(model_.name));
      model_.name = declaration.name.text;
    }
    if (declaration.kind < Kind::kEnum || (declaration.kind == Kind::kTest && origin != Origin::kMain)) return;

    static_assert(static_cast<int>(Kind::kTest) - static_cast<int>(Kind::kEnum) == static_cast<int>(kTest));
    const auto kind = static_cast<SymbolKind>(static_cast<int>(declaration.kind) - static_cast<int>(Kind::kEnum));
    Symbol& symbol = context_.Declare(kind, declaration.name, origin);
    symbol.syntax = &declaration;
    if (kind == kAlways) symbol.span = declaration.span;
    if (kind < kAlways) context_.NoteUse(symbol, symbol.span, symbol);
    RefuseAmbiguous(symbol);
    AddToModel(symbol);
    for (const syntax::Part& part : declaration.parts) {
      if (part.kind != syntax::PartKind::kTransition) AddPart(symbol, part.name);
    }
    if (declaration.root) SetRoot(symbol);
    if (!declaration.slot || context_.Find(symbol.name) != &symbol) return;
    for (syntax::Declaration& implied : ImpliedBySlot(declaration)) {
      Add(context_.implied.emplace_back(std::move(implied)), origin);
      context_.symbols.back().used = true;
    }
  }

  void RefuseAmbiguous(const Symbol& symbol) {
    const std::string& name = symbol.name;
    const bool is_step = Kinds{kAction, kTask}.Has(symbol.kind) && name == "pause";
    const bool is_node = Kinds{kOperator, kEvent}.Has(symbol.kind) && (name == "check" || name == "wait");
    const bool is_type = Kinds{kEnum, kMachine}.Has(symbol.kind) && FindValueType(name);
    if (!is_step && !is_node && !is_type) return;
    const char* role = is_step ? "step" : is_node ? "node" : "type";
    context_.Error(symbol.span, WithArticle(NounOf(symbol.kind)) + " cannot be called " + Quoted(name) +
                                    ", which is a built-in " + role);
  }

  void AddToModel(Symbol& symbol) {
    switch (symbol.kind) {
      case kEnum:
        AddEnum(symbol);
        for (const syntax::Name& member : symbol.syntax->names) AddPart(symbol, member);
        break;
      case kKey:
        AddKey(symbol);
        break;
      case kDef:
      case kCondition:
        AddEntry(model_.definitions, symbol).is_condition = symbol.kind == kCondition;
        break;
      case kExtern:
      case kOperator:
      case kEvent:
        AddEntry(SignaturesOf(symbol.kind), symbol);
        break;
      case kTask:
        AddEntry(model_.tasks, symbol);
        break;
      case kAction:
        AddEntry(model_.actions, symbol);
        break;
      case kRules:
      case kTree:
        AddEntry(model_.behaviours, symbol).kind =
            symbol.kind == kTree ? model::BehaviourKind::kTree : model::BehaviourKind::kRules;
        break;
      case kMachine:
        AddMachine(symbol);
        break;
      case kTest:
        AddEntry(model_.tests, symbol);
        break;
      default:
        break;
    }
  }

  std::vector<model::Signature>& SignaturesOf(SymbolKind kind) {
    return kind == kExtern ? model_.externs : kind == kOperator ? model_.operators : model_.events;
  }

  void AddEnum(Symbol& symbol) {
    AddEntry(model_.enums, symbol);
    symbol.type = {.value = ValueType::kTag, .enumeration = symbol.id};
    context_.enums.push_back(&symbol);
  }

  model::Key& AddKey(Symbol& symbol) {
    const auto [entry, added] = key_crcs_.try_emplace(Tag(symbol.name).crc(), symbol.name);
    if (!added && entry->second != symbol.name) {
      context_.ReportSameCrc(symbol.span, "key", symbol.name, entry->second);
    }
    return AddEntry(model_.keys, symbol);
  }

  std::uint32_t AddSuppliedKey(const syntax::Name& name) {
    Symbol& symbol = context_.Declare(kKey, name, Origin::kStandard);
    AddKey(symbol).type = symbol.type = kInt;
    return symbol.id;
  }

  // A machine is an enum, a key of that enum and a behaviour, all of one name.
  void AddMachine(Symbol& symbol) {
    AddEnum(symbol);
    AddKey(symbol).type = symbol.type;
    const std::uint32_t state_key = symbol.id;
    model::Behaviour& machine = AddEntry(model_.behaviours, symbol);
    machine.kind = model::BehaviourKind::kMachine;
    machine.state_key = state_key;
    const bool is_duplicate = context_.Find(symbol.name) != &symbol;
    machine.entered_key = is_duplicate ? model::kNowKey : AddSuppliedKey({symbol.name + ".entered", symbol.span});
  }

  void AddPart(Symbol& owner, const syntax::Name& name) {
    const Symbol::Part part = {static_cast<std::uint32_t>(owner.parts.size()), name.span};
    if (!owner.parts.try_emplace(name.text, part).second) {
      context_.Error(name.span, Quoted(owner.name) + " already has " + WithArticle(NounOf(PartKindOf(owner))) + " " +
                                    Quoted(name.text));
      return;
    }
    context_.NotePart(owner, part, name.span);
    if (IsEnum(owner.type)) model_.enums[owner.type.enumeration].members.push_back(name.text);
    if (owner.kind == kMachine && name.text == "any") {
      context_.Error(name.span, "a state cannot be called 'any', which stands for every state");
    }
  }

  void PublishMembers(Symbol& owner) {
    const std::vector<std::string>& members = model_.enums[owner.type.enumeration].members;
    const std::string noun = NounOf(PartKindOf(owner));
    if (members.empty() && !owner.syntax->damaged) context_.Error(owner.span, Quoted(owner.name) + " needs a " + noun);
    std::unordered_map<std::uint32_t, std::string_view> crcs;
    for (const std::string& member : members) {
      const Span span = owner.parts.at(member).span;
      const auto [entry, added] = crcs.try_emplace(Tag(member).crc(), member);
      if (added) {
        context_.AddTag(member, span);
      } else {
        context_.ReportSameCrc(span, noun, member, entry->second);
      }
      std::vector<Symbol*>& owners = context_.member_owners[member];
      if (owners.size() < 2) owners.push_back(&owner);
    }
  }

  // The main file's root task replaces an imported one.
  void SetRoot(Symbol& task) {
    if (root_ != nullptr && (root_->origin == Origin::kMain || task.origin != Origin::kMain)) {
      context_.Error(task.span, "there is already a root task, " + Quoted(root_->name));
      return;
    }
    if (!task.syntax->parameters.empty()) context_.Error(task.span, "a root task takes no parameters");
    root_ = &task;
    task.used = true;
    model_.root_task = task.id;
  }

  void ResolveSignature(Symbol& symbol) {
    const syntax::Declaration& declaration = *symbol.syntax;
    std::unordered_set<std::string_view> names;
    for (const auto& [name, type] : declaration.parameters) {
      if (!names.insert(name.text).second)
        context_.Error(name.span, "there is already a parameter " + Quoted(name.text));
      symbol.parameters.push_back({name.text, context_.ResolveType(type, symbol), name.span});
      context_.NoteVariable(symbol.parameters.back(), name.span);
    }
    if (declaration.type) symbol.type = context_.ResolveType(*declaration.type, symbol);
    if (symbol.kind == kCondition) symbol.type = kBool;
    if (symbol.kind == kKey) ResolveKeyType(symbol);
    if (Kinds{kExtern, kOperator, kEvent}.Has(symbol.kind)) {
      model::Signature& signature = SignaturesOf(symbol.kind)[symbol.id];
      signature.parameters = symbol.parameters;
      if (symbol.kind == kExtern) signature.result = symbol.type;
    }
  }

  void ResolveKeyType(Symbol& symbol) {
    model::Key& key = model_.keys[symbol.id];
    key.type = symbol.type;
    key.shared = symbol.syntax->shared;
    key.host_owned = symbol.syntax->host;
    for (const syntax::Name& index : symbol.syntax->names) {
      const Type type = context_.ResolveType(index, symbol);
      if (type != kBool && type != kInt && type != kEntityId && type != kTag && !type.is_enum()) {
        context_.Error(index.span, "an index is a Bool, Int, EntityId, Tag or enum, not " + WithArticle(index.text));
      }
      if (key.indexes.size() == kMaxIndexes) {
        context_.Error(index.span, "a key has at most " + std::to_string(kMaxIndexes) + " indexes");
      }
      key.indexes.push_back(type);
      symbol.parameters.push_back({"", type, index.span});
    }
  }

  Context& context_;
  model::Model& model_;
  const Symbol* root_ = nullptr;
  std::unordered_map<std::uint32_t, std::string_view> key_crcs_;
};

}  // namespace

void DeclareAll(Context& context, const Program& program) { Declarer(context).Run(program); }

}  // namespace htn::check
