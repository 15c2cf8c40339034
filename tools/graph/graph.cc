#include "graph/graph.h"

#include <deque>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "graph/dot.h"
#include "htn/worldstate/internal/spelling.h"
#include "syntax/lexer.h"
#include "syntax/parser.h"

namespace htn::graph {
namespace {

using syntax::ClauseKind;
using syntax::Declaration;
using syntax::DeclarationKind;
using Id = DotWriter::Id;

constexpr std::string_view kTaskStyle = R"(fillcolor="#cfe2ff", penwidth=2)";
constexpr std::string_view kActionStyle = R"(fillcolor="#d8f0d2")";
constexpr std::string_view kBehaviourStyle = R"(shape=tab, fillcolor="#ffe9b8")";
constexpr std::string_view kPartStyle = R"(style="rounded,filled", fillcolor="#f2f2f2")";
constexpr std::string_view kFinalStyle = R"(style="rounded,filled", fillcolor="#f2f2f2", peripheries=2)";
constexpr std::string_view kCompositeStyle = "shape=ellipse";
constexpr std::string_view kLeafStyle = "color=gray50";
constexpr std::string_view kUseStyle = "style=dashed";
constexpr std::string_view kBodyStyle = "arrowhead=none, color=gray50";

bool IsDrawn(DeclarationKind kind) {
  using enum DeclarationKind;
  return kind == kTask || kind == kAction || kind == kRules || kind == kTree || kind == kMachine || kind == kAlways;
}

std::string_view StyleOf(DeclarationKind kind) {
  if (kind == DeclarationKind::kTask) return kTaskStyle;
  return kind == DeclarationKind::kAction ? kActionStyle : kBehaviourStyle;
}

// Works from the syntax trees, so that labels are in the author's words.
class Artist {
 public:
  explicit Artist(std::span<const SourceFile> files) : files_(files) {
    syntax::Reporter ignored;
    for (std::uint32_t file = 0; file < files.size(); ++file) {
      syntax::File tree = syntax::Parse(files[file].text(), file, ignored).value();
      for (Declaration& declaration : tree.declarations) {
        if (!IsDrawn(declaration.kind)) continue;
        const Declaration& kept = declarations_.emplace_back(std::move(declaration));
        if (kept.kind != DeclarationKind::kAlways) by_name_[kept.name.text] = &kept;
      }
    }
  }

  absl::StatusOr<std::string> Run(const std::optional<std::string>& name) {
    if (!name) {
      for (const Declaration& declaration : declarations_) Want(declaration);
    } else if (!Want(*name)) {
      std::vector<std::string_view> names;
      names.reserve(by_name_.size());
      for (const auto& [known, declaration] : by_name_) names.push_back(known);
      return absl::NotFoundError("no task, action, tree, rule set or machine is called " + syntax::Quoted(*name) +
                                 DidYouMean(*name, names));
    }
    for (; !waiting_.empty(); waiting_.pop_front()) DrawDeclaration(*waiting_.front());
    return dot_.Finish();
  }

 private:
  Id Want(const Declaration& declaration) {
    const auto [entry, added] = ids_.try_emplace(&declaration);
    if (added) {
      entry->second = dot_.NewId();
      waiting_.push_back(&declaration);
    }
    return entry->second;
  }

  std::optional<Id> Want(const std::string& name) {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? std::nullopt : std::optional(Want(*found->second));
  }

  // The tokens of `span` on one line, up to the first `{`.
  std::string Words(Span span) const {
    const std::string_view text = std::string_view(files_[span.file].text()).substr(span.begin, span.end - span.begin);
    syntax::Reporter ignored;
    std::string words;
    std::uint32_t end = 0;
    for (const syntax::Token& token : syntax::Lex(text, 0, ignored).tokens) {
      if (token.text == "{") break;
      if (token.span.begin != std::exchange(end, token.span.end)) words += ' ';
      words += token.text;
    }
    return words;
  }

  // The heading, and a line for each clause that has no edge of its own.
  Label Describe(Span whole, const std::vector<syntax::Clause>& clauses) const {
    if (!clauses.empty()) whole.end = clauses.front().span.begin;
    Label label = {Words(whole)};
    for (const syntax::Clause& clause : clauses) {
      if (clause.kind != ClauseKind::kDo && clause.kind != ClauseKind::kMax) label.push_back(Words(clause.span));
    }
    return label;
  }

  Id Add(const Label& label, std::string_view style) {
    const Id id = dot_.NewId();
    dot_.Node(id, label, style);
    return id;
  }

  static Label Ordinal(std::size_t index, std::size_t count) {
    return count > 1 ? Label{std::to_string(index + 1)} : Label();
  }

