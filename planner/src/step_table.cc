#include "step_table.h"

namespace htn::engine {

Word BitsOf(const Domain& domain, program::SetId keys) {
  Word bits = 0;
  for (const Word word : std::span(domain.program().Set(keys), domain.schema()->change_words())) bits |= word;
  return bits;
}

std::vector<StepInfo> DescribeSteps(const Domain& domain, const Bindings& bindings) {
  const program::Program& program = domain.program();
  const Word always_bits = BitsOf(domain, program.always_reads.keys);
  std::vector<StepInfo> steps;
  steps.reserve(program.sites.size() + 2);
  for (const program::Site& site : program.sites) {
    StepInfo& step = steps.emplace_back();
    step.is_root = site.kind == program::SiteKind::kRoot;
    step.relevant = always_bits | BitsOf(domain, site.watched);
    if (step.is_root) continue;
    step.rest = BitsOf(domain, site.rest.keys);
    step.above = BitsOf(domain, program.methods[site.method].above);
    step.method = site.method;
    step.meets_extern = site.meets_extern;
    if (site.kind != program::SiteKind::kAction || !program.actions[site.target].sole_operator) continue;
    const program::ActionCode& action = *(step.action = &program.actions[site.target]);
    step.rest |= BitsOf(domain, action.change_reads.keys) | BitsOf(domain, action.standing_reads.keys);
    step.node = program.nodes[action.node].first_child;
    const program::NodeCode& node = program.nodes[step.node];
    step.operator_id = node.target;
    step.token_slot = node.slot;
    step.operator_arguments = node.values;
    step.plain = program.always.empty() && !program.has_finally && !site.while_calls_extern &&
                 action.timeout.count == 0 && action.expectations.empty() &&
                 !bindings.operator_at(node.target).main_thread_only;
    step.begins_plainly = step.plain && node.end_slot == node.slot + 1;
  }
  steps.emplace_back().relevant = always_bits;
  steps.emplace_back().relevant = ~Word{0};
  return steps;
}

}  // namespace htn::engine
