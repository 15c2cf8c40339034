#include "syntax/encoding.h"

#include "syntax/limits.h"

namespace htn::syntax {

bool CheckEncoding(std::string_view text, std::uint32_t file, Reporter& reporter) {
  const auto refuse = [&](std::size_t at, const std::string& cause) {
    const auto offset = static_cast<std::uint32_t>(at);
    reporter.Error({.file = file, .begin = offset, .end = offset}, cause);
    return false;
  };
  if (text.size() > kMaxFileBytes) {
    return refuse(0, "this file is larger than " + std::to_string(kMaxFileBytes >> 20) + " MiB");
  }
  const std::optional<BadByte> bad = FindBadEncoding(text);
  return !bad || refuse(bad->at, bad->cause);
}

std::string DescribeStray(char32_t code) {
  if (std::optional<std::string> lookalike = DescribeLookalike(code)) return *std::move(lookalike);
  switch (code) {
    case '\'':
      return "text goes in double quotes";
    case '&':
      return "unexpected '&'; write 'and'";
    case '|':
      return "unexpected '|'; write 'or'";
    case '!':
      return "unexpected '!'; write 'not'";
    case ';':
      return "unexpected ';'; nothing needs to end a line";
    case '#':
      return "unexpected '#'; an entity is written #42 or #none, and a comment starts with //";
    default:
      break;
  }
  if (code > ' ' && code < 0x7f) return "unexpected " + Quoted(std::string(1, static_cast<char>(code)));
  return "unexpected character " + NumberOf(code) +
         (code > 0x7f ? "; outside quotes and comments, only ASCII is allowed" : "");
}

}  // namespace htn::syntax
