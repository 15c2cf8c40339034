#include "htn/planner/snapshot.h"

#include <algorithm>

#include "snapshot/codec.h"
#include "snapshot/transfer.h"
#include "turn.h"

namespace htn {
namespace engine {
namespace {

absl::Status CheckBetweenTicks(const AgentRecord& agent) {
  return agent.ticking ? absl::FailedPreconditionError("an agent cannot be saved, loaded or reloaded in its own tick")
                       : absl::OkStatus();
}

}  // namespace

void ResumeOperators(AgentRecord& agent, const Restoration& restoration) {
  Turn turn(agent, nullptr);
  for (const Revived& revived : restoration.revived) {
    const Outcome outcome = Invoke(agent, {CallKind::kResume, revived.id, revived.token,
                                           agent.Find(revived.token)->ticks, revived.arguments.data()});
    if (outcome != Outcome::kRunning) agent.Accept({revived.token, outcome == Outcome::kSuccess});
  }
  agent.wake_at = Actor::kAtOnce;
  turn.End();
}

// What will be lost is found on a stand-in first, because only the old domain can abort it.
void Migrate(AgentRecord& agent, const Runtime& runtime, Storage* group, Losses& dropped) {
  const std::shared_ptr<const Domain> old_domain = agent.environment->domain;  // The image's names point into it.
  AgentImage image = Capture(agent);
  AgentRecord* stand_in = AgentRecord::Create(runtime, {.entity = agent.entity(), .seed = 0}, group);
  StateImage state = std::exchange(image.state, {});  // Nothing is lost for its values.
  const Restoration trial = Restore(image, *stand_in, runtime, group, dropped);
  image.state = std::move(state);
  stand_in->Free();
  if (trial.lost_step || trial.lost_open_methods || !trial.lost_always.empty()) {
    Turn(agent, nullptr).Withdraw(trial.lost_step, trial.lost_open_methods, trial.lost_always);
    if (trial.lost_open_methods && !trial.lost_step && !image.plan.step.empty())
      dropped.Add(Dropped::Kind::kStep, image.plan.step[0].label, agent.entity());
    for (const Revived& revived : trial.revived) {
      if (agent.Find(revived.token) != nullptr) continue;
      dropped.Add(Dropped::Kind::kOperator, runtime.domain->model().operators[revived.id].name, agent.entity(),
                  revived.token);
    }
    image = Capture(agent);
  }
  const std::size_t found_in_trial = dropped.mark();
  Restore(image, agent, runtime, group, dropped);
  dropped.Rewind(found_in_trial);
  agent.BumpRevision(1);
}

}  // namespace engine

absl::StatusOr<std::string> SaveAgent(AgentRef agent) {
  if (absl::Status status = engine::CheckBetweenTicks(agent.record()); !status.ok()) return status;
  engine::Encoder encoder;
  encoder.Write(Capture(agent.record()));
  return std::move(encoder).Finish(engine::kAgentSignature);
}

absl::StatusOr<DroppedList> LoadAgent(AgentRef agent, std::string_view snapshot) {
  engine::AgentRecord& record = agent.record();
  if (absl::Status status = engine::CheckBetweenTicks(record); !status.ok()) return status;
  if (const engine::Coordinator* service = record.runtime().coordinator;
      service != nullptr && service->StationOfThisThread() != nullptr) {
    return absl::FailedPreconditionError("a callback cannot load an agent; it can Post that");
  }
  engine::Decoder decoder(snapshot, engine::kAgentSignature, "snapshot of an agent", engine::kLongestSavedName);
  engine::AgentImage image;
  decoder.Read(image);
  decoder.Expect(decoder.at_end());
  if (!decoder.status().ok()) return decoder.status();
  engine::Turn(record, nullptr).Withdraw();
  record.DiscardReports();
  engine::Losses dropped;
  ResumeOperators(record, Restore(image, record, record.runtime(), record.group(), dropped));
  return std::move(dropped).Take();
}

absl::StatusOr<DroppedList> ReloadAgent(Agent& agent, const std::shared_ptr<Runtime>& runtime) {
  if (runtime == nullptr) return absl::InvalidArgumentError("there is no runtime to reload into");
  if (absl::Status status = engine::CheckBetweenTicks(agent.record()); !status.ok()) return status;
  if (runtime->memory != agent.record().runtime().memory)
    return absl::InvalidArgumentError("the new runtime must use the same memory resource");
  engine::Losses dropped;
  engine::AgentRecord& record = agent.record();
  Migrate(record, *runtime, nullptr, dropped);
  if (record.stopping) engine::Turn(record, nullptr).End();  // An abort's callback has reset or destroyed it.
  return std::move(dropped).Take();
}

}  // namespace htn
