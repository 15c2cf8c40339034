#include "check/context.h"

#include <absl/strings/match.h>

#include <utility>

#include "htn/worldstate/internal/spelling.h"

namespace htn::check {
namespace {

// In pairs of letters compared. Beyond it errors come without suggestions, so that the time stays linear.
constexpr std::size_t kMaxSuggestionWork = 10'000'000;

std::vector<std::string_view> ValueTypeNames() {
  std::vector<std::string_view> names;
  for (int type = 0; type <= static_cast<int>(ValueType::kString); ++type) {
    names.push_back(TypeName(static_cast<ValueType>(type)));
  }
  return names;
}

}  // namespace

std::optional<ValueType> FindValueType(std::string_view name) {
  for (int number = 0; number <= static_cast<int>(ValueType::kString); ++number) {
    if (const auto type = static_cast<ValueType>(number); TypeName(type) == name) return type;
  }
  return std::nullopt;
}

Context::Context(const Program& program, syntax::Reporter& reporter, std::vector<Reference>* references)
    : reporter_(reporter), references_(references), incomplete_(program.incomplete) {
  for (const Unit& unit : program.units) lost_names_.insert(unit.tree.lost_names.begin(), unit.tree.lost_names.end());
}

Symbol& Context::Declare(SymbolKind kind, const syntax::Name& name, Origin origin) {
  Symbol& symbol = symbols.emplace_back();
  symbol.kind = kind;
  symbol.name = name.text;
  symbol.span = name.span;
  symbol.origin = origin;
  symbol.number = static_cast<std::uint32_t>(symbols.size() - 1);
  if (kind == SymbolKind::kAlways || kind == SymbolKind::kTest) return symbol;
  if (const auto [entry, added] = names_.try_emplace(symbol.name, &symbol); !added) {
    const Symbol& first = *entry->second;
    const char* where = first.syntax == nullptr             ? " that the language supplies"
                        : first.origin == Origin::kStandard ? " in the standard library"
                        : first.span.file != name.span.file ? " in another file"
                                                            : "";
    Error(name.span, Quoted(name.text) + " is already declared, as " + WithArticle(NounOf(first.kind)) + where);
  }
  return symbol;
}

Symbol* Context::Find(std::string_view name) const {
  const auto entry = names_.find(name);
  return entry == names_.end() ? nullptr : entry->second;
}

Symbol* Context::Resolve(const syntax::Name& name, Kinds kinds, const char* wanted, const Symbol& user) {
  Symbol* symbol = Find(name.text);
  if (symbol == nullptr) {
    ReportUnknown(name, "unknown " + std::string(wanted) + " " + Quoted(name.text), kinds);
    return nullptr;
  }
  NoteUse(*symbol, name.span, user);
  if (kinds.Has(symbol->kind)) return symbol;
  Error(name.span, Quoted(name.text) + " is " + WithArticle(NounOf(symbol->kind)) + ", not " + WithArticle(wanted));
  return nullptr;
}

const Symbol::Part* Context::ResolvePart(const Symbol& owner, const syntax::Name& name) {
  if (const auto entry = owner.parts.find(name.text); entry != owner.parts.end()) {
    NotePart(owner, entry->second, name.span);
    return &entry->second;
  }
  std::vector<std::string_view> candidates;
  if (!reporter_.full() && !MayBeLost(name.text)) {
    for (const syntax::Name& member : owner.syntax->names) candidates.push_back(member.text);
    for (const syntax::Part& part : owner.syntax->parts) {
      if (part.kind != syntax::PartKind::kTransition) candidates.push_back(part.name.text);
    }
  }
  const std::string message = Quoted(owner.name) + " has no " + NounOf(PartKindOf(owner)) + " " + Quoted(name.text);
  ReportUnknown(name, message, {}, std::move(candidates));
  return nullptr;
}

Type Context::ResolveType(const syntax::Name& name, const Symbol& user) {
  constexpr Kinds kTypes = {SymbolKind::kEnum, SymbolKind::kMachine};
  if (const std::optional<ValueType> type = FindValueType(name.text)) return {.value = *type};
  if (Find(name.text) == nullptr) {
    ReportUnknown(name, "unknown type " + Quoted(name.text), kTypes, ValueTypeNames());
    return kUnknown;
  }
  const Symbol* symbol = Resolve(name, kTypes, "type", user);
  return symbol == nullptr ? kUnknown : symbol->type;
}

void Context::ReportUnknown(const syntax::Name& name, const std::string& message, Kinds kinds,
                            std::vector<std::string_view> candidates) {
  if (MayBeLost(name.text)) return;
  if (reporter_.full() || suggestion_work_ > kMaxSuggestionWork) {
    Error(name.span, message);
    return;
  }
  for (const Symbol& symbol : symbols) {
    if (kinds.Has(symbol.kind)) candidates.push_back(symbol.name);
  }
  std::erase(candidates, name.text);
  for (const std::string_view candidate : candidates) suggestion_work_ += candidate.size() * name.text.size();
  Error(name.span, suggestion_work_ > kMaxSuggestionWork ? message : message + DidYouMean(name.text, candidates));
}

void Context::NoteUse(Symbol& symbol, Span span, const Symbol& user) {
  symbol.used = symbol.used || &symbol != &user;
  if (references_ != nullptr) uses_.emplace_back(span, &symbol);
}

void Context::NotePart(const Symbol& owner, const Symbol::Part& part, Span span) {
  if (references_ == nullptr) return;
  references_->push_back({span, part.span, PartKindOf(owner), IsEnum(owner.type) ? ": " + owner.name : ""});
}

void Context::NoteVariable(const model::Variable& variable, Span span) {
  if (references_ == nullptr) return;
  references_->push_back({span, variable.span, SymbolKind::kVariable, ": " + NameOf(variable.type)});
}

void Context::FinishReferences() {
  for (const auto& [span, symbol] : uses_) {
    references_->push_back({span, symbol->span, symbol->kind, DescribeType(*symbol)});
  }
}

std::string Context::DescribeType(const Symbol& symbol) const {
  const bool is_key = symbol.kind == SymbolKind::kKey;
  std::string text;
  for (const model::Variable& parameter : symbol.parameters) {
    text += (text.empty() ? "" : ", ") + (is_key ? "" : parameter.name + ": ") + NameOf(parameter.type);
  }
  if (!text.empty()) text = is_key ? "[" + text + "]" : "(" + text + ")";
  constexpr Kinds kTyped = {SymbolKind::kKey, SymbolKind::kDef, SymbolKind::kCondition, SymbolKind::kExtern};
  return kTyped.Has(symbol.kind) ? text + ": " + NameOf(symbol.type) : text;
}

Tag Context::AddTag(const std::string& spelling, Span span) {
  const Tag tag(spelling);
  const auto [entry, added] = tags_.try_emplace(tag.crc(), model.tags.size());
  if (added) {
    model.tags.push_back(spelling);
  } else if (const std::string& other = model.tags[entry->second]; !absl::EqualsIgnoreCase(other, spelling)) {
    Error(span, "the tags " + Quoted(spelling) + " and " + Quoted(other) + " have the same CRC; rename one");
  }
  return tag;
}

void Context::ReportSameCrc(Span span, const std::string& noun, std::string_view name, std::string_view other) {
  Error(span, "the " + noun + "s " + Quoted(name) + " and " + Quoted(other) +
                  " have the same CRC, which ignores case; rename one");
}

std::string Context::NameOf(Type type) const {
  if (type == kUnknown) return "?";
  return type.is_enum() ? enums[type.enumeration]->name : std::string(TypeName(type.value));
}

}  // namespace htn::check
