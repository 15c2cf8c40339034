// From source text to a Domain.
#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "htn/domain/source.h"

namespace htn {

class Domain;

/// Gives the text of a file. An import's path arrives joined to the importing file's folder, in its normal form.
using Loader = std::function<absl::StatusOr<std::string>(const std::string& path)>;

/// The loader that reads from disk.
absl::StatusOr<std::string> ReadFile(const std::string& path);

/// The same, with another limit than that of a `.htn` file.
absl::StatusOr<std::string> ReadFileUpTo(const std::string& path, std::size_t most_bytes);

struct Compilation {
  std::shared_ptr<const Domain> domain;  ///< Null if there is any error.
  std::vector<Diagnostic> diagnostics;   ///< Every error and warning, in source order.
  std::vector<SourceFile> files;         ///< What their spans refer to.

  bool ok() const { return domain != nullptr; }

  /// All diagnostics, rendered.
  std::string Report(bool colour = false) const;
};

/// Compiles a file and its imports. One that cannot be read is an error like any other.
Compilation CompileFile(const std::string& path, const Loader& loader = ReadFile);

/// Compiles `text` as if it were the file at `path`.
Compilation Compile(std::string text, const std::string& path = "domain.htn", const Loader& loader = ReadFile);

}  // namespace htn
