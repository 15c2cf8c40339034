// Conditions and their values in the domain's own words.
#pragma once

#include <span>
#include <string>

#include "testing/search_record.h"

namespace htn {

class Wording {
 public:
  Wording(const Domain& domain, const TagNames* names) : domain_(domain), names_(names) {}

  const Domain& domain() const { return domain_; }
  const TagNames* names() const { return names_; }

  /// On one line, without comments.
  std::string Source(Span span) const;
  std::string Format(const Word* words, Type type) const;

  /// `e = #3, p = gate`, for a note of a guard. The compiler's own variables are left out.
  std::string Bindings(const HeardNote& heard, std::span<const model::Variable> variables) const;

  /// For a condition that was not `wanted`, or a binder that found nothing.
  Objection ObjectionTo(const model::Expr& condition, bool wanted, std::span<const HeardNote> values) const;

 private:
  SeenValue Seen(const HeardNote& heard) const;
  std::string NameOf(const model::Expr& expr) const;

  const Domain& domain_;
  const TagNames* names_;
};

/// A duration as the language writes it, in the largest unit that keeps it whole: `2s`, `1500ms`.
std::string DurationText(std::int64_t microseconds);

}  // namespace htn
