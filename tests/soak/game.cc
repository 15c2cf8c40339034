#include "soak/game.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "htn/compiler/compiler.h"

namespace htn::test {
namespace {

// The edit drops keys, running steps, places in plans and the progress of the `always` node. It also
// reads no clock in a guard, so that its agents have quiet ticks.
std::shared_ptr<const Domain> CompileGarrison(bool edited) {
  std::string text = ReadFile(HTN_SOURCE_DIR "/tests/soak/garrison.htn").value();
  if (edited) {
    absl::StrReplaceAll({{"said", "told"},
                         {"Go(", "March("},
                         {"method fight", "method duel"},
                         {"Chatty", "Merry"},
                         {"when Timer.Ready(\"shout\")", ""}},
                        &text);
  }
  return Compile(text).domain;
}

}  // namespace

Game::Game(const GameSetup& setup)
    : setup_(setup),
      dice_(setup.seed),
      domains_{CompileGarrison(false), CompileGarrison(true)},
      soldiers_(setup.agents) {
  MakeService();
  for (Soldier& soldier : soldiers_) Spawn(soldier);
}

void Game::MakeService() {
  ServiceOptions options;
  options.sink = [this](const Notice& notice) { Hear(notice); };
  options.search_budget = budget_;
  service_.emplace(Bind(), options);
  for (std::size_t role = 0; role < domains_.size(); ++role)
    Expect(service_->AddDomain(domains_[role], absl::StrCat("role ", role)).ok(), "broken: a domain was refused");
}

std::string Game::NewText() { return absl::StrCat("text ", ++serial_, std::string(dice_.Between(0, 200), '!')); }

// Ids that count up, and ids with a generation in their high bits.
EntityId Game::NewEntity() { return EntityId{++serial_ << (dice_.Chance(50) ? 0 : 20)}; }

void Game::Spawn(Soldier& soldier) {
  AgentOptions options;
  options.entity = EntityId{++serial_};
  options.user_data = &soldier;
  const Role role{static_cast<std::uint32_t>(dice_.Between(0, 1))};
  soldier = {};
  soldier.handle = service_->Spawn(role, options, SquadOf(soldier)).value();
  ++counts_["spawns"];
}

// What follows applies the posts: a frame, a reload or a save.
void Game::DoDeeds() {
  for (int deed = 0; deed < setup_.deeds_per_frame; ++deed) DoDeed(AnySoldier());
  BookPostedReports();
}

void Game::PlayFrame() {
  if (dice_.Chance(2)) service_->SetSearchBudget(budget_ = dice_.Chance(70) ? 0 : 6 * setup_.deeds_per_frame);
  DoDeeds();
  service_->Tick(setup_.frame);
  if (service_->stats().waiting != 0) ++counts_["frames over budget"];
  for (int audit = 0; audit <= setup_.deeds_per_frame / 8; ++audit) Audit(AnySoldier());
}

void Game::DoDeed(Soldier& soldier) {
  const int pick = dice_.Between(0, 99);
  if (pick < 45) return Report(soldier);
  if (pick < 53) return ReportAgain(soldier);
  if (pick < 68) return MeetFoe(soldier);
  if (pick < 80) return Write(soldier, "rumour", NewText());
  if (pick < 86) return Write(soldier, "noise", dice_.Chance(50));
  if (pick < 92) return Write(soldier, "hurt", dice_.Chance(15));
  if (pick < 95) return OrderSquad(soldier);
  if (pick < 96) return service_->PostReplan(soldier.handle);
  // The other half live through the whole run, since starting afresh would hide what an agent piles up.
  if ((&soldier - soldiers_.data()) % 2 == 0) Upset(soldier);
}

void Game::Upset(Soldier& soldier) {
  const int pick = dice_.Between(0, 9);
  if (pick < 7) {
    service_->SetMode(soldier.handle, static_cast<Mode>(std::max(0, dice_.Between(-8, 3))));
    return;
  }
  if (pick == 7) service_->Reset(soldier.handle);
  if (pick == 8) service_->ChangeRole(soldier.handle, Role{1 - service_->RoleOf(soldier.handle)->number});
  if (pick == 9) {
    for (const EntityId foe : soldier.foes) service_->SharedKeys({}, SquadOf(soldier))->Set("wanted", {foe}, false);
    service_->Despawn(soldier.handle);
  }
  Expect(soldier.ledger.open().empty(), "broken: an operator outlived its agent's reset, role or life");
  if (pick == 9) Spawn(soldier);
}

// Writes of indexed keys are direct, so that each is undone after it is made.
void Game::MeetFoe(Soldier& soldier) {
  WorldState& state = service_->Get(soldier.handle)->state();
  const auto set_foe = [&](EntityId foe, bool present) {
    state.Set("foe", {foe}, present);
    state.Set("range", {foe}, present ? dice_.Between(1, 30) * 1.0 : 0.0);
    if (present || setup_.forgets_titles) state.Set("title", {foe}, present ? NewText() : "");
    state.Set("escorts", {foe, EntityId{foe.id + 1}}, present && dice_.Chance(20));
    if (!present) state.Set("wanted", {foe}, false);
  };
  std::vector<EntityId>& foes = soldier.foes;
  if (foes.empty() ? dice_.Chance(60) : foes.size() < kFoesRemembered && dice_.Chance(35)) {
    set_foe(foes.emplace_back(NewEntity()), true);
  } else if (!foes.empty()) {
    set_foe(foes.front(), false);
    foes.erase(foes.begin());
  }
}

void Game::OrderSquad(Soldier& soldier) {
  WorldState& squad = *service_->SharedKeys({}, SquadOf(soldier));
  squad.Set("order", NewText());
  if (!soldier.foes.empty()) squad.Set("wanted", {soldier.foes.back()}, true);
}

void Game::Write(Soldier& soldier, KeyName key, const ValueArg& value) {
  if (dice_.Chance(50)) return service_->PostWrite(soldier.handle, key, value);
  service_->Get(soldier.handle)->state().Set(key, value);
}

void Game::Reload() {
  DoDeeds();
  edited_ = !edited_;
  domains_ = {CompileGarrison(edited_), CompileGarrison(!edited_)};
  for (const std::uint32_t role : {0, 1})
    counts_["parts dropped by reloads"] += std::ssize(service_->Reload({role}, domains_[role]).value());
  ++counts_["reloads"];
}

void Game::Restart() {
  DoDeeds();
  const std::string snapshot = service_->Save().value();
  std::map<std::uint32_t, Soldier*> by_index;
  for (Soldier& soldier : soldiers_) by_index[soldier.handle.index] = &soldier;
  abandoning_ = true;
  MakeService();
  abandoning_ = false;
  const auto soldier_of = [&](AgentHandle handle, EntityId /*entity*/) -> void* { return by_index.at(handle.index); };
  Expect(service_->Load(snapshot, soldier_of).value().empty(), "broken: a load dropped something");
  for (Soldier& soldier : soldiers_) {
    Expect(std::exchange(soldier.resumed, 0) == soldier.ledger.open().size(), "broken: an operator was not resumed");
    Audit(soldier);
  }
  ++counts_["restarts"];
}

Game::Counts Game::End() {
  service_.reset();
  for (const Soldier& soldier : soldiers_) Expect(soldier.ledger.open().empty(), "broken: an operator never ended");
  return counts_;
}

}  // namespace htn::test
