#include "format/format.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "format/pieces.h"
#include "htn/worldstate/internal/characters.h"
#include "syntax/parser.h"

namespace htn::format {
namespace {

using syntax::TokenKind;

constexpr std::size_t kIndent = 2;

std::size_t CountLineEnds(std::string_view blanks) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < blanks.size(); ++at) {
    if (blanks[at] == '\n' || (blanks[at] == '\r' && blanks.substr(at + 1, 1) != "\n")) ++count;
  }
  return count;
}

// The first that stands outside a comment.
std::string_view LineEndOf(std::string_view text, const std::vector<Piece>& pieces) {
  const auto broken = std::ranges::find_if(pieces, [](const Piece& piece) { return CountLineEnds(piece.blanks) > 0; });
  const std::size_t written = pieces.empty() ? 0 : pieces.back().offset + pieces.back().text.size();
  const std::string_view blanks = broken == pieces.end() ? text.substr(written) : broken->blanks;
  const std::size_t at = blanks.find_first_of("\r\n");
  if (at == std::string_view::npos) return "\n";
  return blanks.substr(at, blanks.substr(at, 2) == "\r\n" ? 2 : 1);
}

// The number of characters on the last line of `text`.
std::size_t LastColumn(std::string_view text) {
  text.remove_prefix(SkipByteOrderMark(text));
  text.remove_prefix(text.find_last_of("\r\n") + 1);
  return CountCharacters(text);
}

bool EndsOperand(const Piece& token) {
  if (token.kind == TokenKind::kReserved) return token.text == "true" || token.text == "false";
  return token.kind != TokenKind::kSymbol || token.Closes();
}

// The author's line ends before each piece, and those that a declaration or a block of several lines needs.
std::vector<std::size_t> ChooseLineEnds(const std::vector<Piece>& pieces) {
  struct Block {
    std::size_t open = 0;
    std::size_t ends_before = 0;
  };
  std::vector<std::size_t> ends(pieces.size());
  const auto require_before = [&](std::size_t token) {
    std::size_t at = token;
    while (ends[at] == 0 && pieces[at - 1].is_comment) --at;
    if (ends[at] == 0) ends[token] = 1;
  };
  std::vector<Block> blocks;
  std::size_t total = 0;
  bool any_token = false;
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    const Piece& piece = pieces[at];
    ends[at] = at == 0 ? 0 : CountLineEnds(piece.blanks);
    total += ends[at];
    if (blocks.empty() && piece.item_end != 0 && any_token) require_before(at);
    any_token = any_token || !piece.is_comment;
    if (piece.text == "{") blocks.push_back({at, total});
    if (piece.text != "}") continue;
    if (total > blocks.back().ends_before) {
      std::size_t first = blocks.back().open + 1;
      while (pieces[first].is_comment) ++first;
      require_before(first);
      require_before(at);
    }
    blocks.pop_back();
  }
  return ends;
}

class Printer {
 public:
  Printer(std::string_view text, const std::vector<Piece>& pieces)
      : text_(text), pieces_(pieces), line_ends_(ChooseLineEnds(pieces)), line_end_(LineEndOf(text, pieces)) {}

  std::string Run() && {
    if (text_.starts_with(kByteOrderMark)) out_ = kByteOrderMark;
    for (std::size_t at = 0; at < pieces_.size(); ++at) {
      if (line_ends_[at] > 0) {
        for (std::size_t count = 0; count < line_ends_[at]; ++count) out_ += line_end_;
        indent_ = IndentOf(at);
        out_.append(indent_, ' ');
      } else if (at > 0) {
        out_.append(SpacesBefore(at), ' ');
      }
      out_ += pieces_[at].text;
      if (!pieces_[at].is_comment) Pass(pieces_[at]);
    }
    if (!pieces_.empty()) out_ += line_end_;
    return std::move(out_);
  }

