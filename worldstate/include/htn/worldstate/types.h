// The value types that are not built into C++.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string_view>

namespace htn {

/// Which of the eight types a value has, in the order of `Value`'s alternatives.
enum class ValueType : std::uint8_t { kBool, kInt, kFloat, kVector3, kEntityId, kTag, kUuid, kString };

struct Vector3 {
  float x = 0;
  float y = 0;
  float z = 0;

  friend constexpr bool operator==(const Vector3&, const Vector3&) = default;
};

/// The host's name for a thing in its world. Zero is a real entity; the default, `#none`, has all bits set.
struct EntityId {
  static constexpr std::uint64_t kNone = ~std::uint64_t{0};

  std::uint64_t id = kNone;

  friend constexpr auto operator<=>(const EntityId&, const EntityId&) = default;
};

/// A name reduced to zlib's CRC-32 of its text with A-Z lowered, as O3DE's `Crc32` does.
class Tag {
 public:
  constexpr Tag() = default;

  // Boost.CRC cannot run at compile time.
  constexpr explicit Tag(std::string_view text) : crc_(~std::uint32_t{0}) {
    for (const char letter : text) {
      const int lowered = letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
      crc_ = (crc_ >> 8) ^ kRemainders[static_cast<std::uint8_t>(crc_ ^ lowered)];
    }
    crc_ = ~crc_;
  }

  static constexpr Tag FromCrc(std::uint32_t crc) {
    Tag tag;
    tag.crc_ = crc;
    return tag;
  }

  constexpr std::uint32_t crc() const { return crc_; }

  friend constexpr auto operator<=>(const Tag&, const Tag&) = default;

 private:
  static constexpr std::array<std::uint32_t, 256> kRemainders = [] {
    std::array<std::uint32_t, 256> remainders{};
    for (std::uint32_t byte = 0; byte < remainders.size(); ++byte) {
      std::uint32_t& crc = remainders[byte] = byte;
      for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xedb88320U);
    }
    return remainders;
  }();

  std::uint32_t crc_ = 0;
};

/// 128 bits, in the order in which the text form spells them.
struct Uuid {
  std::array<std::uint8_t, 16> bytes{};

  friend constexpr auto operator<=>(const Uuid&, const Uuid&) = default;
};

}  // namespace htn
