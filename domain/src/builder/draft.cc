#include "builder/draft.h"

#include <algorithm>
#include <utility>

#include "htn/worldstate/internal/characters.h"
#include "syntax/lexer.h"

namespace htn::build {

using syntax::ExprKind;

Span Draft::SpanOf(Place place) {
  const std::string_view path = place.location().file_name();
  auto file = std::ranges::find(files_, path, &CppFile::path);
  if (file == files_.end()) file = files_.insert(file, {.path = std::string(path)});
  const std::uint32_t offset = std::max<std::uint32_t>(place.location().line(), 1) - 1;
  file->lines = std::max(file->lines, offset + 1);
  return {.file = static_cast<std::uint32_t>(file - files_.begin()), .begin = offset, .end = offset};
}

// Stands for what has been reported, as a name that nothing declares and the checker passes over.
syntax::Name Draft::Placeholder(Span span) {
  return {tree_.lost_names.emplace_back("?" + std::to_string(tree_.lost_names.size())), span};
}

bool Draft::Admit(const Extent& extent, Span span) {
  if (extent.TooLarge())
    reporter_.Error(span, extent.height > syntax::kMaxNesting ? syntax::TooDeep() : syntax::TooLarge());
  return !extent.TooLarge();
}

syntax::Name Draft::ToName(const std::string& text, Span span) {
  if (syntax::IsName(text)) return {text, span};
  reporter_.Error(
      span, syntax::Quoted(text) + " cannot be a name: it is reserved, or not made of letters, digits, '_' and dots");
  return Placeholder(span);
}

syntax::Expr Draft::ToExpr(const Expr& expr, Span span) {
  const ExprData& data = expr.data();
  syntax::Expr result;
  result.span = span;
  if (!Admit(data.extent, span)) {
    result.word = Placeholder(span);
    return result;
  }
  if (data.kind == ExprKind::kQuoted && ValidLength(data.word) != data.word.size()) {
    reporter_.Error(span, "this text is not valid UTF-8");
  }
  result.kind = data.kind;
  result.op = data.op;
  result.literal = data.literal;
  const bool is_named = data.kind >= ExprKind::kName && data.kind <= ExprKind::kIs;
  result.word = is_named ? ToName(data.word, span) : syntax::Name{data.word, span};
  for (const Expr& operand : data.operands) result.Add(ToExpr(operand, span));
  return result;
}

syntax::Call Draft::ToCall(const Expr& call, Span span) {
  syntax::Expr expr = ToExpr(call, span);
  return {.span = span, .name = std::move(expr.word), .arguments = std::move(expr.operands)};
}

syntax::Write Draft::ToWrite(const Write& write, Span span) {
  static_assert(static_cast<int>(Write::Kind::kSubtract) == static_cast<int>(model::Assignment::kSubtract));
  syntax::Write result = {span, ToExpr(write.target, span), static_cast<model::Assignment>(write.kind),
                          ToExpr(write.value, span)};
  const ExprKind kind = result.target.kind;
  if (kind != ExprKind::kName && kind != ExprKind::kIndex && kind != ExprKind::kCall) {
    reporter_.Error(span, "only a key can be written");
    result.target.word = Placeholder(span);
  }
  return result;
}

syntax::Node Draft::ToNode(const Node& node) {
  const NodeData& data = node.data();
  syntax::Node result;
  result.span = SpanOf(data.place);
  if (!Admit(data.extent, result.span)) {
    result.name = Placeholder(result.span);
  } else if (!data.kind) {
    syntax::Expr call = ToExpr(data.operands.front(), result.span);
    result.name = std::move(call.word);
    result.operands = std::move(call.operands);
  } else {
    result.kind = data.kind;
    for (const Expr& operand : data.operands) result.operands.push_back(ToExpr(operand, result.span));
    for (const Node& child : data.children) result.children.push_back(ToNode(child));
  }
  return result;
}

Analysis Draft::Analyse(const Loader& loader) const {
  std::vector<SourceFile> files;
  files.reserve(files_.size());
  for (const CppFile& file : files_) files.emplace_back(file.path, std::string(file.lines, '\n'));
  return htn::Analyse(tree_, std::move(files), reporter_, "", loader);
}

}  // namespace htn::build
