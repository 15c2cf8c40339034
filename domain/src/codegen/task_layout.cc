// The tables of tasks, methods and sites: what each depends on, and what its frames must hold.
#include <algorithm>

#include "codegen/generator.h"

namespace htn::codegen {
namespace {

using program::MethodCode;
using program::Site;
using program::SiteKind;

void AddSite(program::Program& made, SiteKind kind, std::uint32_t target, std::uint32_t method) {
  Site& site = made.sites.emplace_back();
  site.kind = kind;
  site.target = target;
  site.method = method;
}

void DescribeMethod(Generator& generator, std::uint32_t task, const model::Method& method, Dependencies::Uses& above) {
  Dependencies& dependencies = generator.dependencies;
  program::Program& made = generator.program;
  const auto id = static_cast<std::uint32_t>(made.methods.size());
  MethodCode& code = made.methods.emplace_back();
  code.source = &method;
  code.task = task;
  code.commit = method.commit;
  code.first_site = made.sites.size();
  absl::flat_hash_map<std::pair<model::StepKind, std::uint32_t>, std::uint32_t> occurrences;
  for (const model::Step& step : method.steps) {
    AddSite(made, static_cast<SiteKind>(step.kind), step.target, id);
    made.sites.back().occurrence = occurrences[{step.kind, step.target}]++;
  }
  if (!method.finally.empty()) AddSite(made, SiteKind::kFinally, id, id);
  made.has_finally |= !method.finally.empty();
  made.has_slots |= method.holds_slot;

  Dependencies::Uses rest = dependencies.Of(method.standing);
  code.standing_reads = dependencies.ReadsOf(rest);
  for (std::size_t i = made.sites.size() - code.first_site; i-- > 0;) {
    Site& site = made.sites[code.first_site + i];
    site.is_last = &site == &made.sites.back();
    site.rest = dependencies.ReadsOf(rest);
    i < method.steps.size() ? dependencies.Add(rest, method.steps[i]) : dependencies.Add(rest, method.finally);
  }
  const Dependencies::Uses own = dependencies.Of(method);
  code.reads = dependencies.ReadsOf(own);
  code.above = dependencies.ReadsOf(method.guard.margin ? dependencies.Of(above, own) : above).keys;
  Dependencies::Add(above, own);
}

void GroupMethods(Generator& generator) {
  Dependencies& dependencies = generator.dependencies;
  std::vector<program::SetId> members;
  members.reserve(generator.program.methods.size());
  for (const MethodCode& method : generator.program.methods) members.push_back(method.reads.keys);
  for (std::vector<program::SetId>& groups : generator.program.group_reads) {
    for (std::size_t end = program::kMethodsInGroup; end <= members.size(); end += program::kMethodsInGroup) {
      Dependencies::Uses uses = dependencies.None();
      for (std::size_t i = end - program::kMethodsInGroup; i < end; ++i) dependencies.Add(uses, members[i]);
      groups.push_back(dependencies.ReadsOf(uses).keys);
    }
    members = groups;
  }
}

void Join(Surroundings& all, const Surroundings& one) {
  Dependencies::Add(all.watched, one.watched);
  all.meets_extern |= one.meets_extern;
  all.in_while |= one.in_while;
  all.while_calls_extern |= one.while_calls_extern;
  all.in_commit |= one.in_commit;
}

// What is around a site, given what is around its task.
Surroundings AroundSite(Generator& generator, const Site& site) {
  const MethodCode& method = generator.program.methods[site.method];
  Surroundings around{generator.dependencies.Of(site.rest.keys, method.above), site.rest.calls_extern,
                      method.source->standing.has_value(), method.standing_reads.calls_extern, method.commit};
  Join(around, generator.surroundings[method.task]);
  return around;
}

void FindSurroundings(Generator& generator) {
  program::Program& made = generator.program;
  std::vector<std::vector<Site*>> sites_of(generator.graph.groups.size());
  for (Site& site : std::span(made.sites).subspan(made.tasks.size())) {
    sites_of[generator.graph.group_of[made.methods[site.method].task]].push_back(&site);
  }
  Dependencies& dependencies = generator.dependencies;
  generator.surroundings.resize(made.tasks.size(), {dependencies.None()});
  for (std::size_t group = sites_of.size(); group-- > 0;) {
    Surroundings common{dependencies.None()};
    for (const std::uint32_t task : generator.graph.groups[group]) Join(common, generator.surroundings[task]);
    for (const Site* site : sites_of[group]) {
      if (site->kind == SiteKind::kTask && generator.graph.group_of[site->target] == group)
        Join(common, AroundSite(generator, *site));
    }
    for (const std::uint32_t task : generator.graph.groups[group]) generator.surroundings[task] = common;
    for (Site* site : sites_of[group]) {
      const Surroundings around = AroundSite(generator, *site);
      site->meets_extern = around.meets_extern;
      if (site->kind == SiteKind::kTask) Join(generator.surroundings[site->target], around);
      if (site->kind != SiteKind::kAction) continue;
      const program::ActionCode& action = made.actions[site->target];
      site->has_while = around.in_while || action.source->standing;
      site->while_calls_extern = around.while_calls_extern || action.standing_reads.calls_extern;
      site->watched = dependencies
                          .ReadsOf(dependencies.Of(around.watched, action.body_reads.keys, action.change_reads.keys,
                                                   action.standing_reads.keys))
                          .keys;
    }
  }
}

void LayOutFrames(Generator& generator) {
  program::Program& made = generator.program;
  for (const std::vector<std::uint32_t>& group : generator.graph.groups) {
    for (const std::uint32_t task : group) {
      program::TaskCode& code = made.tasks[task];
      code.deep = group.size() > 1 || std::ranges::any_of(generator.graph.callees[task], [&](std::uint32_t callee) {
                    return callee == task || made.tasks[callee].deep;
                  });
      std::uint32_t slot = code.deep ? 2 : 1;
      if (generator.surroundings[task].in_while || generator.surroundings[task].in_commit) code.standing_slot = slot++;
      code.parameters_slot = slot;
      slot += WordsOf(generator.model.tasks[task].parameters);
      if (std::ranges::count_if(generator.model.tasks[task].methods, program::LeavesNoTrace) > 1)
        code.chosen_slot = slot++;
      code.frame_words = slot;
    }
  }
  for (MethodCode& method : made.methods) method.standing_slot = made.tasks[method.task].standing_slot;
}

}  // namespace

void DescribeTasks(Generator& generator) {
  Dependencies& dependencies = generator.dependencies;
  program::Program& made = generator.program;
  const std::vector<model::Task>& tasks = generator.model.tasks;
  for (std::uint32_t task = 0; task < tasks.size(); ++task) AddSite(made, SiteKind::kRoot, task, kNoId);
  for (std::uint32_t task = 0; task < tasks.size(); ++task) {
    program::TaskCode& code = made.tasks.emplace_back();
    code.first_method = made.methods.size();
    code.reads = dependencies.ReadsOf(dependencies.OfTask(task));
    made.sites[task].watched = code.reads.keys;
    code.actions = dependencies.ActionsOf(task);
    Dependencies::Uses above = dependencies.None();
    for (const model::Method& method : tasks[task].methods) DescribeMethod(generator, task, method, above);
  }
  GroupMethods(generator);
  FindSurroundings(generator);
  LayOutFrames(generator);
}

}  // namespace htn::codegen
