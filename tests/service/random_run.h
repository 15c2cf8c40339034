// Random writes and reports for any domain, from a host that remembers nothing that a snapshot lacks.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "htn/planner/service.h"
#include "model/vocabulary.h"

namespace htn::test {

struct RunSetup {
  std::uint64_t seed = 0;
  bool lone = false;  ///< One `Agent` and no service.
  std::uint64_t budget = 0;
};

class RandomRun {
 public:
  RandomRun(std::shared_ptr<const Domain> domain, RunSetup setup);
  RandomRun(const RandomRun&) = delete;
  RandomRun& operator=(const RandomRun&) = delete;

  /// What the host does between two frames.
  void Disturb();

  /// Gives every call and notice since the last frame, and then all that can be seen of each agent.
  std::string Tick();

  std::string Save();
  absl::StatusOr<DroppedList> Load(std::string_view snapshot);
  void Reload(std::shared_ptr<const Domain> domain);

  /// Saves, and goes on from that in a new service or agent, with another domain if one is given.
  DroppedList Restart(std::shared_ptr<const Domain> domain = nullptr);

  /// Destroys the agents, and says whether every operator had exactly one ending.
  bool End();

  std::vector<AgentRef> Agents();
  std::size_t waiting() const { return service_ ? service_->stats().waiting : 0; }

 private:
  static constexpr Word kCrowd = 3;

  Registry Bind();
  std::shared_ptr<Runtime> NewRuntime();
  void MakeEmpty();
  Outcome Answer(const Call& call, const std::string& text);

  std::shared_ptr<const Domain> domain_;
  RunSetup setup_;
  Dice dice_;
  std::string log_;
  std::set<std::pair<Word, Token>> running_;
  bool ended_twice_ = false;
  Sink sink_ = [this](const Notice& notice) { log_ += notice.problem.message + "\n"; };
  std::optional<Agent> agent_;  // These come last, since their ends call the host.
  std::optional<Service> service_;
};

std::string WithRepairedChecksum(std::string snapshot);

}  // namespace htn::test
