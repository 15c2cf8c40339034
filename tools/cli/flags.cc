#include "cli/flags.h"

#include <absl/strings/numbers.h>

#include <cstdint>
#include <string>

namespace htn::cli {

// CLI11 would read -1 as the highest number and 010 as 8.
CLI::Validator CountAboveZero() {
  return {[](std::string& text) -> std::string {
            std::uint64_t number = 0;
            if (!absl::SimpleAtoi(text, &number) || number == 0) return "expected a whole number above 0, got " + text;
            text = std::to_string(number);
            return "";
          },
          ""};
}

void DeclareLimits(CLI::App& command, Limits& limits) {
  const CLI::Validator size(
      [](std::string& text) -> std::string {
        if (text.find_first_of("123456789") != 0) return "expected a size above 0, such as 64MB, got " + text;
        return CLI::AsSizeValue(/*kb_is_1000=*/false)(text);
      },
      "");
  for (CLI::Option* option :
       {DeclareCount(command, "--max-depth", limits.depth, "Recursive tasks inside one another"),
        DeclareCount(command, "--max-steps", limits.steps, "Tasks entered and left, and bindings tried"),
        command.add_option("--max-memory", limits.bytes, "Bytes, or a size such as 64MB")
            ->transform(size)
            ->type_name("SIZE")}) {
    option->capture_default_str()->group("Limits on one search");
  }
}

CLI::Option* DeclareBudget(CLI::App& command, std::uint64_t& steps, CLI::Option* cheapest) {
  return DeclareCount(command, "--budget", steps, "Take the best plan so far after N steps")->needs(cheapest);
}

void DeclareTimeout(CLI::App& command, std::optional<double>& seconds) {
  command.add_option("--timeout", seconds, "Give up after this long")
      ->check(CLI::Range(0.001, 1e9).description(""))
      ->type_name("SECONDS");
}

void DeclareSession(CLI::App& command, SessionOptions& options) {
  command.add_option("FILE", options.domain_path, "The domain")->required();
  command.add_option("--task", options.task, "The task to plan instead of the root, such as 'Go(3)'");
  CLI::Option* state = command.add_option("--state", options.state_path, "A JSON file that holds the state");
  command.add_option("--states", options.states_path, "A file of several JSON states")->excludes(state);
  command.add_option("--set", options.writes, "Write keys or fake externs, such as 'ammo=0, enemy[#1]=true'")
      ->expected(1)
      ->allow_extra_args(false)
      ->take_all();
  DeclareLimits(command, options.limits);
}

}  // namespace htn::cli
