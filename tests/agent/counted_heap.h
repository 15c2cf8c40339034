// What the whole program has taken from the heap. Linking this replaces `operator new`.
#pragma once

#include <cstddef>
#include <cstdint>

namespace htn {

std::int64_t BlocksAllocated();
std::int64_t BlocksInUse();
std::size_t BytesInUse();

}  // namespace htn
