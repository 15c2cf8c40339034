// `htn repl`. A session is one `test` block that grows: each line is compiled with those before it, and the whole is
// run again on a new agent. So what is saved does just what was seen, and an edit of the domain counts from the next
// line.
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iostream>

#include "cli/commands.h"
#include "cli/flags.h"
#include "htn/compiler/compiler.h"
#include "htn/testing/dump.h"
#include "htn/testing/internal/scene.h"
#include "htn/testing/internal/writes.h"

namespace htn::cli {
namespace {

constexpr const char* kReplHelp = R"(set KEY = VALUE, ...   write keys, or fake externs
plan [TASK(...)]       print the plan from this state
tick [DURATION]        tick the agent, and print what it began and aborted
complete OP, fail OP   report on an operator
replan, check C        as in a test; 'plan' and 'tick' also take '=> [...]'
why [NAME]             explain the last 'plan', or else the agent
state                  print the entries that differ from their defaults
undo, reset            take back the last statement, or all of them
show                   print the statements as a test block
save FILE NAME         add that block to a file
dump                   print a test block that goes straight to this state
help, quit
)";

struct ReplOptions {
  std::string path;
  Limits limits;
};

std::size_t FindUnquoted(std::string_view line, std::string_view wanted) {
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (!quoted && line.substr(at).starts_with(wanted)) return at;
    if (line[at] == '"') quoted = !quoted;
    if (quoted && line[at] == '\\') ++at;
  }
  return std::string_view::npos;
}

// The first word, and the rest.
std::pair<std::string, std::string> SplitWord(const std::string& line) {
  const std::size_t end = std::min(line.find_first_of(" \t"), line.size());
  return {line.substr(0, end), std::string(absl::StripAsciiWhitespace(line.substr(end)))};
}

// A line that gives false has printed why, and has changed nothing.
class Repl {
 public:
  explicit Repl(const ReplOptions& options) : options_(options) {}

  bool Start() {
    return Replay("", "", [](const TestScene&) { return true; });
  }

  bool Do(const std::string& line) {
    const auto [word, rest] = SplitWord(line);
    if (word == "why") return Look([&, &name = rest](const TestScene& scene) { return PrintWhy(scene, name); });
    if (word == "save") return Save(rest);
    if (line == "state") return Look(PrintState);
    if (line == "dump") return Look([](const TestScene& scene) { return Print(DumpAsTest(scene.agent, "dumped")); });
    if (line == "show") return Print(Block("typed"));
    if (line == "help") return Print(kReplHelp);
    if (line != "undo" && line != "reset") return AddStatement(line, word);
    if (line == "undo" && statements_.empty()) return Complain("there is nothing to undo");
    statements_.resize(line == "undo" ? statements_.size() - 1 : 0);
    return true;
  }

 private:
  using Visitor = std::function<bool(const TestScene&)>;

  static bool Print(const std::string& text) {
    std::cout << text;
    return true;
  }
  static bool Complain(const std::string& message) {
    PrintError("input", message);
    return false;
  }

  // `stand_in` completes a line that asks. That it then fails as an assertion is no error.
  bool Replay(const std::string& line, const std::string& stand_in, const Visitor& visit) const {
    const std::optional<DomainWithSnippets> source = DomainWithSnippets::Compile(
        options_.path, {{"input", absl::StrJoin(statements_, "\n") + "\n", line, stand_in}});
    if (!source) return false;
    const model::Test& test = source->domain()->model().tests.back();
    bool done = false;
    VisitTest(source->domain(), test, options_.limits, [&](const TestScene& scene) {
      const bool answered =
          !stand_in.empty() && scene.result.status == TestStatus::kFailed && scene.statement == &test.statements.back();
      if (scene.result.passed() || answered) {
        done = visit(scene);
        return;
      }
      const std::string name = absl::StrCat("test ", ToText(test.name), " ");
      const bool earlier = line.empty() || scene.statement != &test.statements.back();
      for (const Diagnostic& failure : scene.result.failure) {
        const std::string subject = earlier ? "an earlier statement now " : "this ";
        source->Print(
            {Problem::Kind::kFault, failure.span,
             failure.message.starts_with(name) ? subject + failure.message.substr(name.size()) : failure.message});
      }
    });
    return done;
  }