  void DrawDeclaration(const Declaration& declaration) {
    const Id id = ids_.at(&declaration);
    const DeclarationKind kind = declaration.kind;
    // Graphviz turns the order inside a frame upside down, which only a machine can afford.
    const bool framed = kind == DeclarationKind::kMachine;
    if (framed) dot_.OpenFrame();
    dot_.Node(id, kind == DeclarationKind::kAlways ? Label{"always"} : Describe(declaration.span, declaration.clauses),
              StyleOf(kind));
    DrawBody(id, declaration.clauses);
    for (const syntax::Call& filler : declaration.fillers) DrawCall(id, filler, {"may hold"});
    if (declaration.node) dot_.Edge(id, DrawNode(*declaration.node));
    if (kind == DeclarationKind::kMachine) {
      DrawMachine(id, declaration.parts);
    } else {
      for (std::size_t index = 0; index < declaration.parts.size(); ++index) {
        dot_.Edge(id, DrawPart(declaration.parts[index]), Ordinal(index, declaration.parts.size()));
      }
    }
    if (framed) dot_.CloseFrame();
  }

  Id DrawPart(const syntax::Part& part) {
    const Id id = Add(Describe(part.span, part.clauses), part.is_final ? kFinalStyle : kPartStyle);
    DrawBody(id, part.clauses);
    DrawSteps(id, part.steps);
    return id;
  }

  void DrawSteps(Id owner, const std::vector<syntax::Step>& steps) {
    for (std::size_t index = 0; index < steps.size(); ++index) {
      const syntax::Step& step = steps[index];
      if (step.kind == syntax::Step::Kind::kCall) {
        DrawCall(owner, step, Ordinal(index, steps.size()));
      } else {
        const Id block = Add({Words(step.span)}, kCompositeStyle);
        dot_.Edge(owner, block, Ordinal(index, steps.size()));
        DrawSteps(block, step.steps);
      }
    }
  }

  void DrawCall(Id owner, const syntax::Call& call, Label label) {
    const std::string words = Words(call.span);
    const std::optional<Id> callee = Want(call.name.text);
    if (words != call.name.text) label = {label.empty() ? words : label.front() + ": " + words};
    dot_.Edge(owner, callee ? *callee : Add({words}, kLeafStyle), label);
  }

  void DrawBody(Id owner, const std::vector<syntax::Clause>& clauses) {
    for (const syntax::Clause& clause : clauses) {
      if (clause.kind == ClauseKind::kDo) dot_.Edge(owner, DrawNode(clause.node), {"do"}, kBodyStyle);
    }
  }

  Id DrawNode(const syntax::Node& node) {
    const Id id = Add({Words(node.span)}, node.children.empty() ? kLeafStyle : kCompositeStyle);
    if (const std::optional<Id> callee = Want(node.name.text)) dot_.Edge(id, *callee, {}, kUseStyle);
    for (std::size_t index = 0; index < node.children.size(); ++index) {
      dot_.Edge(id, DrawNode(node.children[index]), Ordinal(index, node.children.size()));
    }
    return id;
  }

  void DrawMachine(Id machine, const std::vector<syntax::Part>& parts) {
    std::map<std::string_view, Id> states;
    for (const syntax::Part& part : parts) {
      if (part.kind != syntax::PartKind::kState) continue;
      const Id state = DrawPart(part);
      if (states.empty()) dot_.Edge(machine, state, {"start"});
      states[part.name.text] = state;
    }
    for (const syntax::Part& part : parts) {
      if (!states.contains(part.name.text)) states[part.name.text] = Add({"any"}, "shape=plaintext");
      const Id from = states.at(part.name.text);
      if (part.kind == syntax::PartKind::kTransition) {
        const Label label = Describe(part.span, part.clauses);
        dot_.Edge(from, states.at(part.to.text), {label.begin() + 1, label.end()});
      }
      for (const syntax::Clause& clause : part.clauses) {
        if (clause.kind != ClauseKind::kMax) continue;
        dot_.Edge(from, states.at(clause.next.text), {"max " + Words(clause.value.span)});
      }
    }
  }

  std::span<const SourceFile> files_;
  std::deque<Declaration> declarations_;
  std::map<std::string_view, const Declaration*> by_name_;
  std::map<const Declaration*, Id> ids_;
  std::deque<const Declaration*> waiting_;
  DotWriter dot_;
};

}  // namespace

absl::StatusOr<std::string> Draw(std::span<const SourceFile> files, const std::optional<std::string>& name) {
  return Artist(files).Run(name);
}

}  // namespace htn::graph
