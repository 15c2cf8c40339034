// The bytes of a snapshot: a signature, the version, the names, the records, and a CRC-32 of all that.
//
// Numbers are little-endian base 128, signed ones in zigzag form. A list is its length and its items, a name its place
// among the names, and a value its type and then its text or its packed words.
#pragma once

#include <absl/container/node_hash_map.h>
#include <absl/status/status.h>

#include <algorithm>
#include <concepts>
#include <limits>
#include <string>

#include "snapshot/image.h"

namespace htn::engine {

/// Eight bytes, which say what kind of file this is.
using Signature = std::string_view;

template <class T>
concept ImageList = requires(T items) { items.emplace_back(); };

class Encoder {
 public:
  template <class... Parts>
  void Write(Parts&&... parts) {
    (Put(parts), ...);
  }

  std::string Finish(Signature signature) &&;

 private:
  char* RoomFor(std::size_t count) {
    if (size_ + count > bytes_.size()) [[unlikely]]
      bytes_.resize(size_ + std::max<std::size_t>(count, std::min<std::size_t>(size_ + 64, 4096)));
    return bytes_.data() + size_;
  }
  void PutNumber(std::uint64_t number) {
    constexpr std::size_t kLongest = 10;
    char* const start = RoomFor(kLongest);
    char* end = start;
    for (; number >= 0x80; number >>= 7) *end++ = static_cast<char>(number | 0x80);
    *end++ = static_cast<char>(number);
    size_ += end - start;
  }
  void Put(Name name);
  void Put(const std::string& text);
  void Put(const Value& value);

  template <std::integral T>
  void Put(T number) {
    const auto bits = static_cast<std::uint64_t>(number);
    PutNumber(std::is_signed_v<T> ? bits << 1 ^ (0 - (bits >> 63)) : bits);
  }

  template <ImageList List>
  void Put(List& items) {
    PutNumber(items.size());
    for (auto& item : items) Put(item);
  }

  template <class T>
    requires requires(T image) { image.Fields(); }
  void Put(T& image) {
    std::apply([&](auto&... fields) { Write(fields...); }, image.Fields());
  }

  std::string bytes_;
  std::size_t size_ = 0;  // Of those that have been written.
  absl::node_hash_map<std::string, std::uint32_t> numbers_;
  Names names_;
  std::uint32_t next_name_ = 0;  // The one after the last that was put.
};

/// After the first thing that it cannot read, everything reads as zero and `status` says why.
class Decoder {
 public:
  /// Checks the signature, the version and the checksum. The bytes must outlive what is read.
  Decoder(std::string_view bytes, Signature signature, std::string_view what,
          std::size_t longest_name = std::numeric_limits<std::size_t>::max());

  template <class... Parts>
  bool Read(Parts&... parts) {
    (Get(parts), ...);
    return status_.ok();
  }

  /// Says so if the records were not what they should be.
  void Expect(bool condition) {
    if (!condition) [[unlikely]]
      Fail();
  }
  bool at_end() const { return rest_.empty(); }
  const absl::Status& status() const { return status_; }

 private:
  static constexpr std::uint32_t kMostNesting = 2048;

  void Fail();
  std::uint64_t GetNumber() {
    if (rest_.empty() || static_cast<std::uint8_t>(rest_.front()) >= 0x80) return GetLongNumber();
    const char number = rest_.front();
    rest_.remove_prefix(1);
    return number;
  }
  std::uint64_t GetLongNumber();
  std::string_view GetBytes();
  void Get(Name& name);
  void Get(std::string& text) { text = GetBytes(); }
  void Get(Value& value);

  template <std::integral T>
  void Get(T& number) {
    const std::uint64_t bits = GetNumber();
    if constexpr (std::is_signed_v<T>) {
      number = static_cast<T>(bits >> 1 ^ (0 - (bits & 1)));
    } else {
      Expect(bits <= std::numeric_limits<T>::max());
      number = static_cast<T>(bits);
    }
  }

  // It grows as it reads, so a false length costs no memory. Items that it has are read over, which keeps theirs.
  template <ImageList List>
  void Get(List& items) {
    Expect(++nesting_ <= kMostNesting);
    std::size_t count = 0;
    for (const std::uint64_t length = GetNumber(); count < length && status_.ok(); ++count)
      Get(count < items.size() ? items[count] : items.emplace_back());
    if (count < items.size()) items.erase(items.begin() + count, items.end());
    --nesting_;
  }

  template <class T>
    requires requires(T image) { image.Fields(); }
  void Get(T& image) {
    std::apply([&](auto&... fields) { Read(fields...); }, image.Fields());
  }

  std::string_view rest_;
  std::string_view what_;
  Names names_;
  std::uint32_t nesting_ = 0;
  absl::Status status_;
};

}  // namespace htn::engine
