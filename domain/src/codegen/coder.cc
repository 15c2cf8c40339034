#include "codegen/coder.h"

#include <algorithm>

namespace htn::codegen {

Scope ScopeOf(std::span<const model::Variable> variables, std::size_t parameters, Operand first) {
  Scope scope(variables.size());
  for (std::size_t i = 0; i < parameters; ++i) {
    scope[i] = first;
    first = program::Advance(first, WidthOf(variables[i].type.value));
  }
  return scope;
}

std::uint16_t NumberOf(const KeyInfo& key, std::uint32_t table) {
  return table | (key.shared ? program::kFirstShared : 0);
}

Coder::~Coder() {
  program::Program& made = generator_.program;
  std::uint32_t& words = temps_.space == Space::kTemp ? made.temp_words : made.routine_words;
  words = std::max(words, temps_.next);
  made.burst_words = std::max(made.burst_words, trail_entries_);
}

Entry GenerateCondition(Generator& generator, const Scope& scope, const std::optional<model::Expr>& condition) {
  if (!condition) return program::kNoCode;
  return GenerateTest(generator, scope, [&](Coder& coder, Label failure) { coder.Require(condition, failure); });
}

Entry GenerateWrites(Generator& generator, const Scope& scope, std::span<const model::Write> writes, WriteMode mode,
                     std::span<const program::Expectation> expectations) {
  const Entry entry = generator.assembler.here();
  Coder coder(generator, scope);
  coder.Write(writes, mode, expectations);
  if (generator.assembler.here() == entry) return program::kNoCode;
  coder.Answer(true);
  return entry;
}

program::Values GenerateValues(Generator& generator, const Scope& scope, std::span<const model::Expr> exprs) {
  const Entry entry = generator.assembler.here();
  Coder coder(generator, scope);
  const std::vector<Operand> words = coder.ComputeWords(exprs);
  const bool needs_code =
      generator.assembler.here() != entry || std::ranges::any_of(words, [](Operand word) {
        return program::SpaceOf(word) != Space::kFrame && program::SpaceOf(word) != Space::kConstant;
      });
  if (needs_code) coder.Answer(true);
  return generator.assembler.Publish(needs_code ? entry : program::kNoCode, words);
}

program::Values GenerateValues(Generator& generator, const Scope& scope, const std::optional<model::Expr>& expr) {
  return expr ? GenerateValues(generator, scope, std::span(&*expr, 1)) : program::Values{};
}

}  // namespace htn::codegen
