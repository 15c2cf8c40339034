#include "cli/coverage.h"

#include <absl/strings/str_cat.h>

#include <array>
#include <filesystem>

#include "cli/console.h"
#include "htn/compiler/internal/standard_library.h"

namespace htn::cli {
namespace {

constexpr std::array kPartWords = {"method", "rule", "transition"};

}  // namespace

bool CoverageReport::Add(const Domain& domain, const TestOptions& options) {
  const std::vector<SourceFile>& files = domain.model().files;
  const absl::StatusOr<std::vector<CoveredPart>> parts = MeasureCoverage(domain, options);
  if (!parts.ok()) {
    PrintError(files.front().path(), std::string(parts.status().message()));
    return false;
  }
  for (const CoveredPart& part : *parts) {
    const std::string& path = files[part.span.file].path();
    if (IsStandardModule(path)) continue;  // The standard library has its own tests.
    std::error_code ignored;
    const Part unreached{part.kind,
                         absl::StrCat(PlaceOf(part.span, files), ": not reached: ",
                                      kPartWords[static_cast<std::size_t>(part.kind)], " ", part.name, "\n"),
                         false};
    parts_.try_emplace({std::filesystem::weakly_canonical(path, ignored), part.span.begin, part.name}, unreached)
        .first->second.reached |= part.reached;
  }
  return true;
}

std::string CoverageReport::ToText() const {
  std::string text;
  std::array<int, kPartWords.size()> reached{};
  std::array<int, kPartWords.size()> all{};
  for (const auto& [place, part] : parts_) {
    if (!part.reached) text += part.line;
    reached[static_cast<std::size_t>(part.kind)] += part.reached ? 1 : 0;
    ++all[static_cast<std::size_t>(part.kind)];
  }
  for (std::size_t kind = 0; kind < all.size(); ++kind)
    absl::StrAppend(&text, kind == 0 ? "reached " : ", ", reached[kind], " of ", all[kind], " ", kPartWords[kind], "s");
  return text + "\n";
}

}  // namespace htn::cli
