// The front end as a whole: all that can be learnt from source text short of generating code.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "check/checker.h"
#include "htn/compiler/compiler.h"

namespace htn {

struct Analysis {
  check::Program program;  ///< The syntax trees.
  model::Model model;      ///< Sound only if `ok`, but its `files` are always there; the main one is first.
  std::vector<Diagnostic> diagnostics;  ///< In source order.
  bool ok = false;                      ///< There is no error.
};

/// Takes `text` as the file at `path`. `references`, if given, receives every mention of a name, also in broken files.
Analysis Analyse(std::string text, const std::string& path, const Loader& loader,
                 std::vector<check::Reference>* references = nullptr);

/// Goes on from a main tree that was made in another way. Its spans refer to `files`, and its imports are relative to
/// the folder of `path`.
Analysis Analyse(syntax::File tree, std::vector<SourceFile> files, syntax::Reporter reporter, const std::string& path,
                 const Loader& loader, std::vector<check::Reference>* references = nullptr);

/// The path under which `import "written"`, in the file at `importer`, is loaded.
std::string ImportedPath(const std::string& written, const std::string& importer);

/// Generates code, if there is no error.
Compilation Finish(Analysis analysis);

}  // namespace htn
