#include "passes/summaries.h"

#include <algorithm>

#include "passes/task_graph.h"

namespace htn::passes {
namespace {

// Beyond this many ways to change a key, a task's further ones lose their arguments.
constexpr std::size_t kMostEffectsOnKey = 64;

// Needs only grow from round to round, so stopping early loses some and is never wrong.
constexpr int kMostNeedRounds = 8;

std::uint32_t ChangeOf(std::uint32_t key, bool truth) { return key * 2 + (truth ? 1 : 0); }

bool IsOnParameters(const Literal& literal, std::size_t parameter_count) {
  return std::ranges::none_of(literal.terms,
                              [&](Term term) { return term.is_variable() && term.id >= parameter_count; });
}

}  // namespace

Summaries::Summaries(const model::Model& model, Vocabulary& vocabulary)
    : model_(model),
      vocabulary_(vocabulary),
      views_(model.tasks.size()),
      summaries_(model.tasks.size() + model.actions.size()),
      written_(model.keys.size() * 2) {
  for (std::size_t id = 0; id < model.actions.size(); ++id) {
    const model::Action& action = model.actions[id];
    Summary& summary = summaries_[model.tasks.size() + id];
    summary.needs = vocabulary.Split(action.when).literals;
    const Sorts sorts = vocabulary.SortsOf(summary.needs, action.variables.size());
    AddWrites(summary, action.on_begin, sorts, action.parameter_count);
    AddWrites(summary, action.changes, sorts, action.parameter_count);
  }
  std::vector<bool> is_called(model.tasks.size());
  for (std::size_t task = 0; task < model.tasks.size(); ++task) {
    for (const model::Method& method : model.tasks[task].methods) {
      MethodView& view = views_[task].emplace_back();
      view.guard = vocabulary.Split(method.guard.when);
      view.sorts = vocabulary.SortsOf(view.guard.literals, method.variables.size());
      AddWrites(summaries_[task], method.finally, view.sorts, model.tasks[task].parameters.size());
      for (const model::Step& step : method.steps) {
        const bool is_task = step.kind == model::StepKind::kTask;
        const bool is_action = step.kind == model::StepKind::kAction;
        const auto action = static_cast<std::uint32_t>(model.tasks.size() + step.target);
        view.calls.push_back({is_task     ? step.target
                              : is_action ? action
                                          : kNoId,
                              is_task, vocabulary.TermsOf(step.arguments)});
        if (is_task) is_called[step.target] = true;
      }
    }
  }
  std::vector<std::uint32_t> called = CalleesFirst(model);
  std::erase_if(called, [&](std::uint32_t task) { return !is_called[task]; });
  FindEffects(called);
  FindNeeds(called);
}

void Summaries::AddEffect(Summary& summary, Literal effect, std::size_t parameter_count) {
  std::vector<std::uint32_t>& same_change = summary.effects_by_change[ChangeOf(effect.key, effect.truth)];
  for (Term& term : effect.terms) {
    if (term.is_variable() && term.id >= parameter_count) term = {Term::Kind::kUnknown, 0, term.sort};
  }
  if (summary.known_effects.contains(effect)) return;
  if (same_change.size() >= kMostEffectsOnKey) std::ranges::fill(effect.terms, Term());
  if (!summary.known_effects.insert(effect).second) return;
  same_change.push_back(summary.effects.size());
  summary.effects.push_back(std::move(effect));
}

void Summaries::AddWrites(Summary& summary, std::span<const model::Write> writes, const Sorts& sorts,
                          std::size_t parameter_count) {
  for (const model::Write& write : writes) {
    if (write.value.type.value != ValueType::kBool) continue;
    Terms terms = vocabulary_.TermsOf(write.indexes);
    for (Term& term : terms) term.sort = term.is_variable() ? sorts[term.id] : kNoId;
    for (const bool truth : {false, true}) {
      if (write.value.op == model::Op::kConstant && !Equal(write.value.constant, truth)) continue;
      AddEffect(summary, {write.key, truth, terms}, parameter_count);
      written_[ChangeOf(write.key, truth)] = true;
    }
  }
}

Term Summaries::InCaller(Term term, const MethodView& method, const MethodView::Call& call) const {
  if (!term.is_variable()) return term;
  Term argument = call.arguments[term.id];
  if (argument.is_variable()) argument.sort = vocabulary_.Narrower(term.sort, method.sorts[argument.id]);
  return argument;
}

void Summaries::FindEffects(const std::vector<std::uint32_t>& called) {
  absl::flat_hash_map<const MethodView::Call*, std::size_t> taken;
  for (bool changed = true; std::exchange(changed, false);) {
    for (const std::uint32_t task : called) {
      Summary& summary = summaries_[task];
      for (const MethodView& method : views_[task]) {
        for (const MethodView::Call& call : method.calls) {
          if (call.callee == kNoId || summaries_[call.callee].unbounded) {
            changed |= !std::exchange(summary.unbounded, true);
            continue;
          }
          for (std::size_t& next = taken[&call]; next < summaries_[call.callee].effects.size(); changed = true) {
            Literal effect = summaries_[call.callee].effects[next++];
            for (Term& term : effect.terms) term = InCaller(term, method, call);
            AddEffect(summary, std::move(effect), model_.tasks[task].parameters.size());
          }
        }
      }
    }
  }
}

// A task needs what all of its methods do.
void Summaries::FindNeeds(const std::vector<std::uint32_t>& called) {
  bool changed = true;
  for (int round = 0; round < kMostNeedRounds && std::exchange(changed, false); ++round) {
    for (const std::uint32_t task : called) {
      std::vector<Literal> common;
      for (const MethodView& method : views_[task]) {
        const std::vector<Literal> own = NeedsOf(method);
        if (&method == views_[task].data()) common = own;
        std::erase_if(common, [&](const Literal& literal) {
          return !IsOnParameters(literal, model_.tasks[task].parameters.size()) ||
                 std::ranges::count(own, literal) == 0;
        });
        if (common.empty()) break;
      }
      changed |= common.size() != summaries_[task].needs.size();
      summaries_[task].needs = std::move(common);
    }
  }
}

std::vector<Literal> Summaries::NeedsOf(const MethodView& method) {
  std::vector<Literal> needs = method.guard.literals;
  for (Demand& demand : DemandsOf(method)) {
    if (demand.from == 0 && std::ranges::count(needs, demand.literal) == 0) needs.push_back(std::move(demand.literal));
  }
  return needs;
}

bool Summaries::MayCause(const MethodView& method, std::uint32_t step, const Literal& literal, bool truth,
                         bool by_name) {
  if (literal.key == kEquality) return false;
  const MethodView::Call& call = method.calls[step];
  if (call.callee == kNoId || summaries_[call.callee].unbounded) return true;
  if (!written_[ChangeOf(literal.key, truth)]) return false;
  const Summary& summary = summaries_[call.callee];
  const auto found = summary.effects_by_change.find(ChangeOf(literal.key, truth));
  return found != summary.effects_by_change.end() && std::ranges::any_of(found->second, [&](std::uint32_t effect) {
           bool named = !by_name;
           return std::ranges::equal(summary.effects[effect].terms, literal.terms,
                                     [&](Term written, Term wanted) {
                                       if (wanted.is_variable()) wanted.sort = method.sorts[wanted.id];
                                       const bool is_argument = written.is_variable();
                                       written = InCaller(written, method, call);
                                       named |=
                                           is_argument && written.kind == Term::Kind::kConstant && written == wanted;
                                       return vocabulary_.MayEqual(written, wanted);
                                     }) &&
                  named;
         });
}

std::vector<Demand> Summaries::DemandsOf(const MethodView& method) {
  std::vector<Demand> demands;
  absl::flat_hash_map<Literal, std::size_t> latest;
  for (std::uint32_t step = 0; step < method.calls.size(); ++step) {
    const MethodView::Call& call = method.calls[step];
    if (call.callee == kNoId) break;
    for (Literal literal : summaries_[call.callee].needs) {
      for (Term& term : literal.terms) term = term.is_variable() ? call.arguments[term.id] : term;
      if (std::ranges::count(literal.terms, Term::Kind::kUnknown, &Term::kind) != 0 || vocabulary_.IsSettled(literal))
        continue;
      const auto [earlier, first] = latest.try_emplace(literal, demands.size());
      const std::uint32_t limit = first ? 0 : demands[earlier->second].step;
      std::uint32_t from = step;
      while (from > limit && !MayCause(method, from - 1, literal, literal.truth)) --from;
      if (!first && from == limit) {
        demands[earlier->second].step = step;
      } else {
        earlier->second = demands.size();
        demands.push_back({std::move(literal), from, step});
      }
    }
    if (summaries_[call.callee].unbounded) break;
  }
  return demands;
}

}  // namespace htn::passes
