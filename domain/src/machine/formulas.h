// The instructions that cannot fault, each defined once: it runs on one value, or on a column of candidates.
#pragma once

#include <algorithm>
#include <cmath>
#include <string_view>

#include "htn/domain/internal/instruction.h"
#include "htn/domain/internal/vector_maths.h"

// Each is a name, the types of `a` and `b`, and the result. One with a single operand has it in both.
// clang-format off
#define HTN_FORMULAS(X)                                                \
  X(Move, Word, Word, a)                                               \
  X(Move2, Cell, Cell, a)                                              \
  X(MinInt, std::int64_t, std::int64_t, std::min(a, b))                \
  X(MaxInt, std::int64_t, std::int64_t, std::max(a, b))                \
  X(AddFloat, float, float, a + b)                                     \
  X(SubtractFloat, float, float, a - b)                                \
  X(MultiplyFloat, float, float, a * b)                                \
  X(DivideFloat, float, float, a / b)                                  \
  X(RemainderFloat, float, float, std::fmod(a, b))                     \
  X(MinFloat, float, float, std::min(a, b))                            \
  X(MaxFloat, float, float, std::max(a, b))                            \
  X(AbsFloat, float, float, std::fabs(a))                              \
  X(NegateFloat, float, float, -a)                                     \
  X(Sqrt, float, float, std::sqrt(a))                                  \
  X(ToFloat, std::int64_t, Word, static_cast<float>(a))                \
  X(PackXY, Word, Word, a | b << 32)                                   \
  X(GetX, Vector3, Word, a.x)                                          \
  X(GetY, Vector3, Word, a.y)                                          \
  X(GetZ, Vector3, Word, a.z)                                          \
  X(AddVector, Vector3, Vector3, Sum(a, b))                            \
  X(SubtractVector, Vector3, Vector3, Difference(a, b))                \
  X(ScaleVector, Vector3, float, Scaled(a, b))                         \
  X(DivideVector, Vector3, float, Divided(a, b))                       \
  X(Length, Vector3, Word, Length(a))                                  \
  X(Distance, Vector3, Vector3, Distance(a, b))                        \
  X(Dot, Vector3, Vector3, Dot(a, b))                                  \
  X(Cross, Vector3, Vector3, Cross(a, b))                              \
  X(Normalize, Vector3, Word, Normalized(a))                           \
  X(FloorBelow, float, Word, FloorOfRange(a, false))                   \
  X(FloorUpTo, float, Word, FloorOfRange(a, true))

// Each is a name, the type of both operands, and the outcome.
#define HTN_COMPARISONS(X)                                             \
  X(EqualWord, Word, a == b)                                           \
  X(LessInt, std::int64_t, a < b)                                      \
  X(LessWord, Word, a < b)                                             \
  X(EqualFloat, float, a == b)                                         \
  X(LessFloat, float, a < b)                                           \
  X(LessEqualFloat, float, a <= b)                                     \
  X(EqualVector, Vector3, a == b)                                      \
  X(EqualUuid, Cell, a == b)                                           \
  X(EqualText, std::string_view, a == b)                               \
  X(LessText, std::string_view, a < b)                                 \
  X(Contains, std::string_view, a.find(b) != std::string_view::npos)   \
  X(StartsWith, std::string_view, a.starts_with(b))                    \
  X(EndsWith, std::string_view, a.ends_with(b))

// The same, where `a` is the entry of a table at that index.
#define HTN_ENTRY_COMPARISONS(X)                                       \
  X(EntryEqualWord, Word, a == b)                                      \
  X(EntryLessInt, std::int64_t, a < b)                                 \
  X(EntryGreaterInt, std::int64_t, a > b)                              \
  X(EntryLessFloat, float, a < b)                                      \
  X(EntryLessEqualFloat, float, a <= b)                                \
  X(EntryGreaterFloat, float, a > b)                                   \
  X(EntryGreaterEqualFloat, float, a >= b)                             \
  X(TestEntry, Word, a != 0)
// clang-format on

namespace htn::program {

template <Opcode kOpcode>
struct Formula;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HTN_DEFINE_FORMULA(name, A, B, result)                                          \
  template <>                                                                           \
  struct Formula<Opcode::k##name> {                                                     \
    using Left = A;                                                                     \
    using Right = B;                                                                    \
    [[gnu::always_inline]] static auto Of(A a, [[maybe_unused]] B b) { return result; } \
  };
#define HTN_DEFINE_COMPARISON(name, T, outcome) HTN_DEFINE_FORMULA(name, T, T, outcome)
// NOLINTEND(bugprone-macro-parentheses)
HTN_FORMULAS(HTN_DEFINE_FORMULA)
HTN_COMPARISONS(HTN_DEFINE_COMPARISON)
HTN_ENTRY_COMPARISONS(HTN_DEFINE_COMPARISON)
#undef HTN_DEFINE_COMPARISON
#undef HTN_DEFINE_FORMULA

template <class T>
inline constexpr std::uint32_t kWordsOf = sizeof(T) > sizeof(Word) && !std::is_same_v<T, std::string_view> ? 2 : 1;

template <class T>
[[gnu::always_inline]] inline void StoreWords(const T& value, Word* words) {
  const Cell cell = ToCell(value);
  words[0] = cell[0];
  if constexpr (kWordsOf<T> == 2) words[1] = cell[1];
}

}  // namespace htn::program
