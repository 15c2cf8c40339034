// Putting back a plan: its position, its running step and what it has yet to judge.
#include <algorithm>

#include "snapshot/restorer.h"
#include "turn.h"

namespace htn::engine {

bool Restorer::RestoreRunner(const RunnerImage& image, Runner& runner, std::uint32_t root) {
  const bool has_step = image.step.size() == 1 && root != kNoId && RestoreStep(image.step[0], runner);
  for (std::size_t i = has_step ? 1 : 0; i < image.step.size(); ++i) {
    Drop(Dropped::Kind::kStep, image.step[i].label);
    DropOperators(image.step[i]);
  }
  const bool has_methods = RestoreOpenMethods(image, runner);

  // Another domain may go on differently, so only the way down to the present step is kept.
  const auto step = std::ranges::find_if(image.items, [](const ItemImage& item) { return item.method.empty(); });
  if (step != image.items.end() && has_step == image.running) {
    const std::span items(image.items.begin(), same_domain_ ? image.items.end() : step + 1);
    if (has_methods && RestoreItems(items, runner, root) &&
        (!has_step || (program_.sites[runner.place().site].kind == program::SiteKind::kAction &&
                       program_.sites[runner.place().site].target == runner.action))) {
      runner.stage = has_step ? Runner::Stage::kRunning : Runner::Stage::kAfter;
      if (program_.has_finally) runner.MakeExtras(runtime_.memory).first_unopened_frame = runner.place().frame + 1;
    } else {
      Drop(Dropped::Kind::kPosition, step->target);
    }
  }
  runner.paused = image.paused || !same_domain_;
  runner.provisional = image.provisional;
  runner.doubted = image.doubted || !same_domain_;
  runner.requested = image.requested;
  runner.idle = image.idle && runner.stage == Runner::Stage::kNowhere;
  runner.troubled = image.troubled;
  runner.waiting = image.waiting;
  runner.revised = image.revised || !same_domain_;
  SetKeys(image.news, runner.news());
  SetKeys(image.stale, runner.stale(runtime_.change_words));
  for (const std::uint32_t action : FindActions(image.ended_rests))
    runner.MakeExtras(runtime_.memory).ended_rests.push_back(action);
  if (image.deliberation.size() == 1 && &runner == &agent_.plan && root != kNoId)
    RestoreDeliberation(image.deliberation[0], runner);
  return has_methods && has_step == !image.step.empty();
}

bool Restorer::RestoreStep(const NodeImage& image, Runner& runner) {
  const std::optional<std::uint32_t> id = domain_.FindAction(image.label);
  if (!id || image.expected.size() != program_.actions[*id].expectations.size()) return false;
  const program::ActionCode& action = program_.actions[*id];
  Word* frame = runner.step_memory(runtime_.change_words);
  for (std::size_t i = 0; i < image.expected.size(); ++i) {
    const KeyInfo& key = schema_.keys()[action.expectations[i].key];
    std::vector<Type> types = key.indexes;
    types.push_back(key.type);
    if (image.expected[i].name != key.name ||
        !Pack(image.expected[i].values, types, frame + action.expectations[i].slot))
      return false;
  }
  if (!RestoreBody(image, {action.node, frame, action.identity})) return false;
  runner.action = *id;
  return true;
}

bool Restorer::RestoreItems(std::span<const ItemImage> items, Runner& runner, std::uint32_t root) {
  struct Parent {
    std::uint32_t frame;
    std::uint32_t method;
    std::uint32_t next_site;
  };
  std::vector<Word> frames;
  std::vector<Word> steps;
  std::vector<Parent> parents;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const ItemImage& item = items[i];
    if (item.depth > parents.size() || (item.depth == 0) != (i == 0)) return false;
    parents.resize(item.depth);
    const std::optional<std::uint32_t> site_id =
        i == 0 ? std::optional(root) : FindSite(parents.back().method, parents.back().next_site, item);
    if (!site_id || *site_id == kNoId) return false;
    if (i != 0) parents.back().next_site = *site_id + 1;
    const program::Site& site = program_.sites[*site_id];
    const Place place{*site_id, i == 0 ? 0 : parents.back().frame};
    const bool is_task = site.kind == program::SiteKind::kTask || site.kind == program::SiteKind::kRoot;
    if (item.method.size() != (is_task ? 1 : 0) || site.kind == program::SiteKind::kPause) return false;
    if (!is_task) {
      if (!RestoreArguments(item, site, &frames[place.frame])) return false;
      steps.push_back(std::bit_cast<Word>(place));
      continue;
    }
    const auto frame = static_cast<std::uint32_t>(frames.size());
    frames.resize(frame + program_.tasks[site.target].frame_words);
    LinkFrame(program_, frames.data(), frame, place);
    const std::optional<std::uint32_t> method = RestoreMethod(item.method[0], site.target, &frames[frame]);
    const bool has_child = i + 1 < items.size() && items[i + 1].depth > item.depth;
    if (!method || !(has_child || (!steps.empty() && program::LeavesNoTrace(*program_.methods[*method].source))))
      return false;
    parents.push_back({frame, *method, program_.methods[*method].first_site});
  }
  runner.SetPlan(frames, steps, runtime_.memory);
  return true;
}

std::optional<std::uint32_t> Restorer::FindSite(std::uint32_t method, std::uint32_t first,
                                                const ItemImage& item) const {
  for (std::uint32_t id = first; id < program_.sites.size() && program_.sites[id].method == method; ++id) {
    if (program_.sites[id].occurrence == item.occurrence && TargetOf(domain_, program_.sites[id]) == item.target)
      return id;
  }
  return std::nullopt;
}

