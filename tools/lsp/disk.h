// Where the server finds the files that are not open.
#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <set>
#include <string>

namespace htn::lsp {

/// The real one, unless a test overrides it.
class Disk {
 public:
  virtual ~Disk() = default;

  /// As an editor would show it.
  virtual absl::StatusOr<std::string> Read(const std::string& path) const;

  /// Adds the `.htn` files of a folder, and with `deep`, of the folders in it that are not hidden. An error if there is
  /// too much to look through.
  virtual absl::Status FindSources(const std::filesystem::path& folder, bool deep, std::set<std::string>& paths) const;

  std::size_t most_entries = 1'000'000;
};

}  // namespace htn::lsp
