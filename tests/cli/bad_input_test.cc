#include <absl/strings/str_replace.h>

#include "cli/command_test.h"

namespace htn::test {
namespace {

using ::testing::AllOf;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;

using BadInputTest = CommandTest;

TEST_F(BadInputTest, HelpAndVersionAreNotErrors) {
  EXPECT_THAT(Htn("--help"), Prints(AllOf(HasSubstr("check"), HasSubstr("Exit status"))));
  EXPECT_THAT(Htn("plan --help"), Prints(HasSubstr("--states")));
  EXPECT_THAT(Htn("--version"), Prints(MatchesRegex("htn [0-9.]+\n")));
}

TEST_F(BadInputTest, Usage) {
  EXPECT_THAT(Htn(""), Ends(2, "htn: error: a command is needed"));
  EXPECT_THAT(Htn("paln guard.htn"), Ends(2, "htn: error: 'paln' is not a command; did you mean 'plan'?"));
  EXPECT_THAT(Htn("plan"), Ends(2, "htn: error: FILE is required; see 'htn plan --help'"));
  EXPECT_THAT(Htn("plan guard.htn --state a --states b"), Ends(2, "htn: error: --state excludes --states"));
  EXPECT_THAT(Htn("plan guard.htn --max-steps -1"), Ends(2, "htn: error: --max-steps: expected a whole number"));
  EXPECT_THAT(Htn("plan guard.htn --max-memory -1"), Ends(2, "htn: error: --max-memory: expected a size"));
}

TEST_F(BadInputTest, NumbersOutsideTheirRange) {
  EXPECT_THAT(Htn("plan guard.htn --max-depth 5000000000"),
              Ends(2, "htn: error: --max-depth: expected a whole number from 1 to 4294967295, got 5000000000"));
  for (const std::string size : {"1.5GB", "64XB", "99999999999999GB"})
    EXPECT_THAT(Htn("plan guard.htn --max-memory " + size), Ends(2, "htn: error: --max-memory: expected a size"));
  EXPECT_THAT(Htn("plan guard.htn --timeout nan"), Ends(2, "htn: error: --timeout: expected seconds from 0.001 to"));
  EXPECT_THAT(Htn("bench guard.htn --seconds nan"), Ends(2, "htn: error: --seconds: expected seconds from 0 to 3600"));
}

TEST_F(BadInputTest, WhySaysWhatTheDomainLacks) {
  EXPECT_THAT(Htn("why guard.htn --behaviours"), Prints("the domain has no behaviour without parameters\n"));
  Write("empty.htn", "");
  EXPECT_THAT(Htn("why empty.htn"), Prints("the domain has no root task, and no behaviour without parameters\n"));
}

TEST_F(BadInputTest, FilesThatCannotBeRead) {
  EXPECT_THAT(Htn("check gone.htn"), Ends(2, "gone.htn:1:1: error: cannot read this file: No such file"));
  EXPECT_THAT(Htn("plan guard.htn --state gone.json"), Ends(2, "gone.json: error: cannot read this file: No such"));
  EXPECT_THAT(Htn("plan guard.htn --states ."), Ends(2, ".: error: cannot read this file: Is a directory"));
}

TEST_F(BadInputTest, CheckReportsEveryErrorOfEveryFileWithoutColour) {
  Write("type.htn", "key ammo: Int = true\n");
  Write("name.htn", "key ammo: Int\nroot task T { method m when amo > 0 { } }\n");
  const CommandResult result = Htn("check type.htn guard.htn name.htn");
  EXPECT_THAT(result, Ends(2, "type.htn:1:17: error: "));
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("key ammo: Int = true\n                ^"), HasSubstr("name.htn:2:29: error: "),
                    HasSubstr("did you mean 'ammo'?"), ::testing::Not(HasSubstr("\x1b"))));
}

TEST_F(BadInputTest, OnlyCheckShowsWarningsAndTheyAreNotErrors) {
  Write("unused.htn", "key ammo: Int\nroot task T { method m { } }\n");
  EXPECT_THAT(Htn("check unused.htn"), Ends(0, "unused.htn:1:5: warning: "));
  EXPECT_THAT(Htn("plan unused.htn"), Prints(""));
}

TEST_F(BadInputTest, ADomainWithoutARootNeedsATask) {
  Write("empty.htn", "");
  EXPECT_THAT(Htn("plan empty.htn"), Ends(2, "empty.htn: error: the domain has no root task"));
}

