#include <cstdlib>
#include <iostream>
#include <map>
#include <new>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands.h"
#include "htn/worldstate/internal/spelling.h"

namespace htn::cli {
namespace {

struct Subcommand {
  const char* name;
  const char* summary;
  Command (*declare)(CLI::App&);
};

constexpr Subcommand kSubcommands[] = {
    {"check", "Report every error and warning in domains", DeclareCheck},
    {"plan", "Print the plan for a state, or for an HDDL problem", DeclarePlan},
    {"verify", "Check a plan against an HDDL problem", DeclareVerify},
    {"test", "Run the test blocks of domains", DeclareTest},
    {"why", "Explain the plan for a state, and what was rejected", DeclareWhy},
    {"repl", "Set keys, plan and tick by hand, and save that as a test", DeclareRepl},
    {"explore", "Look for small states that give no plan, a fault or a limit", DeclareExplore},
    {"replay", "Replay a recording, and print its trace", DeclareReplay},
    {"bench", "Time planning", DeclareBench},
    {"fmt", "Format domains in place", DeclareFmt},
    {"graph", "Print tasks and behaviours for Graphviz", DeclareGraph},
    {"lsp", "Serve an editor on standard input and output", DeclareLsp},
};

// CLI11 would say only that a subcommand is required.
std::string ExplainUsage(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  if (!chosen.empty()) return std::string(error.what()) + "; see 'htn " + chosen.front()->get_name() + " --help'";
  std::vector<std::string_view> names;
  for (const Subcommand& subcommand : kSubcommands) names.emplace_back(subcommand.name);
  const std::string word = app.remaining().empty() ? "" : app.remaining().front();
  if (word.empty()) return "a command is needed; see 'htn --help'";
  const std::string suggestion = DidYouMean(word, names);
  return "'" + word + "' is not a command" + (suggestion.empty() ? "; see 'htn --help'" : suggestion);
}

void ExitForLackOfMemory() {
  std::cerr << "htn: error: stopped, because the system has no more memory to give\n";
  std::_Exit(static_cast<int>(ExitStatus::kFaultOrLimit));
}

ExitStatus Main(int argc, char** argv) {
  std::set_new_handler(ExitForLackOfMemory);
  CLI::App app("Checks, plans and tests the domains of the htn planner.", "htn");
  app.set_version_flag("--version", "htn " HTN_VERSION);
  app.footer("Exit status: 0 done; 1 no plan or a failed test; 2 bad input or usage; 3 a limit or a fault.");
  app.require_subcommand(1);
  std::map<const CLI::App*, Command> commands;
  for (const Subcommand& subcommand : kSubcommands) {
    CLI::App* command = app.add_subcommand(subcommand.name, subcommand.summary);
    commands[command] = subcommand.declare(*command);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::kDone;
  } catch (const CLI::ParseError& error) {
    return Refuse("htn", ExplainUsage(app, error));
  }
  const ExitStatus status = commands.at(app.get_subcommands().front())();
  return std::cout.flush() ? status : Refuse("htn", "cannot write to standard output");
}

}  // namespace
}  // namespace htn::cli

int main(int argc, char** argv) { return static_cast<int>(htn::cli::Main(argc, argv)); }
