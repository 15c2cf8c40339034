// The arguments that several subcommands share.
#pragma once

#include <CLI/CLI.hpp>
#include <concepts>
#include <cstdint>
#include <limits>

#include "cli/session.h"
#include "htn/domain/problem.h"

namespace htn::cli {

void DeclareLimits(CLI::App& command, Limits& limits);
void DeclareTimeout(CLI::App& command, std::optional<double>& seconds);

/// The domain, what to plan in it and from which states, and the limits.
void DeclareSession(CLI::App& command, SessionOptions& options);

CLI::Validator CountUpTo(std::uint64_t most);
CLI::Validator SecondsBetween(double least, double most);

/// An option that takes a whole number above 0.
template <std::unsigned_integral Count>
CLI::Option* DeclareCount(CLI::App& command, const char* name, Count& count, const char* help) {
  return command.add_option(name, count, help)->transform(CountUpTo(std::numeric_limits<Count>::max()))->type_name("N");
}

/// `--budget`, which goes with the flag `cheapest`.
CLI::Option* DeclareBudget(CLI::App& command, std::uint64_t& steps, CLI::Option* cheapest);

}  // namespace htn::cli
