// The part of an agent's record that bodies work on.
#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <limits>
#include <memory>
#include <memory_resource>
#include <optional>
#include <vector>

#include "htn/operators/internal/bindings.h"
#include "htn/operators/internal/inbox.h"
#include "htn/operators/internal/rests.h"
#include "htn/operators/internal/tap.h"
#include "htn/operators/notice.h"

namespace htn::engine {

/// What every actor of one domain shares.
struct Environment {
  std::shared_ptr<const Domain> domain;
  const program::Program& program;
  Bindings bindings;
  Sink sink;
  StateChangeCallback on_state_change;
  std::pmr::memory_resource* memory;
  std::uint32_t now_slot;
  std::uint32_t status_slot;  ///< Where the nodes' last answers follow the state's words, two bits for each.
  std::vector<std::uint32_t> status_numbers;  ///< Which of those each node has.
  Tap* (*tap_of)(const Actor&) = nullptr;
};

/// An operator between its begin and its ending.
struct Activation {
  Token token;
  std::uint32_t id;
  std::uint32_t ticks;
  Outcome report;
};

struct RememberedChange {
  std::uint32_t machine;
  std::uint32_t from;  ///< kNoId at the start.
  std::uint32_t to;
  std::int64_t at;
};

/// What outlasts a run of a body. Most actors never need it.
struct Memories {
  explicit Memories(std::pmr::memory_resource* memory)
      : rests(memory), stamps(1, 1, {kNoStamp, 0}, memory), changes(memory) {}

  static constexpr Word kNoStamp = ~Word{0};

  Rests rests;
  RowMap stamps;  ///< By place: when a tree last looked, or when a cooldown ends.
  std::pmr::vector<RememberedChange> changes;
};

class Actor : public WorldState {
 public:
  /// A time that has always come.
  static constexpr std::int64_t kAtOnce = std::numeric_limits<std::int64_t>::min();

  Actor(const Actor&) = delete;
  Actor& operator=(const Actor&) = delete;

  const Domain& domain() const { return *environment->domain; }
  EntityId entity() const { return entity_id; }
  void* user_data() const { return host_data; }
  std::int64_t now() const { return static_cast<std::int64_t>(storage_.words()[environment->now_slot]); }

  void Report(Token token, bool success) { inbox.Post({token, success}); }
  void RequestReplan() {
    replan_requested = true;
    wake_at = kAtOnce;
  }
  void Notify(const Problem& problem) const;
  void Warn(std::string message) const { Notify({Problem::Kind::kWarning, std::nullopt, std::move(message)}); }

  /// Matches the reports that have come in with their operators. Says whether there were any.
  bool TakeReports() {
    if (inbox.empty() && !tapped) [[likely]]
      return false;
    bool any = tapped && tap()->LooksForReports();
    for (Inbox::Report report{}; inbox.Take(report); any = true) Accept(report);
    return any;
  }
  void DiscardReports() {
    for (Inbox::Report report{}; inbox.Take(report);) {
    }
  }
  void Accept(Inbox::Report report);
  Activation* Find(Token token) {
    for (Activation& activation : activations) {
      if (activation.token == token) return &activation;
    }
    return nullptr;
  }
  Token NewToken() {
    do {
      ++last_token;
    } while (last_token == 0 || Find(last_token) != nullptr);
    return last_token;
  }
  void Forget(Activation* activation) {
    *activation = activations.back();
    activations.pop_back();
  }

  Memories& MakeMemories();

  /// Null unless it is being recorded or replayed.
  Tap* tap() const { return tapped ? environment->tap_of(*this) : nullptr; }

  /// A node's last answer. Empty if it is idle, because it never ran or was aborted.
  std::optional<Outcome> AnswerOf(std::uint32_t node) const {
    const unsigned status = StatusOf(node);
    return status == 0 ? std::nullopt : std::optional(static_cast<Outcome>(status - 1));
  }
  void SetAnswer(std::uint32_t node, Outcome answer) { SetStatus(node, static_cast<unsigned>(answer) + 1); }
  void SetIdle(std::uint32_t node) { SetStatus(node, 0); }

  /// The same as it is stored and saved: an Outcome plus one, or zero.
  unsigned StatusOf(std::uint32_t node) const {
    const std::uint32_t number = environment->status_numbers[node];
    return storage_.words()[environment->status_slot + number / 32] >> (number % 32 * 2) & 3;
  }
  void SetStatus(std::uint32_t node, unsigned status) {
    const std::uint32_t number = environment->status_numbers[node];
    Word& word = storage_.words()[environment->status_slot + number / 32];
    word = (word & ~(Word{3} << (number % 32 * 2))) | Word{status} << (number % 32 * 2);
  }

  /// Has every write go to the hooks, or only those to `bits`. Gives what was watched before.
  Word Watch(Word bits) { return std::exchange(watched_, bits); }
  void BumpRevision(std::uint64_t writes) { revision_ += writes; }

  const Environment* environment;
  std::int64_t wake_at = kAtOnce;  ///< Until then, and while no news or report comes, a tick decides nothing.
  Inbox inbox;
  absl::InlinedVector<Activation, 1> activations;
  Memories* memories = nullptr;
  EntityId entity_id;
  void* host_data = nullptr;
  Token last_token = 0;
  bool replan_requested : 1 = false;
  bool asking_extern : 1 = false;
  bool tapped : 1 = false;
  bool deferring : 1 = false;  ///< One of its calls waits for the main thread, so the later ones must too.
  bool stopping : 1 = false;   ///< A callback has reset or destroyed it, so nothing more begins.

 protected:
  Actor(const Environment& shared, Storage storage, const Hooks* hooks)
      : WorldState(std::move(storage), hooks), environment(&shared) {}
  ~Actor() { ForgetMemories(); }

  void ForgetMemories();
};

}  // namespace htn::engine
