// The arguments of one call of the host's code.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "htn/domain/model/expression.h"
#include "htn/worldstate/schema.h"

namespace htn {

/// Valid during the call only.
class Arguments {
 public:
  /// For the engine.
  Arguments(const Schema& schema, std::span<const model::Variable> parameters, const Word* words)
      : schema_(&schema), parameters_(parameters), words_(words) {}

  std::size_t size() const { return parameters_.size(); }
  std::span<const model::Variable> parameters() const { return parameters_; }

  /// An enum's member is its Tag.
  Value operator[](std::size_t index) const { return schema_->Unpack(WordsAt(index), parameters_[index].type); }
  std::vector<Value> values() const;

  /// `T` must be the parameter's type, or `std::string_view` for a String.
  template <class T>
  T Get(std::size_t index) const {
    if constexpr (std::is_same_v<T, Tag>) {
      const Type type = parameters_[index].type;
      if (type.is_enum()) return schema_->MemberTag(type.enumeration, *WordsAt(index));
    }
    return FromWords<T>(WordsAt(index));
  }

  /// As the language writes them: `(tower, 3)`, or nothing if there are none. `names` spells tags that the domain
  /// lacks.
  std::string ToString(const TagNames* names = nullptr) const;

  /// For the engine: the packed form.
  const Word* WordsAt(std::size_t index) const {
    const Word* words = words_;
    for (std::size_t i = 0; i < index; ++i) words += WidthOf(parameters_[i].type.value);
    return words;
  }

 private:
  const Schema* schema_;
  std::span<const model::Variable> parameters_;
  const Word* words_;
};

}  // namespace htn
