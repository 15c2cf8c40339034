#include "htn/compiler/compiler.h"

#include <utility>

#include "compiler/analysis.h"
#include "htn/compiler/internal/generate.h"
#include "passes/passes.h"

namespace htn {

std::string Compilation::Report(bool colour) const {
  std::string report;
  for (const Diagnostic& diagnostic : diagnostics) report += Render(diagnostic, files, colour);
  return report;
}

Compilation Finish(Analysis analysis) {
  Compilation compilation = {
      .domain = {}, .diagnostics = std::move(analysis.diagnostics), .files = analysis.model.files};
  if (!analysis.ok) return compilation;
  passes::HoistNeeds(analysis.model);
  compilation.domain = Generate(std::move(analysis.model), compilation.diagnostics);
  return compilation;
}

Compilation Compile(std::string text, const std::string& path, const Loader& loader) {
  return Finish(Analyse(std::move(text), path, loader));
}

Compilation CompileFile(const std::string& path, const Loader& loader) {
  absl::StatusOr<std::string> text = loader ? loader(path) : absl::NotFoundError("the host gave no loader");
  if (text.ok()) return Compile(*std::move(text), path, loader);
  const Diagnostic error = {Severity::kError, {}, "cannot read this file: " + std::string(text.status().message())};
  return {.domain = {}, .diagnostics = {error}, .files = {SourceFile(path, "")}};
}

}  // namespace htn
