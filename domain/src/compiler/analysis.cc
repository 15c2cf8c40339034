#include "compiler/analysis.h"

#include <filesystem>
#include <unordered_set>
#include <utility>

#include "htn/compiler/internal/standard_library.h"
#include "htn/worldstate/internal/spelling.h"
#include "syntax/limits.h"
#include "syntax/parser.h"

namespace htn {
namespace {

using check::Origin;

std::string NormalForm(const std::filesystem::path& path) { return path.lexically_normal().generic_string(); }

absl::StatusOr<std::string> LoadStandard(std::string_view path) {
  std::vector<std::string_view> paths;
  for (const StandardModule& module : StandardModules()) {
    if (module.path == path) return std::string(module.text);
    paths.push_back(module.path);
  }
  return absl::NotFoundError("the standard library has no such module" + DidYouMean(path, paths));
}

// Gathers the files of a program, each once.
class Importer {
 public:
  Importer(Analysis& analysis, syntax::Reporter& reporter, const Loader& loader)
      : program_(analysis.program), files_(analysis.model.files), reporter_(reporter), loader_(loader) {}

  void Add(syntax::File tree, const std::string& path, Origin origin, std::uint32_t depth) {
    seen_.insert(path);
    for (const syntax::Declaration& declaration : tree.declarations) {
      if (declaration.kind == syntax::DeclarationKind::kImport) Import(declaration.name, path, depth + 1);
    }
    for (const std::string& name : tree.lost_names) program_.incomplete = program_.incomplete || name == "import";
    program_.units.push_back({std::move(tree), origin});
  }

 private:
  void Import(const syntax::Name& name, const std::string& importer, std::uint32_t depth) {
    const bool standard = IsStandardModule(name.text);
    const std::string path = ImportedPath(name.text, importer);
    if (!seen_.insert(path).second) return;
    absl::StatusOr<std::string> text = Load(path, standard, depth);
    std::optional<syntax::File> tree;
    if (text.ok()) {
      const SourceFile& file = files_.emplace_back(path, *std::move(text));
      tree = syntax::Parse(file.text(), static_cast<std::uint32_t>(files_.size() - 1), reporter_);
    } else {
      reporter_.Error(name.span,
                      "cannot import " + syntax::Quoted(name.text) + ": " + std::string(text.status().message()));
    }
    program_.incomplete = program_.incomplete || !tree;
    if (tree) Add(*std::move(tree), path, standard ? Origin::kStandard : Origin::kImported, depth);
  }

  absl::StatusOr<std::string> Load(const std::string& path, bool standard, std::uint32_t depth) const {
    if (depth > syntax::kMaxNesting) return absl::OutOfRangeError(syntax::TooDeep());
    if (files_.size() >= syntax::kMaxFiles) {
      return absl::OutOfRangeError("a domain has at most " + std::to_string(syntax::kMaxFiles) + " files");
    }
    if (standard) return LoadStandard(path);
    return loader_ ? loader_(path) : absl::NotFoundError("the host gave no loader");
  }

  check::Program& program_;
  std::vector<SourceFile>& files_;
  syntax::Reporter& reporter_;
  const Loader& loader_;
  std::unordered_set<std::string> seen_;
};

}  // namespace

std::string ImportedPath(const std::string& written, const std::string& importer) {
  return IsStandardModule(written) ? written : NormalForm(std::filesystem::path(importer).parent_path() / written);
}

Analysis Analyse(std::string text, const std::string& path, const Loader& loader,
                 std::vector<check::Reference>* references) {
  std::vector<SourceFile> files;
  files.emplace_back(path, std::move(text));
  syntax::Reporter reporter;
  syntax::File tree = syntax::Parse(files.front().text(), 0, reporter).value_or(syntax::File());
  return Analyse(std::move(tree), std::move(files), std::move(reporter), path, loader, references);
}

Analysis Analyse(syntax::File tree, std::vector<SourceFile> files, syntax::Reporter reporter, const std::string& path,
                 const Loader& loader, std::vector<check::Reference>* references) {
  Analysis analysis;
  analysis.model.files = std::move(files);
  Importer(analysis, reporter, loader).Add(std::move(tree), NormalForm(path), Origin::kMain, 0);
  files = std::move(analysis.model.files);
  analysis.model = check::Check(analysis.program, reporter, references);
  analysis.model.files = std::move(files);
  analysis.ok = reporter.error_count() == 0;
  analysis.diagnostics = std::move(reporter).Finish();
  return analysis;
}

}  // namespace htn
