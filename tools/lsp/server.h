// The language server.
#pragma once

#include <absl/status/status.h>

#include <iosfwd>

#include "lsp/disk.h"

namespace htn::lsp {

/// Answers messages until `exit` or the end of the input. Whatever is wrong with a message, the next is still served.
/// Aborted unless `shutdown` came first.
absl::Status Serve(std::istream& in, std::ostream& out, const Disk& disk = {});

}  // namespace htn::lsp
