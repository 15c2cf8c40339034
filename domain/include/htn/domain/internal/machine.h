// The evaluator of conditions, values, writes and searches.
#pragma once

#include <absl/status/statusor.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>

#include "htn/domain/domain.h"
#include "htn/domain/problem.h"
#include "htn/worldstate/internal/storage.h"

namespace htn::program {

struct Inquiry;

/// What running code may ask of the outside.
class MachineHost {
 public:
  virtual absl::StatusOr<Value> CallExtern(std::uint32_t id, const Word* arguments) = 0;
  virtual bool IsResting(std::uint32_t /*action*/, const Word* /*arguments*/) { return false; }
  virtual bool IsCooling(std::uint32_t /*node*/) { return false; }
  virtual void Solve(Inquiry& /*inquiry*/) {}

 protected:
  ~MachineHost() = default;
};

/// How a run ended. A search that found a plan is kTrue. Only a peek answers kRunning.
enum class Halt : std::uint8_t { kFalse, kTrue, kRunning, kSuspended, kProblem };

inline constexpr std::uint64_t kNoBudget = std::numeric_limits<std::uint64_t>::max();

/// A write that was simulated, for its caller to make.
struct RecordedWrite {
  std::uint32_t key = 0;
  model::Assignment assignment = model::Assignment::kSet;
  Cell operand{};
  Cell result{};
  std::array<Word, kMaxIndexes> indexes{};
};

/// Scratch memory for one run at a time. It works on a state in place and keeps a trail of what it changed, with a
/// stack of choices and an array of frames as a Prolog machine has. Once warm it does not allocate.
class Machine {
 public:
  Machine(const Domain& domain, const Limits& limits, std::pmr::memory_resource* memory);

  /// Says what the next runs work on.
  void Attach(Storage& own, Storage& shared, MachineHost& host) {
    own_ = &own;
    shared_ = &shared;
    host_ = &host;
    restores_by_copy_ = false;
    SetBase(Space::kState, own.words());
    SetBase(Space::kShared, shared.words());
    tables_.Point(own.tables(), shared.tables());
    orderings_.Point(own.orderings(), shared.orderings());
  }

  /// A bit for each resting action, at its number modulo 64.
  void set_resting(Word bits) { resting_ = bits; }

  /// Externs' answers are remembered until this is called.
  void ForgetExterns() {
    if (!asked_externs_.empty()) ClearAnswers();
  }

  /// Runs a routine. Its writes stay simulated until `Undo`.
  Halt Evaluate(Entry entry, Word* frame);

  /// Runs the values' code and copies them out. False on a problem.
  bool Evaluate(const Values& values, Word* frame, Word* out);
  void Gather(const Values& values, Word* out) const;

  /// What the routines since the last `Undo` recorded. It stays until the next one records.
  std::span<const RecordedWrite> recorded() const { return recorded_; }

  /// Takes back every simulated write.
  void Undo() {
    recording_ = false;
    if (std::exchange(restores_by_copy_, false)) {
      std::memcpy(At(0), starting_words_.data(), copied_bytes_);
      trail_top_ = trail_.data();
    } else if (trail_top_ != trail_.data()) {
      UndoAll();
    }
  }

  /// Takes them back in a copy of the attached storage, which holds the shared keys too, and not in the original.
  void UndoIn(Storage& copy);

  /// Prepares a search that starts with these frames. The words after them, up to `frame_words`, are the caller's to
  /// fill in.
  Word* LoadFrames(std::span<const Word> frames, std::uint32_t frame_words) {
    if (frame_words + room_ > frames_.size()) [[unlikely]]
      GrowFrames(frame_words);
    std::copy(frames.begin(), frames.end(), frames_.begin());
    frames_top_ = frame_words;
    steps_top_ = steps_.data();
    return frames_.data();
  }
  void AddStep(Place step) { *steps_top_++ = std::bit_cast<Word>(step); }
  void StartSearch(Entry entry, std::uint32_t frame) {
    restores_by_copy_ = copied_bytes_ != 0 && trail_top_ == trail_.data();
    if (restores_by_copy_) std::memcpy(starting_words_.data(), At(0), copied_bytes_);
    pc_ = CodeAt(entry);
    frame_ = frame;
    SetBase(Space::kFrame, frames_.data() + frame);
    choices_top_ = choices_.data();
    returns_top_ = returns_.data();
    ranking_top_ = 0;
    steps_taken_ = 0;
    checkpoint_ = first_checkpoint_;
    paused_ = listing_ = false;
    searching_ = true;
    guide_frames_ = nullptr;
    scripted_ = {};
  }

  /// Has the search that was just started accept only these steps, with any Floats and Vector3s. That tells whether a
  /// plan still works, at about the cost of its length.
  void Guide(const Word* frames, std::span<const Word> steps) {
    guide_frames_ = frames;
    guide_steps_ = steps;
  }

