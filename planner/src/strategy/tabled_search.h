// One search, in one order, that remembers every task that it has begun.
//
// A *call* is a task with its arguments, begun in one state. Its *answers* are the states in which it can end, and each
// of its *callers* goes on with each answer, whichever is found first. A method's last task needs no call of its own:
// it ends where its method does, so a recursion at the tail is a plain search of a graph.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "strategy/agenda.h"
#include "strategy/evaluator.h"

namespace htn::strategy {

class TabledSearch {
 public:
  TabledSearch(Evaluator& evaluator, const Order& order, std::uint32_t task, std::span<const Word> arguments);

  /// Whether it has found every answer.
  bool exhausted() const { return agenda_.empty(); }

  /// Does one job. True if that found a new answer for the whole task.
  bool Advance();

  /// Of the newest such answer.
  StateId end_state() const { return answers_[calls_[0].last_answer].state; }

  /// Of that answer too. Empty if it is too long: the tables share what repeats, so it can be far larger than they are.
  std::optional<program::Script> script(std::size_t most_words) const;

  std::size_t bytes() const {
    return BytesOf(frames_, calls_, callers_, answers_, expansions_, traces_) + seen_.bytes() + agenda_.bytes();
  }

 private:
  // Where a decomposition has got to.
  struct Position {
    std::uint32_t call;  // The one that it answers.
    StateId state;
    std::uint32_t trace;
    StateId turn_state;  // Where the present turn of a recursion began.
    std::uint32_t penalty;
  };

  struct Call {
    std::uint32_t last_caller = kNoId;
    std::uint32_t last_answer = kNoId;
    std::uint32_t answer_count = 0;
    std::uint32_t work_after = 0;  // For its first caller, to the end of the whole task.
  };

  struct Caller {
    std::uint32_t step;
    std::uint32_t frame;
    Position position;
    std::uint32_t previous;
  };

  struct Answer {
    StateId state;
    std::uint32_t trace;
    std::uint32_t previous;
  };

  // A task whose methods and bindings are being tried.
  struct Expansion {
    Position position;
    std::uint32_t task;
    std::uint32_t frame;
    std::uint32_t methods_done : 31;
    std::uint32_t is_binding : 1;
  };

  // The decomposition so far within one call: a method with its frame, or else the trace of an answer, after
  // `previous`.
  struct Trace {
    std::uint32_t previous;
    std::uint32_t method;
    std::uint32_t frame_or_trace;
  };

  void OrderMethods();
  std::uint32_t SurplusOf(std::uint32_t call) const;
  Word CostOf(const Job& job) const;
  void Schedule(Job job);
  void Begin(std::uint32_t task, std::span<const Word> arguments, const Position& position);
  void Expand(std::uint32_t id);
  void ScheduleRest(std::uint32_t id);
  void ScheduleRanked(std::uint32_t id, std::uint32_t method);
  std::uint32_t Choose(const Expansion& expansion, std::uint32_t method);
  void Try(const Expansion& expansion, std::uint32_t method);
  void Enter(std::uint32_t trace, Position position);
  void Run(std::uint32_t step, std::uint32_t frame, Position position);
  void CallTask(std::uint32_t step, std::uint32_t frame, Position position);
  void BeginTurn(Position& position);
  void Finish(const Position& position);

  Evaluator& evaluator_;
  const Successors& code_;
  Order order_;
  std::vector<std::uint32_t> methods_;  // Each task's, in the order in which they are tried.
  Agenda agenda_;
  FingerprintMap seen_;
  std::vector<Word> frames_;
  std::vector<Call> calls_;
  std::vector<Caller> callers_;
  std::vector<Answer> answers_;
  std::vector<Expansion> expansions_;
  std::vector<Trace> traces_;
};

}  // namespace htn::strategy
