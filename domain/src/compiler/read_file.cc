#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "htn/compiler/compiler.h"
#include "syntax/limits.h"

namespace htn {

absl::StatusOr<std::string> ReadFile(const std::string& path) { return ReadFileUpTo(path, syntax::kMaxFileBytes); }

absl::StatusOr<std::string> ReadFileUpTo(const std::string& path, std::size_t most_bytes) {
  const auto failure = [] {
    const int cause = errno;
    return absl::Status(cause == ENOENT ? absl::StatusCode::kNotFound : absl::StatusCode::kUnavailable,
                        std::generic_category().message(cause));
  };
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (file == nullptr) return failure();
  const auto too_large = [&] {
    return absl::OutOfRangeError("it is larger than " + std::to_string(most_bytes >> 20) + " MiB");
  };
  std::string text;
  std::error_code has_no_size;  // As with a pipe.
  if (const std::uintmax_t size = std::filesystem::file_size(path, has_no_size); !has_no_size) {
    if (size > most_bytes) return too_large();
    text.reserve(size);
  }
  std::array<char, 4096> buffer{};
  while (std::feof(file.get()) == 0) {
    const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get());
    if (std::ferror(file.get()) != 0) return failure();
    text.append(buffer.data(), count);
    if (text.size() > most_bytes) return too_large();
  }
  return text;
}

}  // namespace htn
