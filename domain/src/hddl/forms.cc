#include "hddl/forms.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <memory>

#include "htn/hddl/instance.h"
#include "htn/worldstate/internal/characters.h"

namespace htn::hddl {
namespace {

bool EndsWord(unsigned char c) { return c <= ' ' || c > '~' || c == '(' || c == ')' || c == ';'; }

}  // namespace

Forms::Forms(std::string_view text, std::uint32_t file, std::vector<Diagnostic>& errors) {
  const auto fail = [&](std::uint32_t at, std::string message) {
    errors.push_back({Severity::kError, {file, at, at + 1}, std::move(message)});
  };
  if (text.size() > kMaxFileBytes) {
    fail(0, absl::StrCat("this file passes the limit of ", kMaxFileBytes, " bytes"));
    return;
  }
  lowered_ = text;
  absl::AsciiStrToLower(&lowered_);
  const std::string_view source = lowered_;
  std::vector<Form> pending;
  std::vector<std::size_t> open;  // Where each open list is in `pending`. Its items follow it.
  for (std::uint32_t at = SkipByteOrderMark(source); at < source.size();) {
    const std::uint32_t begin = at++;
    const char c = source[begin];
    if (!EndsWord(c)) {
      while (at < source.size() && !EndsWord(source[at])) ++at;
      pending.push_back({source.substr(begin, at - begin), {}, {file, begin, at}});
    } else if (c == '(') {
      if (open.size() == kMaxNesting) {
        fail(begin, absl::StrCat("this passes the limit of ", kMaxNesting, " lists inside one another"));
        return;
      }
      open.push_back(pending.size());
      pending.push_back({{}, {}, {file, begin, at}});
    } else if (c == ')') {
      if (open.empty()) {
        fail(begin, "this ')' closes nothing");
        return;
      }
      pending[open.back()].items = Keep(std::span(pending).subspan(open.back() + 1));
      pending.resize(open.back() + 1);
      open.pop_back();
    } else if (c == ';') {
      at = std::min(source.find_first_of("\r\n", at), source.size());
    } else if (c != ' ' && !absl::ascii_isspace(c)) {
      const BadByte bad = BlameCharacters(text, text.substr(begin, 1))
                              .value_or(BadByte{begin, "outside comments, HDDL has only printable ASCII characters"});
      fail(bad.at, bad.cause);
      return;
    }
  }
  if (open.empty()) {
    all_ = Keep(pending);
  } else {
    fail(pending[open.back()].span.begin, "this '(' is never closed");
  }
}

std::span<const Form> Forms::Keep(std::span<const Form> forms) {
  if (forms.empty()) return {};
  Form* kept = std::pmr::polymorphic_allocator<Form>(&memory_).allocate(forms.size());
  std::uninitialized_copy(forms.begin(), forms.end(), kept);
  return {kept, forms.size()};
}

}  // namespace htn::hddl
