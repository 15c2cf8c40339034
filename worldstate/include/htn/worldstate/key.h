// The ways to name a key, and to pass a value for it.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "htn/worldstate/internal/word.h"
#include "htn/worldstate/value.h"

namespace htn {

/// A key's name, or the name's CRC as a Tag. It refers to the text and does not copy it.
class KeyName {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  KeyName(std::string_view text) : text_(text.data()), size_or_crc_(text.size()) {}
  KeyName(const char* text) : KeyName(std::string_view(text)) {}
  KeyName(const std::string& text) : KeyName(std::string_view(text)) {}
  KeyName(Tag crc) : size_or_crc_(kByCrc | crc.crc()) {}
  // NOLINTEND(google-explicit-constructor)

  bool by_crc() const { return size_or_crc_ >= kByCrc; }
  Tag crc() const { return by_crc() ? Tag::FromCrc(static_cast<std::uint32_t>(size_or_crc_)) : Tag(); }
  std::string_view text() const { return {text_, by_crc() ? 0 : size_or_crc_}; }
  std::string ToString() const;

 private:
  static constexpr Word kByCrc = Word{1} << 63;

  // Two words, which are passed in registers.
  const char* text_ = nullptr;
  Word size_or_crc_;
};

/// A key that `Schema::Resolve` has looked up. Used on a state of another schema, as after a reload, it finds its key
/// again by name, more slowly, and is refused if that is gone or has other types.
struct KeyHandle {
  Word fingerprint = 0;  ///< Of the schema; zero if each access needs the full checks.
  Word mask = 0;
  Word change_bit = 0;
  std::uint32_t slot = 0;
  std::uint32_t id = 0;
  Tag name;
};

template <class T, class... Indexes>
struct Key : KeyHandle {};

/// A Value made from C++'s literals as one would expect: `3` is an Int, `0.5` a Float and `"true"` a String.
class ValueArg {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  ValueArg(Value value) : value_(std::move(value)) {}
  ValueArg(const char* text) : value_(std::string(text)) {}
  ValueArg(std::string_view text) : value_(std::string(text)) {}
  ValueArg(double number) : value_(static_cast<float>(number)) {}
  template <std::integral T>
    requires(sizeof(T) < sizeof(std::int64_t) || std::signed_integral<T>)
  ValueArg(T number) : value_(static_cast<std::conditional_t<std::same_as<T, bool>, bool, std::int64_t>>(number)) {}
  template <class T>
    requires(std::is_class_v<T> && boost::mp11::mp_contains<Value, T>::value)
  ValueArg(T value) : value_(std::move(value)) {}
  // NOLINTEND(google-explicit-constructor)

  /// A 64-bit unsigned number may be an entity or may not fit an Int: say which.
  template <std::unsigned_integral T>
    requires(sizeof(T) >= sizeof(std::int64_t))
  ValueArg(T) = delete;

  const Value& value() const { return value_; }

 private:
  Value value_;
};

}  // namespace htn