  /// Goes on for at most `budget` steps.
  Halt Search(std::uint64_t budget) { return program_->cost_registers == 0 ? Drive(budget) : DriveWithCosts(budget); }

  /// Has the search that was just started try cheaper decompositions first, as far as the end of `frame`. Once it has
  /// one, it looks for a cheaper only until `budget` steps have passed.
  void Minimise(std::uint32_t frame, std::uint64_t budget);
  static constexpr std::uint32_t kWholePlan = kNoId;

  /// Of the plan that was just found by minimising kWholePlan, before `Undo`.
  double cost() const { return CostAt(kCostSpent); }
  bool cut_short() const { return program_->cost_registers != 0 && survey_.cut_short; }

  /// Has the search that was just started keep the choices that can only lead to other plans, for `Reject`.
  void ListPlans() { listing_ = true; }

  /// Has the search go on as if the plan that it has just found had failed.
  void Reject();

  std::span<Word> frames() { return {frames_.data(), frames_top_}; }
  std::span<const Word> steps() const { return {steps_.data(), steps_top_}; }
  bool paused() const { return paused_; }
  std::uint64_t steps_taken() const { return steps_taken_ + scripted_.steps; }
  const Problem& problem() const { return problem_; }

 private:
  friend struct Cpu;

  // An extern's answer that happens to be this, or that comes after so many others, is merely asked for again.
  static constexpr Cell kUnanswered{0x9e3779b97f4a7c15U, 0x9e3779b97f4a7c15U};
  static constexpr std::size_t kMostAnswers = 1 << 16;

  // `location` is an operand; or, with these low bits, the indexed key that the entries beneath it belong to.
  static constexpr Word kRowLocation = 7;
  struct TrailEntry {
    Word location;
    Word old;
  };

  struct Choice {
    const Instruction* alternative;
    TrailEntry* trail_top;
    Word* steps_top;
    std::uint32_t frame;
    std::uint32_t frames_top;
  };

  // The search for the lowest cost that is under way. Backtracking does not restore it.
  struct Survey {
    double best = 0;
    std::uint64_t deadline = 0;
    std::size_t choice = 0;
    std::uint32_t ranking_top = 0;
    bool found = false;
    bool cut_short = false;
  };

  // The agent's own tables or orderings, and from kFirstShared on the shared keys'.
  template <class T>
  class Numbered {
   public:
    void Point(T* own, T* shared) {
      origins_ = {reinterpret_cast<std::uintptr_t>(own),
                  reinterpret_cast<std::uintptr_t>(shared) - kFirstShared * sizeof(T)};
    }
    T& operator[](std::size_t number) const {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      return *reinterpret_cast<T*>(origins_[number / kFirstShared] + number * sizeof(T));
    }

   private:
    std::array<std::uintptr_t, 2> origins_{};
  };

  void SetBase(Space space, const Word* words) {
    bases_[static_cast<int>(space)] = reinterpret_cast<std::uintptr_t>(words) - static_cast<int>(space);
  }
  Word* At(Operand operand) const {
    return reinterpret_cast<Word*>(bases_[operand & 7] + operand);  // NOLINT(performance-no-int-to-ptr)
  }
  const Instruction* CodeAt(Entry entry) const { return reinterpret_cast<const Instruction*>(code_ + entry); }

  const RowMap& TableAt(std::uint32_t number) const { return tables_[number]; }

  void Execute();
  Halt Drive(std::uint64_t budget) {
    const std::uint64_t granted = RunToCheckpoint(budget);
    return halt_ != Halt::kSuspended ? halt_ : DriveOn(budget, granted);
  }
  std::uint64_t RunToCheckpoint(std::uint64_t budget) {
    const std::uint64_t granted = std::min(budget, checkpoint_ - steps_taken_);
    fuel_ = static_cast<std::int64_t>(granted);
    Execute();
    steps_taken_ += granted - fuel_;
    return granted;
  }
  Halt DriveOn(std::uint64_t budget, std::uint64_t granted);
  Halt DriveWithCosts(std::uint64_t budget);
  bool Weigh();
  bool AcceptsCost();
  void BeginSurvey();
  void BeginPass();
  void EndPass();
  void SaveCostRegister(CostRegister which, Word value);
  Word& CostWord(CostRegister which) const { return *At(Advance(program_->cost_registers, which)); }
  double CostAt(CostRegister which) const {
    return program_->cost_registers == 0 ? 0 : std::bit_cast<double>(CostWord(which));
  }
  void CostFault(const void* code, float cost);
  bool PassCheckpoint();
  void Reserve();
  void UndoAll();

