#include "syntax/reporter.h"

#include <algorithm>
#include <utility>

#include "htn/worldstate/internal/characters.h"
#include "syntax/limits.h"

namespace htn::syntax {

void Reporter::Error(Span span, std::string message) {
  if (++errors_ <= kMaxDiagnostics) diagnostics_.push_back({Severity::kError, span, std::move(message)});
}

void Reporter::Warning(Span span, std::string message) {
  if (++warnings_ <= kMaxDiagnostics) diagnostics_.push_back({Severity::kWarning, span, std::move(message)});
}

bool Reporter::full() const { return errors_ >= kMaxDiagnostics; }

std::vector<Diagnostic> Reporter::Finish() && {
  // Sorting numbers keeps the order of those at one place.
  std::vector<std::pair<std::uint64_t, std::size_t>> order;
  order.reserve(diagnostics_.size());
  for (const Diagnostic& diagnostic : diagnostics_) {
    order.emplace_back((std::uint64_t{diagnostic.span.file} << 32) | diagnostic.span.begin, order.size());
  }
  std::ranges::sort(order);
  std::vector<Diagnostic> sorted;
  sorted.reserve(order.size());
  for (const auto& [place, number] : order) sorted.push_back(std::move(diagnostics_[number]));

  const auto note_dropped = [&](Severity severity, std::size_t count, const std::string& noun) {
    if (count <= kMaxDiagnostics) return;
    const std::string dropped = Counted(count - kMaxDiagnostics, noun + " is", noun + "s are");
    sorted.push_back({severity, sorted.back().span, dropped + " not shown"});
  };
  note_dropped(Severity::kWarning, warnings_, "more warning");
  note_dropped(Severity::kError, errors_, "more error");
  return sorted;
}

std::string Quoted(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 80);
  while (length > 0 && length < text.size() && ContinuesCharacter(text[length])) --length;
  std::string quoted = "'";
  for (const char byte : text.substr(0, length)) quoted += static_cast<unsigned char>(byte) < ' ' ? '?' : byte;
  return quoted + (length < text.size() ? "...'" : "'");
}

std::string Counted(std::size_t count, const std::string& one, const std::string& many) {
  return std::to_string(count) + " " + (count == 1 ? one : many);
}

std::string TooDeep() { return "this is nested more than " + std::to_string(kMaxNesting) + " levels deep"; }

std::string TooLarge() { return "this has more than " + std::to_string(kMaxExpandedSize) + " parts"; }

}  // namespace htn::syntax
