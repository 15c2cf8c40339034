#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/substitute.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "hddl/solving.h"

namespace htn::test {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr const char* kCourierPlan = R"(==>
3 drive Van1 Depot Mill
4 load Box Van1 Mill
7 drive Van1 Mill Farm
8 unload Box Van1 Farm
root 0
2 Reach Van1 Depot -> there
1 Reach Van1 Mill -> via 2 3
6 Reach Van1 Mill -> there
5 Reach Van1 Farm -> via 6 7
0 Deliver Box Farm -> by-van 1 4 5 8
<==
)";

std::string Courier(const std::string& from = "", const std::string& to = "") {
  return SolveHddl(absl::StrReplaceAll(HddlFile("courier-domain.hddl"), {{from, to}}),
                   absl::StrReplaceAll(HddlFile("courier.hddl"), {{from, to}}));
}

// The lines of the actions, for a domain of lamps.
std::string Lamps(const std::string& declarations, const std::string& problem) {
  const std::string text = SolveHddl(
      "(define (domain lamps) (:types red blue - lamp) (:constants r1 - red) (:predicates (on ?l) (wired ?a ?b))" +
          declarations + ")",
      "(define (problem p) (:objects r2 - red b1 - blue)" + problem + ")");
  return text.starts_with("==>\n") ? text.substr(4, text.find("root") - 4) : text;
}

TEST(Hddl, PrintsTheDecompositionWithSubtasksAsTheyRun) { EXPECT_EQ(Courier(), kCourierPlan); }

TEST(Hddl, IgnoresCaseAndLineEnds) {
  EXPECT_EQ(Courier("\n", "\r\n"), kCourierPlan);
  EXPECT_EQ(Courier("(at Van1 Depot)", "(AT vAN1 depot) (at Van1 Depot)"), kCourierPlan);
}

TEST(Hddl, ProvesThatThereIsNoPlanDespiteCycles) {
  EXPECT_EQ(Courier("(road Mill Farm)", "(road Mill Depot) (road Farm Mill)"), "no plan");
  EXPECT_EQ(Courier("(:goal (at Box Farm))", "(:goal (at Box Mill))"), "no plan");
}

TEST(Hddl, SelectsByEachKindOfCondition) {
  const auto pick = [](const std::string& type, const std::string& clause) {
    return Lamps("(:task t) (:action use :parameters (?l)) (:method m :parameters (?l - " + type + ") :task (t) " +
                     clause + " :subtasks (use ?l))",
                 "(:htn :tasks (t)) (:init (on r2) (wired r2 b1) (wired b1 r1) (wired b1 r2))");
  };
  EXPECT_EQ(pick("blue", ""), "1 use b1\n");
  EXPECT_EQ(pick("(either blue red)", ":precondition (on ?l)"), "1 use r2\n");
  EXPECT_EQ(pick("lamp", ":constraints (sortof ?l - blue)"), "1 use b1\n");
  EXPECT_EQ(pick("red", ":constraints (not (= ?l r1))"), "1 use r2\n");
  EXPECT_EQ(pick("lamp", ":precondition (forall (?r - red) (wired ?l ?r))"), "1 use b1\n");
  EXPECT_EQ(pick("lamp", ":precondition (exists (?b - blue) (wired ?l ?b))"), "1 use r2\n");
  EXPECT_EQ(pick("lamp", ":precondition (or (wired ?l ?l) (wired ?l r1))"), "1 use b1\n");
  EXPECT_EQ(pick("red", ":precondition (imply (wired b1 ?l) (on ?l))"), "1 use r2\n");
  EXPECT_EQ(pick("blue", ":precondition (on ?l)"), "no plan");
}

TEST(Hddl, EffectsReadTheStateBeforeTheActionAndAddsWin) {
  const std::string actions =
      "(:action flip :effect (forall (?l - lamp) (and (when (on ?l) (not (on ?l))) (when (not (on ?l)) (on ?l)))))"
      "(:action keep :effect (and (on r1) (not (on r1))))";
  EXPECT_EQ(Lamps(actions, "(:htn :tasks (flip)) (:init (on r1)) (:goal (and (not (on r1)) (on r2) (on b1)))"),
            "0 flip\n");
  EXPECT_EQ(Lamps(actions, "(:htn :tasks (flip)) (:init (on r1)) (:goal (on r1))"), "no plan");
  EXPECT_EQ(Lamps(actions, "(:htn :tasks (keep)) (:goal (on r1))"), "0 keep\n");
}

