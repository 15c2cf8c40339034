// What is known of the first state when a model is compiled for one problem.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "htn/worldstate/internal/word.h"

namespace htn {

/// The true entries of one Bool key whose indexes are Ints from 0 up.
struct KeyFacts {
  bool is_sort = false;    ///< It has one index and is never written: it says which objects are of a type.
  std::size_t count = 0;   ///< A repeated entry counts again.
  std::vector<Word> rows;  ///< The indexes of each entry.
};

/// By key. Empty when nothing is known.
using Facts = std::vector<KeyFacts>;

}  // namespace htn
