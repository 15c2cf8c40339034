// The files of domain/stdlib, which the build embeds.
#pragma once

#include <span>
#include <string_view>

namespace htn {

struct StandardModule {
  std::string_view path;  ///< As it is imported: `std/entity`.
  std::string_view text;
};

std::span<const StandardModule> StandardModules();

/// Whether an import of this path names one of them, and not a file.
inline bool IsStandardModule(std::string_view path) { return path.starts_with("std/") && !path.ends_with(".htn"); }

}  // namespace htn
