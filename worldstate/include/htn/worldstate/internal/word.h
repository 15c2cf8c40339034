// The packed form in which the engine holds values.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include "htn/worldstate/types.h"

namespace htn {

/// A Vector3 or a Uuid takes two words and any other value one, with the bits it does not use zero. An enum's member
/// is its number. A String is the address of a `std::string` that something else keeps alive; zero is the empty one.
using Word = std::uint64_t;

/// Room for any one value.
using Cell = std::array<Word, 2>;

constexpr std::uint32_t WidthOf(ValueType type) {
  return type == ValueType::kVector3 || type == ValueType::kUuid ? 2 : 1;
}

inline Word WordOf(const std::string* text) { return reinterpret_cast<std::uintptr_t>(text); }

inline std::string_view TextOf(Word word) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return word == 0 ? std::string_view() : *reinterpret_cast<const std::string*>(static_cast<std::uintptr_t>(word));
}

/// Packs a value that is neither a String nor an enum's member.
template <class T>
Cell ToCell(const T& value) {
  if constexpr (std::is_same_v<T, float>) {
    return {std::bit_cast<std::uint32_t>(value), 0};
  } else if constexpr (std::is_same_v<T, Vector3>) {
    return {ToCell(value.x)[0] | ToCell(value.y)[0] << 32, ToCell(value.z)[0]};
  } else if constexpr (std::is_same_v<T, EntityId>) {
    return {value.id, 0};
  } else if constexpr (std::is_same_v<T, Tag>) {
    return {value.crc(), 0};
  } else if constexpr (std::is_same_v<T, Cell>) {
    return value;
  } else if constexpr (std::is_same_v<T, Uuid>) {
    return std::bit_cast<Cell>(value.bytes);
  } else {
    return {static_cast<Word>(value), 0};
  }
}

inline float FloatAt(const Word* words, std::size_t number) {
  static_assert(std::endian::native == std::endian::little);
  float value = 0;
  std::memcpy(&value, reinterpret_cast<const char*>(words) + number * sizeof(float), sizeof(float));
  return value;
}

template <class T>
T FromWords(const Word* words) {
  if constexpr (std::is_same_v<T, float>) {
    return FloatAt(words, 0);
  } else if constexpr (std::is_same_v<T, Vector3>) {
    return {FloatAt(words, 0), FloatAt(words, 1), FloatAt(words, 2)};
  } else if constexpr (std::is_same_v<T, EntityId>) {
    return {words[0]};
  } else if constexpr (std::is_same_v<T, Tag>) {
    return Tag::FromCrc(static_cast<std::uint32_t>(words[0]));
  } else if constexpr (std::is_same_v<T, Cell>) {
    return {words[0], words[1]};
  } else if constexpr (std::is_same_v<T, Uuid>) {
    return {std::bit_cast<decltype(Uuid::bytes)>(Cell{words[0], words[1]})};
  } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>) {
    return T(TextOf(words[0]));
  } else {
    return static_cast<T>(words[0]);
  }
}

template <class T>
bool HoldsNan(const T& value) {
  if constexpr (std::is_same_v<T, float> || std::is_same_v<T, Vector3>) {
    return !(value == value);  // NOLINT(misc-redundant-expression)
  } else {
    return false;
  }
}

/// The language's `==`.
inline bool SameValue(ValueType type, const Word* left, const Word* right) {
  switch (type) {
    case ValueType::kFloat:
      return FromWords<float>(left) == FromWords<float>(right);
    case ValueType::kVector3:
      return FromWords<Vector3>(left) == FromWords<Vector3>(right);
    case ValueType::kUuid:
      return left[0] == right[0] && left[1] == right[1];
    case ValueType::kString:
      return TextOf(*left) == TextOf(*right);
    default:
      return *left == *right;
  }
}

/// Spreads the bits of a word (SplitMix64's finaliser). The same on every build, unlike `absl::Hash`.
constexpr Word Mix(Word word) {
  word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9U;
  word = (word ^ (word >> 27)) * 0x94d049bb133111ebU;
  return word ^ (word >> 31);
}

}  // namespace htn
