// Boost.CRC takes one byte at a time, which would be a third of the work of saving. This takes eight, from tables of
// what each adds at its distance from their end.
#include "snapshot/checksum.h"

#include <array>
#include <boost/crc.hpp>
#include <cstring>
#include <utility>

namespace htn::engine {
namespace {

using Tables = std::array<std::array<std::uint32_t, 256>, sizeof(std::uint64_t)>;

// With no inversion before or after, so that the parts add up.
std::uint32_t RemainderOf(const void* bytes, std::size_t size) {
  boost::crc_optimal<32, boost::crc_32_type::truncated_polynominal, 0, 0, true, true> crc;
  crc.process_bytes(bytes, size);
  return crc.checksum();
}

Tables MakeTables() {
  Tables tables;
  for (std::size_t place = 0; place < tables.size(); ++place) {
    for (std::uint64_t byte = 0; byte < tables[place].size(); ++byte)
      tables[place][byte] = RemainderOf(&byte, tables.size() - place);
  }
  return tables;
}

}  // namespace

std::uint32_t Crc32(std::string_view bytes) {
  static const Tables tables = MakeTables();
  std::uint32_t crc = ~std::uint32_t{0};
  for (std::uint64_t word = 0; bytes.size() >= sizeof(word); bytes.remove_prefix(sizeof(word))) {
    std::memcpy(&word, bytes.data(), sizeof(word));
    word ^= std::exchange(crc, 0);
#pragma GCC unroll 8
    for (std::size_t place = 0; place < tables.size(); ++place) crc ^= tables[place][word >> 8 * place & 0xff];
  }
  for (const char byte : bytes) crc = crc >> 8 ^ tables.back()[static_cast<std::uint8_t>(crc ^ byte)];
  return ~crc;
}

}  // namespace htn::engine
