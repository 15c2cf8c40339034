// `htn replay`.
#include "htn/testing/replay.h"

#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "htn/compiler/compiler.h"
#include "htn/testing/viewer.h"

namespace htn::cli {
namespace {

struct ReplayCommandOptions {
  std::string path;
  std::vector<std::string> domain_paths;
  std::optional<std::string> entity;
  std::optional<std::string> html_path;
  bool quiet = false;
};

ExitStatus PrintReplay(const std::vector<ReplayedAgent>& agents, const ReplayCommandOptions& options) {
  std::size_t diverged = 0;
  for (const ReplayedAgent& agent : agents) {
    const std::string name = "agent " + ToText(agent.entity);
    if (!options.quiet) {
      std::cout << name << '\n';
      for (const TraceLine& line : agent.trace) std::cout << line.ToString() << '\n';
    }
    if (!agent.divergence) continue;
    std::cout.flush();
    PrintError(options.path, name + " " + agent.divergence->ToString());
    ++diverged;
  }
  std::cout << agents.size() - diverged << " matched, " << diverged << " diverged\n";
  return diverged == 0 ? ExitStatus::kDone : ExitStatus::kFailed;
}

ExitStatus RunReplay(const ReplayCommandOptions& options) {
  ReplayOptions replay;
  if (options.entity) {
    const absl::StatusOr<Value> entity =
        FromText(options.entity->starts_with('#') ? *options.entity : "#" + *options.entity, ValueType::kEntityId);
    if (!entity.ok()) return Refuse("--agent", ToText(*options.entity) + " is not an entity's number");
    replay.entity = *boost::variant2::get_if<EntityId>(&*entity);
  }
  for (const std::string& path : options.domain_paths) {
    const Compilation compilation = CompileInput(path);
    if (!compilation.ok()) return ExitStatus::kBadInput;
    replay.domains.push_back(compilation.domain);
  }
  const std::optional<std::string> recording = ReadInput(options.path, kMaxDataBytes);
  if (!recording) return ExitStatus::kBadInput;
  TracePage page;
  const absl::StatusOr<std::vector<ReplayedAgent>> agents =
      options.html_path ? page.AddReplay(*recording, replay) : Replay(*recording, replay);
  if (!agents.ok()) return Refuse(options.path, std::string(agents.status().message()));
  const ExitStatus status = PrintReplay(*agents, options);
  return !options.html_path || WriteOutput(*options.html_path, page.ToHtml()) ? status : ExitStatus::kBadInput;
}

}  // namespace

Command DeclareReplay(CLI::App& command) {
  const auto options = std::make_shared<ReplayCommandOptions>();
  command.add_option("RECORDING", options->path, "A file that a Recorder saved")->required();
  command.add_option("--domain", options->domain_paths, "Use this in place of the recorded domain of its name")
      ->allow_extra_args(false);
  command.add_option("--agent", options->entity, "Replay only the agent of this entity");
  command.add_option("--html", options->html_path, "Also write a page that shows each agent's run");
  command.add_flag("--quiet", options->quiet, "Print no trace");
  return [options] { return RunReplay(*options); };
}

}  // namespace htn::cli
