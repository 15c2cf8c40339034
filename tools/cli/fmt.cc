// `htn fmt`.
#include <algorithm>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "format/format.h"
#include "format/replace_file.h"
#include "htn/compiler/compiler.h"

namespace htn::cli {
namespace {

ExitStatus FormatFile(const std::string& path, bool only_report) {
  const Compilation compilation = CompileInput(path);
  if (!compilation.ok()) return ExitStatus::kBadInput;
  const std::string& text = compilation.files.front().text();
  const std::optional<std::string> formatted = format::Format(text);
  if (!formatted) return Refuse(path, "left as it is, because formatting would change its tokens");
  if (*formatted == text) return ExitStatus::kDone;
  if (only_report) {
    std::cout << path << '\n';
    return ExitStatus::kFailed;
  }
  const std::error_code error = format::ReplaceFile(path, *formatted);
  return error ? Refuse(path, "cannot write this file: " + error.message()) : ExitStatus::kDone;
}

}  // namespace

Command DeclareFmt(CLI::App& command) {
  const auto paths = std::make_shared<std::vector<std::string>>();
  command.add_option("FILE", *paths, "The files to format in place")->required();
  const auto check = std::make_shared<bool>();
  command.add_flag("--check", *check, "Write nothing; list the files that would change");
  return [paths, check] {
    ExitStatus status = ExitStatus::kDone;
    for (const std::string& path : *paths) status = std::max(status, FormatFile(path, *check));
    return status;
  };
}

}  // namespace htn::cli
