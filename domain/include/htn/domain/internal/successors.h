// The code with which a strategy takes a task apart one choice at a time.
//
// Each method here has a frame of its own: its task's parameters, then its bindings and their progress.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "htn/domain/internal/machine.h"

namespace htn::program {

/// A decomposition, parents first: for each task, the number of its method and then a word for each binding.
using Script = std::vector<Word>;

/// A value of an entry of a Bool key that a plan is thought to pass through, or to end with.
struct Milestone {
  std::uint32_t key;
  std::vector<Word> indexes;
  bool truth;
  std::uint32_t weight;
};

/// What a depth-first search asks of its host on coming to a task with a strategy, or under one.
struct Inquiry {
  const Domain& domain;
  Storage& state;
  std::uint32_t task;
  std::span<const Word> arguments;
  std::uint64_t answer;  ///< How many decompositions, each ending in another state, to pass over.
  Limits limits;
  bool has_rests;

  // The host fills in the rest.
  Halt halt = Halt::kProblem;
  Script script{};
  Problem problem{Problem::Kind::kFault, std::nullopt, "a task with a strategy cannot be planned here"};
  std::uint64_t steps = 0;  ///< It adds its own to these.
};

struct Successors {
  /// The work of a task that can never end.
  static constexpr std::uint32_t kEndless = 1 << 28;

  struct Step {
    std::uint32_t task = kNoId;  ///< Or else it is an action, or the method's `finally`.
    std::uint32_t action = kNoId;
    std::uint32_t method = 0;
    bool is_last = false;
    bool recurs = false;  ///< Whether its task can lead back to its method.
    bool writes = false;
    Entry code = kNoCode;  ///< False if the action cannot be taken. If it can, records its writes.
    Values arguments;
    std::vector<std::uint32_t> live_slots;  ///< Of a task: the words of the frame that later steps read.
    std::uint32_t work_after = 0;           ///< The fewest methods and actions that the later steps take.
  };

  struct Binding {
    std::uint32_t variable;
    std::uint32_t slot;
  };

  struct Method {
    Entry first = kNoCode;  ///< Puts the first binding in the frame, or is false.
    Entry next = kNoCode;   ///< The same for the one after it, in the same state. kNoCode if it binds nothing.
    Values rank;            ///< Its `by`.
    std::uint32_t frame_words = 0;
    std::uint32_t first_step = 0;
    std::uint32_t step_count = 0;
    std::uint32_t work = kEndless;
    bool decisive = false;
    std::vector<Binding> bindings;
  };

  struct Task {
    std::uint32_t first_method = 0;
    std::uint32_t method_count = 0;
    std::uint32_t parameter_words = 0;
    std::uint32_t frame_words = 0;
    std::uint32_t work = kEndless;  ///< The fewest methods and actions that it takes.
  };

  /// Numbered as the program's. Empty if no task has a strategy, and filled in only for the tasks under one.
  std::vector<Task> tasks;
  std::vector<Method> methods;
  std::vector<Step> steps;
};

}  // namespace htn::program
