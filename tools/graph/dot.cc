#include "graph/dot.h"

#include <absl/strings/str_cat.h>

#include "htn/worldstate/internal/characters.h"

namespace htn::graph {
namespace {

constexpr std::size_t kWrapColumn = 36;
constexpr std::size_t kMaxLabelBytes = 2000;  // Graphviz refuses a string of 16 KiB, and escapes take up to five bytes.

std::string QuoteLabel(const Label& label) {
  std::string text;
  for (const std::string& line : label) text += (text.empty() ? "" : "\n") + line;
  if (text.size() > kMaxLabelBytes) text = text.substr(0, ValidLength(text.substr(0, kMaxLabelBytes))) + "...";
  std::string quoted = "label=\"";
  std::size_t column = 0;
  for (const char byte : text) {
    if (byte == '\n' || (byte == ' ' && column >= kWrapColumn)) {
      quoted += "\\n";
      column = 0;
      continue;
    }
    ++column;
    if (byte == '"' || byte == '\\') quoted += '\\';
    quoted += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
    if (byte == '&') quoted += "amp;";
  }
  return quoted + '"';
}

std::string Attributes(const Label& label, std::string_view style) {
  std::string list = label.empty() ? "" : QuoteLabel(label);
  if (!list.empty() && !style.empty()) list += ", ";
  list += style;
  return list.empty() ? ";\n" : " [" + list + "];\n";
}

}  // namespace

void DotWriter::Node(Id id, const Label& label, std::string_view style) {
  absl::StrAppend(&nodes_, "  n", id, Attributes(label, style));
}

void DotWriter::Edge(Id from, Id to, const Label& label, std::string_view style) {
  absl::StrAppend(&edges_, "  n", from, " -> n", to, Attributes(label, style));
}

void DotWriter::OpenFrame() { absl::StrAppend(&nodes_, "  subgraph cluster_", NewId(), " {\n"); }

std::string DotWriter::Finish() const {
  return absl::StrCat(R"(digraph {
  graph [rankdir=LR, newrank=true, style=rounded, color=gray60];
  node [shape=box, style=filled, fillcolor=white, fontname=Helvetica, fontsize=11];
  edge [fontname=Helvetica, fontsize=10];
)",
                      nodes_, edges_, "}\n");
}

}  // namespace htn::graph
