// The checksum that ends a snapshot or a recording.
#pragma once

#include <cstdint>
#include <string_view>

namespace htn::engine {

/// zlib's CRC-32.
std::uint32_t Crc32(std::string_view bytes);

}  // namespace htn::engine