std::optional<std::uint32_t> Restorer::RestoreMethod(const MethodImage& image, std::uint32_t task, Word* frame) {
  const model::Task& source = domain_.model().tasks[task];
  const std::optional<std::uint32_t> named = runtime_.FindMethod(task, image.name);
  if (source.name != image.task || !named) return std::nullopt;
  const std::uint32_t id = *named;
  const model::Method* found = program_.methods[id].source;
  if (program_.tasks[task].chosen_slot != 0) frame[program_.tasks[task].chosen_slot] = id;
  std::vector<bool> taken(image.variables.size());
  for (std::size_t i = 0; i < found->variables.size(); ++i) {
    const program::Operand operand = program_.methods[id].variables[i];
    if (program::SpaceOf(operand) != program::Space::kFrame) continue;
    std::size_t saved = 0;
    while (saved < taken.size() && (taken[saved] || image.variables[saved].name != found->variables[i].name)) ++saved;
    if (saved == taken.size() ||
        !Pack({&image.variables[saved].value, 1}, {&found->variables[i].type, 1}, frame + program::SlotOf(operand))) {
      return std::nullopt;
    }
    taken[saved] = true;
  }
  return id;
}

// An argument that the step now writes as a constant or a variable must still be that.
bool Restorer::RestoreArguments(const ItemImage& item, const program::Site& site, Word* frame) {
  if (site.kind != program::SiteKind::kAction) return true;
  const std::vector<Type> types = TypesOf(ParametersOf(domain_, program_.nodes[program_.actions[site.target].node]));
  const std::vector<program::Operand>& variables = program_.methods[site.method].variables;
  std::array<Word, program::kMaxArgumentWords> saved;
  std::array<Word, program::kMaxArgumentWords> written;
  if (!Pack(item.arguments, types, saved.data())) return false;
  for (std::uint32_t word = 0; const Type type : types) {
    const program::Operand operand = program_.operands[site.arguments.first + word];
    if (program::SpaceOf(operand) == program::Space::kFrame &&
        std::ranges::find(variables, operand) == variables.end()) {
      std::copy_n(&saved[word], WidthOf(type.value), frame + program::SlotOf(operand));
    }
    word += WidthOf(type.value);
  }
  program_.Gather(site.arguments, frame, written.data());
  return SameArguments(types, saved.data(), written.data());
}

bool Restorer::RestoreOpenMethods(const RunnerImage& image, Runner& runner) {
  for (const MethodImage& open : image.open_methods) {
    RunnerExtras& extras = runner.MakeExtras(runtime_.memory);
    const auto frame = static_cast<std::uint32_t>(extras.open_frames.size());
    const std::optional<std::uint32_t> task = domain_.FindTask(open.task);
    if (task) extras.open_frames.resize(frame + program_.tasks[*task].frame_words);
    const std::optional<std::uint32_t> method =
        task ? RestoreMethod(open, *task, &extras.open_frames[frame]) : std::nullopt;
    if (!method || program_.methods[*method].finally == program::kNoCode) {
      extras.open_methods.clear();
      extras.open_frames.clear();
      return false;
    }
    extras.open_methods.push_back({*method, frame});
  }
  return true;
}

void Restorer::RestoreDeliberation(const DeliberationImage& image, Runner& runner) {
  using Kind = SearchStart::Kind;
  const bool has_place = runner.stage != Runner::Stage::kNowhere;
  if (!same_domain_ || image.kind > static_cast<std::uint32_t>(Kind::kRest)) return;
  SearchStart start{.kind = static_cast<Kind>(image.kind)};
  if (start.kind == Kind::kRest && has_place)
    start = {Kind::kRest, program_.resume[runner.place().site], runner.place().frame, 0};
  if (start.kind == Kind::kMethod) {
    std::vector<std::uint32_t> chain;
    if (has_place)
      ForChain(program_, runner.frames(), runner.place(),
               [&](Place place) { return chain.push_back(place.frame), true; });
    start.frame = image.depth < chain.size() ? chain[chain.size() - 1 - image.depth] : kNoId;
    const std::uint32_t task = start.frame == kNoId ? kNoId : TaskOf(program_, runner.frames() + start.frame);
    for (std::uint32_t id = task == kNoId ? kNoId : program_.tasks[task].first_method;
         id < program_.methods.size() && program_.methods[id].task == task; ++id) {
      if (program_.methods[id].source->name != image.method) continue;
      start.method = id;
      start.entry = image.as_rival ? program_.methods[id].rival : program_.methods[id].takeover;
    }
  }
  Deliberation& deliberation = runner.MakeDeliberation(runtime_);
  deliberation.waiting = start;
  SetKeys(image.news, deliberation.news.data());
  deliberation.ended_rests = FindActions(image.ended_rests);
  deliberation.state_changed = image.state_changed;
  deliberation.restarts = static_cast<std::uint8_t>(image.restarts);
  if (!image.searching || (start.kind != Kind::kRoot && start.entry == program::kNoCode)) return;
  WorldState state(domain_.schema());
  RestoreState(image.start, state.storage(), Keys::kAll, dropped_);
  Rests rests(runtime_.memory);
  RestoreRests(image.rests, rests);
  Turn(agent_, nullptr).RestartSlicedSearch(runner, state, rests, std::min(image.steps, runtime_.limits.steps));
}

}  // namespace htn::engine
