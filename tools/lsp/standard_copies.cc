#include "lsp/standard_copies.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "htn/compiler/internal/standard_library.h"

namespace htn::lsp {

StandardCopies::~StandardCopies() {
  std::error_code ignored;
  if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
}

std::optional<std::string> StandardCopies::CopyOf(const std::string& module) {
  const std::span<const StandardModule> modules = StandardModules();
  const auto found = std::ranges::find(modules, module, &StandardModule::path);
  if (found == modules.end()) return std::nullopt;
  std::error_code error;
  if (folder_.empty()) {
    std::string pattern = std::filesystem::temp_directory_path(error) / "htn-std-XXXXXX";
    if (error || mkdtemp(pattern.data()) == nullptr) return std::nullopt;
    folder_ = std::filesystem::canonical(pattern, error);
  }
  const std::filesystem::path copy = folder_ / std::filesystem::path(module + ".htn").filename();
  if (!std::filesystem::exists(copy, error)) {
    if (!(std::ofstream(copy, std::ios::binary) << found->text << std::flush)) return std::nullopt;
    std::filesystem::permissions(copy, std::filesystem::perms::owner_read, error);
  }
  return copy.generic_string();
}

std::optional<std::string> StandardCopies::ModuleAt(const std::filesystem::path& path) const {
  if (folder_.empty() || path.parent_path() != folder_) return std::nullopt;
  return "std/" + path.stem().string();
}

}  // namespace htn::lsp
