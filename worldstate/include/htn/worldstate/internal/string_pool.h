// The owner of the text that packed Strings point at.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "htn/worldstate/internal/word.h"

namespace htn {

/// A copy of a pool keeps the same addresses alive.
class StringPool {
 public:
  Word Intern(std::string_view text);

  bool empty() const { return texts_.empty(); }

  template <class Visit>
  void ForEach(Visit visit) const {
    for (const auto& entry : texts_) visit(WordOf(entry.second.get()));
  }

  /// Whether enough has been added since the last `Keep` to pay for another, which will look at `root_count` words.
  bool WorthCollecting(std::size_t root_count) const { return added_bytes_ > kept_bytes_ + root_count * 8 + 4096; }

  /// Frees each text that none of these words points at. They may be of any type.
  void Keep(std::vector<Word> roots);

 private:
  absl::flat_hash_map<std::string_view, std::shared_ptr<const std::string>> texts_;
  std::size_t kept_bytes_ = 0;
  std::size_t added_bytes_ = 0;
};

}  // namespace htn
