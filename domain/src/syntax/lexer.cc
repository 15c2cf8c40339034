#include "syntax/lexer.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "htn/worldstate/internal/characters.h"
#include "syntax/encoding.h"
#include "syntax/limits.h"

namespace htn::syntax {
namespace {

constexpr auto kReserved = std::to_array<std::string_view>(
    {"and", "or", "not", "in", "is", "true", "false", "when", "while", "by", "do", "for", "effect", "expect"});
constexpr auto kPairs = std::to_array<std::string_view>({"==", "!=", "<=", ">=", "+=", "-=", "->", "=>", ".."});
constexpr std::string_view kSingles = "(){}[],:.?=<>+-*/%";

bool IsDigit(char byte) { return byte >= '0' && byte <= '9'; }
bool IsLetter(char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_'; }
bool IsLetterOrDigit(char byte) { return IsLetter(byte) || IsDigit(byte); }
bool IsInLine(char byte) { return byte != '\n' && byte != '\r' && byte != 0; }
bool IsReserved(std::string_view word) { return std::ranges::find(kReserved, word) != kReserved.end(); }

// The length of the name at the start of `text`.
std::size_t NameLength(std::string_view text) {
  if (text.empty() || !IsLetter(text.front())) return 0;
  std::size_t length = 1;
  while (length < text.size() && (IsLetterOrDigit(text[length]) ||
                                  (text[length] == '.' && length + 1 < text.size() && IsLetter(text[length + 1])))) {
    ++length;
  }
  return length;
}

class Lexer {
 public:
  Lexer(std::string_view text, std::uint32_t file, Reporter& reporter)
      : text_(text), file_(file), reporter_(reporter), at_(SkipByteOrderMark(text)) {}

  Tokens Run() && {
    while (at_ < text_.size()) {
      start_ = at_;
      if (SkipBlank()) continue;
      const TokenKind kind = Scan();
      result_.tokens.push_back({Scanned(), ScannedSpan(), kind, std::exchange(starts_line_, false)});
    }
    return std::move(result_);
  }

 private:
  char Peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  Character Here() const { return DecodeCharacter(text_.substr(at_)); }
  std::string_view Scanned() const { return text_.substr(start_, at_ - start_); }
  Span ScannedSpan() const { return {file_, static_cast<std::uint32_t>(start_), static_cast<std::uint32_t>(at_)}; }

  void SkipWhile(bool (*fits)(char)) {
    while (fits(Peek())) ++at_;
  }

  TokenKind Invalid(std::string message) {
    reporter_.Error(ScannedSpan(), std::move(message));
    return TokenKind::kInvalid;
  }

  bool SkipBlank() {
    const char byte = Peek();
    if (byte == '/' && (Peek(1) == '/' || Peek(1) == '*')) {
      SkipComment();
    } else if (byte == ' ' || (byte >= '\t' && byte <= '\r')) {
      starts_line_ = starts_line_ || !IsInLine(byte);
      ++at_;
    } else if (const Character odd = Here(); IsOddSpace(odd.code) || byte == ';') {
      // What was meant is clear, so the parser need not stumble over it.
      while (at_ < text_.size() && Here().code == odd.code) at_ += odd.bytes;
      Invalid(DescribeStray(odd.code));
    }
    return at_ != start_;
  }

  void SkipComment() {
    if (Peek(1) == '/') {
      SkipWhile(IsInLine);
    } else if (const std::size_t close = text_.find("*/", at_ + 2); close != std::string_view::npos) {
      at_ = close + 2;
    } else {
      at_ += 2;
      result_.tokens.push_back({Scanned(), ScannedSpan(), Invalid("this comment is never closed"), false});
      at_ = text_.size();
    }
    result_.comments.push_back(ScannedSpan());
  }

  TokenKind Scan() {
    const char byte = Peek();
    if (IsLetter(byte)) return ScanName();
    if (IsDigit(byte)) return ScanNumber();
    if (byte == '"') return ScanQuoted();
    if (byte == '#' && IsLetterOrDigit(Peek(1))) {
      ++at_;
      SkipWhile(IsLetterOrDigit);
      return TokenKind::kEntity;
    }
    if (std::ranges::find(kPairs, text_.substr(at_, 2)) != kPairs.end()) {
      at_ += 2;
    } else if (kSingles.find(byte) != std::string_view::npos) {
      ++at_;
    } else {
      return ScanStray();
    }
    return TokenKind::kSymbol;
  }

  TokenKind ScanName() {
    at_ += NameLength(text_.substr(at_));
    if (Scanned().size() > kMaxNameBytes) {
      return Invalid("this name is longer than " + std::to_string(kMaxNameBytes) + " characters");
    }
    return IsReserved(Scanned()) ? TokenKind::kReserved : TokenKind::kName;
  }

  TokenKind ScanNumber() {
    if (Peek() == '0' && Peek(1) == 'x') {
      SkipWhile(IsLetterOrDigit);
      return TokenKind::kInt;
    }
    SkipWhile(IsDigit);
    const std::size_t whole_end = at_;
    if (Peek() == '.' && IsDigit(Peek(1))) {
      ++at_;
      SkipWhile(IsDigit);
    }
    const std::size_t sign = Peek(1) == '+' || Peek(1) == '-' ? 1 : 0;
    if ((Peek() == 'e' || Peek() == 'E') && IsDigit(Peek(1 + sign))) {
      at_ += 1 + sign;
      SkipWhile(IsDigit);
    }
    const std::size_t number_end = at_;
    SkipWhile(IsLetterOrDigit);
    const std::string_view unit = text_.substr(number_end, at_ - number_end);
    if (unit.empty()) return number_end == whole_end ? TokenKind::kInt : TokenKind::kFloat;
    if (unit == "s" || unit == "ms" || unit == "us") return TokenKind::kDuration;
    return Invalid(Quoted(Scanned()) + " is not a number; the only units are 's', 'ms' and 'us'");
  }

  TokenKind ScanQuoted() {
    for (++at_; IsInLine(Peek()) && Peek() != '"'; ++at_) {
      if (Peek() == '\\' && IsInLine(Peek(1))) ++at_;
    }
    if (Peek() != '"') return Invalid("this text has no closing \" on its line");
    ++at_;
    return TokenKind::kQuoted;
  }

  // One mistake is one error: `&&`, a word of another script, or text between the wrong quotes.
  TokenKind ScanStray() {
    const Character first = Here();
    const auto is_quote = [](char32_t code) { return code == '\'' || code == '"' || IsCurlyQuote(code); };
    at_ += first.bytes;
    if (is_quote(first.code)) {
      while (IsInLine(Peek()) && !is_quote(Here().code)) at_ += Here().bytes;
      if (IsInLine(Peek())) at_ += Here().bytes;
    } else if (first.code == '#') {
      SkipWhile(IsInLine);
    } else {
      while (at_ < text_.size() && (Here().code == first.code || Here().bytes > 1)) at_ += Here().bytes;
    }
    return Invalid(DescribeStray(first.code));
  }

  std::string_view text_;
  std::uint32_t file_;
  Reporter& reporter_;
  std::size_t at_;
  std::size_t start_ = 0;
  bool starts_line_ = true;
  Tokens result_;
};

}  // namespace

Tokens Lex(std::string_view text, std::uint32_t file, Reporter& reporter) { return Lexer(text, file, reporter).Run(); }

bool IsName(std::string_view text) {
  return !text.empty() && text.size() <= kMaxNameBytes && NameLength(text) == text.size() && !IsReserved(text);
}

}  // namespace htn::syntax
