// Runs a guard's instructions over a batch of candidates at once, which spreads the cost of dispatch.
#include "machine/cpu.h"
#include "machine/formulas.h"

namespace htn::program {
namespace {

// An operand that is the same for every candidate has a stride of zero.
template <class T>
struct Column {
  [[gnu::always_inline]] T operator()(std::size_t i) const { return FromWords<T>(words + i * stride); }

  const Word* words;
  std::size_t stride;
};

template <class T>
[[gnu::always_inline]] inline Column<T> ColumnAt(const Word* words, Operand operand) {
  return {words, SpaceOf(operand) >= Space::kColumn ? kWordsOf<T> : 0};
}

template <class Compute>
[[gnu::always_inline]] inline void Fill(Word* out, std::size_t count, Compute compute) {
  std::size_t i = 0;
  do {
    StoreWords(compute(i), out + i * kWordsOf<decltype(compute(i))>);
  } while (++i != count);
}

// The candidates for which a comparison does not jump.
template <class Compare>
[[gnu::always_inline]] inline Word Passing(std::size_t count, bool jumps_when, Compare compare) {
  Word outcomes = 0;
  do {
    outcomes = outcomes * 2 + Word{compare(--count)};
  } while (count != 0);
  return jumps_when ? ~outcomes : outcomes;
}

}  // namespace

// Not inlined, so that the common filters below need none of its registers.
[[gnu::noinline]] Word Machine::RunColumn(const Instruction& code, std::size_t count) {
  const Word* left = At(code.a);
  const Word* right = At(code.b);
  const auto fill = [&](auto compute) {
    Fill(At(code.c), count, compute);
    return ~Word{0};
  };
  const auto entries = [&]<class T>(T /*type*/) {
    return [finder = TableAt(code.number).FinderOf<kWordsOf<T>>(),
            index = ColumnAt<Word>(left, code.a)](std::size_t i) { return FromWords<T>(finder(index(i))); };
  };
  switch (code.opcode) {
#define HTN_APPLIED(name, left_column)                                                               \
  [a = (left_column), b = ColumnAt<Formula<Opcode::k##name>::Right>(right, code.b)](std::size_t i) { \
    return Formula<Opcode::k##name>::Of(a(i), b(i));                                                 \
  }
#define HTN_LEFT(name) ColumnAt<Formula<Opcode::k##name>::Left>(left, code.a)
#define HTN_FILL(name, ...) \
  case Opcode::k##name:     \
    return fill(HTN_APPLIED(name, HTN_LEFT(name)));
#define HTN_FILTER(name, ...) \
  case Opcode::k##name:       \
    return Passing(count, code.flag != 0, HTN_APPLIED(name, HTN_LEFT(name)));
#define HTN_FILTER_ENTRIES(name, T, ...) \
  case Opcode::k##name:                  \
    return Passing(count, code.flag != 0, HTN_APPLIED(name, entries(T())));
    HTN_FORMULAS(HTN_FILL)
    HTN_COMPARISONS(HTN_FILTER)
    HTN_ENTRY_COMPARISONS(HTN_FILTER_ENTRIES)
#undef HTN_FILTER_ENTRIES
#undef HTN_FILTER
#undef HTN_FILL
#undef HTN_LEFT
#undef HTN_APPLIED
    case Opcode::kGetEntry:
      return fill(entries(Word()));
    case Opcode::kGetEntry2:
      return fill(entries(Cell()));
    case Opcode::kEntryDistance:
      return fill([point = entries(Vector3()), from = ColumnAt<Vector3>(right, code.b)](std::size_t i) {
        return Distance(point(i), from(i));
      });
    default:
      __builtin_unreachable();
  }
}

HTN_INLINE Word Machine::RunColumnsInline(const Instruction* binder, const Word* candidates, std::size_t count) {
  SetBase(Space::kCandidate, candidates);
  Word passing = ~Word{0} >> (64 - count);
  for (const Instruction *code = ColumnsOf(binder), *end = code + binder->flag; code != end && passing != 0; ++code) {
    if (code->c != kOwnEntryFilter || !TableAt(code->number).is_dense()) {
      passing &= RunColumn(*code, count);
      continue;
    }
    const auto find = TableAt(code->number).BranchlessFinder();
    switch (code->opcode) {
#define HTN_FILTER(name, T, ...)                                                                   \
  case Opcode::k##name:                                                                            \
    passing &= Passing(count, code->flag != 0, [&, b = FromWords<T>(At(code->b))](std::size_t i) { \
      return Formula<Opcode::k##name>::Of(FromWords<T>(find(candidates[i])), b);                   \
    });                                                                                            \
    break;
      HTN_ENTRY_COMPARISONS(HTN_FILTER)
#undef HTN_FILTER
      default:
        __builtin_unreachable();
    }
  }
  return passing;
}

Word Machine::RunColumns(const Instruction* binder, const Word* candidates, std::size_t count) {
  return RunColumnsInline(binder, candidates, count);
}

// The cursor holds the end of the last batch, and a bit for each row of that which passed and has not been tried. The
// batches are short, because the first match is often the only one that is wanted.
const Instruction* Machine::Match(const Instruction* match, Word cursor) {
  constexpr std::uint32_t kShortBatch = 16;
  Word end = cursor >> 32;
  auto passing = static_cast<std::uint32_t>(cursor);
  const Ordering::List list = OneIndexList(match, passing == 0 ? end : end - kShortBatch, kShortBatch);
  if (passing == 0 && end < list.count) {
    passing = RunColumnsInline(match, list.rows + end, std::min<Word>(list.count - end, kShortBatch));
    end += kShortBatch;
  }
  if (passing == 0 && end >= list.count) return TargetOf(match);
  *At(*reinterpret_cast<const Operand*>(match + 1)) = end << 32 | (passing & (passing - 1));
  if (passing == 0) return match;
  *At(match->a) = list.rows[end - kShortBatch + std::countr_zero(passing)];
  return ColumnsOf(match) + match->flag;
}

}  // namespace htn::program
