// Instructions that try bindings one at a time, and jump by `c` when none is left.
#pragma once

#include <cmath>

#include "machine/cpu.h"
#include "machine/ranking.h"

namespace htn::program {

/// Binds the variables at `a` to the next row of an ordering. Then come the operand of its position in the list, and
/// those of the given indexes. A position outlasts backtracking, which puts the list back as it was.
template <bool kOneIndex>
HTN_INLINE void Cpu::Bind(bool first) {
  const auto* operands = Payload<Operand>();
  if constexpr (!kOneIndex) ReadList(m.row_.data());
  Word* cursor = m.At(operands[0]);
  const Word position = first ? 0 : *cursor;
  const Ordering::List list =
      kOneIndex ? m.OneIndexList(pc, position, 1) : m.FindList(pc->number, m.row_.data() + 1, position, 1);
  if (position == list.count) {
    pc = Target();
    return;
  }
  *cursor = position + 1;
  const std::uint32_t width = kOneIndex ? 1 : pc->flag;
  Word* variables = m.At(pc->a);
  for (std::uint32_t i = 0; i < width; ++i) variables[i] = list.rows[position * width + i];
  Skip(kOneIndex ? sizeof(Word) : ListBytes());
}

/// A First is the Next that follows it, from the start of the list. An Entry has one variable and at most one given
/// index; a Row has `flag` variables.
HTN_INSTRUCTION(FirstEntry) {
  ++pc;
  Bind<true>(/*first=*/true);
}
HTN_INSTRUCTION(NextEntry) {
  if (!OutOfFuel()) Bind<true>(/*first=*/false);
}
HTN_INSTRUCTION(FirstRow) {
  ++pc;
  Bind<false>(/*first=*/true);
}
HTN_INSTRUCTION(NextRow) {
  if (!OutOfFuel()) Bind<false>(/*first=*/false);
}

/// In place of a First: has the Next that follows start at the first row that is not below `a`.
HTN_INSTRUCTION(Seek) { m.Seek(*pc++); }

/// A NextEntry that skips the rows which fail the `flag` column instructions that follow it. Between it and its First
/// stand the First's `flag` instructions, which work out again what the columns need and a choice does not keep.
HTN_INSTRUCTION(NextMatch) {
  if (!OutOfFuel()) pc = m.Match(pc, Get<Word>(*Payload<Operand>()));
}
HTN_INSTRUCTION(FirstMatch) { pc = m.Match(pc + 1 + pc->flag, 0); }

/// The same, where each of them is a kOwnEntryFilter.
HTN_INSTRUCTION(NextScan) {
  if (!OutOfFuel()) pc = m.Scan(pc, Get<Word>(*Payload<Operand>()));
}
HTN_INSTRUCTION(FirstScan) { pc = m.Scan(pc + 1 + pc->flag, 0); }

/// Runs the `flag` column instructions that follow on the batch of the list that starts at `position`, and gives `use`
/// its candidates and a bit for each that passed. Stays here if there is another batch.
template <class Use>
HTN_INLINE void Cpu::RunBatch(Word position, Use use) {
  const Ordering::List list = m.OneIndexList(pc, position, kBatchSize);
  if (const Word count = std::min<Word>(list.count - position, kBatchSize); count != 0)
    use(list.rows + position, m.RunColumns(pc, list.rows + position, count));
  if (position + kBatchSize >= list.count) [[likely]] {
    pc = Target();
  } else {
    *m.At(*Payload<Operand>()) = position + kBatchSize;
  }
}

/// Adds the number of matches to `a`.
HTN_INLINE void Cpu::CountBatch(Word position) {
  RunBatch(position, [&](const Word* /*candidates*/, Word passing) { *m.At(pc->a) += std::popcount(passing); });
}
HTN_INSTRUCTION(FirstCountBatch) {
  ++pc;
  CountBatch(0);
}
HTN_INSTRUCTION(NextCountBatch) {
  if (!OutOfFuel()) CountBatch(Get<Word>(*Payload<Operand>()));
}

/// Counts `a` up, unless it has reached `b`.
HTN_INSTRUCTION(NextNumber) {
  if (OutOfFuel()) return;
  Word* number = m.At(pc->a);
  if (*number == Get<Word>(pc->b)) {
    pc = Target();
    return;
  }
  ++*number;
  ++pc;
}

/// Starts to collect the candidates of a `by`, whose `Ranking` is at `a`.
HTN_INSTRUCTION(OpenRanking) {
  *m.At(pc->a) = m.ranking_top_;
  ++pc;
}

/// Adds the `number` variables at `b` as a candidate whose order is `a`, and jumps back for more.
template <class T>
HTN_INLINE void Cpu::Rank() {
  const std::uint32_t top = m.ranking_top_;
  const std::uint32_t count = pc->number;
  Word* candidate = m.RankingWithRoom(top + kCandidateHeader + count) + top;
  const Word* variables = m.At(pc->b);
  SetOrder(candidate, Get<T>(pc->a), top);
  for (std::uint32_t i = 0; i < count; ++i) candidate[kCandidateHeader + i] = variables[i];
  m.ranking_top_ = top + kCandidateHeader + count;
  pc = Target();
}
HTN_INSTRUCTION(RankInt) { Rank<std::int64_t>(); }
HTN_INSTRUCTION(RankFloat) { Rank<float>(); }

/// A Rank of the column `a` for each match.
template <class T>
HTN_INLINE void Cpu::RankBatch(Word position) {
  RunBatch(position, [&](const Word* candidates, Word passing) {
    constexpr std::uint32_t kStride = kCandidateHeader + 1;
    std::uint32_t top = m.ranking_top_;
    Word* ranking = m.RankingWithRoom(top + kBatchSize * kStride);
    for (const Word* orders = m.At(pc->a); passing != 0; passing &= passing - 1, top += kStride) {
      const int i = std::countr_zero(passing);
      SetOrder(ranking + top, FromWords<T>(orders + i), top);
      ranking[top + kCandidateHeader] = candidates[i];
    }
    m.ranking_top_ = top;
  });
}
HTN_INSTRUCTION(FirstIntBatch) {
  ++pc;
  RankBatch<std::int64_t>(0);
}
HTN_INSTRUCTION(NextIntBatch) {
  if (!OutOfFuel()) RankBatch<std::int64_t>(Get<Word>(*Payload<Operand>()));
}
HTN_INSTRUCTION(FirstFloatBatch) {
  ++pc;
  RankBatch<float>(0);
}
HTN_INSTRUCTION(NextFloatBatch) {
  if (!OutOfFuel()) RankBatch<float>(Get<Word>(*Payload<Operand>()));
}

HTN_INSTRUCTION(CloseRanking) {
  *m.At(pc->a) = std::bit_cast<Word>(Ranking{.begin = Get<std::uint32_t>(pc->a), .end = m.ranking_top_, .is_heap = 0});
  ++pc;
}

/// Binds the `number` variables at `b` to the best candidate that is left, and comes back on failure. `flag` says that
/// they are ordered by Floats.
HTN_INSTRUCTION(TakeBest) {
  auto ranking = std::bit_cast<Ranking>(Get<Word>(pc->a));
  bool found = false;
  if (pc->flag != 0 && ranking.end - ranking.begin <= kShortRanking && ranking.is_heap == 0) {
    found = TakeBestOfFewFloats(m.ranking_.data(), ranking, pc->number, m.At(pc->b));
  } else if (found = ranking.begin != ranking.end; found) {
    ranking = TakeBest(m.ranking_.data(), ranking, pc->number, m.At(pc->b));
    *m.At(pc->a) = std::bit_cast<Word>(ranking);
  }
  m.ranking_top_ = found ? ranking.end : ranking.begin;
  if (found) {
    PushChoice(pc++);
  } else {
    pc = Target();
  }
}

// Does a Settle, with the ranking's choice off the stack. The candidates still matter to a list of plans, or where
// steps may be refused.
HTN_INLINE bool Cpu::Settles() {
  if (m.listing_ || m.resting_ != 0 || m.guide_frames_ != nullptr) [[unlikely]]
    return false;
  m.ranking_top_ = Get<std::uint32_t>(pc->a);
  if (pc->flag == 0) PushChoice(Target());
  ++pc;
  return true;
}

/// Gives up the other candidates of the ranking at `a`, after which the search could only go the same way. A failure
/// then jumps, or with `flag` goes to an earlier choice.
HTN_INSTRUCTION(Settle) {
  --choices;
  if (!Settles()) ++choices, ++pc;
}

}  // namespace htn::program
