// Turns the forms of a domain and a problem into an Instance. After an error it goes on with a harmless stand-in.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hddl/forms.h"
#include "htn/hddl/instance.h"

namespace htn::hddl {

class Reader {
 public:
  explicit Reader(Instance& instance) : instance_(instance), model_(instance.model) {}

  void Read(const Forms& domain, const Forms& problem);

 private:
  using Names = absl::flat_hash_map<std::string_view, std::uint32_t>;
  using Fields = absl::flat_hash_map<std::string_view, const Form*>;
  using Sections = std::vector<const Form*>;

  /// The type that has every object.
  static constexpr std::uint32_t kAnyType = 0;

  struct ObjectType {
    std::string name;
    std::vector<std::uint32_t> subtypes;
    std::vector<Word> own_objects;
    std::uint32_t key = kNoId;  ///< Made at its first use.
  };

  struct TypedName {
    const Form* name;
    std::uint32_t type;
  };

  /// What each `?name` stands for, innermost last, and the variables of their owner.
  struct Scope {
    std::vector<std::pair<std::string_view, model::Expr>> names;
    std::vector<model::Variable> variables;
  };

  struct Callee {
    model::StepKind kind;
    std::uint32_t target;
    std::vector<TypedName> parameters;
  };

  struct Effects {
    std::vector<model::Write> conditions;
    std::vector<model::Write> deletes;
    std::vector<model::Write> adds;
  };

  // reader.cc
  void Error(const Form& form, std::string message);
  void Refuse(const Form& form, const std::string& feature);
  bool Spend(const Form& form, std::size_t amount);
  std::string Spelling(const Form& form) const;
  std::string Quoted(const Form& form) const;
  bool HasOperands(const Form& form, std::size_t count);
  bool HasName(const Form& section);
  Sections SectionsOf(const Forms& forms, std::uint32_t file, std::initializer_list<std::string_view> known);
  Fields FieldsOf(std::span<const Form> forms, std::initializer_list<std::string_view> known);
  void ReadFacts(const Form& section);
  void ReadRoot(const Sections& problem);

  // names.cc
  std::uint32_t AddKey(std::string name, std::size_t arity, Span span);
  std::uint32_t ReadType(const Form& form, bool declares);
  std::vector<TypedName> ReadTypedList(std::span<const Form> forms, bool declares_types = false);
  std::vector<TypedName> ReadVariables(std::span<const Form> forms, std::size_t in_scope = 0);
  std::vector<TypedName> ReadParameters(const Fields& fields);
  std::uint32_t KeyOfType(std::uint32_t type, const Form& user);
  void DeclareTypes(const Form& section);
  void DeclareObjects(const Form& section);
  void DeclarePredicates(const Form& section);
  void DeclareCallee(const Form& section);
  std::uint32_t AddVariable(const Form& name, Scope& scope);
  std::uint32_t FindObject(const Form& form);
  std::uint32_t FindPredicate(const Form& atom);

  // formulas.cc
  model::Expr ReadTerm(const Form& form, const Scope& scope);
  std::vector<model::Expr> ReadTerms(std::span<const Form> forms, const Scope& scope);
  model::Expr TestType(std::uint32_t type, model::Expr term, const Form& user);
  model::Expr BindVariable(const TypedName& variable, Scope& scope);
  model::Expr ReadCondition(const Form& form, Scope& scope);
  model::Expr ReadQuantifier(const Form& form, Scope& scope);
  void ReadEffect(const Form& form, Scope& scope, const std::optional<model::Expr>& condition, Effects& effects);
  void ReadEffectForAll(std::span<const TypedName> variables, const Form& body, Scope& scope,
                        const std::optional<model::Expr>& condition, Effects& effects);
  void ReadAction(const Form& section);

  // networks.cc
  const Callee* FindCallee(const Form& call);
  void ReadMethod(const Form& section);
  void AddMethod(std::uint32_t task, model::Method method, const Fields& fields, Scope& scope,
                 std::vector<model::Expr> conditions);
  std::vector<std::uint32_t> ReadOrder(const Form& network, bool ordered, const Form* ordering, const Names& labels,
                                       std::span<const Form* const> calls);

  Instance& instance_;
  model::Model& model_;
  std::vector<ObjectType> types_;
  Names type_numbers_;
  Names objects_;
  Names predicates_;
  absl::flat_hash_map<std::string_view, Callee> callees_;
  std::uint32_t conditions_key_ = kNoId;
  std::size_t spent_ = 0;
};

}  // namespace htn::hddl
