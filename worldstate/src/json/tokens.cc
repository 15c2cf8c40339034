#include "json/tokens.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "htn/worldstate/internal/characters.h"

namespace htn::json {
namespace {

// Receives nlohmann's events. They carry no places, so it follows the parser through the text.
class TokenCollector {
 public:
  TokenCollector(std::string_view text, Tokens& tokens) : text_(text), rest_(text), tokens_(tokens) {}

  bool null() { return Take(TokenKind::kNull, 4); }
  bool boolean(bool value) { return Take(TokenKind::kBool, value ? 4 : 5); }
  bool number_integer(std::int64_t /*value*/) { return TakeNumber(); }
  bool number_unsigned(std::uint64_t /*value*/) { return TakeNumber(); }
  bool number_float(double /*value*/, const std::string& /*text*/) { return TakeNumber(); }
  bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool key(std::string& name) { return string(name); }
  bool start_array(std::size_t /*size*/) { return Open(TokenKind::kOpenList); }
  bool start_object(std::size_t /*size*/) { return Open(TokenKind::kOpenObject); }
  bool end_array() { return Close(TokenKind::kCloseList); }
  bool end_object() { return Close(TokenKind::kCloseObject); }

  bool string(std::string& value) {
    SkipSeparators();
    std::size_t close = 1;
    while (rest_[close] != '"') close += rest_[close] == '\\' ? 2 : 1;
    return Take(TokenKind::kString, close + 1,
                value.size() == close - 1 ? nullptr : &tokens_.decoded.emplace_back(value));
  }

  bool parse_error(std::size_t consumed, const std::string& /*token*/, const nlohmann::json::exception& error) {
    if (consumed > text_.size()) {
      rest_ = text_.substr(text_.find_last_not_of(kBlanks) + 1);
      return Fail("the JSON ends too soon; is it cut off?");
    }
    SkipSeparators();
    if (error.id == kNumberOverflow) return Fail("this number is too large");
    if (const std::optional<BadByte> bad = FindSlip(consumed)) {
      rest_ = text_.substr(bad->at);
      return Fail("this is not valid JSON: " + bad->cause);
    }
    // Of "[id] place: context - cause; last read: bytes", only the cause is wanted.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find(" - ") + 3);
    return Fail("this is not valid JSON: " + std::string(cause.substr(0, cause.find("; last read"))));
  }

  // nlohmann takes a zero byte for the end of the text.
  void Finish(Extent extent) {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(kBlanks)));
    if (rest_.empty() || extent == Extent::kFirstValue) {
      tokens_.list.push_back({TokenKind::kEnd, rest_.substr(0, 0)});
    } else {
      Fail("this is not valid JSON: there is more after the value");
    }
  }

 private:
  static constexpr int kNumberOverflow = 406;
  static constexpr int kMaxDepth = 16;  // Well beyond what a state needs.

  template <class Predicate>
  std::size_t LengthOfRun(Predicate belongs) const {
    return std::ranges::find_if_not(rest_, belongs) - rest_.begin();
  }

  // nlohmann calls most of what people and their editors get wrong an "invalid literal". It has stopped in the token at
  // `rest_`, after so many bytes.
  std::optional<BadByte> FindSlip(std::size_t consumed) const {
    const std::size_t at = text_.size() - rest_.size();
    if (consumed <= at) return std::nullopt;
    const char first = rest_.front();
    if (first == '"') {
      const std::size_t valid = ValidLength(rest_);
      return at + valid < consumed ? BlameCharacters(text_, rest_.substr(valid, 1)) : std::nullopt;
    }
    if (std::optional<BadByte> bad = BlameCharacters(text_, rest_.substr(0, 1))) return bad;
    if (first == '/' || first == '#') return BadByte{at, "it has no comments"};
    if (first == '\'') return BadByte{at, "text goes in double quotes"};
    if (first == '`') return BadByte{at, "unexpected '`'; leave out the fence of a code block"};
    if (const std::size_t before = text_.substr(0, at).find_last_not_of(kBlanks);
        (first == '}' || first == ']') && before != std::string_view::npos && text_[before] == ',') {
      return BadByte{before, "no comma may follow the last item"};
    }
    const std::string word = Excerpt(rest_.substr(0, LengthOfRun(absl::ascii_isalnum)));
    if (!absl::ascii_isalpha(first) || word == "true" || word == "false" || word == "null") return std::nullopt;
    return BadByte{at, absl::StrCat("'", word, "' is not true, false or null; names and text go in double quotes")};
  }

  void SkipSeparators() {
    rest_.remove_prefix(
        LengthOfRun([](char c) { return c == ',' || c == ':' || c == ' ' || c == '\n' || c == '\r' || c == '\t'; }));
  }

  bool Take(TokenKind kind, std::size_t length, const std::string* decoded = nullptr) {
    SkipSeparators();
    tokens_.list.push_back({kind, rest_.substr(0, length), decoded});
    rest_.remove_prefix(length);
    return true;
  }

  bool TakeNumber() {
    SkipSeparators();
    return Take(TokenKind::kNumber, LengthOfRun([](char c) {
                  return (c >= '0' && c <= '9') || c == '-' || c == '.' || c == 'e' || c == 'E' || c == '+';
                }));
  }

  bool Open(TokenKind kind) {
    Take(kind, 1);
    return ++depth_ <= kMaxDepth || Fail("the JSON is nested too deeply");
  }

  bool Close(TokenKind kind) {
    --depth_;
    return Take(kind, 1);
  }

  bool Fail(std::string cause) {
    tokens_.list.push_back({TokenKind::kError, rest_.substr(0, 0), &tokens_.decoded.emplace_back(std::move(cause))});
    return false;
  }

  std::string_view text_;
  std::string_view rest_;
  Tokens& tokens_;
  int depth_ = 0;
};

}  // namespace

void Tokenize(std::string_view text, Extent extent, Tokens& tokens) {
  tokens.list.clear();
  tokens.decoded.clear();
  TokenCollector collector(text, tokens);
  if (nlohmann::json::sax_parse(text, &collector, nlohmann::json::input_format_t::json,
                                /*strict=*/extent == Extent::kAll))
    collector.Finish(extent);
}

std::string Excerpt(std::string_view text) {
  std::size_t length = 60;
  if (text.size() <= length) return std::string(text);
  while (ContinuesCharacter(text[length])) --length;
  return std::string(text.substr(0, length)) + "...";
}

}  // namespace htn::json
