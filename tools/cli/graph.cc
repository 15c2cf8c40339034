// `htn graph`.
#include "graph/graph.h"

#include <iostream>
#include <memory>
#include <optional>
#include <string>

#include "cli/commands.h"
#include "htn/compiler/compiler.h"

namespace htn::cli {

Command DeclareGraph(CLI::App& command) {
  const auto path = std::make_shared<std::string>();
  const auto name = std::make_shared<std::optional<std::string>>();
  command.add_option("FILE", *path, "The domain")->required();
  command.add_option("NAME", *name, "Draw only this task, action, tree, rule set or machine, and what it uses");
  return [path, name] {
    const Compilation compilation = CompileInput(*path);
    if (!compilation.ok()) return ExitStatus::kBadInput;
    const absl::StatusOr<std::string> dot = graph::Draw(compilation.files, *name);
    if (!dot.ok()) return Refuse(*path, std::string(dot.status().message()));
    std::cout << *dot;
    return ExitStatus::kDone;
  };
}

}  // namespace htn::cli
