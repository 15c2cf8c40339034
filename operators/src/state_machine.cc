// Running a `machine`.
#include <algorithm>

#include "htn/operators/internal/bodies.h"

namespace htn::engine {
namespace {

// Changes that callbacks may ask for in one tick. Any more wait for the next.
constexpr int kMostRequests = 100;

// The transitions that can leave a state, in the order in which they are tried.
template <class Visit>
void ForWaysOut(const program::BehaviourCode& code, std::uint32_t state, Visit visit) {
  std::span<const std::uint32_t> own = code.states[state].ways_out;
  std::span<const std::uint32_t> general = code.from_any;
  while (!own.empty() || !general.empty()) {
    std::span<const std::uint32_t>& first = general.empty() || (!own.empty() && own[0] < general[0]) ? own : general;
    visit(code.transitions[first[0]]);
    first = first.subspan(1);
  }
}

}  // namespace

StateChange Describe(const Domain& domain, const RememberedChange& change) {
  const model::Behaviour& machine = domain.model().behaviours[change.machine];
  const std::string_view from = change.from == kNoId ? std::string_view() : machine.states[change.from].name;
  return {machine.name, from, machine.states[change.to].name, change.at};
}

Outcome Bodies::TickMachine(const program::NodeCode& node, const NodeAt& at, bool fresh) {
  if (halted()) return fresh ? Outcome::kFailure : Outcome::kRunning;
  const model::Behaviour& source = actor_.domain().model().behaviours[node.target];
  Word* progress = at.frame + node.slot;
  // A write of the machine's key from outside asks for that state.
  const Word& asked = actor_.storage().words()[actor_.schema().keys()[source.state_key].slot];
  if (fresh) {
    EnterState(node, at, kNoId, 0);
  } else if (!SkipsGuards() && asked == progress[kStateSlot]) {
    if (const std::uint32_t next = ChooseState(node, at.frame); next != kNoId)
      EnterState(node, at, progress[kStateSlot], next);
  }
  for (int i = 0; i < kMostRequests && asked != progress[kStateSlot] && !halted(); ++i) {
    EnterState(node, at, progress[kStateSlot], asked);
  }
  const model::State& state = source.states[progress[kStateSlot]];
  if (state.is_final) return Outcome::kSuccess;
  const NodeAt state_node = at.Child(node, progress[kStateSlot]);
  if (state.body) {
    TickForever(state_node, progress[kRunningSlot]);
  } else {
    actor_.SetAnswer(state_node.id, Outcome::kRunning);
  }
  return Outcome::kRunning;
}

std::uint32_t Bodies::ChooseState(const program::NodeCode& node, Word* frame) {
  const program::BehaviourCode& code = program_.behaviours[node.target];
  const Word state = frame[node.slot + kStateSlot];
  const program::StateCode& present = code.states[state];
  const auto has_passed = [&](Word start, const program::Values& span) {
    return HasCome(After(static_cast<std::int64_t>(start), ComputeInt(span, frame)));
  };
  const bool may_leave = has_passed(frame[node.slot + kEnteredSlot], present.min) && Holds(present.exit_when, frame);
  std::uint32_t next = kNoId;
  ForWaysOut(code, state, [&](const program::TransitionCode& transition) {
    const model::Transition& source = *transition.source;
    const bool wanted = may_leave && next == kNoId;
    if (source.to == state || (!wanted && transition.since_slot == 0)) return;
    bool ready = Holds(transition.when, frame);
    if (transition.since_slot != 0) {
      Word& since = frame[transition.since_slot];
      since = ready ? std::min<Word>(since, actor_.now()) : Memories::kNoStamp;
      ready = ready && has_passed(since, transition.held_for);
    }
    if (!ready || !wanted || !Holds(code.states[source.to].enter_when, frame)) return;
    next = source.to;
    if (program_.listener != nullptr) [[unlikely]] {
      const auto part = static_cast<std::uint32_t>(&transition - code.transitions.data());
      program_.listener->Hear({.kind = program::NoteKind::kTransitionTaken, .subject = node.target, .part = part},
                              nullptr, nullptr, 0);
    }
  });
  if (next == kNoId && present.max.count != 0 && has_passed(frame[node.slot + kEnteredSlot], present.max)) {
    next = actor_.domain().model().behaviours[node.target].states[state].after_max;
  }
  return halted() ? kNoId : next;
}

void Bodies::EnterState(const program::NodeCode& node, const NodeAt& at, std::uint32_t from, std::uint32_t to) {
  const program::BehaviourCode& code = program_.behaviours[node.target];
  const model::Behaviour& source = actor_.domain().model().behaviours[node.target];
  Word* progress = at.frame + node.slot;
  Disturb();
  if (from != kNoId) {
    AbortChildren(node, at);
    actor_.SetIdle(node.first_child + from);
    Apply(code.states[from].on_exit, at.frame);
  }
  progress[kStateSlot] = to;
  progress[kEnteredSlot] = actor_.now();
  progress[kRunningSlot] = 0;
  ForWaysOut(code, to, [&](const program::TransitionCode& transition) {
    const bool still_applies = from != kNoId && transition.source->from == kNoId && transition.source->to != to;
    if (transition.since_slot != 0 && !still_applies) at.frame[transition.since_slot] = Memories::kNoStamp;
  });
  Commit({.key = source.state_key, .result = ToCell(to)});
  Commit({.key = source.entered_key, .result = ToCell(actor_.now())});
  Apply(code.states[to].on_enter, at.frame);
  AnnounceState({node.target, from, to, actor_.now()});
}

void Bodies::AnnounceState(const RememberedChange& change) {
  if (const std::uint32_t kept = actor_.domain().model().behaviours[change.machine].history; kept != 0) {
    std::pmr::vector<RememberedChange>& changes = actor_.MakeMemories().changes;
    if (std::ranges::count(changes, change.machine, &RememberedChange::machine) >= kept) {
      changes.erase(std::ranges::find(changes, change.machine, &RememberedChange::machine));
    }
    changes.push_back(change);
  }
  Tap* const tap = actor_.tap();
  if (tap != nullptr) tap->Announces(change);
  if (actor_.environment->on_state_change) {
    Call call(actor_, nullptr, 0, 0);
    actor_.environment->on_state_change(call, Describe(actor_.domain(), change));
  }
  if (tap != nullptr) tap->Returned(Outcome::kSuccess);
}

}  // namespace htn::engine
