// What the generators of random domains share: dice, and the names that have been declared so far.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace htn::test {

using Strings = std::vector<std::string>;

/// Concatenates. Unlike a call's arguments, the parts are evaluated in order, so a seed means one text everywhere.
inline std::string Cat(std::initializer_list<std::string> parts) {
  std::string text;
  for (const std::string& part : parts) text += part;
  return text;
}

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  int Between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  bool Chance(int percent) { return Between(0, 99) < percent; }

  template <class T>
  T Pick(const std::vector<T>& choices) {
    return choices[engine_() % choices.size()];
  }
  std::string OneOf(const Strings& choices) { return Pick(choices); }

 private:
  std::mt19937_64 engine_;
};

/// Anything with a name. Types are spelt as in the language.
struct Symbol {
  std::string name;
  std::string type;    ///< Empty for what has no value.
  Strings parameters;  ///< The types of its parameters or indexes.
};
using Symbols = std::vector<Symbol>;

/// Each domain uses only some features, as a mix of all of them seldom goes deep into any.
struct Features {
  bool faults = false;
  bool clock = false;
  bool crowds = false;  ///< Dozens of entries in a table, and of candidates for a `by`.
  bool zero_durations = false;
  bool pauses = false;
  bool commits = false;
  bool recursion = false;
  bool behaviours = false;
  bool machines = false;
  bool decorators = false;  ///< Events, `parallel`, `repeat`, `cooldown` and `timeout`.
  bool clean_up = false;    ///< `on begin`, `on abort` and `finally`.
  bool margins = false;
  bool action_nodes = false;
  bool task_nodes = false;
  bool blocks = false;  ///< `optional` and `for`.
  bool scores = false;
  bool slots = false;
};

struct Vocabulary {
  explicit Vocabulary(std::uint64_t seed) : dice(seed) {}

  Dice dice;
  Features features;
  Strings types;
  std::map<std::string, Strings> literals;  ///< Only a few for each type, so that values often meet.
  Symbols keys;
  Strings switches;   ///< Plain Bool keys that many guards read and scripts often flip.
  Symbol candidates;  ///< A set, and a number for each member to rank them by.
  Symbol scores;
  Symbol places;  ///< Of the members, if there are Vector3s.
  Symbols externs;
  Symbols definitions;
  Symbols operators;
  Symbols events;
  Symbols behaviours;
  Symbols rule_sets;
  Symbols machines;
  Symbols actions;
  Symbols tasks;
  int variable_count = 0;
};

}  // namespace htn::test
