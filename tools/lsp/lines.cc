#include "lsp/lines.h"

#include <algorithm>

#include "htn/worldstate/internal/characters.h"

namespace htn::lsp {
namespace {

// How many UTF-16 code units the character that starts with `byte` takes; 0 inside a character.
std::uint32_t CodeUnits(char byte) {
  return static_cast<unsigned char>(byte) >= 0xf0 ? 2 : ContinuesCharacter(byte) ? 0 : 1;
}

}  // namespace

Lines::Lines(std::string_view text) : text_(text) {
  for (std::uint32_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"))) starts_.push_back(at + 1);
  }
}

std::uint32_t Lines::OffsetOf(Point point) const {
  if (point.line >= starts_.size()) return text_.size();
  std::uint32_t at = starts_[point.line];
  for (std::uint32_t units = 0; at < text_.size() && text_[at] != '\n' && text_[at] != '\r'; ++at) {
    units += CodeUnits(text_[at]);
    if (units > point.character) break;
  }
  return at;
}

Point Lines::PointOf(std::uint32_t offset) const {
  const auto start = std::ranges::upper_bound(starts_, offset) - 1;
  Point point = {.line = static_cast<std::uint32_t>(start - starts_.begin())};
  for (const char byte : text_.substr(*start, offset - *start)) point.character += CodeUnits(byte);
  return point;
}

}  // namespace htn::lsp
