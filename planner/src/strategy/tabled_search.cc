#include "strategy/tabled_search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace htn::strategy {
namespace {

// Bindings are shuffled so many at a time, so that a method with very many costs no more than it is used.
constexpr std::size_t kMostShuffled = 256;

// What a fingerprint in the table is of.
enum Seen : std::uint8_t { kSeenCall, kSeenTail, kSeenCaller, kSeenAnswer, kSeenValue };

Fingerprint PrintOf(Seen kind, std::uint32_t number) { return Fingerprint().With(kind, number); }

}  // namespace

TabledSearch::TabledSearch(Evaluator& evaluator, const Order& order, std::uint32_t task,
                           std::span<const Word> arguments)
    : evaluator_(evaluator), code_(*evaluator.domain().program().successors), order_(order), calls_(1) {
  OrderMethods();
  Begin(task, arguments, {.call = 0, .state = 0, .trace = kNoId, .turn_state = 0, .penalty = 0});
}

void TabledSearch::OrderMethods() {
  methods_.resize(code_.methods.size());
  std::iota(methods_.begin(), methods_.end(), 0);
  if (order_.methods == Order::Methods::kWritten) return;
  const auto rank = [&](std::uint32_t method) -> std::pair<Word, std::uint32_t> {
    if (order_.methods == Order::Methods::kReversed) return {0, ~method};
    return {order_.methods == Order::Methods::kShortest ? code_.methods[method].work : Mix(order_.seed + method),
            method};
  };
  for (const Successors::Task& task : code_.tasks) {
    if (task.method_count == 0 || code_.methods[task.first_method].decisive) continue;
    std::ranges::sort(std::span(methods_).subspan(task.first_method, task.method_count), {}, rank);
  }
}

bool TabledSearch::Advance() {
  const std::uint32_t before = calls_[0].last_answer;
  Job job = agenda_.Pop();
  while (order_.answer_weight != 0 && CostOf(job) > job.cost) {
    job.cost = CostOf(job);
    agenda_.PutBack(job);
    job = agenda_.Pop();
  }
  evaluator_.CountStep();
  if (job.kind == Job::Kind::kExpand) {
    Expand(job.first);
  } else if (job.kind == Job::Kind::kEnter) {
    Enter(job.second, expansions_[job.first].position);
  } else {
    Caller caller = callers_[job.first];
    const Answer answer = answers_[job.second];
    traces_.push_back({caller.position.trace, kNoId, answer.trace});
    caller.position.state = answer.state;
    caller.position.trace = traces_.size() - 1;
    Run(caller.step + 1, caller.frame, caller.position);
  }
  return calls_[0].last_answer != before;
}

// More answers to a call that has some are seldom what is missing.
std::uint32_t TabledSearch::SurplusOf(std::uint32_t call) const {
  return order_.answer_weight * std::min(calls_[call].answer_count, order_.most_answers);
}

Word TabledSearch::CostOf(const Job& job) const {
  const bool resumes = job.kind == Job::Kind::kResume;
  const Position& position = resumes ? callers_[job.first].position : expansions_[job.first].position;
  const std::uint32_t work =
      resumes ? code_.steps[callers_[job.first].step].work_after : code_.tasks[expansions_[job.first].task].work;
  const StateId state = resumes ? answers_[job.second].state : position.state;
  return position.penalty + SurplusOf(position.call) +
         Word{order_.work_weight} * (work + calls_[position.call].work_after) +
         Word{order_.distance_weight} * evaluator_.states().Distance(state);
}

void TabledSearch::Schedule(Job job) {
  job.cost = CostOf(job);
  agenda_.Push(job);
}

void TabledSearch::Begin(std::uint32_t task, std::span<const Word> arguments, const Position& position) {
  const std::uint32_t frame = frames_.size();
  frames_.resize(frame + code_.tasks[task].frame_words);
  std::ranges::copy(arguments, frames_.begin() + frame);
  expansions_.push_back({position, task, frame, 0, 0});
  ScheduleRest(expansions_.size() - 1);
}

