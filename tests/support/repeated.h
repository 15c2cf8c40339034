// Large inputs from small patterns.
#pragma once

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <string>

namespace htn {

inline std::string Repeated(const std::string& text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

/// `pattern` for each of so many numbers, with $ as the number and & as the next.
inline std::string Numbered(const std::string& pattern, int count) {
  std::string text;
  for (int i = 0; i < count; ++i)
    text += absl::StrReplaceAll(pattern, {{"$", absl::StrCat(i)}, {"&", absl::StrCat(i + 1)}});
  return text;
}

}  // namespace htn
