#include "cli/console.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>

#include "htn/compiler/compiler.h"

namespace htn::cli {

bool UseColour() { return isatty(STDERR_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr; }

void ShowProgress(const std::string& text) {
  if (isatty(STDERR_FILENO) != 0) std::cerr << "\r\x1b[K" + text;
}

void PrintError(const std::string& subject, const std::string& message) {
  std::cerr << subject << ": error: " << message << '\n';
}

void PrintError(const SourceFile& file, std::size_t begin, std::size_t end, const std::string& message) {
  const Span span{0, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
  std::cerr << Render(Diagnostic{Severity::kError, span, message}, {&file, 1}, UseColour());
}

Compilation CompileInput(const std::string& path) {
  Compilation compilation = CompileFile(path);
  if (!compilation.ok()) std::cerr << compilation.Report(UseColour());
  return compilation;
}

std::optional<std::string> ReadInput(const std::string& path, std::size_t most_bytes) {
  absl::StatusOr<std::string> text = ReadFileUpTo(path, most_bytes);
  if (text.ok()) return *std::move(text);
  PrintError(path, "cannot read this file: " + std::string(text.status().message()));
  return std::nullopt;
}

bool WriteOutput(const std::string& path, const std::string& text) {
  if (std::ofstream(path, std::ios::binary) << text << std::flush) return true;
  PrintError(path, std::string("cannot write this file: ") + std::strerror(errno));
  return false;
}

}  // namespace htn::cli
