// The ticks that need no Turn, which are nearly all. Each shortcut does just what a Turn would, or leaves it to one.
#include <algorithm>

#include "plain_step.h"
#include "turn.h"

namespace htn::engine {
namespace {

using Pace = AgentRecord::Pace;

[[gnu::noinline]] bool TickInFull(AgentRecord& agent, Station* station) { return Turn(agent, station).RunTick(); }
[[gnu::noinline]] bool FinishInFull(AgentRecord& agent, Station* station) {
  return Turn(agent, station).RunAfterReport();
}

void ForgetPending(AgentRecord& agent) {
  agent.words()[0] = 0;
  if (agent.runtime().change_words > 1) [[unlikely]]
    std::fill_n(agent.words(), agent.runtime().change_words, 0);
}

// Whether judging the news would change nothing: the rest does not read it, and every better method that it may concern
// fails its first tests. `kLarge` is the runtime's `is_large`.
template <bool kLarge>
[[gnu::always_inline]] inline bool IsHarmless(const AgentRecord& agent, Word news) {
  const Runtime& runtime = agent.runtime();
  const program::Program& program = runtime.program;
  const Word* frames = agent.plan.frames();
  const std::uint32_t words = runtime.change_words;
  const auto concerns = [&](program::SetId keys) { return !kLarge || Meet(agent.words(), program.Set(keys), words); };
  ConcernedCallers callers(program, frames, agent.words(), words);
  for (Place place = agent.plan.place(); !runtime.steps[place.site].is_root;
       place = kLarge ? callers.After(place) : program::CallerOf(frames + place.frame)) {
    const StepInfo& step = runtime.steps[place.site];
    const program::MethodCode& present = program.methods[step.method];
    if (kLarge ? program.Around(present, frames + place.frame).committed != 0 : present.commit) return false;
    if ((news & step.rest) != 0 && (concerns(program.sites[place.site].rest.keys) ||
                                    (step.action != nullptr && (concerns(step.action->change_reads.keys) ||
                                                                concerns(step.action->standing_reads.keys)))))
      return false;
    if ((news & step.above) == 0 || !concerns(present.above)) continue;
    if (present.rival != program::kNoCode) return false;
    for (std::uint32_t method = program.tasks[present.task].first_method; method < step.method; ++method) {
      if constexpr (kLarge) method = SkipUnconcerned(program, agent.words(), words, method, step.method);
      if (kLarge && method == step.method) break;
      if ((news & runtime.method_bits[method]) != 0 && concerns(program.methods[method].reads.keys) &&
          !FailsAtOnce(program, program.methods[method].takeover, agent.words()))
        return false;
    }
  }
  return true;
}

template <bool kLarge>
[[gnu::noinline]] bool MayForget(const AgentRecord& agent, Word news, Station* station) {
  if constexpr (kLarge) {
    if (!agent.HasRelevantWrites()) return true;
  } else if (agent.runtime().is_large) {
    return MayForget<true>(agent, news, station);
  }
  if (agent.pace != Pace::kPlain || !agent.inbox.empty() || !IsHarmless<kLarge>(agent, news)) return false;
  if (station != nullptr) ++station->allowance.skipped_searches;
  return true;
}

// Whether nothing but the operator's own answer has come of a callback.
[[gnu::always_inline]] inline bool IsUndisturbed(const AgentRecord& agent) {
  return !agent.stopping && agent.inbox.empty();
}

bool BeginPlainly(AgentRecord& agent, Station* station) {
  agent.concern = agent.plan.place().site;
  agent.ticking = true;
  const Outcome outcome = BeginSoleOperator(agent);
  agent.ticking = false;
  if (outcome == Outcome::kRunning && IsUndisturbed(agent)) [[likely]]
    return true;
  agent.activations.front().report = outcome;
  return FinishInFull(agent, station);
}

// The step's one operator has answered, or its callback has done more than that.
[[gnu::noinline]] bool Finish(AgentRecord& agent, Outcome outcome, Station* station) {
  const Runtime& runtime = agent.runtime();
  Runner& plan = agent.plan;
  const StepInfo& step = runtime.steps[agent.concern];
  const bool plainly = agent.pace == Pace::kPlain && outcome == Outcome::kSuccess && IsUndisturbed(agent) &&
                       agent.now() < agent.wake_at && PendingBits(agent) == 0;
  if (!plainly || step.action->plain_effects.size() != step.action->source->changes.size() ||
      !ApplyPlainEffects(*step.action, agent.words())) {
    agent.activations.front().report = outcome;
    return FinishInFull(agent, station);
  }
  agent.BumpRevision(step.action->plain_effects.size());
  agent.SetAnswer(step.node, Outcome::kSuccess);
  const bool has_next = plan.cursor + 1 < plan.step_count && !plan.provisional && !step.meets_extern;
  if (has_next && runtime.steps[std::bit_cast<Place>(plan.steps()[plan.cursor + 1]).site].begins_plainly) {
    if (station != nullptr) ++station->allowance.skipped_searches;
    ++plan.cursor;
    return BeginPlainly(agent, station);
  }
  agent.activations.pop_back();
  plan.action = kNoId;
  plan.stage = Runner::Stage::kAfter;
  return Turn(agent, station).RunBetweenSteps();
}

// A plain step's success is the usual report.
[[gnu::noinline]] bool TakeReport(AgentRecord& agent, Station* station) {
  Inbox::Report report{};
  if (agent.pace != Pace::kPlain || !agent.inbox.Take(report)) return TickInFull(agent, station);
  if (report.token == agent.activations.front().token) {
    return Finish(agent, report.success ? Outcome::kSuccess : Outcome::kFailure, station);
  }
  agent.ticking = true;  // The sink hears of it.
  agent.Accept(report);
  return TickInFull(agent, station);
}

}  // namespace

bool TickAgent(AgentRecord& agent, std::int64_t elapsed, Station* station) {
  __builtin_prefetch(agent.plan.plan);  // In case there is news, or the operator ends.
  if (AdvanceClock(agent, elapsed) >= agent.wake_at || agent.pace == Pace::kWalk) [[unlikely]]
    return TickInFull(agent, station);
  if (const Word pending = PendingBits(agent); pending != 0) [[unlikely]] {
    if ((pending & agent.relevant()) != 0 && !MayForget<false>(agent, pending, station))
      return TickInFull(agent, station);
    ForgetPending(agent);
  }
  if (!agent.inbox.empty()) [[unlikely]]
    return TakeReport(agent, station);
  if (agent.pace == Pace::kNothing) return true;
  agent.ticking = true;
  const Outcome outcome = TickSoleOperator(agent);
  agent.ticking = false;
  if (outcome == Outcome::kRunning && IsUndisturbed(agent)) [[likely]]
    return true;
  return Finish(agent, outcome, station);
}

}  // namespace htn::engine
