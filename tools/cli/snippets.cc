#include "cli/snippets.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "cli/console.h"
#include "htn/compiler/compiler.h"

namespace htn::cli {

std::optional<DomainWithSnippets> DomainWithSnippets::Compile(const std::string& path, std::vector<Snippet> snippets) {
  // By itself first, so that an error at the end of the file is not blamed on a snippet.
  const Compilation plain = CompileInput(path);
  if (!plain.ok()) return std::nullopt;
  DomainWithSnippets result;
  result.domain_ = plain.domain;
  result.snippets_ = std::move(snippets);
  if (!result.snippets_.empty() && !result.AddSnippets(plain.files.front())) return std::nullopt;
  return result;
}

bool DomainWithSnippets::AddSnippets(const SourceFile& source) {
  std::string text = source.text();
  for (const Snippet& snippet : snippets_) {
    test_offsets_.push_back(text.size());
    absl::StrAppend(&text, "\ntest \"argument at ", test_offsets_.back(), "\" {\n", snippet.before, " ");
    text_offsets_.push_back(text.size());
    absl::StrAppend(&text, snippet.text, "\n", snippet.after, " }");
  }
  const Compilation compilation = htn::Compile(std::move(text), source.path());
  for (const Diagnostic& diagnostic : compilation.diagnostics) {
    if (diagnostic.severity == Severity::kError) Print(diagnostic, compilation.files);
  }
  if (!compilation.ok()) return false;

  // Braces or comments in a snippet could add tests or swallow them.
  const bool whole = compilation.domain->model().tests.size() == domain_->model().tests.size() + snippets_.size();
  if (!whole) PrintError("htn", "an argument holds more than a part of one statement");
  domain_ = compilation.domain;
  return whole;
}

std::span<const model::Statement> DomainWithSnippets::StatementsOf(std::size_t snippet) const {
  const std::vector<model::Test>& tests = domain_->model().tests;
  return tests[tests.size() - snippets_.size() + snippet].statements;
}

void DomainWithSnippets::Print(const Problem& problem) const {
  const std::vector<SourceFile>& files = domain_->model().files;
  if (!problem.span) return PrintError(files.front().path(), problem.message);
  Print({Severity::kError, *problem.span, problem.message}, files);
}

void DomainWithSnippets::Print(const Diagnostic& error, std::span<const SourceFile> files) const {
  const auto next = std::ranges::upper_bound(test_offsets_, error.span.begin);
  if (error.span.file != 0 || next == test_offsets_.begin()) {
    std::cerr << Render(error, files, UseColour());
    return;
  }
  const std::size_t number = next - test_offsets_.begin() - 1;
  const Snippet& snippet = snippets_[number];
  const auto within = [&, start = text_offsets_[number]](std::size_t offset) {
    return std::clamp(offset, start, start + snippet.text.size()) - start;
  };
  // What the parser found after the snippet's end is not the user's text.
  const bool past_end = within(error.span.begin) == snippet.text.size();
  PrintError({snippet.flag, snippet.text}, within(error.span.begin), within(error.span.end),
             past_end ? error.message.substr(0, error.message.rfind(", found ")) : error.message);
}

}  // namespace htn::cli
