// How the command line tells of trouble.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "htn/compiler/compiler.h"
#include "htn/domain/source.h"

namespace htn::cli {

enum class ExitStatus : std::uint8_t { kDone = 0, kFailed = 1, kBadInput = 2, kFaultOrLimit = 3 };

/// Whether standard error is a terminal that wants colour.
bool UseColour();

/// Replaces the line of progress, if standard error is a terminal. An empty text takes it away.
void ShowProgress(const std::string& text);

/// Prints `subject: error: message`, for an error that has no line.
void PrintError(const std::string& subject, const std::string& message);

/// Prints an error at a place in one file.
void PrintError(const SourceFile& file, std::size_t begin, std::size_t end, const std::string& message);

/// Prints an error about bad input, and gives the status for it.
inline ExitStatus Refuse(const std::string& subject, const std::string& message) {
  PrintError(subject, message);
  return ExitStatus::kBadInput;
}

/// `CompileFile`. If there is an error, every diagnostic has been printed.
Compilation CompileInput(const std::string& path);

/// Of a file of states or a recording. Places in a file are counted in 32 bits.
inline constexpr std::size_t kMaxDataBytes = std::size_t{2} << 30;

/// A file's contents. Empty, with the cause printed, if it cannot be read or is larger than `most_bytes`.
std::optional<std::string> ReadInput(const std::string& path, std::size_t most_bytes);

/// Replaces a file's contents. False, with the cause printed, if it cannot.
bool WriteOutput(const std::string& path, const std::string& text);

}  // namespace htn::cli
