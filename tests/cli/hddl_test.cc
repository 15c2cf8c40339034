#include "cli/command_test.h"
#include "support/repeated.h"

namespace htn::test {
namespace {

using ::testing::StartsWith;

class HddlCommandTest : public CommandTest {
 protected:
  const std::string files_ =
      HTN_SOURCE_DIR "/tests/hddl/courier-domain.hddl " HTN_SOURCE_DIR "/tests/hddl/courier.hddl";
};

TEST_F(HddlCommandTest, VerifiesWhatItPlans) {
  const CommandResult planned = Htn("plan " + files_ + " --timeout 100");
  ASSERT_THAT(planned, Prints(StartsWith("==>\n3 drive Van1 Depot Mill\n")));
  Write("good.plan", planned.out);
  EXPECT_THAT(Htn("verify " + files_ + " good.plan"), Prints("valid\n"));
  Write("bad.plan", "==>\n0 fly\nroot\n");
  EXPECT_THAT(Htn("verify " + files_ + " bad.plan"), Ends(1, "bad.plan:2:3: error: 'fly' is not an action"));
  EXPECT_THAT(Htn("plan " + files_ + " --json"), Ends(2, "htn: error: --json does not apply"));
}

TEST_F(HddlCommandTest, VerifyingGivesUpAtItsTimeout) {
  Write("d.hddl", "(define (domain d) (:predicates (on " + Numbered("?v$ ", 16) +
                      ")) (:action look :precondition (forall (" + Numbered("?v$ ", 16) + ") (not (on " +
                      Numbered("?v$ ", 16) + ")))))");
  Write("p.hddl", "(define (problem p) (:objects a b c d e f g) (:htn :tasks (look)))");
  Write("slow.plan", "==>\n0 look\nroot 0\n");
  EXPECT_THAT(Htn("verify d.hddl p.hddl slow.plan --timeout 0.05"),
              Ends(3, "slow.plan: error: the search reached the time limit of 0.05 s; the plan may still be valid"));
}

TEST_F(HddlCommandTest, TellsNoPlanFromALimit) {
  Write("d.hddl",
        "(define (domain d) (:predicates (on ?a ?b)) (:task t) (:action light :parameters (?a ?b) :effect (on ?a ?b))"
        "(:method more :parameters (?a ?b) :task (t) :ordered-tasks (and (light ?a ?b) (t))) (:method end :task (t)))");
  const std::string rest = ") (:htn :tasks (t)) (:goal (not (or (on a a) (not (on a a))))))";
  Write("small.hddl", "(define (problem p) (:objects a b" + rest);
  Write("large.hddl", "(define (problem p) (:objects a b c d e f g" + rest);
  EXPECT_THAT(Htn("plan d.hddl small.hddl"), Ends(1, "small.hddl: no plan"));
  EXPECT_THAT(Htn("plan d.hddl large.hddl --timeout 0.05"),
              Ends(3, "large.hddl: error: the search reached the time limit"));
  EXPECT_THAT(Htn("plan d.hddl large.hddl --max-memory 200KB"), Ends(3, "large.hddl: error: the search"));
}

}  // namespace
}  // namespace htn::test
