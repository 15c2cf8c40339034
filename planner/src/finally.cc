// Running a method's `finally` however the method ends. A plan holds it as a last step, which users do not see.
#include <algorithm>

#include "turn.h"

namespace htn::engine {
namespace {

bool SameBindings(const program::MethodCode& method, const Word* left, const Word* right) {
  for (std::size_t i = 0; i < method.variables.size(); ++i) {
    const std::uint32_t slot = program::SlotOf(method.variables[i]);
    if (program::SpaceOf(method.variables[i]) == program::Space::kFrame &&
        !SameArgument(method.source->variables[i].type, left + slot, right + slot)) {
      return false;
    }
  }
  return true;
}

// The places around the cursor, from `first_frame` on, whose methods have a `finally`; outermost first.
void FindFinallys(const program::Program& program, const Runner& runner, std::uint32_t first_frame,
                  std::pmr::vector<Place>& places) {
  places.clear();
  ForChain(program, runner.frames(), runner.place(), [&](Place place) {
    if (place.frame < first_frame) return false;
    if (program.methods[program.sites[place.site].method].finally != program::kNoCode) places.push_back(place);
    return true;
  });
  std::reverse(places.begin(), places.end());
}

}  // namespace

// How many of the open methods a new plan is still inside, with the same bindings.
std::size_t Turn::CountStayingOpen(Runner& runner) {
  RunnerExtras& extras = runner.MakeExtras(runtime_.memory);
  machine();
  std::pmr::vector<Place>& places = workspace_->places;
  FindFinallys(program_, runner, 0, places);
  std::size_t kept = 0;
  for (; kept < std::min(places.size(), extras.open_methods.size()); ++kept) {
    const OpenMethod open = extras.open_methods[kept];
    if (program_.sites[places[kept].site].method != open.method ||
        !SameBindings(program_.methods[open.method], runner.frames() + places[kept].frame,
                      &extras.open_frames[open.frame])) {
      break;
    }
  }
  extras.first_unopened_frame = kept == 0 ? 0 : places[kept - 1].frame + 1;
  return kept;
}

// Frames lie in the order in which they were entered, so only those after the last step's are new.
void Turn::OpenMethods(Runner& runner) {
  RunnerExtras& extras = runner.MakeExtras(runtime_.memory);
  machine();
  FindFinallys(program_, runner, extras.first_unopened_frame, workspace_->places);
  for (const Place place : workspace_->places) {
    extras.open_methods.push_back(
        {program_.sites[place.site].method, static_cast<std::uint32_t>(extras.open_frames.size())});
    extras.open_frames.insert(extras.open_frames.end(), runner.frames() + place.frame,
                              runner.frames() + EndOfFrame(program_, runner.frames(), place.frame));
  }
  extras.first_unopened_frame = runner.place().frame + 1;
}

void Turn::CloseMethods(Runner& runner, std::size_t kept) {
  while (runner.extras != nullptr && runner.extras->open_methods.size() > kept) {
    const OpenMethod open = runner.extras->open_methods.back();
    Apply(program_.methods[open.method].finally, &runner.extras->open_frames[open.frame], /*cleans_up=*/true);
    runner.extras->open_methods.pop_back();
    runner.extras->open_frames.resize(open.frame);
  }
}

// The step at the cursor is a `finally`. Its method is the innermost open one, unless a reload has just given it that.
void Turn::RunFinally(Runner& runner) {
  RunnerExtras& extras = runner.MakeExtras(runtime_.memory);
  const std::uint32_t method = program_.sites[runner.place().site].method;
  Disturb();
  ApplyOwn(runner, program_.methods[method].finally, runner.frames() + runner.place().frame, !Any(Stale(runner)));
  if (!extras.open_methods.empty() && extras.open_methods.back().method == method) {
    extras.open_frames.resize(extras.open_methods.back().frame);
    extras.open_methods.pop_back();
  }
  // A search for the rest puts new frames where its finished steps had theirs.
  extras.first_unopened_frame = runner.place().frame + 1;
  runner.stage = Runner::Stage::kAfter;
}

// A method ends with its last step, before anything is decided.
void Turn::RunDueFinallys(Runner& runner) {
  while (!faulted_) {
    const std::optional<Place> next = NextItem(program_, runner.frames(), runner.place());
    if (!next || program_.sites[next->site].kind != program::SiteKind::kFinally) return;
    if (runner.cursor + 1 < runner.step_count) ++runner.cursor;
    runner.steps()[runner.cursor] = std::bit_cast<Word>(*next);
    RunFinally(runner);
  }
}

}  // namespace htn::engine
