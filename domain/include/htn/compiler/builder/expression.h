// Expressions for the C++ builder. They are immutable, cheap to copy, and belong to no builder until a clause takes
// them. C++'s operators make them, and compute nothing.
#pragma once

#include <chrono>
#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "htn/worldstate/value.h"

namespace htn::build {

// Constants and handles convert by themselves, so that C++ reads as the language does.
// NOLINTBEGIN(google-explicit-constructor)

inline constexpr ValueType kBool = ValueType::kBool;
inline constexpr ValueType kInt = ValueType::kInt;
inline constexpr ValueType kFloat = ValueType::kFloat;
inline constexpr ValueType kVector3 = ValueType::kVector3;
inline constexpr ValueType kEntityId = ValueType::kEntityId;
inline constexpr ValueType kTag = ValueType::kTag;
inline constexpr ValueType kUuid = ValueType::kUuid;
inline constexpr ValueType kString = ValueType::kString;

/// One of the eight types, or an enum or machine by its name.
class Type {
 public:
  Type(ValueType type) : name_(TypeName(type)) {}
  explicit Type(std::string name) : name_(std::move(name)) {}

  const std::string& name() const { return name_; }

 private:
  std::string name_;
};

struct ExprData;

/// A value or a condition. Constants and handles convert to it, and operators and the functions below combine it.
class Expr {
 public:
  template <std::integral T>
  Expr(T number) : Expr(std::same_as<T, bool> ? Constant(number != 0) : Whole(std::to_string(number))) {}
  template <std::floating_point T>
  Expr(T number) : Expr(Constant(static_cast<float>(number))) {}
  template <class Rep, class Period>
  Expr(std::chrono::duration<Rep, Period> time) : Expr(Duration(std::chrono::round<std::chrono::microseconds>(time))) {}
  Expr(Vector3 vector) : Expr(Constant(vector)) {}
  Expr(EntityId entity) : Expr(Constant(entity)) {}
  Expr(Uuid uuid) : Expr(Constant(uuid)) {}

  /// A tag known only by its CRC. Give its text instead, and plans and messages can show that.
  Expr(Tag tag) : Expr(Constant(tag)) {}

  /// A quoted literal: a Tag, unless its place wants a String or an enum.
  Expr(const std::string& text);
  Expr(std::string_view text) : Expr(std::string(text)) {}
  Expr(const char* text) : Expr(std::string(text)) {}

  explicit Expr(std::shared_ptr<const ExprData> data) : data_(std::move(data)) {}

  Expr x() const { return Component("x"); }
  Expr y() const { return Component("y"); }
  Expr z() const { return Component("z"); }

  /// `this is name`, of a machine, a rule set or a value of an enum.
  Expr Is(const std::string& name) const;

  /// `this in low..high`.
  Expr In(const Expr& low, const Expr& high) const;

  /// `?x in Enum`.
  Expr In(const Type& enumeration) const;

  const ExprData& data() const { return *data_; }

 private:
  static Expr Constant(const Value& value);
  static Expr Whole(std::string digits);
  static Expr Duration(std::chrono::microseconds time);
  Expr Component(const char* axis) const;

  std::shared_ptr<const ExprData> data_;
};

/// A name with any arguments. It serves as an expression, a step or a node, as far as what it names can.
class Call : public Expr {
 public:
  explicit Call(const std::string& name, std::vector<Expr> arguments = {});

  const std::string& name() const;
};

/// Any declared name, also one that is declared later or imported: `Named("Go")(next)`.
class Named : public Call {
 public:
  explicit Named(const std::string& name) : Call(name) {}

  template <class... Arguments>
  Call operator()(const Arguments&... arguments) const {
    return Call(name(), {Expr(arguments)...});
  }
};

/// A variable that a condition binds: `enemy[e.Bind()] && range(e) < 20`.
class Variable : public Expr {
 public:
  explicit Variable(const std::string& name);

  /// `?name`.
  Expr Bind() const;
};

/// Any number of declarations may list the same one.
class Parameter : public Expr {
 public:
  Parameter(const std::string& name, Type type) : Expr(Variable(name)), type_(std::move(type)) {}

  const Type& type() const { return type_; }

 private:
  Type type_;
};

/// `target = value`, `+=` or `-=`, as an entry's `Set`, `Add` and `Subtract` make it.
struct Write {
  enum class Kind : std::uint8_t { kSet, kAdd, kSubtract };

