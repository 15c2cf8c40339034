// The contract between an agent and the host's code. None of the host's callbacks may throw.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "htn/domain/model/model.h"
#include "htn/operators/arguments.h"
#include "htn/worldstate/world_state.h"

namespace htn {

namespace engine {
class Actor;
}

/// Names one begin of an operator by one agent. Never 0.
using Token = std::uint32_t;

/// What an operator answers. With kRunning it goes on until a later Tick, a `Complete` or an Abort ends it.
enum class Outcome : std::uint8_t { kFailure, kSuccess, kRunning };

/// Who asks an extern. During a search the state holds simulated values, and must not be written.
struct Query {
  const WorldState& state;
  EntityId entity;
  void* user_data = nullptr;
  Type result = {};  ///< As the extern is declared.
};

/// Who calls an operator or an event. A callback may write the state, complete operators, request a replan and destroy
/// the agent; none of that re-enters the tick.
class Call {
 public:
  /// For the engine.
  Call(engine::Actor& actor, const model::Signature* signature, Token token, std::uint32_t ticks)
      : actor_(&actor), signature_(signature), token_(token), ticks_(ticks) {}

  /// The operator's or event's name in the domain.
  std::string_view name() const;

  /// 0 for an event.
  Token token() const { return token_; }

  /// 0 in Begin, 1 in the first Tick, and so on.
  std::uint32_t ticks() const { return ticks_; }

  // As those of the agent that calls.
  WorldState& state() const;
  EntityId entity() const;
  void* user_data() const;
  void RequestReplan() const;

  /// Tells the agent's sink of an error in the host's code, and gives kFailure to return.
  Outcome Fail(std::string_view message) const;

  /// For the engine.
  engine::Actor& actor() const { return *actor_; }

 private:
  engine::Actor* actor_;
  const model::Signature* signature_;
  Token token_;
  std::uint32_t ticks_;
};

/// Work that the host does over any number of ticks. Every Begin has exactly one ending: an outcome other than kRunning
/// from Begin or Tick, a `Complete` with its token, or Abort. One object serves all agents.
class Operator {
 public:
  virtual ~Operator() = default;

  /// Starts the work. The call and the arguments last only until it returns.
  virtual Outcome Begin(Call& call, const Arguments& arguments) = 0;

  /// First comes on the tick after Begin.
  virtual Outcome Tick(Call& /*call*/) { return Outcome::kRunning; }

  /// Comes before the next operator's Begin, and never after a report.
  virtual void Abort(Call& /*call*/) {}

  /// Comes instead of Begin for an operator that was running when a snapshot was saved, with the token it had then.
  virtual Outcome Resume(Call& call, const Arguments& arguments) { return Begin(call, arguments); }
};

}  // namespace htn
