#include "json/reader.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "htn/worldstate/internal/characters.h"
#include "literals.h"

namespace htn::json {
namespace {

std::string Describe(const Token& token) {
  if (token.kind == TokenKind::kOpenList) return "a list";
  if (token.kind == TokenKind::kOpenObject) return "an object";
  if (token.kind == TokenKind::kCloseList) return "the end of the list";
  return Excerpt(token.source);
}

}  // namespace

Reader::Reader(std::string_view file, const JsonOptions& options)
    : file_(file), text_(file.substr(SkipByteOrderMark(file))), options_(options) {}

void Reader::Start(std::string_view part, Extent extent) {
  // nlohmann would skip it unannounced, and the tokens' places would be wrong.
  part.remove_prefix(SkipByteOrderMark(part));
  Tokenize(part, extent, tokens_);
  next_ = tokens_.list.begin();
}

bool Reader::Accept(TokenKind kind) {
  if (Peek().kind != kind) return false;
  ++next_;
  return true;
}

bool Reader::Expect(TokenKind kind, std::string_view wanted) {
  if (Accept(kind)) return true;
  Unexpected(wanted);
  return false;
}

std::nullopt_t Reader::Fail(const Token& token, std::string cause) {
  culprit_ = token.source;
  cause_ = std::move(cause);
  return std::nullopt;
}

std::nullopt_t Reader::Unexpected(std::string_view wanted) {
  if (Peek().kind == TokenKind::kError) return Fail(Peek(), std::string(Peek().text()));
  return Fail(Peek(), absl::StrCat("expected ", std::string(wanted), ", got ", Describe(Peek())));
}

absl::Status Reader::Error() const {
  if (options_.error != nullptr) {
    const std::size_t begin = culprit_.data() - file_.data();
    *options_.error = {begin, begin + culprit_.size(), cause_};
  }
  const std::string_view before(text_.data(), culprit_.data());
  std::size_t line = 1;
  for (std::size_t at = 0; at < before.size(); ++at)
    line += before[at] == '\n' || (before[at] == '\r' && !text_.substr(at + 1).starts_with('\n')) ? 1 : 0;
  const std::size_t column = 1 + CountCharacters(before.substr(before.find_last_of("\r\n") + 1));
  return absl::InvalidArgumentError(absl::StrCat(options_.path, ":", line, ":", column, ": ", cause_));
}

template <class T>
std::optional<T> Reader::Take(absl::StatusOr<T> value) {
  if (!value.ok()) return Fail(Peek(), std::string(value.status().message()));
  ++next_;
  return *std::move(value);
}

template <class Integer>
std::optional<Integer> Reader::ReadInteger(std::string_view wanted) {
  if (Peek().kind != TokenKind::kNumber) return Unexpected(wanted);
  const std::string_view digits = Peek().source;
  Integer number = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  // Tools with one type of number write 3 as 3.0.
  if (digits.find_first_not_of(".0", stop - digits.data()) != std::string_view::npos) return Unexpected(wanted);
  if (error != std::errc()) return Fail(Peek(), Excerpt(digits) + " is out of range for " + std::string(wanted));
  ++next_;
  return number;
}

std::optional<float> Reader::ReadFloat() {
  const Token& token = Peek();
  if (token.kind == TokenKind::kNumber) return Take(literals::ReadFloat(token.source));
  if (token.text() == "inf" || token.text() == "-inf") return Take(literals::ReadFloat(token.text()));
  return Unexpected("a Float");
}

std::optional<Value> Reader::ReadVector() {
  if (!Expect(TokenKind::kOpenList, "a Vector3, such as [1, 2, 3]")) return std::nullopt;
  std::array<float, 3> components{};
  for (float& component : components) {
    if (Peek().kind == TokenKind::kCloseList) return Unexpected("three numbers in a Vector3");
    const std::optional<float> number = ReadFloat();
    if (!number) return std::nullopt;
    component = *number;
  }
  if (!Expect(TokenKind::kCloseList, "']' after a Vector3's three numbers")) return std::nullopt;
  return Vector3{components[0], components[1], components[2]};
}

std::optional<Value> Reader::ReadEntity() {
  if (Accept(TokenKind::kNull)) return EntityId{};
  if (const auto id = ReadInteger<std::uint64_t>("an EntityId (a number from 0, or null)")) return EntityId{*id};
  return std::nullopt;
}

std::optional<Value> Reader::ReadTag() {
  if (Peek().kind == TokenKind::kString) return Take(literals::ReadTag(Peek().text(), options_.names));
  if (!Expect(TokenKind::kOpenObject, "a Tag (a string)")) return std::nullopt;
  if (Peek().text() != "crc") return Unexpected("\"crc\"");
  ++next_;
  const auto crc = ReadInteger<std::uint32_t>("a CRC");
  if (!crc || !Expect(TokenKind::kCloseObject, "'}' after the CRC")) return std::nullopt;
  return Tag::FromCrc(*crc);
}

std::optional<Value> Reader::ReadValue(ValueType type) {
  const Token& token = Peek();
  switch (type) {
    case ValueType::kBool:
      if (!Accept(TokenKind::kBool)) return Unexpected("a Bool (true or false)");
      return Value(token.source == "true");
    case ValueType::kInt:
      return ReadInteger<std::int64_t>("an Int");
    case ValueType::kFloat:
      return ReadFloat();
    case ValueType::kVector3:
      return ReadVector();
    case ValueType::kEntityId:
      return ReadEntity();
    case ValueType::kTag:
      return ReadTag();
    case ValueType::kUuid:
      if (token.kind != TokenKind::kString) return Unexpected("a Uuid (a string)");
      return Take(literals::ReadUuid(token.text()));
    case ValueType::kString:
      break;
  }
  if (!Accept(TokenKind::kString)) return Unexpected("a String");
  return std::string(token.text());
}

}  // namespace htn::json
