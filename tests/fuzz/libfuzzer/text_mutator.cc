#include <absl/strings/ascii.h>

#include <algorithm>

#include "fuzz/libfuzzer/mutators.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace htn::test {
namespace {

struct Stretch {
  std::size_t begin = 0;
  std::size_t size = 0;
};

bool IsInWord(char c) { return absl::ascii_isalnum(c) || c == '_'; }

Stretch WordFrom(std::string_view text, std::size_t at) {
  while (at < text.size() && !IsInWord(text[at])) ++at;
  while (at > 0 && IsInWord(text[at - 1])) --at;
  std::size_t end = at;
  while (end < text.size() && IsInWord(text[end])) ++end;
  return {at, end - at};
}

Stretch LineAt(std::string_view text, std::size_t at) {
  const std::size_t begin = text.substr(0, at).rfind('\n') + 1;
  return {begin, std::min(text.find('\n', at), text.size() - 1) + 1 - begin};
}

Stretch GroupFrom(std::string_view text, std::size_t at) {
  const std::size_t begin = std::min(text.find_first_of("({[", at), text.size());
  std::size_t end = begin;
  for (int depth = 0; end < text.size() && (depth > 0 || end == begin); ++end) {
    const char c = text[end];
    depth += c == '(' || c == '{' || c == '[' ? 1 : c == ')' || c == '}' || c == ']' ? -1 : 0;
  }
  return {begin, end - begin};
}

}  // namespace

std::string MutateBytes(std::string bytes) {
  constexpr std::size_t kMostGrowth = 200;
  const std::size_t size = bytes.size();
  bytes.resize(size + kMostGrowth);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
  return bytes;
}

std::string MutateText(std::string text, Dice& dice) {
  if (text.empty() || dice.Chance(20)) return MutateBytes(std::move(text));
  const auto anywhere = [&] { return dice.Between(0, static_cast<int>(text.size()) - 1); };
  const auto find = dice.Pick<Stretch (*)(std::string_view, std::size_t)>({WordFrom, WordFrom, LineAt, GroupFrom});
  const Stretch target = find(text, anywhere());
  if (find == WordFrom && absl::ascii_isdigit(text[target.begin]) && dice.Chance(60)) {
    return text.replace(target.begin, text.find_first_not_of("0123456789", target.begin) - target.begin,
                        dice.OneOf({"0", "1", "2", "-1", "63", "64", "65", "256", "65536", "4294967295", "0.5", "1e38",
                                    "9000000000000", "9223372036854775807", "-9223372036854775807"}));
  }
  // What follows the same character is more likely to fit.
  const auto before = [&](Stretch stretch) {
    const std::size_t at = stretch.begin == 0 ? std::string::npos : text.find_last_not_of(' ', stretch.begin - 1);
    return at == std::string::npos ? '\n' : text[at];
  };
  Stretch source = find(text, anywhere());
  for (int tries = dice.Between(0, 20); tries > 0 && before(source) != before(target); --tries)
    source = find(text, anywhere());
  const std::string other = text.substr(source.begin, source.size);
  const int choice = dice.Between(0, 9);
  if (choice == 0) return text.replace(target.begin, target.size, MutateBytes(text.substr(target.begin, target.size)));
  if (choice < (find == WordFrom ? 2 : 4)) return text.erase(target.begin, target.size);
  if (choice < (find == WordFrom ? 3 : 7)) return text.insert(target.begin, other + " ");
  return text.replace(target.begin, target.size, other);
}

}  // namespace htn::test
