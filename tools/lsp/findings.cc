#include "lsp/findings.h"

#include <vector>

#include "compiler/analysis.h"
#include "htn/compiler/internal/standard_library.h"

namespace htn::lsp {
namespace {

// For each file, the import in the main file that leads to it.
std::map<std::uint32_t, Span> WaysIn(const Index& index) {
  std::map<std::uint32_t, Span> ways = {{0, {}}};
  for (std::vector<std::uint32_t> waiting = {0}; !waiting.empty();) {
    const std::uint32_t importer = waiting.back();
    waiting.pop_back();
    for (const auto& [span, file] : index.imports()) {
      if (span.file != importer) continue;
      if (ways.try_emplace(file, importer == 0 ? span : ways.at(importer)).second) waiting.push_back(file);
    }
  }
  return ways;
}

}  // namespace

Findings GatherFindings(const Workspace& workspace) {
  Findings findings;
  for (const auto& [path, document] : workspace.documents()) {
    const Index& index = *document.index;
    std::set<Finding>& own = findings[path];
    std::map<std::uint32_t, Span> unmarked = WaysIn(index);
    unmarked.erase(0);
    for (const auto& [severity, span, message] : index.diagnostics()) {
      const Location place = index.Locate(span);
      if (!IsStandardModule(place.path)) findings[place.path].insert({place.range, severity, message});
      if (severity != Severity::kError) continue;
      if (const auto way = unmarked.extract(span.file)) {
        own.insert({index.Locate(way.mapped()).range, severity, PlaceOf(span, index.files()) + ": " + message});
      }
    }
  }
  return findings;
}

}  // namespace htn::lsp