  // Gives the new top of the trail.
  TrailEntry* UndoEntry(TrailEntry* entry) {
    if ((entry->location & 7) == kRowLocation) [[unlikely]]
      return UndoRow(entry);
    *At(entry->location) = entry->old;
    return entry;
  }
  TrailEntry* UndoRow(TrailEntry* entry);
  TrailEntry* SetRow(const KeyInfo& key, const Word* row, const Word* value, TrailEntry* top);
  void Record(const Instruction& instruction, const Word* row);
  bool CallExtern(const Instruction& instruction, const Word* arguments);
  void ClearAnswers();
  Halt Inquire(std::uint32_t task, const Word* frame, Word answer);
  const Instruction* FollowScript();
  bool RefusesStep(std::uint32_t site, const Word* steps_top);
  bool HasActionStep(const Word* steps_top) const;
  Ordering::List OneIndexList(const Instruction* binder, Word position, Word wanted);
  Ordering::List FindList(std::uint32_t number, const Word* given, Word position, Word wanted);
  const Instruction* Scan(const Instruction* scan, Word cursor);
  [[gnu::noinline]] const Instruction* Match(const Instruction* match, Word cursor);
  Word RunColumns(const Instruction* binder, const Word* candidates, std::size_t count);
  Word RunColumnsInline(const Instruction* binder, const Word* candidates, std::size_t count);
  Word RunColumn(const Instruction& code, std::size_t count);
  const Instruction* ScoreNearest(const Instruction* nearest);
  const Instruction* ScoreAnyList(const Instruction* nearest);
  template <class Find>
  const Instruction* ScoreList(const Instruction* nearest, Ordering::List list, Find find);
  const Instruction* TakeNearest(const Instruction* take, Word score, const Word* stack, Word stretch);
  const Instruction* TakeNextNearest(const Instruction* take);
  void Seek(const Instruction& seek);
  void GrowFrames(std::size_t words);
  Word* RankingWithRoom(std::size_t words) {
    if (words > ranking_room_) [[unlikely]]
      GrowRanking(words);
    return ranking_.data();
  }
  void GrowRanking(std::size_t words);
  void Fault(const void* code, std::string message);
  void ArithmeticFault(const void* code, std::int64_t left, char sign, std::int64_t right);
  void RangeFault(const void* code, float value);
  void NanFault(const Instruction& instruction);
  void ReachLimit(const std::string& limit);
  void ReachDepthLimit(std::uint32_t site, std::uint32_t frame);

  std::array<std::uintptr_t, 8> bases_{};  // Each less its space's number, which an operand adds back.
  Numbered<RowMap> tables_;
  Numbered<Ordering> orderings_;
  const Word* code_;
  const Entry* resume_;

  // The registers, between two calls of Execute.
  const Instruction* pc_ = nullptr;
  std::uint32_t frame_ = 0;
  std::uint32_t frames_top_ = 0;
  TrailEntry* trail_top_ = nullptr;
  Word* steps_top_ = nullptr;
  Choice* choices_top_ = nullptr;
  std::int64_t fuel_ = 0;

  const Instruction** returns_top_ = nullptr;
  std::uint32_t ranking_top_ = 0;
  std::size_t ranking_room_ = 0;
  Standing standing_{};
  Word resting_ = 0;
  const Word* guide_frames_ = nullptr;
  std::span<const Word> guide_steps_;
  Halt halt_ = Halt::kFalse;
  bool paused_ = false;
  bool listing_ = false;
  bool searching_ = false;
  bool recording_ = false;

  // Limits and room are checked once in `interval_` steps, and the stacks have room for that many bursts.
  std::uint32_t interval_;
  std::size_t room_;
  std::uint64_t steps_taken_ = 0;
  std::uint64_t checkpoint_ = 0;
  std::uint64_t first_checkpoint_;
  Limits limits_;

  const Domain* domain_;
  const Program* program_;
  Storage* own_ = nullptr;
  Storage* shared_ = nullptr;
  MachineHost* host_ = nullptr;
  std::pmr::vector<Word> frames_;
  std::pmr::vector<Word> steps_;
  std::pmr::vector<TrailEntry> trail_;
  std::pmr::vector<Choice> choices_;
  std::pmr::vector<Word> ranking_;
  std::pmr::vector<Word> temps_;
  std::pmr::vector<const Instruction*> returns_;
  std::pmr::vector<RecordedWrite> recorded_;
  std::pmr::vector<RowMap> answers_;
  std::pmr::vector<std::uint32_t> asked_externs_;
  std::array<Word, kMaxArgumentWords> row_{};
  Problem problem_;

  // A small state with no tables is put back whole after a search, which is quicker than a trail of unforeseeable
  // length.
  std::size_t copied_bytes_ = 0;
  bool restores_by_copy_ = false;
  std::array<Word, 32> starting_words_{};
  Survey survey_;
  Ordering::Window window_{};

  // The decomposition that a strategy last found, and how far the search has followed it.
  std::vector<Word> script_;
  struct {
    std::uint64_t words_left = 0;
    std::uint64_t steps = 0;  // Of all the strategies' searches so far.
  } scripted_;
};

}  // namespace htn::program
