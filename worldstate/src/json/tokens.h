// JSON text as a flat list of tokens that know their places.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

namespace htn::json {

enum class TokenKind : std::uint8_t {
  kNull,
  kBool,
  kNumber,
  kString,  ///< Also the name of an object's member.
  kOpenList,
  kCloseList,
  kOpenObject,
  kCloseObject,
  kEnd,
  kError,
};

struct Token {
  TokenKind kind = TokenKind::kEnd;
  std::string_view source;               ///< As written. A number is read from this, so that it is rounded only once.
  const std::string* decoded = nullptr;  ///< Of a string with escapes, and of an error.

  /// What a string holds, or the cause of an error.
  std::string_view text() const {
    return decoded != nullptr ? *decoded : kind == TokenKind::kString ? source.substr(1, source.size() - 2) : "";
  }
};

struct Tokens {
  std::deque<Token> list;
  std::deque<std::string> decoded;
};

inline constexpr std::string_view kBlanks = " \t\r\n";

enum class Extent : std::uint8_t {
  kAll,
  kFirstValue,  ///< More may follow, and the kEnd says where.
};

/// Replaces `tokens` with those of one JSON value. The last is a kEnd, or a kError where the syntax is first wrong.
void Tokenize(std::string_view text, Extent extent, Tokens& tokens);

/// `text`, cut to a length that suits a message.
std::string Excerpt(std::string_view text);

}  // namespace htn::json
