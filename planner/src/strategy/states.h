// Every state that a search has reached, as a tree of differences, with one storage that moves between them.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "htn/domain/internal/machine.h"
#include "htn/domain/internal/successors.h"
#include "strategy/fingerprints.h"

namespace htn::strategy {

/// Equal states have one number. The first is 0.
using StateId = std::uint32_t;

class States {
 public:
  States(Storage& storage, std::span<const program::Milestone> milestones);
  States(const States&) = delete;
  States& operator=(const States&) = delete;

  /// Puts the storage back as it was.
  ~States() { Load(0); }

  /// Has the storage hold a state.
  void Load(StateId state) {
    if (state != current_ || !dirty_.empty()) Move(state);
  }

  /// The state after these writes to the one that was last loaded.
  StateId After(std::span<const program::RecordedWrite> writes);

  /// Calls `visit` with a number for each entry that may differ between the two states, and its value in `to`.
  template <class Visit>
  void ForChanges(StateId from, StateId to, Visit visit) {
    Load(to);
    ForFlips(from, to, [&](const Flip& flip) { visit(flip.entry, entries_[flip.entry].value[flip.word]); });
  }

  /// The weight of the milestones that do not hold.
  std::uint32_t Distance(StateId state) const { return states_[state].distance; }

  /// How many differences it has gone through.
  std::uint64_t work() const { return work_; }

  std::size_t size() const { return states_.size(); }
  std::size_t bytes() const {
    return BytesOf(entries_, rows_, flips_, states_) + entry_numbers_.bytes() + state_numbers_.bytes();
  }

 private:
  // An entry of a key that has been written.
  struct Tracked {
    const KeyInfo* key;
    Fingerprint print;
    Cell value;  // In the current state. The storage lags behind while it is dirty.
    std::uint32_t row;
    std::int32_t weight = 0;  // How much nearer a state is when this is true.
    bool dirty = false;
    Cell stored;
  };

  // Leads from a state's parent to it, and back.
  struct Flip {
    std::uint32_t entry;
    std::uint32_t word;
    Word bits;
  };

  struct State {
    Fingerprint print;
    StateId parent;
    std::uint32_t depth;
    std::uint32_t flips_end;  // They begin where those of the state before it end.
    std::uint32_t distance;
  };

  // Flips commute, so both ends simply climb until they meet.
  template <class Visit>
  void ForFlips(StateId deeper, StateId other, Visit visit) {
    for (; deeper != other; deeper = states_[deeper].parent) {
      if (states_[deeper].depth < states_[other].depth) std::swap(deeper, other);
      for (std::uint32_t at = states_[deeper - 1].flips_end; at < states_[deeper].flips_end; ++at) visit(flips_[at]);
      work_ += states_[deeper].flips_end - states_[deeper - 1].flips_end;
    }
  }

  std::uint32_t Track(std::uint32_t key, const Word* indexes);
  void Apply(const Flip& flip);
  void Move(StateId state);

  Storage& storage_;
  std::vector<Tracked> entries_;
  std::vector<Word> rows_;
  std::vector<std::uint32_t> dirty_;
  std::vector<Flip> flips_;
  std::vector<State> states_;
  FingerprintMap entry_numbers_;
  FingerprintMap state_numbers_;
  StateId current_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace htn::strategy