TEST(Hddl, UnifiesHeadsAndBindsTheNetworksParameters) {
  EXPECT_EQ(Lamps("(:task t :parameters (?a ?b ?c)) (:action light :parameters (?l) :effect (on ?l))"
                  "(:method m :parameters (?x - lamp) :task (t ?x ?x r1) :subtasks (light ?x))",
                  "(:htn :parameters (?a ?b ?c) :tasks (t ?a ?b ?c)) (:goal (on b1))"),
            "1 light b1\n");
}

// Each level of the recursion claims the lamp again.
TEST(Hddl, ClaimsDoNotKeepARecursionFromEnding) {
  EXPECT_EQ(Lamps("(:task t) (:action use :precondition (on r1) :effect (not (on r1)))"
                  "(:method more :task (t) :ordered-tasks (and (t) (use))) (:method end :task (t))",
                  "(:htn :tasks (t)) (:init (on r1)) (:goal (or (on r2) (on b1)))"),
            "no plan");
}

TEST(Hddl, RefusesByNameAndPlace) {
  EXPECT_THAT(Courier(":ordering (< first last)", ""), StartsWith("d:18:55: a partial order is not supported"));
  EXPECT_THAT(Courier("(< first last)", "(and (< first last) (< last first))"), HasSubstr("has a cycle"));
  EXPECT_EQ(Courier("(:task Reach", "(:functions (f)) (:task Reach"),
            "d:9:4: numeric fluents (':functions') are not supported");
  EXPECT_EQ(Courier("(at Box Mill)", "(at Box Moon)"), "p:5:34: no object 'Moon' is declared");
  EXPECT_EQ(Courier("(at Box Mill)", "(at Box)"), "p:5:27: 'at' takes 2 arguments, and has 1");
  EXPECT_EQ(Courier("(:goal (at Box Farm)))", ""), "p:1:1: this '(' is never closed");
  EXPECT_THAT(Courier("Van1 - van", "Van1 \u2013 van"), StartsWith("p:3:18: a dash (U+2013)"));
  EXPECT_THAT(SolveHddl(std::string(1000, '('), ""), StartsWith("d:1:101: this passes the limit of 100 lists"));
  EXPECT_THAT(SolveHddl(HddlFile("courier.hddl"), HddlFile("courier-domain.hddl")), HasSubstr("comes before"));
}

TEST(Hddl, SurvivesDamagedFiles) {
  const std::array<std::string, 3> texts = {HddlFile("courier-domain.hddl"), HddlFile("courier.hddl"), kCourierPlan};
  std::mt19937 random(1);
  int refused = 0;
  for (int i = 0; i < 600; ++i) {
    std::array<std::string, 3> damaged = texts;
    std::string& text = damaged[i % 3];
    const auto word = [&] {
      const std::size_t begin =
          text.find_first_not_of("() \n", text.find_first_of("( ", random() % (text.size() - 20)));
      return std::pair(begin, text.find_first_of("() \n", begin) - begin);
    };
    const auto [from, from_size] = word();
    const auto [to, to_size] = word();
    text.replace(to, to_size, i % 5 == 0 ? "()" : i % 5 == 1 ? "" : text.substr(from, from_size));
    refused += i % 3 == 2 ? Verdict(damaged[0], damaged[1], damaged[2]) != "valid"
                          : !SolveHddl(damaged[0], damaged[1]).starts_with("==>");
  }
  EXPECT_GT(refused, 400);
}

