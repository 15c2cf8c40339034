// Tries a short list's candidates one at a time, against filters that each compare its own entry with one value. For so
// few, stopping at the first match beats a batch.
#include "machine/cpu.h"

namespace htn::program {
namespace {

constexpr std::size_t kLongestScan = 8;

// Gives `use` the filter as a function of an entry.
template <class Use>
HTN_INLINE auto WithFilter(const Instruction& filter, const Word* other, Use use) {
  switch (filter.opcode) {
#define HTN_FILTER(name, T, ...)                                                             \
  case Opcode::k##name:                                                                      \
    return use([b = FromWords<T>(other), jumps_when = filter.flag != 0](const Word* entry) { \
      return Formula<Opcode::k##name>::Of(FromWords<T>(entry), b) != jumps_when;             \
    });
    HTN_ENTRY_COMPARISONS(HTN_FILTER)
#undef HTN_FILTER
    default:
      __builtin_unreachable();
  }
}

}  // namespace

// Its cursor is one of `Match`'s, with no bits left over.
const Instruction* Machine::Scan(const Instruction* scan, Word cursor) {
  const auto* operands = reinterpret_cast<const Operand*>(scan + 1);
  Ordering::List list{};
  if (!orderings_[scan->number].FindQuickly(*At(operands[1]), 1, list) || list.count > kLongestScan)
    return Match(scan, cursor);
  const Instruction* const first = ColumnsOf(scan);
  const Instruction* const end = first + scan->flag;
  const auto find = TableAt(first->number).FinderOf<1>();
  const Word* const other = At(first->b);
  for (Word position = cursor >> 32;; ++position) {
    WithFilter(*first, other, [&](auto passes) __attribute__((always_inline)) {
      while (position < list.count && !passes(find(list.rows[position]))) ++position;
    });
    if (position >= list.count) return TargetOf(scan);
    const Word candidate = list.rows[position];
    const Instruction* filter = first + 1;
    for (; filter != end; ++filter) {
      const Word* entry = TableAt(filter->number).FinderOf<1>()(candidate);
      if (!WithFilter(*filter, At(filter->b), [&](auto passes) { return passes(entry); })) break;
    }
    if (filter != end) continue;
    *At(operands[0]) = (position + 1) << 32;
    *At(scan->a) = candidate;
    return end;
  }
}

}  // namespace htn::program
