// Places in source files, and messages about them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace htn {

/// A range of bytes in one of a domain's files.
struct Span {
  std::uint32_t file = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  friend constexpr bool operator==(const Span&, const Span&) = default;
};

/// Both count from 1; a column counts characters.
struct Position {
  std::uint32_t line = 1;
  std::uint32_t column = 1;
};

/// One of a domain's files, under the path by which it was read.
class SourceFile {
 public:
  SourceFile(std::string path, std::string text);

  const std::string& path() const { return path_; }
  const std::string& text() const { return text_; }
  Position PositionOf(std::uint32_t offset) const;

 private:
  std::string path_;
  std::string text_;
  std::vector<std::uint32_t> line_starts_;
};

enum class Severity : std::uint8_t { kWarning, kError };

/// One of the compiler's errors or warnings.
struct Diagnostic {
  Severity severity = Severity::kError;
  Span span;
  std::string message;
};

/// `file:line:column`.
std::string PlaceOf(Span span, std::span<const SourceFile> files);

/// `file:line:column: error: message`, then the line and a caret. Ends with a line break.
std::string Render(const Diagnostic& diagnostic, std::span<const SourceFile> files, bool colour = false);

}  // namespace htn
