#include "tail_calls.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "runner.h"

namespace htn::engine {
namespace {

using Variables = std::set<std::uint32_t>;

void AddVariables(const model::Expr& expr, Variables& used) {
  ForVariablesRead(expr, [&](std::uint32_t variable) { used.insert(variable); });
}

Variables VariablesOf(const model::Method& method) {
  Variables used;
  const auto add = [&](const model::Expr& expr) { AddVariables(expr, used); };
  for (const auto* clause : {&method.guard.when, &method.guard.by, &method.guard.margin, &method.standing}) {
    if (*clause) add(**clause);
  }
  for (const model::Step& step : method.steps) std::ranges::for_each(step.arguments, add);
  for (const model::Write& write : method.finally) {
    std::ranges::for_each(write.indexes, add);
    add(write.value);
  }
  return used;
}

}  // namespace

TailCalls::TailCalls(const Domain& domain) : program_(domain.program()) {
  Variables above;  // The parameters that the better methods use, if news can concern them.
  for (const program::MethodCode& method : program_.methods) {
    std::vector<std::uint32_t>& telling = telling_.emplace_back();
    if (!program_.tasks[method.task].deep) continue;
    const model::Task& task = domain.model().tasks[method.task];
    const model::Method& source = *method.source;
    if (&source == &task.methods.front()) above.clear();
    const Variables own = VariablesOf(source);
    Variables used = above;
    if (source.standing) AddVariables(*source.standing, used);
    if (method.rival != program::kNoCode) used.insert(own.begin(), own.end());
    std::ranges::copy_if(used, std::back_inserter(telling), [&](std::uint32_t variable) {
      return program::SpaceOf(method.variables[variable]) == program::Space::kFrame;
    });
    if (!source.steps.empty() || BitsOf(domain, method.reads.keys) != 0)
      above.insert(own.begin(), own.lower_bound(task.parameters.size()));
  }
}

void TailCalls::Forget(Runner& runner, Scratch& scratch) const {
  if (IsDeep(runner) && ShortenChain(runner, scratch)) MoveFrames(runner, scratch);
}

bool TailCalls::IsDeep(const Runner& runner) const {
  std::uint32_t depth = 0;
  ForChain(program_, runner.frames(), runner.place(), [&](Place place) {
    const Word* frame = runner.frames() + place.frame;
    if (program_.tasks[TaskOf(program_, frame)].deep) depth = program::DescentOf(frame).depth;
    return depth == 0;
  });
  return depth >= kLeastDepth;
}

// A `commit` method sets aside the `while`s around it, so a call inside one does not repeat a call outside.
Word TailCalls::HashOf(Word hash, const Word* frames, Place place) const {
  const std::uint32_t id = program_.sites[place.site].method;
  const program::MethodCode& method = program_.methods[id];
  hash = Mix(Mix(hash) + 2 * Word{id} + program_.Around(method, frames + place.frame).committed);
  for (const std::uint32_t variable : telling_[id]) {
    const ValueType type = method.source->variables[variable].type.value;
    const Word* value = frames + place.frame + program::SlotOf(method.variables[variable]);
    for (const Word word : std::span(value, WidthOf(type)))
      hash = Mix(type == ValueType::kString ? HashName(hash, TextOf(word)) : hash + word);
  }
  return hash;
}

// Leaves the places to keep in `chain`, outermost first. A frame is linked by the step that calls its task, so only a
// whole round of repeats can go: from one call of a task up to the next.
bool TailCalls::ShortenChain(const Runner& runner, Scratch& scratch) const {
  std::pmr::vector<Place>& chain = scratch.chain;
  chain.clear();
  scratch.seen.clear();
  ForChain(program_, runner.frames(), runner.place(), [&](Place place) { return chain.push_back(place), true; });
  std::ranges::reverse(chain);
  const auto task_of = [&](Place place) { return program_.methods[program_.sites[place.site].method].task; };
  auto kept_end = chain.begin();
  auto repeats = chain.begin();  // From here to `kept_end`, each repeats an outer call.
  Word run = 0;                  // Calls are alike only if the same steps follow them.
  for (const Place place : chain) {
    kept_end = std::ranges::find(repeats, kept_end, task_of(place), task_of);
    *kept_end++ = place;
    const program::Site& site = program_.sites[place.site];
    const bool is_tail = site.kind == program::SiteKind::kTask && site.is_last && CostBudgetAt(program_, place) == 0;
    run += is_tail ? 0 : 1;
    if (!is_tail || scratch.seen.insert(HashOf(run, runner.frames(), place)).second) repeats = kept_end;
  }
  const bool shorter = kept_end != chain.end();
  chain.erase(kept_end, chain.end());
  return shorter;
}

// What is still to come lies after the innermost frame, and is called from there or from a frame that is kept.
void TailCalls::MoveFrames(Runner& runner, Scratch& scratch) const {
  Word* frames = runner.frames();
  const std::span<const Word> steps = runner.steps().subspan(runner.cursor);
  const Place innermost = scratch.chain.back();
  scratch.new_frames.clear();
  const auto moved = [&](std::uint32_t frame) {
    if (frame >= innermost.frame) return frame - innermost.frame + scratch.new_frames.back();
    return scratch
        .new_frames[std::ranges::lower_bound(scratch.chain, frame, {}, &Place::frame) - scratch.chain.begin()];
  };
  std::uint32_t end = 0;
  const auto append = [&](std::uint32_t frame, Place caller) {
    const std::uint32_t words = EndOfFrame(program_, frames, frame) - frame;
    std::memmove(frames + end, frames + frame, words * sizeof(Word));
    LinkFrame(program_, frames, end, caller);
    end += words;
    return frame + words;
  };
  std::uint32_t next = 0;
  for (Place caller = program::CallerOf(frames); const Place place : scratch.chain) {
    scratch.new_frames.push_back(end);
    next = append(place.frame, std::exchange(caller, {place.site, end}));
  }
  while (next < runner.frame_words) {
    const Place caller = program::CallerOf(frames + next);
    next = append(next, {caller.site, moved(caller.frame)});
  }
  std::ranges::transform(steps, frames + end, [&](Word word) {
    const auto step = std::bit_cast<Place>(word);
    return std::bit_cast<Word>(Place{step.site, moved(step.frame)});
  });
  runner.frame_words = end;
  runner.step_count = steps.size();
  runner.cursor = 0;
  if (runner.extras != nullptr) runner.extras->first_unopened_frame = runner.place().frame + 1;
}

}  // namespace htn::engine