  Expr target;
  Kind kind;
  Expr value;
};

/// The type that holds a C++ type: any integer is an Int, and any real a Float.
template <class T>
inline constexpr ValueType kTypeFor = std::same_as<T, bool>    ? kBool
                                      : std::integral<T>       ? kInt
                                      : std::floating_point<T> ? kFloat
                                                               : kTypeOf<T>;

/// What may be written to a key of type T: a constant that fits, or an expression, which the checker judges.
template <class V, class T>
concept Fits =
    std::derived_from<V, Expr> || kTypeFor<V> == kTypeFor<T> || (kTypeFor<V> == kInt && kTypeFor<T> == kFloat) ||
    (kTypeFor<T> == kInt && std::convertible_to<V, std::chrono::duration<double>>) ||
    ((kTypeFor<T> == kTag || kTypeFor<T> == kString) && std::convertible_to<V, std::string_view>);

/// `key[indexes]`.
Expr Index(const std::string& key, std::vector<Expr> indexes);

/// A plain key or one entry of an indexed key, which holds a T.
template <class T>
class Entry : public Expr {
 public:
  explicit Entry(Expr target) : Expr(std::move(target)) {}

  Write Set(const Fits<T> auto& value) const { return {*this, Write::Kind::kSet, value}; }
  Write Add(const Fits<T> auto& value) const { return {*this, Write::Kind::kAdd, value}; }
  Write Subtract(const Fits<T> auto& value) const { return {*this, Write::Kind::kSubtract, value}; }
};

/// A key by its name. The builder returns one for each that it declares; make your own for an imported key.
template <class T>
class KeyName : public Entry<T> {
 public:
  explicit KeyName(const std::string& name) : Entry<T>(Call(name)), name_(name) {}

  const std::string& name() const { return name_; }
  Entry<T> operator[](const Expr& index) const { return (*this)(index); }

  /// For several indexes.
  template <class... Indexes>
  Entry<T> operator()(const Indexes&... indexes) const {
    return Entry<T>(Index(name_, {Expr(indexes)...}));
  }

 private:
  std::string name_;
};

// NOLINTEND(google-explicit-constructor)

Expr operator!(const Expr& operand);
Expr operator-(const Expr& operand);
Expr operator&&(const Expr& left, const Expr& right);
Expr operator||(const Expr& left, const Expr& right);
Expr operator==(const Expr& left, const Expr& right);
Expr operator!=(const Expr& left, const Expr& right);
Expr operator<(const Expr& left, const Expr& right);
Expr operator<=(const Expr& left, const Expr& right);
Expr operator>(const Expr& left, const Expr& right);
Expr operator>=(const Expr& left, const Expr& right);
Expr operator+(const Expr& left, const Expr& right);
Expr operator-(const Expr& left, const Expr& right);
Expr operator*(const Expr& left, const Expr& right);
Expr operator/(const Expr& left, const Expr& right);
Expr operator%(const Expr& left, const Expr& right);

// The language's own keys and functions.
inline KeyName<std::int64_t> Now() { return KeyName<std::int64_t>("now"); }
inline KeyName<std::int64_t> Roll() { return KeyName<std::int64_t>("roll"); }
inline Expr Min(const Expr& a, const Expr& b) { return Call("min", {a, b}); }
inline Expr Max(const Expr& a, const Expr& b) { return Call("max", {a, b}); }
inline Expr Abs(const Expr& a) { return Call("abs", {a}); }
inline Expr Clamp(const Expr& a, const Expr& low, const Expr& high) { return Call("clamp", {a, low, high}); }
inline Expr Sqrt(const Expr& a) { return Call("sqrt", {a}); }
inline Expr Floor(const Expr& a) { return Call("floor", {a}); }
inline Expr Ceil(const Expr& a) { return Call("ceil", {a}); }
inline Expr Round(const Expr& a) { return Call("round", {a}); }
inline Expr Vec(const Expr& x, const Expr& y, const Expr& z) { return Call("vec", {x, y, z}); }
inline Expr Length(const Expr& a) { return Call("length", {a}); }
inline Expr Distance(const Expr& a, const Expr& b) { return Call("distance", {a, b}); }
inline Expr Dot(const Expr& a, const Expr& b) { return Call("dot", {a, b}); }
inline Expr Cross(const Expr& a, const Expr& b) { return Call("cross", {a, b}); }
inline Expr Normalize(const Expr& a) { return Call("normalize", {a}); }
inline Expr Contains(const Expr& text, const Expr& part) { return Call("contains", {text, part}); }
inline Expr StartsWith(const Expr& text, const Expr& part) { return Call("starts_with", {text, part}); }
inline Expr EndsWith(const Expr& text, const Expr& part) { return Call("ends_with", {text, part}); }
inline Expr If(const Expr& condition, const Expr& yes, const Expr& no) { return Call("if", {condition, yes, no}); }
inline Expr Any(const Expr& query) { return Call("any", {query}); }
inline Expr Count(const Expr& query) { return Call("count", {query}); }
inline Expr All(const Expr& query, const Expr& condition) { return Call("all", {query, condition}); }
inline Expr Chance(const Expr& probability) { return Call("chance", {probability}); }
inline Expr TimeIn(const Named& machine) { return Call("time_in", {machine}); }

/// `weight: value`, of a `pick`.
struct Choice {
  Expr weight;
  Expr value;
};

Expr Pick(const std::vector<Choice>& choices);

}  // namespace htn::build
