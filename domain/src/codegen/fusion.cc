#include "codegen/fusion.h"

#include <algorithm>
#include <limits>

#include "check/fold.h"

namespace htn::codegen {
namespace {

using program::Test;

constexpr Word kAllBits = ~Word{0};

bool IsLiteral(const model::Expr& expr, int depth = 3) {
  using enum model::Op;
  return expr.op == kConstant ||
         (depth > 0 && (expr.op == kNegate || expr.op == kToFloat || expr.op == kVector) &&
          std::ranges::all_of(expr.operands, [&](const model::Expr& part) { return IsLiteral(part, depth - 1); }));
}

bool IsFixed(const model::Model& model, const model::Expr& expr, int depth) {
  using enum model::Op;
  if (IsLiteral(expr) || depth == 0) return IsLiteral(expr);
  if (expr.op == kDefinition)
    return expr.operands.empty() && IsFixed(model, model.definitions[expr.target].body, depth - 1);
  const bool calculates = expr.op == kAdd || expr.op == kSubtract || expr.op == kMultiply || expr.op == kDivide ||
                          expr.op == kNegate || expr.op == kToFloat;
  return calculates &&
         std::ranges::all_of(expr.operands, [&](const model::Expr& part) { return IsFixed(model, part, depth - 1); });
}

std::optional<Cell> Folded(Generator& generator, const model::Expr& expr) {
  const std::optional<Value> value = check::Fold(generator.model, expr).value;
  return value ? std::optional(generator.schema.Pack(*value, expr.type, &generator.program.strings)) : std::nullopt;
}

// The agent's own plain key of one word that `expr` reads.
const KeyInfo* PlainKeyOf(const Generator& generator, model::Op op, std::uint32_t id) {
  if (op != model::Op::kKey) return nullptr;
  const KeyInfo& key = generator.schema.keys()[id];
  return key.indexed() || key.shared || WidthOf(key.type.value) != 1 ? nullptr : &key;
}

// Ranges wrap around, so the words outside one are a range too.
std::optional<Test> Within(const KeyInfo& key, Word low, Word high, bool inside) {
  if (!inside) low = std::exchange(high, low - 1) + 1;
  if (high - low == kAllBits) return std::nullopt;
  return Test{key.slot * sizeof(Word), key.mask, low, high - low};
}

// Floats of one sign are ordered as their bits are, and a key never holds a NaN.
std::optional<Test> CompareFloat(const KeyInfo& key, bool above, bool or_equal, Word bits, bool wanted) {
  constexpr Word kSign = 0x80000000U;
  constexpr Word kInfinity = 0x7f800000U;
  const Word magnitude = bits & ~kSign;
  if (magnitude >= kInfinity) return std::nullopt;
  const bool negative = magnitude == 0 ? above == or_equal : (bits & kSign) != 0;
  const bool outward = above != negative;
  const Word sign = negative ? kSign : 0;
  return Within(key, sign | (magnitude + (outward == or_equal ? 0 : 1)), sign | kInfinity, outward == wanted);
}

std::optional<Test> CompareKey(const KeyInfo& key, model::Op op, bool swapped, Word constant, bool wanted) {
  using enum model::Op;
  const ValueType type = key.type.value;
  if (type == ValueType::kString || type == ValueType::kBool) return std::nullopt;
  if (op == kEqual || op == kNotEqual) {
    return type == ValueType::kFloat ? std::nullopt : Within(key, constant, constant, (op == kEqual) == wanted);
  }
  const bool above = (op == kGreater || op == kGreaterEqual) != swapped;
  const bool or_equal = op == kLessEqual || op == kGreaterEqual;
  if (type == ValueType::kFloat) return CompareFloat(key, above, or_equal, constant, wanted);
  const Word lowest = type == ValueType::kInt ? Word{1} << 63 : 0;
  return above == or_equal ? Within(key, constant, lowest - 1, above == wanted)
                           : Within(key, lowest, constant, above != wanted);
}

}  // namespace

std::optional<Cell> AsConstant(Generator& generator, const model::Expr& expr) {
  return IsLiteral(expr) ? Folded(generator, expr) : std::nullopt;
}

// A trace tells of each def that is read.
std::optional<Cell> AsFixed(Generator& generator, const model::Expr& expr) {
  return IsFixed(generator.model, expr, generator.traced() ? 0 : 6) ? Folded(generator, expr) : std::nullopt;
}

std::optional<Test> AsTest(Generator& generator, const model::Expr& expr, bool wanted) {
  using enum model::Op;
  const auto key_of = [&](const model::Expr& part) { return PlainKeyOf(generator, part.op, part.target); };
  if (generator.traced()) return std::nullopt;  // A fused test could not tell which key failed it.
  if (expr.op == kNot) return AsTest(generator, expr.operands[0], !wanted);
  if (const KeyInfo* key = key_of(expr)) return Test{key->slot * sizeof(Word), key->mask, wanted ? key->mask : 0, 0};
  if (expr.op >= kEqual && expr.op <= kGreaterEqual) {
    for (const bool swapped : {false, true}) {
      const KeyInfo* key = key_of(expr.operands[swapped ? 1 : 0]);
      const auto constant = key == nullptr ? std::nullopt : AsFixed(generator, expr.operands[swapped ? 0 : 1]);
      if (constant) return CompareKey(*key, expr.op, swapped, (*constant)[0], wanted);
    }
  }
  if (expr.op == kInRange && expr.operands[0].type.value == ValueType::kInt && key_of(expr.operands[0]) != nullptr) {
    const std::optional<Cell> low = AsFixed(generator, expr.operands[1]);
    const std::optional<Cell> high = AsFixed(generator, expr.operands[2]);
    if (low && high && FromWords<std::int64_t>(low->data()) <= FromWords<std::int64_t>(high->data())) {
      return Within(*key_of(expr.operands[0]), (*low)[0], (*high)[0], wanted);
    }
  }
  return std::nullopt;
}

void AddTest(std::vector<Test>& tests, const Test& test) {
  for (Test& other : std::span(tests).last(std::min(tests.size(), program::kMostTests))) {
    if (other.offset == test.offset && (other.mask & test.mask) == 0) {
      other.mask |= test.mask;
      other.low |= test.low;
      return;
    }
  }
  tests.push_back(test);
}

std::optional<program::Change> AsChange(Generator& generator, const model::Write& write) {
  const KeyInfo* key = PlainKeyOf(generator, model::Op::kKey, write.key);
  const std::optional<Cell> constant = key == nullptr ? std::nullopt : AsFixed(generator, write.value);
  if (!constant) return std::nullopt;
  const ValueType type = key->type.value;
  const Word offset = key->slot * sizeof(Word);
  const auto value = static_cast<std::int64_t>(type == ValueType::kBool ? (*constant)[0] * key->mask : (*constant)[0]);
  if (write.assignment == model::Assignment::kSet) {
    if (type == ValueType::kFloat && HoldsNan(FromWords<float>(constant->data()))) return std::nullopt;
    return program::Change{offset, ~key->mask, value};
  }
  if (type != ValueType::kInt || value == std::numeric_limits<std::int64_t>::min()) return std::nullopt;
  return program::Change{offset, kAllBits, write.assignment == model::Assignment::kAdd ? value : -value};
}

// Only a change that keeps every bit can overflow, so the others may move past one another.
void AddChange(std::vector<PlacedChange>& changes, const PlacedChange& added) {
  const std::size_t first = changes.size() - std::min(changes.size(), program::kMostChanges);
  for (std::size_t i = changes.size(); i > first; --i) {
    program::Change& other = changes[i - 1].change;
    if (other.offset != added.change.offset) continue;
    if (other.keep == kAllBits || added.change.keep == kAllBits) break;
    other.keep &= added.change.keep;
    other.add = static_cast<std::int64_t>(other.add & added.change.keep) | added.change.add;
    return;
  }
  changes.push_back(added);
}

}  // namespace htn::codegen
