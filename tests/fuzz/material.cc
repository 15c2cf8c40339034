#include "fuzz/material.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>

#include "htn/compiler/compiler.h"
#include "model/random_domain.h"

namespace htn::test {

std::pair<std::string, std::string> SplitInput(std::string_view input) {
  return absl::StrSplit(std::string(input), absl::MaxSplits('\f', 1));
}

std::vector<std::filesystem::path> FilesUnder(const std::string& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(HTN_SOURCE_DIR "/" + folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

std::shared_ptr<const Domain> CachedDomain(const std::string& text) {
  constexpr std::size_t kMostKept = 500;
  static std::map<std::string, std::shared_ptr<const Domain>> domains;
  if (const auto found = domains.find(text); found != domains.end()) return found->second;
  std::shared_ptr<const Domain> domain = Compile(text, "domain.htn", nullptr).domain;
  if (domains.size() == kMostKept) domains.clear();
  if (domain != nullptr) domains.emplace(text, domain);
  return domain;
}

std::vector<SampleDomain> SampleDomains(int effort) {
  constexpr std::size_t kLongestRandom = 3500;
  std::vector<SampleDomain> samples;
  for (const std::string& folder :
       effort == 0 ? Strings{"tests/compiler"} : Strings{"tests", "examples", "bench/workloads"}) {
    for (const std::filesystem::path& path : FilesUnder(folder)) {
      if (path.extension() != ".htn" || CachedDomain(*ReadFile(path)) == nullptr) continue;
      SampleDomain& sample = samples.emplace_back();
      bool in_test = false;
      for (const std::string& line : Strings(absl::StrSplit(*ReadFile(path), '\n'))) {
        if (line.starts_with("test ")) sample.tests.emplace_back();
        in_test = line.starts_with("test ") || (in_test && (line.empty() || line[0] == ' ' || line[0] == '}'));
        if (!line.starts_with("//")) (in_test ? sample.tests.back() : sample.declarations) += line + "\n";
      }
    }
  }
  for (int seed = 0, made = 0; made <= effort; ++seed) {
    Vocabulary words(seed);
    std::string text = Cat({WriteDeclarations(words), WriteBehaviours(words), WriteTasks(words)});
    if (text.size() > kLongestRandom) continue;
    samples.push_back({std::move(text), {WriteScript(words, "script")}});
    ++made;
  }
  return samples;
}

}  // namespace htn::test
