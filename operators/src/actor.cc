#include "htn/operators/internal/actor.h"

#include <absl/strings/str_cat.h>

namespace htn::engine {

void Actor::Notify(const Problem& problem) const {
  Tap* const listener = tap();
  if (listener != nullptr) listener->Notifies(problem);
  if (environment->sink) environment->sink({problem, domain(), entity_id, host_data});
  if (listener != nullptr) listener->Returned(Outcome::kSuccess);
}

void Actor::Accept(Inbox::Report report) {
  if (tapped) [[unlikely]]
    tap()->Accepts(report);
  Activation* activation = Find(report.token);
  if (activation != nullptr && activation->report == Outcome::kRunning) {
    activation->report = report.success ? Outcome::kSuccess : Outcome::kFailure;
    wake_at = kAtOnce;
  } else if (environment->sink || tapped) {
    Warn(absl::StrCat("ignored a report with token ", report.token, ", which is stale, unknown or already used"));
  }
}

Memories& Actor::MakeMemories() {
  if (memories == nullptr)
    memories = std::pmr::polymorphic_allocator<>(environment->memory).new_object<Memories>(environment->memory);
  return *memories;
}

void Actor::ForgetMemories() {
  if (memories != nullptr)
    std::pmr::polymorphic_allocator<>(environment->memory).delete_object(std::exchange(memories, nullptr));
}

}  // namespace htn::engine
