#include "lsp/rename.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "compiler/analysis.h"
#include "htn/compiler/internal/standard_library.h"
#include "syntax/lexer.h"

namespace htn::lsp {
namespace {

using syntax::Quoted;

// A mention may be longer than the name: `"gate"`, or `Mood.entered`.
Span NameWithin(const Index& index, Span mention, std::size_t length) {
  if (index.TextOf(mention).starts_with('"')) return {mention.file, mention.begin + 1, mention.end - 1};
  return {mention.file, mention.begin, static_cast<std::uint32_t>(mention.begin + length)};
}

bool MayBeInBrokenCode(const Index& index, const std::string& name) {
  return std::ranges::any_of(index.lost_names(), [&](const std::string& lost) {
    return ("." + lost + ".").find("." + name + ".") != std::string::npos;
  });
}

std::string Edited(const Index& index, std::uint32_t file, const std::set<Location>& places, const std::string& name) {
  const SourceFile& source = index.files()[file];
  std::string text;
  std::uint32_t copied = 0;
  for (const auto& [path, range] : places) {
    if (path != source.path()) continue;
    text.append(source.text(), copied, index.LinesOf(file).OffsetOf(range.start) - copied).append(name);
    copied = index.LinesOf(file).OffsetOf(range.end);
  }
  return text.append(source.text(), copied);
}

// For each mention, which mention is its declaration. A sound rename leaves this as it is.
std::vector<std::size_t> Meanings(const Index& index) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> numbers;
  for (const check::Reference& each : index.references()) {
    numbers.try_emplace({each.use.file, each.use.begin}, numbers.size() + 1);
  }
  std::vector<std::size_t> meanings;
  for (const check::Reference& each : index.references()) {
    meanings.push_back(numbers[{each.declaration.file, each.declaration.begin}]);
  }
  return meanings;
}

std::vector<std::string> ErrorsOf(const Index& index) {
  std::vector<std::string> messages;
  for (const Diagnostic& diagnostic : index.diagnostics()) {
    if (diagnostic.severity == Severity::kError) messages.push_back(diagnostic.message);
  }
  return messages;
}

// The compiler is the judge of clashes, so that its rules of scope are not repeated here.
absl::Status TryOut(const Index& before, const std::set<Location>& places, const std::string& name) {
  const std::string& path = before.files().front().path();
  const Index after(Edited(before, 0, places, name), path, [&](const std::string& imported) {
    const std::optional<std::uint32_t> file = before.FileNumber(imported);
    return file ? absl::StatusOr<std::string>(Edited(before, *file, places, name)) : absl::NotFoundError("not found");
  });
  const std::vector<std::string> old_errors = ErrorsOf(before);
  const std::vector<std::string> errors = ErrorsOf(after);
  if (errors.size() > old_errors.size()) {
    return absl::AlreadyExistsError("it would break " + path + ": " + *std::ranges::mismatch(errors, old_errors).in1);
  }
  if (Meanings(after) == Meanings(before)) return absl::OkStatus();
  return absl::AlreadyExistsError(Quoted(name) + " would hide another name, or be hidden by one, in " + path);
}

}  // namespace

absl::StatusOr<Span> PrepareRename(const Workspace::Mention& mention) {
  const auto& [index, reference] = mention;
  if (IsBuiltIn(reference)) return absl::InvalidArgumentError("the language supplies this name");
  if (IsStandardModule(index.files()[reference.declaration.file].path())) {
    return absl::InvalidArgumentError("this name belongs to the standard library");
  }
  return NameWithin(index, reference.use, index.TextOf(reference.declaration).size());
}

absl::StatusOr<std::set<Location>> Rename(const Workspace& workspace, const Workspace::Mention& mention,
                                          const std::string& name) {
  if (const absl::StatusOr<Span> span = PrepareRename(mention); !span.ok()) return span.status();
  if (!syntax::IsName(name)) return absl::InvalidArgumentError(Quoted(name) + " is reserved, or not a name");
  const Location declaration = mention.index.Locate(mention.reference.declaration);
  const std::string old_name(mention.index.TextOf(mention.reference.declaration));
  const auto users = workspace.UsersOf(declaration.path);
  if (!users.ok()) return users.status();

  std::set<Location> places;
  for (const std::shared_ptr<const Index>& index : *users) {
    if (MayBeInBrokenCode(*index, old_name)) {
      return absl::FailedPreconditionError(Quoted(old_name) + " stands in code with a syntax error; fix " +
                                           index->files().front().path() + " first");
    }
    for (const Span span : index->Mentions(declaration)) {
      places.insert(index->Locate(NameWithin(*index, span, old_name.size())));
    }
  }
  for (const std::shared_ptr<const Index>& index : *users) {
    if (absl::Status status = TryOut(*index, places, name); !status.ok()) return status;
  }
  return places;
}

}  // namespace htn::lsp
