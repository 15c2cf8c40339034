// The part of a model that the passes can reason about: tests of Bool keys and of equality, on variables and constants.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "htn/compiler/internal/facts.h"
#include "htn/domain/model/model.h"

namespace htn::passes {

struct Term {
  enum class Kind : std::uint8_t { kVariable, kConstant, kUnknown };

  Kind kind = Kind::kUnknown;
  std::uint32_t id = 0;
  std::uint32_t sort = kNoId;  ///< In an effect, a key that the value is known to be in.

  bool is_variable() const { return kind == Kind::kVariable; }
  friend bool operator==(const Term&, const Term&) = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const Term& term) {
    return Hash::combine(std::move(hash), (Word{term.id} << 32 | term.sort) * 3 + static_cast<Word>(term.kind));
  }
};

using Terms = absl::InlinedVector<Term, 3>;

/// Stands for a key in a test of equality.
inline constexpr std::uint32_t kEquality = kNoId;

struct Literal {
  std::uint32_t key = kEquality;
  bool truth = true;
  Terms terms;

  friend bool operator==(const Literal&, const Literal&) = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const Literal& literal) {
    return Hash::combine(std::move(hash), literal.key, literal.truth, literal.terms);
  }
};

/// A condition, taken apart.
struct Conjunction {
  std::vector<Literal> literals;  ///< With the binders of entries, as tests.
  std::vector<const model::Expr*> others;
};

/// For each variable, the smallest sort that it must be in, or kNoId.
using Sorts = std::vector<std::uint32_t>;

/// Numbers a model's constants, and knows its sorts.
class Vocabulary {
 public:
  explicit Vocabulary(const Facts& facts) : facts_(facts) {}

  Term TermOf(const model::Expr& expr);
  Terms TermsOf(std::span<const model::Expr> exprs);
  Conjunction Split(const std::optional<model::Expr>& condition);

  model::Expr ExprOf(Term term, std::span<const model::Variable> variables) const;
  model::Expr ExprOf(const Literal& literal, std::span<const model::Variable> variables) const;
  Word WordOf(Term constant) const { return words_[constant.id]; }

  bool IsSort(std::uint32_t key) const { return key < facts_.size() && facts_[key].is_sort; }
  std::size_t SizeOf(std::uint32_t sort) const { return facts_[sort].count; }
  Sorts SortsOf(std::span<const Literal> literals, std::size_t variable_count) const;
  std::uint32_t Narrower(std::uint32_t sort, std::uint32_t other) const;

  /// Whether it says of a constant what that constant's sort already does.
  bool IsSettled(const Literal& literal) const;

  /// False if the sorts or the constants rule it out.
  bool MayEqual(Term left, Term right);

 private:
  std::optional<Literal> LiteralOf(const model::Expr& expr);
  bool Contains(std::uint32_t sort, Word object) const;

  const Facts& facts_;
  std::vector<model::Expr> constants_;
  std::vector<Word> words_;
  absl::flat_hash_map<std::tuple<ValueType, std::uint32_t, Word>, std::uint32_t> numbers_;
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, bool> overlaps_;
};

}  // namespace htn::passes
