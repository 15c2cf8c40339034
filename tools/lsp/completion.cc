// Code that is being typed rarely parses, so its context comes from the tokens before the cursor, not from the tree.
#include "lsp/completion.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "check/function.h"
#include "check/symbol.h"
#include "htn/compiler/internal/standard_library.h"
#include "syntax/encoding.h"
#include "syntax/lexer.h"

namespace htn::lsp {
namespace {

using check::Kinds;
using syntax::Token;
using enum check::SymbolKind;

constexpr char kDeclarationWords[] =
    "domain import enum key host shared def condition extern operator event root thorough unordered task action rules "
    "tree machine always "
    "test slot";
constexpr char kInnerWords[] =
    "method commit when by margin while finally pause until effect expect on begin abort failure timeout retry do rule "
    "every history state final min max enter exit for priority any set plan none tick emit complete fail replan and or "
    "in is cost score weight within optional";
constexpr char kNodeWords[] = "check wait sequence selector parallel invert once repeat cooldown timeout";
constexpr char kValueWords[] = "not true false inf";

constexpr Kinds kValueKinds = {kKey, kDef, kCondition, kExtern, kRules, kTree, kMachine, kEnum, kMember};
constexpr Kinds kNodeKinds = {kCondition, kOperator, kEvent, kTask, kAction, kRules, kTree, kMachine};

bool IsWordByte(char byte) { return absl::ascii_isalnum(byte) || byte == '_' || byte == '.'; }

ItemKind ItemKindOf(check::SymbolKind kind) {
  if (kind == kKey) return ItemKind::kField;
  if (kind == kEnum || kind == kMachine) return ItemKind::kType;
  return kind >= kMember ? ItemKind::kMember : ItemKind::kFunction;
}

class Completer {
 public:
  Completer(const Index& index, Completions& result) : index_(index), items_(result.items) {}

  void AddWords(const char* words) {
    for (const auto word : absl::StrSplit(words, ' ')) Add(std::string(word), ItemKind::kKeyword, "");
  }

  void AddDeclared(Kinds kinds) {
    for (const auto& [name, kind, type] : index_.declared()) {
      if (kinds.Has(kind)) Add(name, ItemKindOf(kind), check::NounOf(kind) + type);
    }
  }

  void AddTypes() {
    for (int type = 0; type <= static_cast<int>(ValueType::kString); ++type) {
      Add(std::string(TypeName(static_cast<ValueType>(type))), ItemKind::kType, "type");
    }
    AddDeclared({kEnum, kMachine});
  }

  void AddModules() {
    for (const StandardModule& module : StandardModules()) Add(std::string(module.path), ItemKind::kModule, "module");
  }

  void AddValues(std::span<const Token> before) {
    AddVariables(before);
    AddDeclared(kValueKinds);
    for (const char* key : {"now", "roll"}) Add(key, ItemKind::kField, "key: Int");
    for (const std::string_view name : check::FunctionNames()) Add(std::string(name), ItemKind::kFunction, "function");
    AddWords(kValueWords);
  }

  // What may follow `owner` and a dot: a member, a state, `entered` or a component.
  void AddQualified(const std::string& owner) {
    for (const auto& [name, kind, type] : index_.declared()) {
      if ((kind == kMember || kind == kState) && type == ": " + owner) {
        Add(absl::StrCat(owner, ".", name), ItemKind::kMember, check::NounOf(kind));
      }
      if (name != owner) continue;
      if (kind == kMachine) Add(owner + ".entered", ItemKind::kField, "key: Int");
      if (type != ": Vector3") continue;
      for (const char* axis : {".x", ".y", ".z"}) Add(owner + axis, ItemKind::kField, "Float");
    }
  }

 private:
  void Add(const std::string& label, ItemKind kind, const std::string& detail) {
    items_.try_emplace(label, Completions::Item{kind, detail});
  }

