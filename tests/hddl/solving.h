// Planning and verifying HDDL that is given as text.
#pragma once

#include <sstream>
#include <string>

#include "htn/compiler/compiler.h"
#include "htn/compiler/internal/generate.h"
#include "htn/hddl/search.h"
#include "htn/hddl/verify.h"

namespace htn::test {

struct NoHost final : program::MachineHost {
  absl::StatusOr<Value> CallExtern(std::uint32_t /*id*/, const Word* /*arguments*/) override { return false; }
};

inline std::string HddlFile(const std::string& name) { return *ReadFile(HTN_SOURCE_DIR "/tests/hddl/" + name); }

inline hddl::Instance ReadHddl(const std::string& domain, const std::string& problem) {
  return hddl::Read({"d", domain}, {"p", problem});
}

/// The first flaw, or "valid".
inline std::string Verdict(const std::string& domain, const std::string& problem, const std::string& plan) {
  const std::optional<Diagnostic> flaw = hddl::Verify(ReadHddl(domain, problem), {"plan", plan});
  return flaw ? flaw->message : "valid";
}

/// The plan's text, "no plan", the limit, or the first error.
inline std::string SearchHddl(hddl::Instance instance, const Limits& limits) {
  if (!instance.ok()) return PlaceOf(instance.errors[0].span, instance.model.files) + ": " + instance.errors[0].message;
  std::vector<Diagnostic> errors;
  const std::unique_ptr<hddl::Compiled> compiled = hddl::Compiled::From(std::move(instance), errors);
  if (compiled == nullptr) return errors[0].message;
  hddl::Search search(*compiled, limits);
  Solver::Status status = Solver::Status::kSearching;
  while (status == Solver::Status::kSearching) status = search.Advance();
  if (status != Solver::Status::kPlan) return status == Solver::Status::kNoPlan ? "no plan" : search.problem().message;
  std::ostringstream plan;
  search.WritePlan(plan);
  return plan.str();
}

/// The same, but a plan that is not valid gives its flaw.
inline std::string SolveHddl(const std::string& domain, const std::string& problem, const Limits& limits = {}) {
  const std::string found = SearchHddl(ReadHddl(domain, problem), limits);
  const std::string verdict = found.starts_with("==>") ? Verdict(domain, problem, found) : "valid";
  return verdict == "valid" ? found : verdict;
}

inline Solver::Status StatusOf(const Domain& domain, Storage& state, std::uint64_t steps = 20'000) {
  NoHost host;
  return Solver(domain, state, host, domain.model().root_task, {}, {.limits = {.steps = steps}})
      .Advance(program::kNoBudget);
}

/// How a search of the model as it was read, in one order, ends.
inline Solver::Status StatusWithoutPasses(hddl::Instance instance, std::uint64_t steps = 20'000) {
  instance.model.tasks[instance.model.root_task].strategy = model::Strategy::kThorough;
  std::vector<Diagnostic> errors;
  const std::shared_ptr<const Domain> domain = Generate(std::move(instance.model), errors);
  if (domain == nullptr) return Solver::Status::kProblem;
  Storage state = hddl::StateOf(*domain, instance.facts);
  return StatusOf(*domain, state, steps);
}

}  // namespace htn::test
