#include "syntax/cursor.h"

#include <algorithm>
#include <utility>

#include "htn/worldstate/internal/spelling.h"
#include "syntax/limits.h"

namespace htn::syntax {
namespace {

// Follows brackets while tokens are skipped. A round or square one is taken to be closed by the end of its line.
class Brackets {
 public:
  bool InBraces() const { return braces_ > 0; }
  bool InOthers(const Token& next) const { return others_ > 0 && !next.starts_line; }

  void Pass(const Token& token) {
    if (token.starts_line) others_ = 0;
    if (token.text == "{") ++braces_;
    if (token.text == "}" && braces_ > 0) --braces_;
    if (token.text == "(" || token.text == "[") ++others_;
    if ((token.text == ")" || token.text == "]") && others_ > 0) --others_;
  }

 private:
  std::size_t braces_ = 0;
  std::size_t others_ = 0;
};

}  // namespace

Cursor::Cursor(std::span<const Token> tokens, Extent extent, Reporter& reporter, std::vector<std::string>& lost_names)
    : tokens_(tokens), extent_(extent), reporter_(&reporter), lost_names_(&lost_names) {
  end_.span = tokens.back().span;
  end_.span.begin = end_.span.end;
}

Name Cursor::Take() {
  const Token& token = Peek();
  if (token.kind != TokenKind::kEnd) ++at_;
  return {std::string(token.text), token.span};
}

bool Cursor::Accept(std::string_view text) {
  if (!At(text)) return false;
  ++at_;
  return true;
}

void Cursor::Expect(std::string_view text) {
  if (!Accept(text)) FailExpected(Quoted(text));
}

Name Cursor::ExpectName(const char* what) {
  if (At(TokenKind::kReserved))
    Fail("expected " + std::string(what) + ", found the reserved word " + Quoted(Peek().text));
  if (!At(TokenKind::kName)) FailExpected(what);
  return Take();
}

Span Cursor::Since(Span first) const {
  if (at_ > 0) first.end = std::max(first.begin, tokens_[at_ - 1].span.end);
  return first;
}

void Cursor::Report(Span span, std::string message) {
  if (failed_) return;
  ++errors_;
  if (reporter_ != nullptr) reporter_->Error(span, std::move(message));
}

void Cursor::Fail(std::string message) {
  if (!At(TokenKind::kInvalid)) Report(Peek().span, std::move(message));
  ++errors_;
  failed_ = true;
}

void Cursor::FailExpected(const std::string& what, std::span<const std::string_view> words) {
  if (failed_) return;
  if (At(TokenKind::kEnd)) {
    Fail("expected " + what +
         (extent_ == Extent::kPiece ? " before the next declaration" : " before the end of the file"));
    return;
  }
  Fail("expected " + what + ", found " + Quoted(Peek().text) + DidYouMean(Peek().text, words));
}

bool Cursor::LookAhead(absl::FunctionRef<bool(Cursor&)> parse) const {
  Cursor scout = *this;
  scout.reporter_ = nullptr;
  return parse(scout) && !scout.failed_;
}

void Cursor::Descend() {
  if (++depth_ > kMaxNesting) Fail(TooDeep());
}

void Cursor::Items(absl::FunctionRef<void()> parse, Predicate starts, Predicate ends) {
  while (!At(TokenKind::kEnd) && !ends(*this)) {
    const std::size_t start = at_;
    parse();
    if (failed_) Recover(start, starts, ends);
  }
}

void Cursor::Recover(std::size_t start, Predicate starts, Predicate ends) {
  const std::size_t earliest = std::max(at_, start + 1);
  failed_ = false;
  Brackets brackets;
  for (at_ = start; at_ < tokens_.size(); ++at_) {
    const Token& token = tokens_[at_];
    if (at_ >= earliest && !brackets.InBraces() && (ends(*this) || (!brackets.InOthers(token) && starts(*this))))
      return;
    brackets.Pass(token);
    if (token.kind == TokenKind::kName) lost_names_->emplace_back(token.text);
  }
  ran_out_ = true;
}

void Cursor::Block(absl::FunctionRef<void()> parse, Predicate starts, Predicate overruns) {
  const Span open = Peek().span;
  Expect("{");
  if (failed_) return;
  Items(parse, starts, [&](const Cursor& cursor) { return cursor.At("}") || overruns(cursor); });
  if (Accept("}") || ran_out_) return;
  Report(open, "this '{' is never closed");
  ran_out_ = At(TokenKind::kEnd);
}

void Cursor::List(std::string_view open, std::string_view close, absl::FunctionRef<void()> parse) {
  Expect(open);
  while (!failed_ && !Accept(close)) {
    parse();
    if (!Accept(",") && !At(close)) FailExpected("',' or " + Quoted(close));
  }
}

bool Cursor::AtListedName(const Cursor& cursor) {
  const bool after_comma = cursor.at_ > 0 && cursor.tokens_[cursor.at_ - 1].text == ",";
  return cursor.At(TokenKind::kName) && (after_comma || cursor.Peek().starts_line);
}

}  // namespace htn::syntax
