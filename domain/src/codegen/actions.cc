// The routines with which an agent runs an action. Planning has its own copy of each action, in its method's code.
#include <algorithm>

#include "codegen/coder.h"
#include "htn/domain/domain.h"

namespace htn::codegen {
namespace {

std::vector<program::Change> PlainEffectsOf(Generator& generator, const model::Action& action) {
  constexpr std::size_t kMostPlainEffects = 16;
  if (action.changes.size() > kMostPlainEffects) return {};
  std::vector<program::Change> changes;
  for (const model::Write& write : action.changes) {
    const std::optional<program::Change> change = AsChange(generator, write);
    if (!change || write.expected || std::ranges::count(action.changes, write.key, &model::Write::key) > 1) return {};
    changes.push_back(*change);
  }
  return changes;
}

}  // namespace

void DescribeActions(Generator& generator) {
  Dependencies& dependencies = generator.dependencies;
  for (const model::Action& action : generator.model.actions) {
    program::ActionCode& code = generator.program.actions.emplace_back();
    code.source = &action;
    code.identity = HashName(0, action.name);
    code.deadline_slot = code.argument_words = WordsOf(ParametersOf(action));
    Dependencies::Uses written = dependencies.None();
    for (const model::Write& write : action.changes) {
      Dependencies::AddMember(written, write.key);
      if (!write.expected) continue;
      generator.program.has_expectations = true;
      code.expectations.push_back({write.key, code.deadline_slot});
      code.expected_bits |= generator.schema.keys()[write.key].change_bit();
      code.deadline_slot += write.indexes.size() + WidthOf(write.value.type.value);
    }
    code.writes = dependencies.ReadsOf(written).keys;
    code.change_reads = dependencies.ReadsOf(dependencies.Of(action.changes));
    code.standing_reads = dependencies.ReadsOf(dependencies.Of(action.standing));
    code.body_reads = dependencies.BodyReadsOf(dependencies.OfBody(action));
    code.sole_operator =
        action.body && action.body->kind == model::NodeKind::kOperator && !action.until && action.on_begin.empty();
    if (code.sole_operator) code.body_reads = {};  // Its arguments are read once.
    code.plain_effects = PlainEffectsOf(generator, action);
  }
}

void GenerateActions(Generator& generator) {
  for (program::ActionCode& code : generator.program.actions) {
    const model::Action& action = *code.source;
    const Scope scope = ScopeOf(action.variables, action.parameter_count, OperandAt(Space::kFrame, 0));
    code.when = GenerateCondition(generator, scope, action.when);
    code.standing = GenerateCondition(generator, scope, action.standing);
    code.until = GenerateCondition(generator, scope, action.until);
    code.timeout = GenerateValues(generator, scope, action.timeout);
    code.retry = GenerateValues(generator, scope, action.retry);
    code.effects = GenerateWrites(generator, scope, action.changes, WriteMode::kRecord);
    code.on_begin = GenerateWrites(generator, scope, action.on_begin, WriteMode::kRecord);
    code.on_abort = GenerateWrites(generator, scope, action.on_abort, WriteMode::kRecord);
    code.on_failure = GenerateWrites(generator, scope, action.on_failure, WriteMode::kRecord);
    if (code.expectations.empty()) {
      code.carry = GenerateWrites(generator, scope, action.changes, WriteMode::kSimulate);
    } else {
      code.foresee = GenerateWrites(generator, scope, action.changes, WriteMode::kForesee, code.expectations);
      code.carry = GenerateWrites(generator, scope, action.changes, WriteMode::kCarry, code.expectations);
    }
  }
}

}  // namespace htn::codegen
