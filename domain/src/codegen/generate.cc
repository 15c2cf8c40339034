#include "htn/compiler/internal/generate.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "codegen/generator.h"
#include "htn/domain/domain.h"

namespace htn {
namespace {

constexpr std::size_t kMaxKeys = 16'384;
constexpr std::size_t kMaxDeclarations = 32'768;
constexpr std::size_t kMaxOrderings = 32'768;

bool CheckSizes(const model::Model& model, std::vector<Diagnostic>& diagnostics) {
  const std::size_t before = diagnostics.size();
  const auto check = [&](const auto& declarations, const char* what) {
    if (declarations.size() > kMaxDeclarations) {
      diagnostics.push_back(codegen::TooMany(kMaxDeclarations, declarations[kMaxDeclarations].span, what));
    }
    for (const auto& declaration : declarations) {
      if (codegen::WordsOf(ParametersOf(declaration)) <= program::kMaxArgumentWords) continue;
      diagnostics.push_back(codegen::TooMany(program::kMaxArgumentWords, declaration.span,
                                             "parameters, in which a Vector3 or a Uuid counts twice"));
    }
  };
  if (model.keys.size() > kMaxKeys)
    diagnostics.push_back(codegen::TooMany(kMaxKeys, model.keys[kMaxKeys].span, "keys"));
  check(model.definitions, "named expressions");
  check(model.externs, "externs");
  check(model.operators, "operators");
  check(model.events, "events");
  check(model.behaviours, "behaviours");
  check(model.actions, "actions");
  check(model.tasks, "tasks");
  return diagnostics.size() == before;
}

void Summarise(codegen::Generator& generator) {
  codegen::Dependencies& dependencies = generator.dependencies;
  program::Program& made = generator.program;
  codegen::Dependencies::Uses uses = dependencies.None();
  const auto note_strings = [&](const auto& declaration) {
    for (const model::Variable& parameter : ParametersOf(declaration))
      made.passes_strings |= parameter.type.value == ValueType::kString;
  };
  for (std::uint32_t task = 0; task < made.tasks.size(); ++task) {
    codegen::Dependencies::Add(uses, dependencies.OfTask(task));
    note_strings(generator.model.tasks[task]);
  }
  for (std::uint32_t action = 0; action < made.actions.size(); ++action) {
    codegen::Dependencies::Add(uses, dependencies.OfWholeAction(action));
    note_strings(generator.model.actions[action]);
  }
  for (const model::Always& always : generator.model.always) dependencies.Add(uses, always.node);
  made.makes_strings =
      std::ranges::any_of(generator.model.keys, [](const auto& key) { return key.type.value == ValueType::kString; }) ||
      std::ranges::any_of(generator.model.externs,
                          [](const auto& call) { return call.result.value == ValueType::kString; });
  made.used_externs = dependencies.ExternsOf(uses);
  made.reads_now = made.Contains(dependencies.ReadsOf(uses).keys, model::kNowKey);
  if (generator.schema.orderings().size() > kMaxOrderings) {
    generator.Fits(kMaxOrderings + 1, kMaxOrderings, generator.model.keys[generator.schema.orderings().back().key].span,
                   "ways to bind the indexes of keys");
  }
}

// A builder's domain has no text, so the code counts too, with each String's text in place of its address.
Word FingerprintOf(const model::Model& model, const program::Program& made) {
  absl::flat_hash_set<Word> texts;
  made.strings.ForEach([&](Word text) { texts.insert(text); });
  Word hash = 0;
  for (const SourceFile& file : model.files) hash = HashName(hash, file.text());
  for (const std::vector<Word>* words : {&made.code, &made.constants}) {
    for (const Word word : *words)
      hash = !texts.empty() && texts.contains(word) ? HashName(hash, TextOf(word)) : Mix(hash + word);
  }
  return hash;
}

std::shared_ptr<const Domain> RunPasses(model::Model model, std::shared_ptr<Schema> schema, program::Listener* listener,
                                        std::vector<Diagnostic>& diagnostics) {
  codegen::Generator generator(model, *schema, diagnostics);
  generator.program.listener = listener;
  using namespace codegen;  // NOLINT(google-build-using-namespace)
  for (const auto pass :
       {ReserveCostRegisters, DescribeActions, LayOutNodes, DescribeTasks, CheckStrategies, GenerateTasks,
        GenerateSuccessors, GenerateActions, GenerateNodes, GenerateTests, GenerateRoutines, Summarise}) {
    pass(generator);
    if (generator.failed) return nullptr;
  }
  generator.assembler.Finish();
  generator.program.fingerprint = FingerprintOf(model, generator.program);
  return std::make_shared<const Domain>(std::move(model), std::move(schema), std::move(generator.program));
}

}  // namespace

std::shared_ptr<const Domain> Generate(model::Model model, std::vector<Diagnostic>& diagnostics) {
  if (!CheckSizes(model, diagnostics)) return nullptr;
  auto schema = std::make_shared<Schema>(std::vector<EnumDeclaration>(model.enums.begin(), model.enums.end()),
                                         std::vector<KeyDeclaration>(model.keys.begin(), model.keys.end()), model.tags);
  return RunPasses(std::move(model), std::move(schema), nullptr, diagnostics);
}

// The schema is not changed: it has every ordering that this model asks for.
std::shared_ptr<const Domain> GenerateTraced(const Domain& domain, program::Listener& listener) {
  std::vector<Diagnostic> diagnostics;
  return RunPasses(domain.model(), std::const_pointer_cast<Schema>(domain.schema()), &listener, diagnostics);
}

}  // namespace htn