void TabledSearch::Expand(std::uint32_t id) {
  Expansion& expansion = expansions_[id];
  const Successors::Task& task = code_.tasks[expansion.task];
  while (expansion.methods_done < task.method_count) {
    const std::uint32_t number = methods_[task.first_method + expansion.methods_done];
    const Successors::Method& method = code_.methods[number];
    const bool bound = (method.work != Successors::kEndless || method.decisive) &&
                       evaluator_.Test(expansion.is_binding != 0 ? method.next : method.first,
                                       frames_.data() + expansion.frame, expansion.position.state);
    if (bound && method.decisive) return Try(expansion, number);
    const bool has_more = bound && method.next != program::kNoCode;
    if (has_more && (method.rank.count != 0 || order_.shuffles_bindings)) return ScheduleRanked(id, number);
    expansion.is_binding = has_more ? 1 : 0;
    if (!has_more) ++expansion.methods_done;
    if (!bound) continue;
    ScheduleRest(id);
    return Try(expansion, number);
  }
}

void TabledSearch::ScheduleRest(std::uint32_t id) {
  const Expansion& expansion = expansions_[id];
  const Successors::Task& task = code_.tasks[expansion.task];
  if (expansion.methods_done < task.method_count) Schedule({Job::Kind::kExpand, id, 0});
}

// From the binding that is in the frame on. The lowest comes first, a NaN last, and ties keep their order.
void TabledSearch::ScheduleRanked(std::uint32_t id, std::uint32_t method) {
  Expansion& expansion = expansions_[id];
  const Successors::Method& code = code_.methods[method];
  const std::optional<model::Expr>& by = evaluator_.domain().program().methods[method].source->guard.by;
  const bool is_float = by && by->type.value == ValueType::kFloat;
  std::vector<std::tuple<std::int64_t, float, std::uint32_t>> choices;
  do {
    const Word rank = by ? evaluator_.Compute(code.rank, frames_.data() + expansion.frame, expansion.position.state)[0]
                         : Mix(order_.seed + traces_.size());
    const float real = is_float ? FromWords<float>(&rank) : 0;
    choices.emplace_back(is_float ? std::isnan(real) : rank, std::isnan(real) ? 0 : real, Choose(expansion, method));
  } while ((by || choices.size() < kMostShuffled) &&
           evaluator_.Test(code.next, frames_.data() + expansion.frame, expansion.position.state));
  expansion.is_binding = !by && choices.size() == kMostShuffled ? 1 : 0;
  if (expansion.is_binding == 0) ++expansion.methods_done;
  ScheduleRest(id);
  std::ranges::sort(choices, std::greater());
  for (const auto& choice : choices) {
    Schedule({Job::Kind::kEnter, id, std::get<2>(choice)});
  }
}

// Keeps the present binding, and gives the trace that ends with it.
std::uint32_t TabledSearch::Choose(const Expansion& expansion, std::uint32_t method) {
  std::uint32_t frame = expansion.frame;
  if (!code_.methods[method].bindings.empty()) {
    frame = frames_.size();
    frames_.resize(frame + code_.methods[method].frame_words);
    std::copy_n(frames_.begin() + expansion.frame, frames_.size() - frame, frames_.begin() + frame);
  }
  traces_.push_back({expansion.position.trace, method, frame});
  return traces_.size() - 1;
}

// Most choices fail at once or lead to what has been seen, and then need no memory.
void TabledSearch::Try(const Expansion& expansion, std::uint32_t method) {
  const auto kept = [this] { return callers_.size() + answers_.size() + expansions_.size(); };
  const std::size_t kept_before = kept();
  const std::size_t frames_before = frames_.size();
  Enter(Choose(expansion, method), expansion.position);
  if (kept() != kept_before) return;
  frames_.resize(frames_before);
  traces_.pop_back();
}

void TabledSearch::Enter(std::uint32_t trace, Position position) {
  const Successors::Method& method = code_.methods[traces_[trace].method];
  position.trace = trace;
  method.step_count == 0 ? Finish(position) : Run(method.first_step, traces_[trace].frame_or_trace, position);
}

