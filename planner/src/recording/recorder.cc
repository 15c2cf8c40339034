#include "htn/planner/recorder.h"

#include <algorithm>

#include "coordinator.h"
#include "htn/planner/service.h"
#include "recording/transcriber.h"
#include "service/core.h"
#include "snapshot/transfer.h"

namespace htn {
namespace engine {

/// One agent's part of a recording. It shares nothing with the others, so they may tick on any threads.
class Track final : public Scribe {
 public:
  explicit Track(AgentRecord& agent) : entity_(agent.entity()) { transcriber.Attach(agent); }

  AgentRecord* agent() const { return transcriber.agent(); }

  /// Adds the domains that `domains` lacks.
  TrackImage Save(std::vector<const Domain*>& domains) const {
    TrackImage image{entity_.id, {}};
    for (const Segment& segment : segments_) {
      const auto number =
          static_cast<std::uint32_t>(std::ranges::find(domains, segment.domain.get()) - domains.begin());
      if (number == domains.size()) domains.push_back(segment.domain.get());
      image.segments.push_back({number, Encoder(*segment.log).Finish(kSegmentSignature)});
    }
    return image;
  }

  Transcriber transcriber{*this};

 private:
  struct Segment {
    std::shared_ptr<const Domain> domain;
    std::unique_ptr<Encoder> log;
  };

  void StartSegment(AgentRecord& agent) override {
    const Runtime& runtime = agent.runtime();
    const model::Model& model = runtime.domain->model();
    SegmentStart start;
    start.in_service = runtime.coordinator != nullptr;
    start.max_depth = runtime.limits.depth;
    start.max_steps = runtime.limits.steps;
    start.max_bytes = runtime.limits.bytes;
    for (std::uint32_t id = 0; id < model.operators.size(); ++id) {
      const OperatorBinding& binding = runtime.bindings.operator_at(id);
      if (binding.tick) start.ticking_operators.emplace_back(model.operators[id].name);
      if (binding.main_thread_only) start.main_thread_operators.emplace_back(model.operators[id].name);
    }
    for (std::uint32_t id = 0; id < model.events.size(); ++id) {
      if (runtime.bindings.event_at(id).main_thread_only) start.main_thread_events.emplace_back(model.events[id].name);
    }
    if (const Storage* group = agent.group()) start.shared = CaptureState(*group, Keys::kShared);
    start.agent = Capture(agent);
    segments_.push_back({runtime.domain, std::make_unique<Encoder>()});
    segments_.back().log->Write(start);
  }

  void Log(LogEvent& event) override { segments_.back().log->Write(event); }

  EntityId entity_;
  std::vector<Segment> segments_;
};

struct Tracks final : ArrivalWatcher {
  void Arrived(AgentRecord& agent) override {
    if (!agent.tapped) all.push_back(std::make_unique<Track>(agent));
  }

  // From the back, since a host mostly asks about the agent that it has just spawned.
  Track* Find(const AgentRecord& agent) const {
    const auto found = std::ranges::find(all.rbegin(), all.rend(), &agent, &Track::agent);
    return found == all.rend() ? nullptr : found->get();
  }

  std::vector<std::unique_ptr<Track>> all;
};

namespace {

// In a frame another thread may be ticking the agent, so that is asked first.
bool IsBusy(const AgentRecord& agent) {
  const Coordinator* service = agent.runtime().coordinator;
  return (service != nullptr && service->StationOfThisThread() != nullptr) || agent.ticking || agent.deferring;
}

bool IsBusy(const Track& track) {
  return (track.agent() != nullptr && IsBusy(*track.agent())) || track.transcriber.in_callback_or_turn();
}

bool IsBusy(Service& service) {
  const ServiceCore& core = service.core();
  return core.busy != 0 || std::ranges::any_of(core.slots, [](const Slot& slot) {
           return slot.record != nullptr && IsBusy(*slot.record);
         });
}

absl::Status RefuseCallback() {
  return absl::FailedPreconditionError("a recorder is used between ticks, not by a callback");
}

}  // namespace
}  // namespace engine

Recorder::Recorder() = default;
Recorder::Recorder(Recorder&& other) noexcept = default;
Recorder& Recorder::operator=(Recorder&& other) noexcept = default;
Recorder::~Recorder() = default;

engine::Tracks& Recorder::tracks() {
  if (tracks_ == nullptr) tracks_ = std::make_shared<engine::Tracks>();
  return *tracks_;
}

absl::Status Recorder::Attach(AgentRef agent) {
  if (engine::IsBusy(agent.record())) return engine::RefuseCallback();
  if (agent.record().tapped && tracks().Find(agent.record()) == nullptr)
    return absl::AlreadyExistsError("this agent is being recorded already");
  tracks().Arrived(agent.record());
  return absl::OkStatus();
}

absl::Status Recorder::Attach(Service& service) {
  if (engine::IsBusy(service)) return engine::RefuseCallback();
  engine::Tracks& mine = tracks();
  for (const AgentHandle handle : service.agents()) mine.Arrived(*service.core().Find(handle)->record);
  service.core().arrival_watcher = tracks_;
  return absl::OkStatus();
}

absl::Status Recorder::Detach(AgentRef agent) {
  engine::Track* track = tracks().Find(agent.record());
  if (track == nullptr) return absl::NotFoundError("this recorder does not record that agent");
  if (engine::IsBusy(*track)) return engine::RefuseCallback();
  track->transcriber.Detach();
  return absl::OkStatus();
}

absl::Status Recorder::Detach(Service& service) {
  if (engine::IsBusy(service)) return engine::RefuseCallback();
  engine::Coordinator& core = service.core();
  for (const std::unique_ptr<engine::Track>& track : tracks().all) {
    if (track->agent() != nullptr && track->agent()->runtime().coordinator == &core) track->transcriber.Detach();
  }
  if (core.arrival_watcher.lock() == tracks_) core.arrival_watcher.reset();
  return absl::OkStatus();
}

void Recorder::Note(AgentRef agent, std::string_view text) {
  if (engine::AgentTap* tap = agent.record().agent_tap()) tap->Note(text);
}

absl::StatusOr<std::string> Recorder::Save() const {
  engine::RecordingImage image;
  std::vector<const Domain*> domains;
  for (std::size_t i = 0; tracks_ != nullptr && i < tracks_->all.size(); ++i) {
    if (engine::IsBusy(*tracks_->all[i])) return engine::RefuseCallback();
    image.tracks.push_back(tracks_->all[i]->Save(domains));
  }
  for (const Domain* domain : domains) {
    image.domains.push_back({domain->model().name, {}});
    for (const SourceFile& file : domain->model().files)
      image.domains.back().files.push_back({file.path(), file.text()});
  }
  engine::Encoder encoder;
  encoder.Write(image);
  return std::move(encoder).Finish(engine::kRecordingSignature);
}

}  // namespace htn
