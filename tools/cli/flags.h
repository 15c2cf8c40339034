// The arguments that several subcommands share.
#pragma once

#include <CLI/CLI.hpp>
#include <concepts>
#include <cstdint>

#include "cli/session.h"
#include "htn/domain/problem.h"

namespace htn::cli {

void DeclareLimits(CLI::App& command, Limits& limits);
void DeclareTimeout(CLI::App& command, std::optional<double>& seconds);

/// The domain, what to plan in it and from which states, and the limits.
void DeclareSession(CLI::App& command, SessionOptions& options);

CLI::Validator CountAboveZero();

/// An option that takes a whole number above 0.
CLI::Option* DeclareCount(CLI::App& command, const char* name, std::unsigned_integral auto& count, const char* help) {
  return command.add_option(name, count, help)->transform(CountAboveZero())->type_name("N");
}

/// `--budget`, which goes with the flag `cheapest`.
CLI::Option* DeclareBudget(CLI::App& command, std::uint64_t& steps, CLI::Option* cheapest);

}  // namespace htn::cli
