#include "htn/worldstate/internal/characters.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace htn {
namespace {

bool LooksLikeUtf16(std::string_view text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) return true;
  return text.size() >= 4 &&
         ((text[0] == 0 && text[1] != 0 && text[2] == 0) || (text[1] == 0 && text[2] != 0 && text[3] == 0));
}

BadByte Utf16() { return {0, "this file is UTF-16; save it as UTF-8"}; }

BadByte NotUtf8(std::string_view text, std::size_t at) {
  return {at, absl::StrFormat("byte 0x%02X is not valid UTF-8; save the file as UTF-8",
                              static_cast<std::uint8_t>(text[at]))};
}

}  // namespace

Character DecodeCharacter(std::string_view text) {
  const auto first = static_cast<std::uint8_t>(text.front());
  const auto bytes = static_cast<std::size_t>(std::countl_one(first));
  if (bytes == 0) return {.code = first, .bytes = 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return {};
  char32_t code = first & (0x7fU >> bytes);
  for (const char byte : text.substr(1, bytes - 1)) {
    if (!ContinuesCharacter(byte)) return {};
    code = (code << 6) | (static_cast<std::uint8_t>(byte) & 0x3fU);
  }
  constexpr std::array<char32_t, 5> kLowest = {0, 0, 0x80, 0x800, 0x10000};
  if (code < kLowest[bytes] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return {};
  return {.code = code, .bytes = bytes};
}

std::size_t CountCharacters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, ContinuesCharacter));
}

std::size_t ValidLength(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size()) {
    const std::size_t bytes = DecodeCharacter(text.substr(length)).bytes;
    if (bytes == 0) break;
    length += bytes;
  }
  return length;
}

bool IsOddSpace(char32_t code) {
  return code == 0xa0 || (code >= 0x2000 && code <= 0x200d) || code == 0x202f || code == 0x2060 || code == 0x3000 ||
         code == 0xfeff;
}

bool IsCurlyQuote(char32_t code) { return code >= 0x2018 && code <= 0x201f; }

std::string NumberOf(char32_t code) { return absl::StrFormat("U+%04X", static_cast<std::uint32_t>(code)); }

std::optional<std::string> DescribeLookalike(char32_t code) {
  const std::string number = NumberOf(code);
  if (code == 0xa0 || code == 0x202f) return "a no-break space (" + number + "); use a plain space";
  if (IsOddSpace(code)) return "an unusual or invisible space (" + number + "); use a plain space";
  if (IsCurlyQuote(code)) return "a smart quote (" + number + "); use a plain \"";
  if (code == 0x2013 || code == 0x2014 || code == 0x2212) return "a dash (" + number + "); use a plain '-'";
  return std::nullopt;
}

std::optional<BadByte> FindBadEncoding(std::string_view text) {
  if (LooksLikeUtf16(text)) return Utf16();
  if (const std::size_t at = text.find('\0'); at != std::string_view::npos)
    return BadByte{at, "this file holds a zero byte, so it is not text"};
  if (const std::size_t at = ValidLength(text); at != text.size()) return NotUtf8(text, at);
  return std::nullopt;
}

std::optional<BadByte> BlameCharacters(std::string_view text, std::string_view part) {
  if (LooksLikeUtf16(text)) return Utf16();
  const std::size_t begin = part.data() - text.data();
  for (std::size_t at = begin; at < begin + part.size();) {
    const Character character = DecodeCharacter(text.substr(at));
    if (character.bytes == 0) return NotUtf8(text, at);
    if (std::optional<std::string> lookalike = DescribeLookalike(character.code)) return BadByte{at, *lookalike};
    if (absl::ascii_iscntrl(text[at]) && !absl::ascii_isspace(text[at]))
      return BadByte{at, "a control character (" + NumberOf(character.code) + "); remove it"};
    at += character.bytes;
  }
  return std::nullopt;
}

}  // namespace htn