TEST_F(BadInputTest, ErrorsInArgumentsPointIntoThem) {
  const CommandResult result = Htn("plan guard.htn --set health=1 --set 'post=gate, helth=1'");
  EXPECT_THAT(result, Ends(2, "--set:1:12: error: "));
  EXPECT_THAT(result.err, HasSubstr("did you mean 'health'?\npost=gate, helth=1\n           ^~~~~\n"));
  EXPECT_THAT(Htn("plan guard.htn --set health=true"), Ends(2, "--set:1:8: error: "));
  EXPECT_THAT(Htn("plan guard.htn --set health="), Ends(2, "--set:1:8: error: expected an expression\n"));
  EXPECT_THAT(Htn("plan guard.htn --task 'Load(3)'"), Ends(2, "--task:1:"));
  EXPECT_THAT(Htn("plan guard.htn --set 'health=1 tick'"), Ends(2, "--set: error: expected only writes"));
  EXPECT_THAT(Htn("plan guard.htn --task 'Load => none plan'"), Ends(2, "--task: error: expected only a task"));
  EXPECT_THAT(Htn(R"(plan guard.htn --set 'health=1 } test "t" {')"), Ends(2, "htn: error: an argument holds more"));
}

TEST_F(BadInputTest, AMistypedStateFile) {
  Write("s.json", "{\n  \"health\": \"high\"\n}\n");
  EXPECT_THAT(Htn("plan guard.htn --state s.json"),
              FieldsAre(2, "",
                        "s.json:2:13: error: key 'health': expected a Float, got \"high\"\n"
                        "  \"health\": \"high\"\n"
                        "            ^~~~~~\n"));
}

TEST_F(BadInputTest, AnUndeclaredKeyInAStateFile) {
  Write("s.jsonl", "{}\n{\"helth\": 1}\n");
  EXPECT_THAT(Htn("plan guard.htn --states s.jsonl"),
              Ends(2, "s.jsonl:2:2: error: no key 'helth' is declared; did you mean 'health'?"));
}

TEST_F(BadInputTest, ACutOffStateFile) {
  Write("s.json", R"({"enemy": [[1, tr)");
  EXPECT_THAT(Htn("plan guard.htn --state s.json"), Ends(2, "s.json:1:18: error: key 'enemy': the JSON ends too soon"));
}

TEST_F(BadInputTest, AMillionNestedBrackets) {
  Write("deep.htn", "def Deep = " + std::string(1'000'000, '('));
  Write("deep.json", R"({"enemy": )" + std::string(1'000'000, '['));
  for (const char* arguments : {"check deep.htn", "plan guard.htn --state deep.json"}) {
    const CommandResult result = Htn(arguments);
    EXPECT_THAT(result, Ends(2, "deep."));
    EXPECT_THAT(result.err, ::testing::ContainsRegex(":1:[0-9]+: error: "));
    EXPECT_LT(result.err.size(), 1000);
  }
}

TEST_F(BadInputTest, EndlessRecursionIsALimitThatNamesTheTask) {
  Write("loop.htn", "action Step { }\nroot task Loop { method again { Step, Loop, Step } }\n");
  for (const std::string flags : {"", "--max-depth 100", "--max-steps 100", "--max-memory 1MB"}) {
    const CommandResult result = Htn("plan loop.htn " + flags);
    EXPECT_THAT(result, Ends(3, "loop.htn:2:")) << flags;
    EXPECT_THAT(result.err, ::testing::ContainsRegex("error: [^\n]*Loop")) << flags;
  }
}

TEST_F(BadInputTest, LimitsFollowTheirFlags) {
  Write("count.htn", "task Count(n: Int) { method done when n == 0 { } method on { Count(n - 1) } }");
  EXPECT_THAT(Htn("plan count.htn --task 'Count(100000)'"), Prints(""));
  for (const std::string flags : {"--max-depth 1000", "--max-steps 1000", "--max-memory 100KB"}) {
    EXPECT_THAT(Htn("plan count.htn --task 'Count(100000)' " + flags), Ends(3, "count.htn:1:")) << flags;
  }
}

TEST_F(BadInputTest, ADivisionByZeroIsAFaultThatNamesItsPlaceAndItsState) {
  Write("share.htn", "key n: Int\nroot task T { method m when 6 / n > 1 { } }\n");
  Write("s.jsonl", "{\"n\": 1}\n{\"n\": 0}\n");
  const CommandResult result = Htn("plan share.htn --states s.jsonl");
  EXPECT_THAT(result, Ends(3, "share.htn:2:29: error: "));
  EXPECT_THAT(result, FieldsAre(3, "[]\n", AllOf(HasSubstr("by zero"), HasSubstr("s.jsonl:2:1: note: "))));
  EXPECT_THAT(Htn("bench share.htn"), Ends(3, "share.htn:2:29: error: "));
  EXPECT_THAT(Htn("plan share.htn --set 'n = 1 / n'"), Ends(3, "--set:1:5: error: "));
}

TEST_F(BadInputTest, WindowsLineEndsAndAByteOrderMarkWork) {
  Write("windows.htn", "\xef\xbb\xbf" + absl::StrReplaceAll(Read("guard.htn"), {{"\n", "\r\n"}}));
  Write("s.json", "\xef\xbb\xbf{\r\n  \"health\": 0.1\r\n}\r\n");
  EXPECT_THAT(Htn("plan windows.htn --state s.json --set post=tower"), Prints("Flee\n"));
}

}  // namespace
}  // namespace htn::test
