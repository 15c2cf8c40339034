#include "htn/testing/coverage.h"

#include <set>
#include <tuple>

#include "htn/compiler/internal/generate.h"
#include "outline.h"

namespace htn {
namespace {

class ReachListener final : public program::Listener {
 public:
  void Hear(const program::Note& note, const Word* /*words*/, const Word* /*frames*/,
            std::uint32_t /*frame*/) override {
    using enum program::NoteKind;
    if (note.kind == kEntered || note.kind == kRuleMatched || note.kind == kTransitionTaken)
      heard_.emplace(note.kind, note.subject, note.part);
  }

  bool Heard(program::NoteKind kind, std::uint32_t subject, std::uint32_t part = 0) const {
    return heard_.contains({kind, subject, part});
  }

 private:
  std::set<std::tuple<program::NoteKind, std::uint32_t, std::uint32_t>> heard_;
};

}  // namespace

absl::StatusOr<std::vector<CoveredPart>> MeasureCoverage(const Domain& domain, const TestOptions& options) {
  ReachListener listener;
  const std::shared_ptr<const Domain> traced = GenerateTraced(domain, listener);
  if (traced == nullptr) return absl::ResourceExhaustedError("the domain is too large to trace");
  RunTests(traced, options);

  using enum CoveredPart::Kind;
  const program::Program& program = domain.program();
  std::vector<CoveredPart> parts;
  for (std::uint32_t id = 0; id < program.methods.size(); ++id) {
    const model::Method& method = *program.methods[id].source;
    if (method.generated) continue;
    parts.push_back({kMethod, engine::WrittenTaskOf(domain, id).name + "." + method.name, method.span,
                     listener.Heard(program::NoteKind::kEntered, id)});
  }
  for (std::uint32_t id = 0; id < program.behaviours.size(); ++id) {
    const model::Behaviour& source = domain.model().behaviours[id];
    const program::BehaviourCode& code = program.behaviours[id];
    for (std::uint32_t node = program.nodes[code.node].first_child; const model::Rule& rule : source.rules) {
      parts.push_back(
          {kRule, source.name + "." + rule.name, rule.span, listener.Heard(program::NoteKind::kRuleMatched, node++)});
    }
    for (std::uint32_t part = 0; part < code.transitions.size(); ++part) {
      const model::Transition& transition = *code.transitions[part].source;
      const std::string from = transition.from == kNoId ? "any" : source.states[transition.from].name;
      parts.push_back({kTransition, source.name + ": " + from + " -> " + source.states[transition.to].name,
                       transition.span, listener.Heard(program::NoteKind::kTransitionTaken, id, part)});
    }
  }
  return parts;
}

}  // namespace htn
