// What the harnesses and their seeds are made of.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "htn/domain/domain.h"
#include "htn/domain/problem.h"
#include "model/vocabulary.h"

namespace htn::test {

inline constexpr Limits kFuzzLimits{.depth = 200, .steps = 2000, .bytes = 4 << 20};

/// What stands before and after the first form feed.
std::pair<std::string, std::string> SplitInput(std::string_view input);

/// The files in a folder of the repository and below, in order.
std::vector<std::filesystem::path> FilesUnder(const std::string& folder);

/// Null if the text does not compile. It imports only the standard library, and remembers the latest texts.
std::shared_ptr<const Domain> CachedDomain(const std::string& text);

struct SampleDomain {
  std::string declarations;
  Strings tests;
};

/// The repository's domains that stand alone, and random ones. With an `effort` of 0, only a few.
std::vector<SampleDomain> SampleDomains(int effort);

}  // namespace htn::test
