// A game that does all that a host may do to a service, at random, and checks the service against its own books.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "htn/planner/service.h"
#include "model/vocabulary.h"
#include "soak/ledger.h"

namespace htn::test {

struct GameSetup {
  int agents = 0;
  int deeds_per_frame = 0;  ///< Writes, reports, spawns and so on, each to an agent picked at random.
  Duration frame{};
  std::uint64_t seed = 1;
  bool forgets_titles = true;  ///< Otherwise the game itself leaks.
};

class Game {
 public:
  /// How often each thing has happened. What must never happen starts with `broken`.
  using Counts = std::map<std::string_view, std::int64_t>;

  explicit Game(const GameSetup& setup);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;

  void PlayFrame();

  /// Gives each role a new compilation of the other's edition of the domain.
  void Reload();

  /// Saves, and goes on from that in a new service.
  void Restart();

  /// Destroys the service.
  Counts End();

 private:
  static constexpr std::size_t kFoesRemembered = 3;
  static constexpr int kSquadSize = 16;

  struct Soldier {
    AgentHandle handle;
    Ledger ledger;
    std::vector<EntityId> foes;
    std::size_t resumed = 0;
  };

  struct Posted {
    Soldier* soldier;
    AgentHandle handle;
    Token token;
  };

  // operators.cc
  static Soldier& SoldierOf(const Call& call) { return *static_cast<Soldier*>(call.user_data()); }
  Registry Bind();
  Outcome Answer(const Call& call, int percent_ending);
  void EndOperator(Soldier& soldier, Token token, std::string_view how);
  void Report(Soldier& soldier);
  void ReportAgain(Soldier& soldier);
  void SendReport(Soldier& soldier, Token token, bool posted);
  void BookPostedReports();
  void Audit(const Soldier& soldier);
  void Hear(const Notice& notice);

  // game.cc
  void MakeService();
  void Spawn(Soldier& soldier);
  void DoDeeds();
  void DoDeed(Soldier& soldier);
  void Upset(Soldier& soldier);
  void MeetFoe(Soldier& soldier);
  void OrderSquad(Soldier& soldier);
  void Write(Soldier& soldier, KeyName key, const ValueArg& value);
  std::string NewText();
  EntityId NewEntity();
  Soldier& AnySoldier() { return soldiers_[dice_.Between(0, setup_.agents - 1)]; }
  GroupId SquadOf(const Soldier& soldier) const { return (&soldier - soldiers_.data()) / kSquadSize; }
  void Expect(bool condition, std::string_view broken) {
    if (!condition) ++counts_[broken];
  }

  GameSetup setup_;
  Dice dice_;
  std::vector<std::shared_ptr<const Domain>> domains_;  // By role.
  bool edited_ = false;
  std::vector<Soldier> soldiers_;
  std::vector<Posted> posted_;
  Counts counts_;
  std::uint64_t serial_ = 0;
  std::uint64_t budget_ = 0;
  bool abandoning_ = false;  // The service is going as its process would, so its aborts reach nobody.
  std::optional<Service> service_;
};

}  // namespace htn::test
