#include "htn/worldstate/internal/string_pool.h"

#include <algorithm>

namespace htn {
namespace {

std::size_t BytesOf(std::string_view text) { return text.size() + 2 * sizeof(std::string); }

}  // namespace

Word StringPool::Intern(std::string_view text) {
  if (text.empty()) return 0;
  if (const auto found = texts_.find(text); found != texts_.end()) return WordOf(found->second.get());
  const auto owned = std::make_shared<const std::string>(text);
  texts_.emplace(*owned, owned);
  added_bytes_ += BytesOf(text);
  return WordOf(owned.get());
}

void StringPool::Keep(std::vector<Word> roots) {
  std::sort(roots.begin(), roots.end());
  absl::erase_if(texts_, [&](const auto& entry) {
    return !std::binary_search(roots.begin(), roots.end(), WordOf(entry.second.get()));
  });
  added_bytes_ = 0;
  kept_bytes_ = roots.size() * sizeof(Word);  // The next time will cost about as much.
  for (const auto& entry : texts_) kept_bytes_ += BytesOf(entry.first);
}

}  // namespace htn