 private:
  // The file, or the inside of a pair of brackets. All but `item_end` are indentations.
  struct Level {
    std::size_t closer = 0;
    std::size_t items = 0;
    std::size_t continuation = 0;
    std::size_t block_owner = 0;  // Of the line that starts whatever the next `{` belongs to.
    std::uint32_t item_end = 0;

    bool Continues(const Piece& token) const { return token.offset < item_end; }
  };

  void Pass(const Piece& token) {
    Level& level = levels_.back();
    if (token.item_end != 0) {
      level.item_end = token.item_end;
      // The heading of a method or loop goes deeper than its steps, to stand apart from them.
      level.continuation = indent_ + (token.heads_steps ? 2 * kIndent : kIndent);
    }
    if (token.item_end != 0 || token.starts_node) level.block_owner = indent_;
    if (token.Opens()) {
      const std::size_t outer = token.text == "{" && level.Continues(token) ? level.block_owner : indent_;
      levels_.push_back({.closer = outer, .items = outer + kIndent});
    } else if (token.Closes()) {
      levels_.pop_back();
    }
    after_sign_ = token.text == "-" && (token.starts_value || !after_operand_);
    after_operand_ = EndsOperand(token);
  }

  // A comment goes with the token after it.
  std::size_t IndentOf(std::size_t at) {
    next_token_ = std::max(next_token_, at);
    while (next_token_ < pieces_.size() && pieces_[next_token_].is_comment) ++next_token_;
    if (next_token_ == pieces_.size()) return 0;
    const Piece& token = pieces_[next_token_];
    const Level& level = levels_.back();
    if (token.Closes()) return next_token_ == at ? level.closer : level.items;
    if (!level.Continues(token)) return level.items;
    return token.text == "{" ? level.block_owner : level.continuation;
  }

  std::size_t SpacesBefore(std::size_t at) const {
    const Piece& before = pieces_[at - 1];
    const Piece& piece = pieces_[at];
    const std::string_view text = piece.text;
    if (text.starts_with("//")) {
      // It keeps its column, so that comments that were lined up stay so.
      const std::size_t width = LastColumn(out_);
      return piece.blanks.size() > 1 ? std::max(LastColumn(text_.substr(0, piece.offset)), width + 1) - width : 1;
    }
    if (text == "," || text == ":" || text == ")" || text == "]" || before.text == "(" || before.text == "[") return 0;
    if (piece.is_comment || before.is_comment) return 1;
    // Two spaces set apart the items of a line that has no commas.
    if (piece.item_end != 0) return before.text == "{" || before.text == "," ? 1 : 2;
    // Joined to a word, a dot would become part of it.
    if (text == ".") return before.kind == TokenKind::kSymbol ? 0 : 1;
    if (after_sign_ || text == ".." || before.text == ".." || before.text == "." || before.text == "?") return 0;
    return (text == "(" || text == "[") && before.kind == TokenKind::kName && !piece.starts_value ? 0 : 1;
  }

  std::string_view text_;
  const std::vector<Piece>& pieces_;
  std::vector<std::size_t> line_ends_;
  std::string_view line_end_;
  std::string out_;
  std::vector<Level> levels_ = {Level()};
  std::size_t indent_ = 0;
  std::size_t next_token_ = 0;
  bool after_operand_ = false;
  bool after_sign_ = false;
};

}  // namespace

std::optional<std::string> Format(std::string_view text) {
  syntax::Reporter reporter;
  const std::optional<syntax::File> tree = syntax::Parse(text, 0, reporter);
  if (!tree || reporter.error_count() > 0) return std::nullopt;
  std::vector<Piece> pieces = Split(text);
  MarkRoles(*tree, pieces);
  std::string result = Printer(text, pieces).Run();
  if (!std::ranges::equal(pieces, Split(result), {}, &Piece::text, &Piece::text)) return std::nullopt;
  return result;
}

}  // namespace htn::format
