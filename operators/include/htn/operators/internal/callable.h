// Turns a lambda with typed parameters into one that takes `Arguments`.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "htn/operators/arguments.h"

namespace htn::engine {

/// The types that a callback takes. Empty for one that takes `Arguments`, which fits any declaration.
using ParameterTypes = std::optional<std::vector<ValueType>>;

template <class T>
constexpr ValueType TypeOfParameter() {
  static_assert(std::is_same_v<T, std::string_view> || boost::mp11::mp_contains<Value, T>::value,
                "use bool, std::int64_t, float, Vector3, EntityId, Tag, Uuid, std::string or std::string_view");
  return std::is_same_v<T, std::string_view> ? ValueType::kString : kTypeOf<T>;
}

template <class Context, bool kTakesContext, class... Parameters>
struct Shape {
  static constexpr bool kUntyped = std::is_same_v<std::tuple<Parameters...>, std::tuple<Arguments>>;

  static ParameterTypes Types() {
    if constexpr (kUntyped) {
      return std::nullopt;
    } else {
      return std::vector<ValueType>{TypeOfParameter<Parameters>()...};
    }
  }

  template <class Function>
  static auto Invoke(Function& function, Context& context, const Arguments& arguments) {
    const auto call = [&](auto&&... values) {
      if constexpr (kTakesContext) {
        return function(context, std::forward<decltype(values)>(values)...);
      } else {
        return function(std::forward<decltype(values)>(values)...);
      }
    };
    if constexpr (kUntyped) {
      return call(arguments);
    } else {
      return [&]<std::size_t... kIndexes>(std::index_sequence<kIndexes...>) {
        return call(arguments.Get<Parameters>(kIndexes)...);
      }(std::index_sequence_for<Parameters...>());
    }
  }
};

template <class Context, class... Parameters>
struct ShapeFor : Shape<Context, false, Parameters...> {};

template <class Context, class First, class... Parameters>
  requires std::is_same_v<First, std::remove_const_t<Context>>
struct ShapeFor<Context, First, Parameters...> : Shape<Context, true, Parameters...> {};

template <class Context, class Result, class... Parameters>
ShapeFor<Context, std::remove_cvref_t<Parameters>...> DeduceShape(const std::function<Result(Parameters...)>&);

/// The shape of a function that may take a `Context` before its arguments.
template <class Context, class Function>
using ShapeOf = decltype(DeduceShape<Context>(std::function(std::declval<Function>())));

}  // namespace htn::engine