// Twenty lamps have a million states, and in none is the goal met.
TEST(Hddl, NeverTakesALimitForNoPlan) {
  std::string lamps;
  for (int i = 0; i < 20; ++i) absl::StrAppend(&lamps, " l", i);
  const std::string domain =
      "(define (domain d) (:predicates (on ?l)) (:task t) (:action light :parameters (?l) :effect (on ?l))"
      "(:method more :parameters (?l) :task (t) :ordered-tasks (and (light ?l) (t))) (:method end :task (t)))";
  const std::string problem =
      "(define (problem p) (:objects" + lamps + ") (:htn :tasks (t)) (:goal (not (or (on l0) (not (on l0))))))";
  EXPECT_THAT(SolveHddl(domain, problem, {.steps = 20'000}), HasSubstr("limit of 20000 steps"));
  EXPECT_THAT(SolveHddl(domain, problem, {.bytes = 100'000}), HasSubstr("limit of 100000 bytes"));
}

TEST(Hddl, APlanThatIsTooLongForTheMemoryIsALimit) {
  std::string domain = "(define (domain d) (:action t60)";
  for (int i = 0; i < 60; ++i) {
    domain += absl::Substitute("(:task t$0) (:method m :task (t$0) :ordered-tasks (and (t$1) (t$1)))", i, i + 1);
  }
  EXPECT_THAT(SolveHddl(domain + ")", "(define (problem p) (:htn :tasks (t0)))", {.bytes = 1'000'000}),
              HasSubstr("limit of 1000000 bytes"));
}

TEST(Hddl, VariablesOfNestedQuantifiersCountTowardsOneLimit) {
  std::string exists = "(exists (";
  for (int i = 0; i < 2500; ++i) absl::StrAppend(&exists, " ?v", i);
  EXPECT_THAT(Lamps("(:action a :precondition " + exists + ")" + exists + ") (on r1))))", "(:htn :tasks (a))"),
              HasSubstr("limit of 4096 variables in scope at once"));
}

TEST(Hddl, ARelaxedPlanNamesWhatItNeeded) {
  std::vector<Diagnostic> errors;
  const auto compiled =
      hddl::Compiled::From(ReadHddl(HddlFile("courier-domain.hddl"), HddlFile("courier.hddl")), errors);
  const auto relaxed = compiled->Relaxed();
  NoHost host;
  Storage state = relaxed->InitialState();
  Solver solver(relaxed->domain(), state, host, relaxed->domain().model().root_task, {},
                {.limits = {}, .shallow_first = true});
  ASSERT_EQ(solver.Advance(program::kNoBudget), Solver::Status::kPlan);
  program::Script script;
  ASSERT_EQ(solver.WriteScript(script), Solver::Status::kPlan);
  std::vector<std::string> wishes;
  for (const program::Milestone& wish : relaxed->WishesOf(script)) {
    wishes.push_back(absl::StrCat(compiled->domain().model().keys[wish.key].name, wish.indexes[0], wish.indexes[1]));
  }
  EXPECT_THAT(wishes, ::testing::IsSupersetOf({"(at)03", "(at)04", "(at)14", "(in)10"}));
}

TEST(HddlVerify, FindsEachKindOfFlaw) {
  const auto verdict = [](const std::string& from, const std::string& to) {
    const auto changed = [&](const std::string& text) { return absl::StrReplaceAll(text, {{from, to}}); };
    return Verdict(HddlFile("courier-domain.hddl"), changed(HddlFile("courier.hddl")), changed(kCourierPlan));
  };
  EXPECT_THAT(verdict("via 2 3", "via 3 2"), HasSubstr("not those of via"));
  EXPECT_EQ(verdict("==>", "a planner's log\n==>"), "valid");
  EXPECT_THAT(verdict("==>", ""), HasSubstr("begins with"));
  EXPECT_THAT(verdict("(road Mill Farm)", ""), HasSubstr("action's precondition"));
  EXPECT_THAT(verdict("(at Van1 Depot)", "(at Van1 Mill)"), HasSubstr("types of there do not hold"));
  EXPECT_THAT(verdict("(:goal (at Box Farm))", "(:goal (at Box Mill))"), HasSubstr("goal does not hold"));
  EXPECT_THAT(verdict("4 load Box Van1 Mill", "4 load Box Van1 Mill Mill"), HasSubstr("takes 3 arguments"));
  EXPECT_THAT(verdict("4 load Box Van1 Mill", "4 load Box Van1 Farm"), HasSubstr("not those of by-van"));
  EXPECT_THAT(verdict("3 drive Van1 Depot Mill\n4 load Box Van1 Mill", "4 load Box Van1 Mill\n3 drive Van1 Depot Mill"),
              HasSubstr("action number 1"));
  EXPECT_THAT(verdict("root", "9 drive Van1 Depot Mill\nroot"), HasSubstr("not part of"));
  EXPECT_THAT(verdict("via 6 7", "via 1 7"), HasSubstr("twice"));
  EXPECT_THAT(verdict("via 6 7", "via 99 7"), HasSubstr("no line has"));
  EXPECT_THAT(verdict("root 0", "root"), HasSubstr("has 0 subtasks"));
  EXPECT_THAT(verdict("-> there", "-> by-van"), HasSubstr("not a method of this task"));
}

}  // namespace
}  // namespace htn::test
