// UTF-8, and the characters that editors, shells and web pages slip into any kind of file.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace htn {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

/// Where the text proper begins: after a byte-order mark, if there is one.
constexpr std::size_t SkipByteOrderMark(std::string_view text) {
  return text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
}

/// Whether a byte is one of a character's later ones.
constexpr bool ContinuesCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

/// Also of a text that is not valid UTF-8.
std::size_t CountCharacters(std::string_view text);

struct Character {
  char32_t code = 0;
  std::size_t bytes = 0;  ///< 0 if it is not valid UTF-8.
};

/// The first character of `text`, which is not empty.
Character DecodeCharacter(std::string_view text);

/// How many bytes at the start of `text` are valid UTF-8.
std::size_t ValidLength(std::string_view text);

/// Whether it is one of Unicode's spaces, visible or not, that word processors and web pages leave behind.
bool IsOddSpace(char32_t code);

bool IsCurlyQuote(char32_t code);

/// `U+00A0`.
std::string NumberOf(char32_t code);

/// What it is and what to write instead, if it only looks like a space, a quote or a minus.
std::optional<std::string> DescribeLookalike(char32_t code);

/// Why a text cannot be read, at one of its bytes.
struct BadByte {
  std::size_t at = 0;
  std::string cause;
};

/// Empty if `text` is UTF-8 without a zero byte.
std::optional<BadByte> FindBadEncoding(std::string_view text);

/// For a reader that has stumbled over `part` of `text`: whether another encoding, or a lookalike or control character
/// in `part`, is to blame.
std::optional<BadByte> BlameCharacters(std::string_view text, std::string_view part);

}  // namespace htn
