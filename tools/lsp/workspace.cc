#include "lsp/workspace.h"

#include <filesystem>
#include <utility>

#include "compiler/analysis.h"
#include "htn/compiler/internal/standard_library.h"
#include "lsp/uri.h"

namespace htn::lsp {

std::string Workspace::PathOf(const std::string& uri) const {
  const std::string path = DecodeUri(uri);
  return standard_.ModuleAt(path).value_or(path);
}

std::string Workspace::UriOf(const std::string& path) {
  const auto open = documents_.find(path);
  return open != documents_.end() ? open->second.uri : EncodeUri(standard_.CopyOf(path).value_or(path));
}

void Workspace::AddFolder(const std::string& uri) { folders_.insert(DecodeUri(uri)); }

void Workspace::Update(const std::string& uri, std::optional<std::string> text) {
  const std::string changed = PathOf(uri);
  if (text) {
    documents_[changed] = {.uri = uri, .index = {}, .text = *std::move(text), .wanted = {}};
  } else {
    documents_.erase(changed);
  }
  for (auto& [path, document] : documents_) {
    if (path == changed || document.wanted.contains(changed)) Check(path, document);
  }
}

void Workspace::Refresh() {
  for (auto& [path, document] : documents_) Check(path, document);
}

void Workspace::Check(const std::string& path, Document& document) const {
  document.wanted.clear();
  document.index = std::make_shared<Index>(document.text, path, [&](const std::string& imported) {
    document.wanted.insert(imported);
    return Read(imported);
  });
}

absl::StatusOr<std::string> Workspace::Read(const std::string& path) const {
  const auto open = documents_.find(path);
  return open != documents_.end() ? open->second.text : disk_.Read(path);
}

std::optional<Workspace::Mention> Workspace::MentionAt(const std::string& path, Point point) const {
  const auto own = documents_.find(path);
  if (own == documents_.end()) return std::nullopt;
  const Index& index = *own->second.index;
  if (const check::Reference* reference = index.ReferenceAt(path, point)) return Mention{index, *reference};
  // A file may use a name that only its importer declares.
  for (const auto& [other, document] : documents_) {
    const check::Reference* reference = document.index->ReferenceAt(path, point);
    if (reference != nullptr) return Mention{*document.index, *reference};
  }
  return std::nullopt;
}

absl::StatusOr<std::vector<std::shared_ptr<const Index>>> Workspace::UsersOf(const std::string& path) const {
  std::set<std::string> candidates = {path};
  for (const auto& [open, document] : documents_) candidates.insert(open);
  const std::filesystem::path file_path = path;
  absl::Status status;
  if (file_path.is_absolute()) status = disk_.FindSources(file_path.parent_path(), false, candidates);
  for (const std::string& folder : folders_) {
    if (status.ok()) status = disk_.FindSources(folder, true, candidates);
  }
  if (!status.ok()) return status;

  std::vector<std::shared_ptr<const Index>> users;
  const Loader loader = [this](const std::string& imported) { return Read(imported); };
  for (std::vector<std::string> waiting(candidates.begin(), candidates.end()); !waiting.empty();) {
    const std::string candidate = std::move(waiting.back());
    waiting.pop_back();
    absl::StatusOr<std::string> text = Read(candidate);
    if (!text.ok()) continue;
    auto index = std::make_shared<Index>(*std::move(text), candidate, loader);
    if (!index->FileNumber(path)) continue;
    // An imported file's tests are checked only in an index of its own.
    for (const SourceFile& file : index->files()) {
      if (!IsStandardModule(file.path()) && candidates.insert(file.path()).second) waiting.push_back(file.path());
    }
    users.push_back(std::move(index));
  }
  return users;
}

}  // namespace htn::lsp
