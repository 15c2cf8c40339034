#include "lsp/disk.h"

#include "htn/compiler/compiler.h"
#include "htn/worldstate/internal/characters.h"

namespace htn::lsp {

namespace fs = std::filesystem;

absl::StatusOr<std::string> Disk::Read(const std::string& path) const {
  // A half-typed import may name a pipe or a device, which would block the server or take its input.
  if (std::error_code error; fs::is_other(path, error)) return absl::InvalidArgumentError("it is not a regular file");
  absl::StatusOr<std::string> text = ReadFile(path);
  // Editors do not count a byte-order mark as part of the first line.
  if (text.ok()) text->erase(0, SkipByteOrderMark(*text));
  return text;
}

absl::Status Disk::FindSources(const fs::path& folder, bool deep, std::set<std::string>& paths) const {
  std::error_code error;
  std::size_t entries = 0;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
       entry != end; entry.increment(error)) {
    if (++entries > most_entries) {
      return absl::OutOfRangeError("cannot search a folder of more than " + std::to_string(most_entries) + " files");
    }
    if (!deep || entry->path().filename().string().starts_with('.')) entry.disable_recursion_pending();
    if (entry->path().extension() == ".htn") paths.insert(entry->path().generic_string());
  }
  return absl::OkStatus();
}

}  // namespace htn::lsp