void TabledSearch::Run(std::uint32_t step, std::uint32_t frame, Position position) {
  for (; code_.steps[step].task == kNoId; ++step) {
    if (!evaluator_.Take(code_.steps[step], frames_.data() + frame, position.state)) return;
    if (code_.steps[step].is_last) return Finish(position);
  }
  CallTask(step, frame, position);
}

void TabledSearch::CallTask(std::uint32_t step, std::uint32_t frame, Position position) {
  const Successors::Step& code = code_.steps[step];
  const std::span<const Word> arguments = evaluator_.Compute(code.arguments, frames_.data() + frame, position.state);
  if (code.is_last) {
    const Fingerprint print = PrintOf(kSeenTail, code.task).With(position.call, position.state).With(arguments);
    if (!seen_.Insert(print).second) return;
    if (code.recurs) BeginTurn(position);
    return Begin(code.task, arguments, position);
  }
  const auto [call, is_new] =
      seen_.Insert(PrintOf(kSeenCall, code.task).With(position.state).With(arguments), calls_.size());
  Fingerprint print = PrintOf(kSeenCaller, step).With(position.call, call);
  for (const std::uint32_t slot : code.live_slots) print = print.With(frames_[frame + slot]);
  if (!seen_.Insert(print).second) return;
  if (is_new) {
    calls_.push_back(
        {.work_after = std::min(calls_[position.call].work_after + code.work_after, Successors::kEndless)});
    Begin(code.task, arguments,
          {.call = call,
           .state = position.state,
           .trace = kNoId,
           .turn_state = position.state,
           .penalty = position.penalty + SurplusOf(position.call) + (code.recurs ? order_.depth_weight : 0)});
  }
  const std::uint32_t caller = callers_.size();
  callers_.push_back({step, frame, position, std::exchange(calls_[call].last_caller, caller)});
  for (std::uint32_t answer = calls_[call].last_answer; answer != kNoId; answer = answers_[answer].previous) {
    Schedule({Job::Kind::kResume, caller, answer});
  }
}

// A loop has as many states as combinations of values, but only as many turns that bring a new one as there are values.
void TabledSearch::BeginTurn(Position& position) {
  position.penalty += order_.depth_weight;
  if (order_.stale_weight == 0 || position.state == position.turn_state) return;
  bool is_new = false;
  evaluator_.states().ForChanges(position.turn_state, position.state, [&](std::uint32_t entry, Word value) {
    is_new |= seen_.Insert(PrintOf(kSeenValue, entry).With(Mix(position.call) ^ value)).second;
  });
  if (!is_new) position.penalty += order_.stale_weight;
  position.turn_state = position.state;
}

void TabledSearch::Finish(const Position& position) {
  if (!seen_.Insert(PrintOf(kSeenAnswer, position.call).With(position.state)).second) return;
  Call& call = calls_[position.call];
  ++call.answer_count;
  const std::uint32_t answer = answers_.size();
  answers_.push_back({position.state, position.trace, std::exchange(call.last_answer, answer)});
  for (std::uint32_t caller = call.last_caller; caller != kNoId; caller = callers_[caller].previous) {
    Schedule({Job::Kind::kResume, caller, answer});
  }
}

std::optional<program::Script> TabledSearch::script(std::size_t most_words) const {
  program::Script backwards;
  for (std::vector<std::uint32_t> open = {answers_[calls_[0].last_answer].trace}; !open.empty();) {
    const Trace& trace = traces_[open.back()];
    open.pop_back();
    if (trace.previous != kNoId) open.push_back(trace.previous);
    if (trace.method == kNoId) {
      open.push_back(trace.frame_or_trace);
      continue;
    }
    const std::vector<Successors::Binding>& bindings = code_.methods[trace.method].bindings;
    for (std::size_t i = bindings.size(); i-- > 0;)
      backwards.push_back(frames_[trace.frame_or_trace + bindings[i].slot]);
    backwards.push_back(trace.method);
    if (backwards.size() > most_words) return std::nullopt;
  }
  std::ranges::reverse(backwards);
  return backwards;
}

}  // namespace htn::strategy
