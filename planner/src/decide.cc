// Which step comes now. The plan is kept, so a search is needed only where something that it reads has changed.
#include <algorithm>

#include "turn.h"

namespace htn::engine {

Turn::Decision Turn::Decide(Runner& runner, Round& round) {
  using enum Runner::Stage;
  Deliver();
  round.adopted.reset();
  // A choice that is to be made again holds places in this plan, so it must not outlast this decision.
  const std::optional<SearchStart> redo = std::exchange(round.redo, std::nullopt);
  if (runner.stage == kRunning && !WhilesHold(runner)) runner.stage = kNowhere;
  if (!redo && !SlotsHold(runner)) runner.stage = kNowhere;
  Decision decision = Decision::kNoPlan;
  if (runner.stage != kNowhere && !runner.requested) {
    decision = redo ? ChooseAgain(runner, round, *redo) : Reconsider(runner, round);
    if (decision == Decision::kNoPlan || decision == Decision::kRanOut) {
      if (decision == Decision::kRanOut || runner.stage == kAfter) DrawRoll();
      runner.stage = kNowhere;
      if (decision == Decision::kRanOut && &runner != &agent_.plan) return decision;
      decision = Decision::kNoPlan;
    }
  }
  if (decision == Decision::kNoPlan && !halted()) decision = FromRoot(runner, round);
  runner.waiting = decision == Decision::kWait;
  if (!runner.waiting) {
    if (runner.extras != nullptr) EndDeliberation(runner);
  } else if (runner.stage == kRunning && !RestHolds(runner)) {
    runner.stage = kNowhere;
  }
  return decision;
}

Turn::Decision Turn::ChooseAgain(Runner& runner, Round& round, SearchStart start) {
  round.adopted = start;
  return Conclude(runner, machine(), SearchInPlace(runner, start, program::kNoBudget));
}

Turn::Decision Turn::Reconsider(Runner& runner, Round& round) {
  const bool running = runner.stage == Runner::Stage::kRunning;
  if (Any(runner.news()) || (runner.extras != nullptr && !runner.extras->ended_rests.empty())) {
    const std::optional<Place> inside = running ? runner.place() : NextItem(program_, runner.frames(), runner.place());
    if (!inside) return Decision::kRanOut;
    if (!IsCommitted(runner, *inside)) {
      const Decision decision = TakeOver(runner, round, *inside);
      if (decision == Decision::kWait) return decision;
      Clear(runner.news());
      runner.revised = false;
      if (runner.extras != nullptr) runner.extras->ended_rests.clear();
      if (decision != Decision::kNoPlan || halted()) return decision;
    }
  }
  if (!running) return NextStep(runner, round);
  return RestHolds(runner) ? Decision::kStep : Decision::kNoPlan;
}

Turn::Decision Turn::TakeOver(Runner& runner, Round& round, Place inside) {
  const std::span<const std::uint32_t> ended_rests =
      runner.extras == nullptr ? std::span<const std::uint32_t>() : runner.extras->ended_rests;
  std::pmr::vector<Place>* places = nullptr;
  const bool only_news = ended_rests.empty() && !runner.revised;
  ConcernedCallers callers(program_, runner.frames(), only_news && runtime_.is_large ? runner.news() : nullptr,
                           change_words_);
  for (Place place = inside; !runtime_.steps[place.site].is_root; place = callers.After(place)) {
    // Within a task `by cost`, being written higher is not being better.
    if (places != nullptr && CostBudgetAt(program_, place) != 0) places->clear();
    if (only_news && !Meets(runner.news(), program_.methods[program_.sites[place.site].method].above)) continue;
    if (places == nullptr) {
      machine();
      (places = &workspace_->places)->clear();
    }
    places->push_back(place);
  }
  if (places == nullptr && station_ != nullptr) ++station_->allowance.skipped_searches;
  for (; places != nullptr && !places->empty(); places->pop_back()) {
    const std::uint32_t present = program_.sites[places->back().site].method;
    for (std::uint32_t method = program_.tasks[program_.methods[present].task].first_method; method <= present;
         ++method) {
      if (only_news) method = SkipUnconcerned(program_, runner.news(), change_words_, method, present);
      const program::Entry entry =
          method == present ? program_.methods[method].rival : program_.methods[method].takeover;
      if (entry == program::kNoCode || !(runner.revised || Concerns(runner.news(), ended_rests, method))) continue;
      if (FailsAtOnce(program_, entry, agent_.words())) continue;
      const Decision decision =
          TryMethod(runner, round, {SearchStart::Kind::kMethod, entry, places->back().frame, method});
      if (decision != Decision::kNoPlan || halted()) return decision;
    }
  }
  return Decision::kNoPlan;
}

// A decision that waits for the budget only moves forward, so that it ends. What it has passed gets a short look if
// there is news for it, and a full one afterwards.
Turn::Decision Turn::TryMethod(Runner& runner, Round& round, SearchStart start) {
  const Deliberation* deliberation = IsBudgeted(runner) ? runner.deliberation() : nullptr;
  const bool passed =
      deliberation != nullptr &&
      (deliberation->waiting.kind != SearchStart::Kind::kMethod ||
       std::pair(start.frame, start.method) < std::pair(deliberation->waiting.frame, deliberation->waiting.method));
  if (passed && (steps_left_ < 2 || !Concerns(deliberation->news.data(), deliberation->ended_rests, start.method)))
    return Decision::kNoPlan;
  const Decision decision =
      passed ? Conclude(runner, machine(), SearchInPlace(runner, start, steps_left_ / 2)) : Search(runner, start);
  if (decision == Decision::kStep) round.adopted = start;
  return passed && decision == Decision::kWait ? Decision::kNoPlan : decision;
}

bool Turn::Concerns(const Word* news, std::span<const std::uint32_t> ended_rests, std::uint32_t method) const {
  const program::MethodCode& code = program_.methods[method];
  if (Meets(news, code.reads.keys)) return true;
  return std::ranges::any_of(ended_rests, [&](std::uint32_t action) {
    return std::ranges::any_of(code.source->steps, [&](const model::Step& step) {
      if (step.kind == model::StepKind::kTask) return program_.Contains(program_.tasks[step.target].actions, action);
      return step.kind == model::StepKind::kAction && step.target == action;
    });
  });
}

Turn::Decision Turn::NextStep(Runner& runner, Round& round) {
  const Place place = runner.place();
  const bool is_last = runner.cursor + 1 == runner.step_count;
  // A `finally` is no step, so a search would go on past a `pause` that follows it.
  const bool may_reach_pause =
      runner.paused && (is_last || program_.sites[std::bit_cast<Place>(runner.steps()[runner.cursor + 1]).site].kind ==
                                       program::SiteKind::kFinally);
  if (!RestIsStale(runner) && !runner.provisional && !may_reach_pause && !program_.sites[place.site].meets_extern) {
    if (station_ != nullptr && !is_last) ++station_->allowance.skipped_searches;
    Clear(Stale(runner));
    if (is_last) return Decision::kRanOut;
    ++runner.cursor;
    return Decision::kStep;
  }
  if (!NextItem(program_, runner.frames(), place)) return Decision::kRanOut;
  round.done = place;
  round.adopted = {SearchStart::Kind::kRest, program_.resume[place.site], place.frame, 0};
  return Search(runner, *round.adopted);
}

Turn::Decision Turn::FromRoot(Runner& runner, Round& round) {
  const program::TaskCode& root = program_.tasks[RootOf(runner)];
  const bool changed =
      runner.troubled ? Any(Stale(runner)) : Meets(Stale(runner), root.reads.keys) || root.reads.calls_extern;
  Decision decision = Decision::kNoPlan;
  if (!runner.idle || changed || runner.doubted || runner.requested) {
    decision = Search(runner, {});
    runner.troubled = false;
    runner.idle = decision != Decision::kStep && decision != Decision::kWait;
    if (decision == Decision::kWait) return decision;
  } else if (station_ != nullptr) {
    ++station_->allowance.skipped_searches;
  }
  Clear(runner.news());
  Clear(Stale(runner));
  if (runner.extras != nullptr) runner.extras->ended_rests.clear();
  runner.requested = runner.doubted = runner.revised = false;
  if (decision != Decision::kStep) return decision;

  const program::Site& first = program_.sites[runner.place().site];
  const std::uint32_t action = first.kind == program::SiteKind::kAction ? first.target : ~first.method;
  const auto seen = std::span(round.first_actions).first(round.first_count);
  if (std::ranges::find(seen, action) != seen.end()) return Decision::kNoPlan;
  round.first_actions[round.first_count++] = action;
  round.adopted.emplace();
  return decision;
}

bool Turn::IsCommitted(const Runner& runner, Place place) const {
  return program_.Around(program_.methods[program_.sites[place.site].method], runner.frames() + place.frame)
             .committed != 0;
}

// They held when the step began, so only those that read a changed key or an extern are looked at.
bool Turn::WhilesHold(Runner& runner) {
  const program::Site& site = program_.sites[runner.place().site];
  if (!site.has_while) return true;
  const auto holds = [&](program::Entry condition, const program::Reads& reads, Word* frame) {
    return !(runner.doubted || reads.calls_extern || Meets(Stale(runner), reads.keys)) || Holds(condition, frame);
  };
  const program::ActionCode& action = program_.actions[runner.action];
  if (!holds(action.standing, action.standing_reads, StepMemory(runner))) return false;
  program::Standing around{.method_plus_one = site.method + 1, .committed = 0, .frame = runner.place().frame};
  while (around.method_plus_one != 0) {
    const program::MethodCode& method = program_.methods[around.method_plus_one - 1];
    if (!holds(method.standing, method.standing_reads, runner.frames() + around.frame)) return false;
    around = program_.Around(method, runner.frames() + around.frame);
  }
  return true;
}

bool Turn::RestIsStale(const Runner& runner) const {
  if (runner.doubted || !Any(Stale(runner))) return runner.doubted;
  ConcernedCallers callers(program_, runner.frames(), runtime_.is_large ? Stale(runner) : nullptr, change_words_);
  for (Place place = runner.place(); !runtime_.steps[place.site].is_root; place = callers.After(place)) {
    if (Meets(Stale(runner), program_.sites[place.site].rest.keys)) return true;
  }
  return false;
}

// An impossible plan must go on this very tick, so this never waits for the budget. It does keep the cost down by
// first trying whether the steps that it has still work.
bool Turn::RestHolds(Runner& runner) {
  if (!runner.doubted && !Any(Stale(runner))) return true;
  const Place place = runner.place();
  if (IsCommitted(runner, place)) return true;
  if (!RestIsStale(runner) && !Meets(Stale(runner), program_.actions[runner.action].change_reads.keys)) {
    if (station_ != nullptr) ++station_->allowance.skipped_searches;
    Clear(Stale(runner));
    return true;
  }
  const SearchStart start{SearchStart::Kind::kWithStep, program_.resume[place.site], place.frame, 0};
  program::Halt halt = program::Halt::kSuspended;
  if (IsBudgeted(runner) && steps_left_ != 0) halt = SearchInPlace(runner, start, steps_left_);
  bool provisional = false;
  if (IsBudgeted(runner) && halt == program::Halt::kSuspended) {
    halt =
        SearchInPlace(runner, start, 0, {runner.frames(), runner.frame_words}, runner.steps().subspan(runner.cursor));
    provisional = halt == program::Halt::kTrue;
    if (halt == program::Halt::kFalse) halt = program::Halt::kSuspended;
  }
  if (halt == program::Halt::kSuspended) halt = SearchInPlace(runner, start, program::kNoBudget);
  if (Conclude(runner, machine(), halt) != Decision::kStep) return false;
  runner.stage = Runner::Stage::kRunning;
  runner.provisional = provisional;
  return true;
}

}  // namespace htn::engine
