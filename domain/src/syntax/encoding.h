// What a source file's bytes must be.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "htn/worldstate/internal/characters.h"
#include "syntax/reporter.h"

namespace htn::syntax {

/// Whether `text` is UTF-8 and not too long. Reports the cause if not.
bool CheckEncoding(std::string_view text, std::uint32_t file, Reporter& reporter);

/// The error for a character that stands outside strings and comments and starts no token.
std::string DescribeStray(char32_t code);

}  // namespace htn::syntax
