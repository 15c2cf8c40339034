#include "htn/operators/internal/rests.h"

#include <algorithm>

namespace htn::engine {

// From values and names, not from their packed form, so that it stays the same when the domain is reloaded.
Word Rests::KeyOf(const Domain& domain, std::uint32_t action, const Word* arguments) {
  const program::ActionCode& code = domain.program().actions[action];
  Word key = code.identity;
  for (const model::Variable& parameter : ParametersOf(*code.source)) {
    const Type type = parameter.type;
    if (type.is_enum()) {
      key = Mix(key + domain.schema()->MemberTag(type.enumeration, *arguments).crc());
    } else if (type.value == ValueType::kString) {
      key = HashName(key, TextOf(*arguments));
    } else if (type.value != ValueType::kFloat && type.value != ValueType::kVector3) {
      for (std::uint32_t i = 0; i < WidthOf(type.value); ++i) key = Mix(key + arguments[i]);
    }
    arguments += WidthOf(type.value);
  }
  return key;
}

std::size_t Rests::LowerBound(Word key) const {
  return std::partition_point(rests_.begin(), rests_.end(), [&](const Rest& rest) { return rest.key < key; }) -
         rests_.begin();
}

bool Rests::IsResting(Word key) const {
  const std::size_t at = LowerBound(key);
  return at < rests_.size() && rests_[at].key == key && !rests_[at].ended;
}

void Rests::NoteFailure(Word key, std::uint32_t action, std::int64_t now, std::int64_t retry) {
  const std::size_t at = LowerBound(key);
  const int failures = at < rests_.size() && rests_[at].key == key ? rests_[at].failures : 0;
  const std::int64_t span = retry > kNever >> failures ? kNever : retry << failures;
  Restore({key, After(now, span), action, static_cast<std::uint8_t>(std::min(failures + 1, kMostDoublings)), false});
}

void Rests::Restore(const Rest& rest) {
  const std::size_t at = LowerBound(rest.key);
  if (at < rests_.size() && rests_[at].key == rest.key) {
    rests_[at] = rest;
  } else {
    rests_.insert(rests_.begin() + static_cast<std::ptrdiff_t>(at), rest);
  }
  Summarise(rest);
}

// An action can succeed in one place while it rests after failing in another.
void Rests::NoteSuccess(Word key) {
  const std::size_t at = LowerBound(key);
  if (at == rests_.size() || rests_[at].key != key) return;
  rests_[at].failures = 0;
  if (rests_[at].ended) rests_.erase(rests_.begin() + static_cast<std::ptrdiff_t>(at));
}

void Rests::Summarise(const Rest& rest) {
  if (rest.ended) return;
  next_end_ = std::min(next_end_, rest.until);
  resting_bits_ |= Word{1} << (rest.action % 64);
}

void Rests::EndDue(std::int64_t now, absl::FunctionRef<void(std::uint32_t)> on_end) {
  next_end_ = kNever;
  resting_bits_ = 0;
  std::size_t ended = 0;
  std::size_t old = 0;
  for (Rest& rest : rests_) {
    if (!rest.ended && now >= rest.until) {
      rest.ended = true;
      on_end(rest.action);
    }
    ended += rest.ended ? 1 : 0;
    old += rest.ended && now >= After(rest.until, kStreakLife) ? 1 : 0;
    Summarise(rest);
  }
  const std::size_t kept = std::clamp(ended - old, kLastingStreaks, kMostStreaks);
  if (ended > kept) ForgetOldest(ended - kept);
}

void Rests::ForgetOldest(std::size_t count) {
  const auto age_of = [](const Rest& rest) { return std::pair(rest.until, rest.key); };
  std::pmr::vector<std::pair<std::int64_t, Word>> ages(rests_.get_allocator());
  ages.reserve(rests_.size());
  for (const Rest& rest : rests_) {
    if (rest.ended) ages.push_back(age_of(rest));
  }
  const auto last = ages.begin() + static_cast<std::ptrdiff_t>(count - 1);
  std::ranges::nth_element(ages, last);
  std::erase_if(rests_, [&](const Rest& rest) { return rest.ended && age_of(rest) <= *last; });
}

}  // namespace htn::engine
