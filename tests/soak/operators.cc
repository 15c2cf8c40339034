// The game's side of operators: beginning them, ending them in every way, and keeping the books.
#include <absl/strings/match.h>

#include <iostream>

#include "soak/game.h"

namespace htn::test {

Registry Game::Bind() {
  Registry registry;
  for (const char* name : {"Walk", "Fire", "Speak", "Watch", "Bandage"}) {
    OperatorBinding& binding = registry.BindOperator(name, [this](Call& call, const Arguments& /*arguments*/) {
      ++counts_["begins"];
      Expect(SoldierOf(call).ledger.Begin(call.token()), "broken: a token came twice");
      return Answer(call, /*percent_ending=*/10);
    });
    binding.OnAbort([this](Call& call) {
      if (!abandoning_) EndOperator(SoldierOf(call), call.token(), "endings by abort");
    });
    binding.OnResume([this](Call& call, const Arguments& /*arguments*/) {
      ++counts_["resumes"];
      ++SoldierOf(call).resumed;
      return Answer(call, /*percent_ending=*/0);
    });
  }
  registry.operators["Watch"].OnTick([this](Call& call) { return Answer(call, /*percent_ending=*/2); });
  registry.operators["Fire"].MainThreadOnly();
  registry.BindEvent("Bark", [this](Call& call, std::string_view /*text*/) { call.state().Set("rumour", NewText()); });
  registry.BindExtern("Gossip", [this] { return NewText(); });
  return registry;
}

Outcome Game::Answer(const Call& call, int percent_ending) {
  Expect(SoldierOf(call).ledger.IsOpen(call.token()), "broken: an operator was called after its ending");
  if (!dice_.Chance(percent_ending)) return Outcome::kRunning;
  EndOperator(SoldierOf(call), call.token(), "endings by answer");
  return dice_.Chance(70) ? Outcome::kSuccess : Outcome::kFailure;
}

void Game::EndOperator(Soldier& soldier, Token token, std::string_view how) {
  ++counts_[soldier.ledger.End(token) ? how : "broken: an operator ended twice"];
}

void Game::Report(Soldier& soldier) {
  const Ledger::Tokens& open = soldier.ledger.open();
  if (open.empty()) return;
  const Token token = open[dice_.Between(0, static_cast<int>(open.size()) - 1)];
  const bool posted = dice_.Chance(50);
  SendReport(soldier, token, posted);
  if (!posted) EndOperator(soldier, token, "endings by report");
}

// Late if its operator was aborted, and otherwise repeated.
void Game::ReportAgain(Soldier& soldier) {
  const bool posted = dice_.Chance(50);
  SendReport(soldier, soldier.ledger.last_ended(), posted);
  if (!posted) ++counts_["stale reports sent"];
}

void Game::SendReport(Soldier& soldier, Token token, bool posted) {
  const bool success = dice_.Chance(70);
  if (!posted) return service_->Get(soldier.handle)->Complete(token, success);
  service_->PostComplete(soldier.handle, token, success);
  posted_.push_back({&soldier, soldier.handle, token});
}

// A posted report counts once it is applied. By then its operator may have ended in another way, or its agent gone.
void Game::BookPostedReports() {
  for (const auto [soldier, handle, token] : posted_) {
    const bool counts = soldier->handle == handle && soldier->ledger.End(token);
    ++counts_[counts ? "endings by report" : "stale reports sent"];
  }
  posted_.clear();
}

// An agent that has not ticked in this frame may have reports that it has yet to read.
void Game::Audit(const Soldier& soldier) {
  Ledger::Tokens running;
  for (const RunningOperator& item : service_->Get(soldier.handle)->running_operators()) running.push_back(item.token);
  const bool agree = service_->ModeOf(soldier.handle) == Mode::kActive
                         ? running == soldier.ledger.open()
                         : std::ranges::includes(running, soldier.ledger.open());
  ++counts_[agree ? "audits" : "broken: the agent and the game disagree on what runs"];
}

void Game::Hear(const Notice& notice) {
  if (absl::StartsWith(notice.problem.message, "ignored a report")) {
    ++counts_["stale reports ignored"];
  } else if (++counts_["broken: an unexpected notice"] == 1) {
    std::cerr << notice.ToString();
  }
}

}  // namespace htn::test
