// Reads values of known types from JSON.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "htn/worldstate/json.h"
#include "json/tokens.h"

namespace htn::json {

/// A read that gives nothing has noted why, and `Error` then reports it.
class Reader {
 public:
  /// `file` is all the text, which places are counted in. It must outlive the reader, as must `options`.
  Reader(std::string_view file, const JsonOptions& options);

  /// The file without its byte-order mark.
  std::string_view text() const { return text_; }

  /// Begins on a part of `text()` that should hold one JSON value.
  void Start(std::string_view part, Extent extent = Extent::kAll);

  const Token& Peek() const { return *next_; }

  /// Moves past the next token if it is of this kind.
  bool Accept(TokenKind kind);

  /// As `Accept`, but any other token is an error that says what was `wanted`.
  bool Expect(TokenKind kind, std::string_view wanted);

  std::optional<Value> ReadValue(ValueType type);

  std::nullopt_t Fail(const Token& token, std::string cause);

  /// Puts `context` before the cause of the error.
  void Explain(const std::string& context) { cause_.insert(0, context); }

  absl::Status Error() const;

 private:
  std::nullopt_t Unexpected(std::string_view wanted);

  /// Moves past the next token, from which `value` was made.
  template <class T>
  std::optional<T> Take(absl::StatusOr<T> value);

  template <class Integer>
  std::optional<Integer> ReadInteger(std::string_view wanted);
  std::optional<float> ReadFloat();
  std::optional<Value> ReadVector();
  std::optional<Value> ReadEntity();
  std::optional<Value> ReadTag();

  std::string_view file_;
  std::string_view text_;
  const JsonOptions& options_;
  Tokens tokens_;
  std::deque<Token>::const_iterator next_;
  std::string_view culprit_;
  std::string cause_;
};

}  // namespace htn::json
