// What a callback can ask of the agent that calls it.
#include <absl/strings/str_cat.h>

#include "htn/operators/internal/actor.h"

namespace htn {

std::string_view Call::name() const { return signature_ == nullptr ? std::string_view() : signature_->name; }
WorldState& Call::state() const { return *actor_; }
EntityId Call::entity() const { return actor_->entity(); }
void* Call::user_data() const { return actor_->user_data(); }
void Call::RequestReplan() const { actor_->RequestReplan(); }

Outcome Call::Fail(std::string_view message) const {
  Problem problem{Problem::Kind::kFault, std::nullopt, std::string(message)};
  if (signature_ != nullptr) {
    problem.span = signature_->span;
    problem.message = absl::StrCat("'", signature_->name, "': ", problem.message);
  }
  actor_->Notify(problem);
  return Outcome::kFailure;
}

}  // namespace htn
