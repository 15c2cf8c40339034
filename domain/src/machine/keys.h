// Instructions that read indexed keys and externs, and that simulate writes.
#pragma once

#include <array>

#include "machine/cpu.h"

namespace htn::program {

/// The entry at the one index `a`.
template <std::uint32_t kWidth>
HTN_INLINE const Word* Cpu::FindEntry() const {
  return Table().FinderOf<kWidth>()(Get<Word>(pc->a));
}

HTN_INSTRUCTION(GetEntry) { Give(*FindEntry<1>()); }
HTN_INSTRUCTION(GetEntry2) { Give(FromWords<Cell>(FindEntry<2>())); }
HTN_INSTRUCTION(EntryDistance) { Give(Distance(FromWords<Vector3>(FindEntry<2>()), Get<Vector3>(pc->b))); }

#define HTN_COMPARE_ENTRY(name, T, outcome) \
  HTN_INSTRUCTION(name) { Branch(Formula<Opcode::k##name>::Of(FromWords<T>(FindEntry<1>()), Get<T>(pc->b))); }
HTN_ENTRY_COMPARISONS(HTN_COMPARE_ENTRY)
#undef HTN_COMPARE_ENTRY

/// In these and the writes below, the list is the indexes.
HTN_INSTRUCTION(GetRow) {
  ReadList(m.row_.data());
  const Word* value = Table().Find(m.row_.data());
  Word* result = m.At(pc->c);
  result[0] = value[0];
  if (Table().width() == 2) result[1] = value[1];
  Skip(ListBytes());
}
HTN_INSTRUCTION(TestRow) {
  ReadList(m.row_.data());
  Branch(*Table().Find(m.row_.data()) != 0, ListBytes());
}

/// Extern `a`, with the list as its arguments.
HTN_INSTRUCTION(CallExtern) {
  ReadList(m.row_.data());
  m.CallExtern(*pc, m.row_.data()) ? Skip(ListBytes()) : Stop(Halt::kProblem);
}

/// Gives a shared key's String the life of the agent's own.
HTN_INSTRUCTION(KeepText) { Give(m.own_->MakeStrings().Intern(Get<std::string_view>(pc->a))); }

/// `a` is about to be stored in key `number`; `flag` says that it is a Vector3.
HTN_INSTRUCTION(RefuseNan) {
  if (pc->flag != 0 ? HoldsNan(Get<Vector3>(pc->a)) : HoldsNan(Get<float>(pc->a))) [[unlikely]] {
    m.NanFault(*pc);
    return Stop(Halt::kProblem);
  }
  ++pc;
}

/// These store `a` in the plain key at `c`.
HTN_INSTRUCTION(Set) {
  Overwrite(pc->c, Get<Word>(pc->a));
  ++pc;
}
HTN_INSTRUCTION(Set2) {
  Overwrite(pc->c, Get<Word>(pc->a));
  Overwrite(Advance(pc->c, 1), Get<Word>(Advance(pc->a, 1)));
  ++pc;
}
HTN_INSTRUCTION(SetBit) {
  Overwrite(pc->c, (Get<Word>(pc->c) & ~(Word{1} << pc->flag)) | Get<Word>(pc->a) << pc->flag);
  ++pc;
}

/// Stores `a` in key `number`.
HTN_INSTRUCTION(SetRow) {
  ReadList(m.row_.data());
  trail = m.SetRow(m.own_->schema().keys()[pc->number], m.row_.data(), m.At(pc->a), trail);
  Skip(ListBytes());
}

template <int kChanges>
HTN_INLINE void Cpu::ChangeAll() {
  if (Apply<kChanges>(Payload<Change>())) Skip(kChanges * sizeof(Change));
}
HTN_INSTRUCTION(Change1) { ChangeAll<1>(); }
HTN_INSTRUCTION(Change2) { ChangeAll<2>(); }
HTN_INSTRUCTION(Change3) { ChangeAll<3>(); }

/// Notes that the assignment in `flag` of `a` to key `number` gives `c`.
HTN_INSTRUCTION(Record) {
  ReadList(m.row_.data());
  m.Record(*pc, m.row_.data());
  Skip(ListBytes());
}

}  // namespace htn::program
