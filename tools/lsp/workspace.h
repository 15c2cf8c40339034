// The editor's open buffers, laid over the files on disk.
#pragma once

#include <absl/status/statusor.h>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lsp/disk.h"
#include "lsp/index.h"
#include "lsp/standard_copies.h"

namespace htn::lsp {

class Workspace {
 public:
  struct Document {
    std::string uri;  ///< As the editor spells it.
    std::shared_ptr<const Index> index;
    std::string text;
    std::set<std::string> wanted;  ///< The paths that its imports asked for, found or not.
  };

  /// A mention of a name, and the index that it is part of.
  struct Mention {
    const Index& index;
    const check::Reference& reference;
  };

  explicit Workspace(const Disk& disk) : disk_(disk) {}

  std::string PathOf(const std::string& uri) const;
  std::string UriOf(const std::string& path);

  /// Names a folder in which to look for files that are not open.
  void AddFolder(const std::string& uri);

  /// Opens or changes a document, or without a text, closes it. Checks again those that depend on it.
  void Update(const std::string& uri, std::optional<std::string> text);

  /// Checks every document again, because files on disk may have changed.
  void Refresh();

  /// By path.
  const std::map<std::string, Document>& documents() const { return documents_; }

  /// The open buffer, or else the file.
  absl::StatusOr<std::string> Read(const std::string& path) const;

  std::optional<Mention> MentionAt(const std::string& path, Point point) const;

  /// A fresh index for each file, open or in the folders, that is `path` or imports it, however indirectly. An error
  /// if the folders are too large to search.
  absl::StatusOr<std::vector<std::shared_ptr<const Index>>> UsersOf(const std::string& path) const;

 private:
  void Check(const std::string& path, Document& document) const;

  const Disk& disk_;
  std::map<std::string, Document> documents_;
  std::set<std::string> folders_;
  StandardCopies standard_;
};

}  // namespace htn::lsp
