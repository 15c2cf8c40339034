#include "cli/flags.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <cstdint>
#include <string>

namespace htn::cli {

// CLI11 would read -1 as the highest number and 010 as 8.
CLI::Validator CountUpTo(std::uint64_t most) {
  return {[most](std::string& text) -> std::string {
            std::uint64_t number = 0;
            if (!absl::SimpleAtoi(text, &number) || number == 0 || number > most)
              return absl::StrCat("expected a whole number from 1 to ", most, ", got ", text);
            text = std::to_string(number);
            return "";
          },
          ""};
}

// CLI11's own range lets a NaN through.
CLI::Validator SecondsBetween(double least, double most) {
  return {[least, most](const std::string& text) -> std::string {
            if (double seconds = 0; absl::SimpleAtod(text, &seconds) && seconds >= least && seconds <= most) return "";
            return absl::StrFormat("expected seconds from %.10g to %.10g, got %s", least, most, text);
          },
          ""};
}

void DeclareLimits(CLI::App& command, Limits& limits) {
  const CLI::Validator size(
      [](std::string& text) -> std::string {
        std::string refusal = "expected a size such as 64MB, whole, above 0 and below 16EB, got " + text;
        try {
          return text.find_first_of("123456789") == 0 ? CLI::AsSizeValue(/*kb_is_1000=*/false)(text) : refusal;
        } catch (const CLI::ValidationError&) {
          return refusal;
        }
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
      ->check(SecondsBetween(0.001, 1e9))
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
