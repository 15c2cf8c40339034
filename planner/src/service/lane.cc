#include "service/lane.h"

#include "record.h"
#include "service/core.h"

namespace htn::engine {

Workspace& Lane::WorkspaceFor(const AgentRecord& agent) {
  const Runtime& runtime = agent.runtime();
  for (const auto& [owner, workspace] : workspaces_) {
    if (owner == &runtime) return *workspace;
  }
  return *workspaces_
              .emplace_back(&runtime, std::make_unique<Workspace>(*runtime.domain, runtime.limits, runtime.memory))
              .second;
}

void Lane::Forget(const Runtime& runtime) {
  std::erase_if(workspaces_, [&](const auto& entry) { return entry.first == &runtime; });
}

Storage& Lane::SharedFor(AgentRecord& agent) { return core_.views[core_.slots[agent.slot].view]->ForLane(number_); }

bool Lane::Defer(AgentRecord& agent, const HostCall& call) {
  MainThreadCall& deferred = outbox->calls.emplace_back(MainThreadCall{core_.HandleOf(agent), call, {}});
  agent.deferring = true;
  if (call.arguments == nullptr) return true;
  const Arguments arguments(agent.schema(), SignatureOf(agent.domain(), call).parameters, call.arguments);
  for (std::size_t i = 0; i < arguments.size(); ++i) deferred.arguments.push_back(arguments[i]);
  return true;
}

void Lane::BeforeActing(AgentRecord& agent) {
  AgentTap* const tap = agent.agent_tap();
  if (tap != nullptr) tap->Routes();
  core_.route_hook(AgentRef(&agent));
  if (tap != nullptr) tap->Returned(Outcome::kSuccess);
}

}  // namespace htn::engine
