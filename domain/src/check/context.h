// What all of the checker shares: the declared names, the model so far, and the way to report.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "check/symbol.h"

namespace htn::check {

using syntax::Quoted;

class Context {
 public:
  Context(const Program& program, syntax::Reporter& reporter, std::vector<Reference>* references);

  void Error(Span span, std::string message) { reporter_.Error(span, std::move(message)); }
  void Warning(Span span, std::string message) { reporter_.Warning(span, std::move(message)); }
  std::size_t error_count() const { return reporter_.error_count(); }

  /// If the name is taken, that is reported and the new symbol cannot be found, but its body can still be checked.
  Symbol& Declare(SymbolKind kind, const syntax::Name& name, Origin origin);
  Symbol* Find(std::string_view name) const;

  /// Reports why not, if `name` is no symbol of one of these kinds. `wanted` names them: "action or task".
  Symbol* Resolve(const syntax::Name& name, Kinds kinds, const char* wanted, const Symbol& user);
  const Symbol::Part* ResolvePart(const Symbol& owner, const syntax::Name& name);
  Type ResolveType(const syntax::Name& name, const Symbol& user);

  /// Whether `name` may have been declared in text that an error has hidden.
  bool MayBeLost(std::string_view name) const { return incomplete_ || lost_names_.contains(name); }

  /// Reports `message` and the nearest of `candidates` and the symbols of these kinds, unless the name may be lost.
  void ReportUnknown(const syntax::Name& name, const std::string& message, Kinds kinds,
                     std::vector<std::string_view> candidates = {});

  void NoteUse(Symbol& symbol, Span span, const Symbol& user);
  void NotePart(const Symbol& owner, const Symbol::Part& part, Span span);
  void NoteVariable(const model::Variable& variable, Span span);

  /// Adds the noted symbols to the references, once their types are settled.
  void FinishReferences();

  /// Keeps a tag's spelling, and reports if another has its CRC.
  Tag AddTag(const std::string& spelling, Span span);

  /// Reports two different names that a Tag cannot tell apart. `noun` says what both are: "key".
  void ReportSameCrc(Span span, const std::string& noun, std::string_view name, std::string_view other);
  std::string NameOf(Type type) const;

  model::Model model;
  std::deque<Symbol> symbols;
  std::vector<Symbol*> enums;  ///< The enum or machine behind each of the model's enums.

  /// The enums and machines that have a member of each name, enums first. Two are enough to know that it is ambiguous.
  std::unordered_map<std::string_view, std::vector<Symbol*>> member_owners;

  /// How many `chance`s and `pick`s each place has had.
  std::unordered_map<std::string, std::uint32_t> draws;

  /// The enums and keys of slots, which symbols point to.
  std::deque<syntax::Declaration> implied;

  /// Of the checker's own recursion.
  std::uint32_t depth = 0;

 private:
  std::string DescribeType(const Symbol& symbol) const;

  syntax::Reporter& reporter_;
  std::vector<Reference>* references_;
  std::vector<std::pair<Span, const Symbol*>> uses_;
  bool incomplete_;
  std::unordered_set<std::string_view> lost_names_;
  std::unordered_map<std::string_view, Symbol*> names_;
  std::unordered_map<std::uint32_t, std::size_t> tags_;  // From a CRC to its place in the model.
  std::size_t suggestion_work_ = 0;
};

/// One of the eight, by its name.
std::optional<ValueType> FindValueType(std::string_view name);

}  // namespace htn::check
