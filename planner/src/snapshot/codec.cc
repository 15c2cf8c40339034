#include "snapshot/codec.h"

#include <absl/strings/str_cat.h>

#include <boost/crc.hpp>

#include "htn/worldstate/internal/word.h"

namespace htn::engine {
namespace {

constexpr std::uint64_t kVersion = 1;
constexpr std::size_t kChecksumBytes = 4;

std::string ChecksumOf(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  const auto sum = std::bit_cast<std::array<char, kChecksumBytes>>(static_cast<std::uint32_t>(crc.checksum()));
  return {sum.begin(), sum.end()};
}

}  // namespace

// Every agent lists its keys in the same order.
void Encoder::Put(Name name) {
  if (next_name_ >= names_.size() || names_[next_name_] != name) {
    auto found = numbers_.find(absl::string_view(name.data(), name.size()));
    if (found == numbers_.end()) {
      found = numbers_.emplace(name, names_.size()).first;
      names_.emplace_back(found->first);
    }
    next_name_ = found->second;
  }
  PutNumber(next_name_++);
}

void Encoder::Put(const std::string& text) {
  PutNumber(text.size());
  size_ += text.copy(RoomFor(text.size()), text.size());
}

void Encoder::Put(const Value& value) {
  PutNumber(value.index());
  boost::variant2::visit(
      [&]<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::string> || std::is_integral_v<T>) {
          Put(held);
        } else {
          for (std::uint32_t i = 0; i < WidthOf(kTypeOf<T>); ++i) PutNumber(ToCell(held)[i]);
        }
      },
      value);
}

std::string Encoder::Finish(Signature signature) && {
  const std::size_t records = size_;
  Write(kVersion, names_.size());
  for (const Name name : names_) Put(std::string(name));
  std::string whole;
  whole.reserve(signature.size() + size_ + kChecksumBytes);
  whole.append(signature).append(bytes_, records, size_ - records).append(bytes_, 0, records);
  whole += ChecksumOf(whole);
  return whole;
}

Decoder::Decoder(std::string_view bytes, Signature signature, std::string_view what, std::size_t longest_name)
    : what_(what) {
  if (!bytes.starts_with(signature) && !(signature.starts_with(bytes) && !bytes.empty())) {
    status_ = absl::InvalidArgumentError("this is not a " + std::string(what));
    return;
  }
  Expect(bytes.size() > signature.size() + kChecksumBytes);
  if (!status_.ok()) return;
  const std::string_view checked = bytes.substr(0, bytes.size() - kChecksumBytes);
  rest_ = checked.substr(signature.size());
  Expect(bytes.ends_with(ChecksumOf(checked)));
  if (const std::uint64_t version = GetNumber(); status_.ok() && version != kVersion) {
    status_ = absl::InvalidArgumentError(absl::StrCat("this ", std::string(what), " is of version ", version,
                                                      ", and this library reads version ", kVersion));
    rest_ = {};
  }
  for (std::uint64_t left = GetNumber(); left != 0 && status_.ok(); --left)
    Expect(names_.emplace_back(GetBytes()).size() <= longest_name);
}

void Decoder::Fail() {
  if (status_.ok()) status_ = absl::DataLossError("this " + std::string(what_) + " is cut off or corrupt");
  rest_ = {};
}

std::uint64_t Decoder::GetLongNumber() {
  std::uint64_t number = 0;
  for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
    const auto byte = static_cast<std::uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return number;
  }
  Fail();
  return 0;
}

std::string_view Decoder::GetBytes() {
  const std::uint64_t size = GetNumber();
  Expect(size <= rest_.size());
  const std::string_view bytes = rest_.substr(0, size);
  rest_.remove_prefix(bytes.size());
  return bytes;
}

void Decoder::Get(Name& name) {
  const std::uint64_t number = GetNumber();
  Expect(number < names_.size());
  name = status_.ok() ? names_[number] : Name();
}

void Decoder::Get(Value& value) {
  constexpr std::size_t kTypes = boost::mp11::mp_size<Value>::value;
  const std::uint64_t type = GetNumber();
  Expect(type < kTypes);
  boost::mp11::mp_with_index<kTypes>(type % kTypes, [&](auto index) {
    using T = boost::mp11::mp_at_c<Value, decltype(index)::value>;
    if constexpr (std::is_same_v<T, std::string> || std::is_integral_v<T>) {
      Get(value.emplace<T>());
    } else {
      Cell cell{};
      for (std::uint32_t i = 0; i < WidthOf(kTypeOf<T>); ++i) cell[i] = GetNumber();
      value = FromWords<T>(cell.data());
    }
  });
}

}  // namespace htn::engine
