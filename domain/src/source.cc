#include "htn/domain/source.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "htn/worldstate/internal/characters.h"

namespace htn {
namespace {

constexpr std::size_t kShownBytes = 100;  // Of a long line, on each side of the place.

bool EndsLine(char byte) { return byte == '\n' || byte == '\r'; }
bool IsControl(char byte) { return (static_cast<unsigned char>(byte) < ' ' && byte != '\t') || byte == '\x7f'; }

std::string Paint(const std::string& text, const char* code, bool colour) {
  return colour ? "\x1b[" + std::string(code) + "m" + text + "\x1b[0m" : text;
}

// The part of a line that precedes `offset`.
std::string Before(std::string_view text, std::size_t offset) {
  const std::size_t first = std::min(SkipByteOrderMark(text), offset);
  std::size_t begin = offset;
  while (begin > first && !EndsLine(text[begin - 1]) && offset - begin < kShownBytes) --begin;
  const bool clipped = begin > first && !EndsLine(text[begin - 1]);
  while (begin < offset && ContinuesCharacter(text[begin])) ++begin;
  return (clipped ? "..." : "") + std::string(text.substr(begin, offset - begin));
}

// The part of a line from `offset` on.
std::string After(std::string_view text, std::size_t offset) {
  std::size_t end = offset;
  while (end < text.size() && !EndsLine(text[end]) && end - offset < kShownBytes) ++end;
  const bool clipped = end < text.size() && !EndsLine(text[end]);
  while (clipped && end > offset && ContinuesCharacter(text[end])) --end;
  return std::string(text.substr(offset, end - offset)) + (clipped ? "..." : "");
}

// The line and a caret under the span; nothing for an empty line.
std::string Excerpt(std::string_view text, Span span, bool colour) {
  const std::size_t offset = std::min<std::size_t>(span.begin, text.size());
  const std::string before = Before(text, offset);
  const std::string after = After(text, offset);
  std::string line = before + after;
  if (line.empty()) return line;
  std::ranges::replace_if(line, IsControl, '?');

  std::string indent;
  for (const char byte : before) {
    if (!ContinuesCharacter(byte)) indent += byte == '\t' ? '\t' : ' ';
  }
  const std::size_t length = span.end > span.begin ? span.end - span.begin : 0;
  const std::size_t width = CountCharacters(std::string_view(after).substr(0, length));
  const std::string caret = "^" + std::string(width > 1 ? width - 1 : 0, '~');
  return line + "\n" + indent + Paint(caret, "1;32", colour) + "\n";
}

}  // namespace

SourceFile::SourceFile(std::string path, std::string text) : path_(std::move(path)), text_(std::move(text)) {
  line_starts_.push_back(SkipByteOrderMark(text_));
  for (std::size_t at = 0; at < text_.size(); ++at) {
    if (text_[at] == '\n' || (text_[at] == '\r' && text_[at + 1] != '\n')) {
      line_starts_.push_back(static_cast<std::uint32_t>(at + 1));
    }
  }
}

Position SourceFile::PositionOf(std::uint32_t offset) const {
  offset = std::clamp(offset, line_starts_.front(), static_cast<std::uint32_t>(text_.size()));
  const auto next = std::ranges::upper_bound(line_starts_, offset);
  const std::uint32_t start = *(next - 1);
  const std::size_t characters = CountCharacters(std::string_view(text_).substr(start, offset - start));
  return {.line = static_cast<std::uint32_t>(next - line_starts_.begin()),
          .column = static_cast<std::uint32_t>(characters + 1)};
}

std::string PlaceOf(Span span, std::span<const SourceFile> files) {
  if (span.file >= files.size()) return "<unknown>";
  const SourceFile& file = files[span.file];
  const Position position = file.PositionOf(span.begin);
  return file.path() + ":" + std::to_string(position.line) + ":" + std::to_string(position.column);
}

std::string Render(const Diagnostic& diagnostic, std::span<const SourceFile> files, bool colour) {
  const Span span = diagnostic.span;
  const std::string severity =
      diagnostic.severity == Severity::kError ? Paint("error:", "1;31", colour) : Paint("warning:", "1;35", colour);
  std::string text = Paint(PlaceOf(span, files) + ":", "1", colour) + " " + severity + " " + diagnostic.message + "\n";
  if (span.file < files.size()) text += Excerpt(files[span.file].text(), span, colour);
  return text;
}

}  // namespace htn