  // The parameters of the declaration, and the bindings of the method or rule, that `before` ends in.
  void AddVariables(std::span<const Token> before) {
    bool in_part = true;
    for (std::size_t at = before.size(); at-- > 0;) {
      const Token& token = before[at];
      if (IsFlushLeft(token)) break;
      if (token.text == "method" || token.text == "rule") in_part = false;
      if (token.kind != syntax::TokenKind::kName || at == 0) continue;
      const std::string_view previous = before[at - 1].text;
      const bool typed = at + 2 < before.size() && before[at + 1].text == ":" && (previous == "(" || previous == ",");
      if (!typed && !(in_part && previous == "?")) continue;
      const Point point = index_.LinesOf(0).PointOf(token.span.begin);
      const check::Reference* known = index_.ReferenceAt(index_.files().front().path(), point);
      Add(std::string(token.text), ItemKind::kVariable, "variable" + (known != nullptr ? known->type : ""));
    }
  }

  bool IsFlushLeft(const Token& token) const {
    return token.starts_line && index_.LinesOf(0).PointOf(token.span.begin).character == 0;
  }

  const Index& index_;
  std::map<std::string, Completions::Item>& items_;
};

void AddForPlace(Completer& completer, std::span<const Token> before, bool starts_line) {
  const auto back = [&](std::size_t distance) {
    return distance <= before.size() ? before[before.size() - distance] : Token();
  };
  const auto count = [&](std::string_view text) { return std::ranges::count(before, text, &Token::text); };
  const std::string_view last = back(1).text;
  const bool at_top = count("{") <= count("}") && count("(") <= count(")");
  const bool after_weight = back(2).kind == syntax::TokenKind::kInt || back(2).kind == syntax::TokenKind::kFloat;
  if (last == "?") return;
  if ((last == ":" && !after_weight) || (last == "[" && back(3).text == "key")) {
    completer.AddTypes();
  } else if (last == "is") {
    completer.AddDeclared({kMember, kState, kRule});
  } else if (last == "->") {
    completer.AddDeclared({kState});
  } else if (last == "do" || last == "always") {
    completer.AddDeclared(kNodeKinds);
    completer.AddWords(kNodeWords);
  } else if (last == "effect" || last == "expect") {
    completer.AddDeclared({kKey});
  } else if (at_top && starts_line) {
    completer.AddWords(kDeclarationWords);
  } else {
    completer.AddValues(before);
    completer.AddDeclared(kNodeKinds);
    completer.AddDeclared({kState});
    for (const char* words : {kInnerWords, kNodeWords}) completer.AddWords(words);
    if (at_top) completer.AddWords(kDeclarationWords);
  }
}

}  // namespace

Completions Complete(const Index& index, Point point) {
  const Lines& lines = index.LinesOf(0);
  const std::uint32_t cursor = lines.OffsetOf(point);
  const std::string_view typed = index.TextOf({0, 0, cursor});
  std::uint32_t word = cursor;
  while (word > 0 && IsWordByte(typed[word - 1]) && !typed.substr(0, word).ends_with("..")) --word;
  Completions result = {.replaces = lines.RangeOf(word, cursor), .items = {}};
  syntax::Reporter ignored;
  if (!syntax::CheckEncoding(typed, 0, ignored)) return result;
  const syntax::Tokens lexed = syntax::Lex(typed, 0, ignored);
  if (!lexed.comments.empty() && lexed.comments.back().end == cursor) return result;

  Completer completer(index, result);
  std::span<const Token> before = lexed.tokens;
  if (!before.empty() && before.back().text.starts_with('"') && before.back().span.end == cursor) {
    if (before.size() >= 2 && before[before.size() - 2].text == "import" &&
        before.back().kind != syntax::TokenKind::kQuoted) {
      result.replaces = lines.RangeOf(before.back().span.begin + 1, cursor);
      completer.AddModules();
    }
    return result;
  }
  if (word < cursor && absl::ascii_isdigit(typed[word])) return result;
  while (!before.empty() && before.back().span.end > word) before = before.first(before.size() - 1);
  AddForPlace(completer, before, lines.PointOf(word).character == 0);

  if (const std::size_t dot = typed.rfind('.'); dot != std::string_view::npos && dot >= word) {
    const std::string owner(typed.substr(word, dot - word));
    completer.AddQualified(owner);
    std::erase_if(result.items, [&](const auto& item) { return !item.first.starts_with(owner + "."); });
  }
  return result;
}

}  // namespace htn::lsp
