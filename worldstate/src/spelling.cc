#include "htn/worldstate/internal/spelling.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace htn {
namespace {

// How many letters must be added, dropped, changed or swapped with their neighbour. At most `limit`.
std::size_t EditDistance(std::string_view from, std::string_view to, std::size_t limit) {
  if (std::max(from.size(), to.size()) - std::min(from.size(), to.size()) >= limit) return limit;
  std::vector<std::size_t> two_above(to.size() + 1);
  std::vector<std::size_t> above(to.size() + 1);
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    std::swap(two_above, above);
    std::swap(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return std::min(row.back(), limit);
}

}  // namespace

std::string DidYouMean(std::string_view name, std::span<const std::string_view> candidates) {
  constexpr std::size_t kMostSlips = 3;
  const std::string lowered = absl::AsciiStrToLower(std::string(name));
  std::size_t nearest = std::min((name.size() + 1) / 3, kMostSlips) + 1;
  std::string suggestion;
  for (const std::string_view candidate : candidates) {
    const std::string other = absl::AsciiStrToLower(std::string(candidate));
    const std::size_t distance = other.ends_with("." + lowered) ? 1 : EditDistance(lowered, other, nearest);
    if (distance < nearest) {
      nearest = distance;
      suggestion = absl::StrCat("; did you mean '", std::string(candidate), "'?");
    }
  }
  return suggestion;
}

}  // namespace htn
