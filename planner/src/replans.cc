// Finding out why a plan changed, from what is there before and after a decision.

#include <algorithm>

#include "results.h"
#include "turn.h"

namespace htn {
namespace engine {
namespace {

std::string StepsFrom(const Domain& domain, const Runner& runner, std::uint32_t first) {
  return CopyPlan(domain, {runner.frames(), runner.frame_words}, runner.steps().subspan(first), runner.paused,
                  /*under_way=*/true)
      .ToString();
}

// The clock, `roll` and a group's shared keys change without passing the hook.
void AddWritesOf(const AgentRecord& agent, const KeyInfo& key, std::vector<ChangedEntry>& writes) {
  if (const auto found = agent.journal()->writes.find(key.id); found != agent.journal()->writes.end()) {
    writes.insert(writes.end(), found->second.begin(), found->second.end());
  } else if (key.shared || key.id == model::kNowKey) {
    writes.push_back(
        {key.name, key.indexed() ? "" : agent.schema().Format(*agent.Get(key.name), key.type), agent.now()});
  }
}

}  // namespace

std::vector<program::SetId> Turn::ReadsBehind(Replan::Cause cause, const Runner& runner) const {
  if (cause == Replan::Cause::kNewPlan) return {program_.tasks[RootOf(runner)].reads.keys};
  std::vector<program::SetId> sets;
  if (cause == Replan::Cause::kRequested || cause == Replan::Cause::kStepFailed) return sets;
  const bool of_whiles = cause == Replan::Cause::kWhileFailed;
  if (runner.stage == Runner::Stage::kRunning) {
    const program::ActionCode& action = program_.actions[runner.action];
    sets.push_back((of_whiles ? action.standing_reads : action.change_reads).keys);
  }
  ForChain(program_, runner.frames(), runner.place(), [&](Place place) {
    const program::Site& site = program_.sites[place.site];
    sets.push_back((of_whiles ? program_.methods[site.method].standing_reads : site.rest).keys);
    return true;
  });
  return sets;
}

Turn::Decision Turn::DecideWatched(Runner& runner, Round& round) {
  if (&runner != &agent_.plan) return Decide(runner, round);
  using enum Replan::Cause;
  Journal& journal = *agent_.journal();
  Deliver();
  std::vector<Word> changed(change_words_);
  for (std::uint32_t i = 0; i < change_words_; ++i) changed[i] = runner.news()[i] | Stale(runner)[i];

  // The cause, unless the decision shows another.
  Replan replan;
  replan.at = agent_.now();
  const bool running = runner.stage == Runner::Stage::kRunning;
  const bool nowhere = runner.stage == Runner::Stage::kNowhere;
  const bool has_rest = running || (!nowhere && NextItem(program_, runner.frames(), runner.place()));
  const bool was_idle = runner.idle;
  if (nowhere) {
    replan.before = journal.steps.empty() ? "[]" : journal.steps;
    replan.cause = journal.steps.empty() ? kNewPlan : kStepFailed;
  } else {
    replan.before = StepsFrom(agent_.domain(), runner, runner.cursor + (running ? 0 : 1));
    replan.cause = (running && !WhilesHold(runner)) || !SlotsHold(runner) ? kWhileFailed : kRestImpossible;
  }
  if (runner.requested) replan.cause = kRequested;
  std::vector<program::SetId> reads = ReadsBehind(replan.cause, runner);
  for (std::size_t i = 0; runner.extras != nullptr && i < runner.extras->ended_rests.size(); ++i)
    replan.ended_rests.push_back(program_.actions[runner.extras->ended_rests[i]].source->name);

  const Decision decision = Decide(runner, round);
  const bool has_step = decision == Decision::kStep || runner.stage == Runner::Stage::kRunning;
  journal.steps = has_step ? StepsFrom(agent_.domain(), runner, runner.cursor) : "";
  replan.after = has_step ? journal.steps : "[]";
  if (round.adopted && round.adopted->kind == SearchStart::Kind::kMethod) {
    replan.cause = kBetterMethod;
    reads = {program_.methods[round.adopted->method].reads.keys};
  } else if (replan.cause == kRestImpossible && has_step &&
             (!round.adopted || round.adopted->kind != SearchStart::Kind::kRoot)) {
    replan.cause = kRestChanged;
  }
  for (const KeyInfo& key : agent_.schema().keys()) {
    const auto has_key = [&](program::SetId set) { return program_.Contains(set, key.id); };
    if (BitAt(changed.data(), key.id) && std::ranges::any_of(reads, has_key)) AddWritesOf(agent_, key, replan.writes);
    if (!BitAt(runner.news(), key.id) && !BitAt(Stale(runner), key.id)) journal.writes.erase(key.id);
  }

  const bool has_news = !replan.writes.empty() || !replan.ended_rests.empty();
  const bool is_replan = replan.cause == kNewPlan          ? was_idle && has_step
                         : replan.cause == kRestImpossible ? has_rest && (running || has_news)
                         : replan.cause == kRestChanged    ? has_news && replan.before != replan.after
                                                           : true;
  if (is_replan) journal.last = std::move(replan);
  return decision;
}

}  // namespace engine

void AgentRef::WatchReplans(bool on) const {
  engine::AgentRecord& agent = record();
  if (agent.ticking) return agent.Warn("ignored WatchReplans from one of the agent's own callbacks");
  if (on == (agent.journal() != nullptr)) return;
  agent.MakeExtras().journal = on ? std::make_unique<engine::Journal>() : nullptr;
  if (on && step()) agent.journal()->steps = plan().ToString();
  agent.UpdateWatched();
  agent.wake_at = engine::Actor::kAtOnce;  // It may be in a step that would end without a decision.
}

std::optional<Replan> AgentRef::LastReplan() const {
  return record().journal() == nullptr ? std::nullopt : record().journal()->last;
}

}  // namespace htn
