// HDDL problems, through to the verifying of what the search finds, and plans that are given.
#include <gtest/gtest.h>

#include "fuzz/material.h"
#include "fuzz/targets.h"
#include "hddl/random_hddl.h"
#include "hddl/solving.h"

namespace htn::test {
namespace {

// What neither the courier nor the random domains use.
constexpr const char* kLamps = R"((define (domain lamps) (:types red blue - lamp) (:constants r1 - red)
(:predicates (on ?l - lamp) (wired ?a ?b))
(:task t :parameters (?a ?b))
(:action flip :effect (forall (?l - lamp) (and (when (on ?l) (not (on ?l))) (when (not (on ?l)) (on ?l)))))
(:action use :parameters (?l - (either red blue)) :precondition (imply (on ?l) (exists (?b - blue) (wired ?l ?b))))
(:method m :parameters (?x ?l - lamp) :task (t ?x r1) :constraints (and (sortof ?l - red) (not (= ?l r1)))
 :precondition (forall (?r - red) (wired ?x ?r)) :tasks (and (a (use ?l)) (b (flip))) :order (b < a)))
)"
                               "\f"
                               R"((define (problem p) (:domain lamps) (:objects r2 - red b1 - blue)
(:htn :parameters (?a ?b) :ordered-tasks (and (t ?a ?b) (flip)))
(:init (on r2) (wired b1 r1) (wired b1 r2)) (:goal (or (on r2) (on b1))))
)";

}  // namespace

bool FuzzHddl(std::string_view input) {
  const auto [domain, problem] = SplitInput(input);
  const hddl::Instance instance = ReadHddl(domain, problem);
  for (const Diagnostic& error : instance.errors) EXPECT_NE(Render(error, instance.model.files), "");
  if (!instance.ok()) return false;
  const std::string found = SearchHddl(instance, kFuzzLimits);
  if (found.starts_with("==>")) {
    const std::optional<Diagnostic> flaw = hddl::Verify(instance, {"plan", found});
    EXPECT_FALSE(flaw) << flaw->message << "\n" << found;
  } else if (found == "no plan") {
    EXPECT_NE(StatusWithoutPasses(instance, kFuzzLimits.steps), Solver::Status::kPlan);
  }
  return true;
}

Strings HddlSeeds(int effort) {
  Strings seeds = {HddlFile("courier-domain.hddl") + "\f" + HddlFile("courier.hddl"), kLamps};
  for (int seed = 0; seed <= effort; ++seed) {
    RandomHddl random(seed);
    seeds.push_back(Cat({random.Domain(), "\f", random.Problem()}));
  }
  return seeds;
}

bool FuzzPlan(std::string_view input) {
  const auto [domain, rest] = SplitInput(input);
  const auto [problem, plan] = SplitInput(rest);
  const hddl::Instance instance = ReadHddl(domain, problem);
  if (!instance.ok()) return false;
  std::vector<SourceFile> files = instance.model.files;
  const std::optional<Diagnostic> flaw = hddl::Verify(instance, files.emplace_back("plan", plan));
  if (flaw) {
    EXPECT_NE(Render(*flaw, files), "");
  } else {
    EXPECT_NE(SearchHddl(instance, kFuzzLimits), "no plan");
  }
  return !flaw;
}

Strings PlanSeeds(int effort) {
  Strings seeds;
  for (const std::string& seed : HddlSeeds(effort)) {
    const auto [domain, problem] = SplitInput(seed);
    const std::string found = SearchHddl(ReadHddl(domain, problem), kFuzzLimits);
    if (found.starts_with("==>")) seeds.push_back(Cat({seed, "\f", found}));
  }
  return seeds;
}

}  // namespace htn::test