  bool Look(const Visitor& visit) const { return Replay("", "", visit); }

  bool AddStatement(const std::string& line, const std::string& word) {
    const bool asks = (word == "plan" || word == "tick") && FindUnquoted(line, "=>") == std::string_view::npos;
    return Replay(line, asks ? "=> []" : "", [&](const TestScene& scene) {
      statements_.push_back(asks ? line + " => " + scene.got : line);
      if (asks) std::cout << scene.got << (word == "tick" ? "  // " + scene.agent.Label() : "") << '\n';
      return true;
    });
  }

  bool PrintWhy(const TestScene& scene, const std::string& name) const {
    if (name.empty()) return Print(Why(scene, options_.limits));
    const absl::StatusOr<Explanation> narrowed = About(Explain(scene, options_.limits), scene.agent.domain(), name);
    return narrowed.ok() ? Print(Render(*narrowed, scene.agent.domain()))
                         : Complain(std::string(narrowed.status().message()));
  }

  static bool PrintState(const TestScene& scene) {
    std::cout << "now = " << ToText(*scene.agent.state().Get("now")) << '\n';
    const Domain& domain = scene.agent.domain();
    for (const std::string& write : WritesBetween(WorldState(domain.schema()), scene.agent.state(), domain))
      std::cout << write << '\n';
    return true;
  }

  std::string Block(const std::string& name) const {
    std::string text = absl::StrCat("test ", ToText(name), " {\n");
    for (const std::string& statement : statements_) absl::StrAppend(&text, "  ", statement, "\n");
    return text + "}\n";
  }

  // A new file imports the domain. Nothing is written that would not compile there.
  bool Save(const std::string& arguments) const {
    namespace fs = std::filesystem;
    auto [path, name] = SplitWord(arguments);
    if (name.size() >= 2 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
    if (name.empty()) return Complain("expected a file and the test's name, as in 'save guard.htn flees when hurt'");
    std::string old_text;
    std::string added = "\n" + Block(name);
    std::error_code error;
    if (fs::exists(path, error)) {
      const absl::StatusOr<std::string> text = ReadFile(path);
      if (!text.ok()) return Complain(absl::StrCat("cannot read ", path, ": ", text.status().message()));
      old_text = *text;
    } else {
      const fs::path domain = fs::proximate(options_.path, fs::absolute(path, error).parent_path(), error);
      added = absl::StrCat("import ", ToText(domain.generic_string()), "\n", added);
    }
    if (const Compilation compilation = Compile(old_text + added, path); !compilation.ok()) {
      std::cerr << compilation.Report(UseColour());
      return Complain("nothing was saved");
    }
    if (!(std::ofstream(path, std::ios::binary | std::ios::app) << added << std::flush))
      return Complain("cannot write " + path);
    return Print(absl::StrCat("saved ", ToText(name), " in ", path, "\n"));
  }

  const ReplOptions& options_;
  std::vector<std::string> statements_;
};

ExitStatus RunRepl(const ReplOptions& options) {
  Repl repl(options);
  if (!repl.Start()) return ExitStatus::kBadInput;
  const bool interactive = isatty(STDIN_FILENO) != 0;
  if (interactive) std::cout << "Type 'help' for the commands.\n";
  bool clean = true;
  for (std::string line; (std::cout << (interactive ? "htn> " : "") << std::flush) && std::getline(std::cin, line);) {
    line = std::string(absl::StripAsciiWhitespace(line.substr(0, FindUnquoted(line, "//"))));
    if (line == "quit") break;
    if (!line.empty()) clean &= repl.Do(line);
  }
  return clean || interactive ? ExitStatus::kDone : ExitStatus::kFailed;
}

}  // namespace

Command DeclareRepl(CLI::App& command) {
  const auto options = std::make_shared<ReplOptions>();
  command.add_option("FILE", options->path, "The domain")->required();
  DeclareLimits(command, options->limits);
  return [options] { return RunRepl(*options); };
}

}  // namespace htn::cli
