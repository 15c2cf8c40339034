// The rows of docs/limits.md for a domain and for HDDL. Input at the limit works, and one more is refused.
#include "limits/capped.h"
#include "support/repeated.h"

namespace htn::test {
namespace {

struct Row {
  const char* name;
  std::int64_t most;
  std::string (*text_of)(int count);
  const char* cause;
  bool large = false;  // Too slow under a sanitizer.

  std::string TextAt(int beyond) const { return text_of(static_cast<int>(most) + beyond); }
};

void PrintTo(const Row& row, std::ostream* out) { *out << row.name; }

std::string Ints(int count) { return Numbered("p$: Int, ", count); }

// Each of these queries binds another set of the key's 16 indexes.
std::string Bindings(int count) {
  std::string text = "key k[" + Repeated("Int,", 16) + "]: Bool\n";
  for (int set = 1; set <= count; ++set) {
    absl::StrAppend(&text, set % 1000 == 1 ? absl::StrCat("always check ") : " or ", "any(k[");
    for (int index = 0; index < 16; ++index)
      absl::StrAppend(&text, (set >> index & 1) != 0 ? absl::StrCat("?v", index, ",") : "0,");
    text += "])\n";
  }
  return text;
}

const Row kDomainRows[] = {
    {"FileSize", 16 << 20, [](int n) { return std::string(n, ' '); }, "larger than 16 MiB", true},
    {"Name", 255, [](int n) { return "key " + std::string(n, 'k') + ": Int"; }, "longer than 255 characters"},
    {"Nesting", 256, [](int n) { return "key k: Int  def D = " + Repeated("-", n - 1) + "k"; }, "more than 256 levels"},
    {"NestingOfNodes", 256,
     [](int n) { return "event E  always " + Repeated("once {", n - 1) + "E" + Repeated("}", n - 1); },
     "more than 256 levels"},
    {"Parts", 1'000'000,
     [](int n) {  // Each use of `Many` is 1,000 parts.
       return "key k: Bool  def Many = k" + Repeated(" or k", 997) + "\ndef D = k" +
              Repeated(" or Many", (n - 2) / 1000) + Repeated(" or k", (n - 2) % 1000);
     },
     "more than 1000000 parts"},
    {"Keys", 16'384, [](int n) { return Numbered("key k$: Bool\n", n - 2); }, "limit of 16384 keys", true},
    {"Tasks", 32'768, [](int n) { return Numbered("task T$ { method m { } }\n", n); }, "32768 tasks", true},
    {"Actions", 32'768, [](int n) { return Numbered("action A$ { }\n", n); }, "32768 actions", true},
    {"Behaviours", 32'768, [](int n) { return Numbered("tree T$ { wait 1s }\n", n); }, "32768 behaviours", true},
    {"Definitions", 32'768, [](int n) { return Numbered("def D$ = 1\n", n); }, "32768 named expressions", true},
    {"Operators", 32'768, [](int n) { return Numbered("operator O$\n", n); }, "32768 operators", true},
    {"Events", 32'768, [](int n) { return Numbered("event E$\n", n); }, "32768 events", true},
    {"Externs", 32'768, [](int n) { return Numbered("extern E$: Int\n", n); }, "32768 externs", true},
    {"Indexes", 16, [](int n) { return "key k[" + Repeated("Int,", n) + "]: Int"; }, "at most 16 indexes"},
    {"WaysToBind", 32'768, Bindings, "32768 ways to bind", true},
    {"Parameters", 64, [](int n) { return "operator O(v: Vector3, " + Ints(n - 2) + ")"; }, "64 parameters"},
    {"WordsOfARule", 64,
     [](int n) { return "event E  rules R { rule r when true" + Numbered(" and ?v$ in 1..2", n) + " do E }"; },
     "64 words of bindings and arguments for one rule"},
    {"Variables", 255, [](int n) { return "def D = any(true" + Numbered(" and ?v$ in 1..2", n) + ")"; },
     "more than 255 variables"},
    {"WordsOfAMethod", 65'535,
     [](int n) {  // One word links the method to its caller.
       return "key k: Int  action A(n: Int) { }  task T { method m { " + Repeated("A(k) ", n - 1) + "} }";
     },
     "65535 words of bindings and arguments in one method", true},
    {"ProgressOfABody", 255,
     [](int n) {  // Each call has 64 operators, with 64 words each.
       return "key k: Int  key v: Vector3  operator O(n: Int, " + Numbered("v$: Vector3, ", 31) + ")\n" +
              "tree Leaf { O(k, " + Repeated("v, ", 31) + ") }  tree T { parallel { " + Repeated("Leaf ", 64) +
              "} }  always parallel { " + Repeated("T ", n) + "}";
     },
     "1048576 words of memory for one body"},
    {"History", 1024, [](int n) { return absl::StrCat("machine M history ", n, " { state S }"); }, "1024"},
};

class DomainLimitTest : public CommandTest, public ::testing::WithParamInterface<Row> {};

TEST_P(DomainLimitTest, IsExact) {
  const Row& row = GetParam();
  if (kSanitized && row.large) GTEST_SKIP();
  UnderCaps([&] {
    Write("d.htn", row.TextAt(/*beyond=*/0));
    EXPECT_THAT(Htn("check d.htn"), Ends(0, ""));
    Write("d.htn", row.TextAt(/*beyond=*/1));
    EXPECT_THAT(Htn("check d.htn"), RefusesAtAPlace(2, row.cause));
  });
}

INSTANTIATE_TEST_SUITE_P(, DomainLimitTest, ::testing::ValuesIn(kDomainRows), ::testing::PrintToStringParamName());

using DomainFilesTest = CommandTest;

TEST_F(DomainFilesTest, CountAndNesting) {
  UnderCaps([&] {
    for (int file = 0; file < 1024; ++file) Write(absl::StrCat(file, ".htn"), "");
    Write("d.htn", Numbered("import \"$.htn\"\n", 1023));
    EXPECT_THAT(Htn("check d.htn"), Prints(""));
    Write("d.htn", Numbered("import \"$.htn\"\n", 1024));
    EXPECT_THAT(Htn("check d.htn"), RefusesAtAPlace(2, "at most 1024 files"));

    for (int file = 0; file < 257; ++file)
      Write(absl::StrCat(file, ".htn"), absl::StrCat("import \"", file + 1, ".htn\""));
    EXPECT_THAT(Htn("check 1.htn"), Prints(""));
    EXPECT_THAT(Htn("check 0.htn"), RefusesAtAPlace(2, "more than 256 levels"));
  });
}

TEST_F(DomainFilesTest, Bytecode) {
  if (kSanitized) GTEST_SKIP();
  Write("d.htn", "key k: Vector3  action A { effect " + Repeated("k += k, ", 5000) + "k += k }\n" +
                     "task T { method m { " + Repeated("A ", 1'000'000) + "} }");
  UnderCaps([&] { EXPECT_THAT(Htn("check d.htn"), RefusesAtAPlace(2, "67108864 words of code")); }, 4096 * kMebibyte);
}

TEST_F(DomainFilesTest, StepsThatACostLooksWithin) {
  UnderCaps([&] {
    Write("d.htn", "root task T by cost within 4294967295 { method m { A } }  action A { }");
    EXPECT_THAT(Htn("plan d.htn"), Prints("A\n"));
    Write("d.htn", "root task T by cost within 4294967296 { method m { A } }  action A { }");
    EXPECT_THAT(Htn("plan d.htn"), RefusesAtAPlace(2, "from 1 to 4294967295"));
  });
}

TEST_F(DomainFilesTest, MessagesShown) {
  UnderCaps([&] {
    Write("errors.htn", Numbered("key k$: Wrong\n", 103));
    EXPECT_THAT(Htn("check errors.htn").err, ::testing::HasSubstr("3 more errors are not shown"));
    Write("warnings.htn", "root task T { method m { } }\n" + Numbered("key k$: Int\n", 103));
    EXPECT_THAT(Htn("check warnings.htn").err, ::testing::HasSubstr("3 more warnings are not shown"));
  });
}

std::string HddlDomain(const std::string& action, const std::string& more = "") {
  return "(define (domain d) (:types thing) (:predicates (p) (q ?x - thing)" + more + ") (:action a " + action + "))";
}

std::string Things(int count) { return "(" + Numbered("?v$ ", count) + "- thing)"; }

const Row kHddlRows[] = {
    {"Lists", 100, [](int n) { return HddlDomain(":precondition " + Repeated("(and ", n - 2) + Repeated(")", n - 2)); },
     "100 lists inside one another"},
    {"Arguments", 16, [](int n) { return HddlDomain("", "(wide " + Numbered("?v$ ", n) + ")"); }, "16 arguments"},
    {"EffectVariables", 16, [](int n) { return HddlDomain(":effect (forall " + Things(n) + " (p))"); }, "16 variables"},
    {"Parameters", 64, [](int n) { return HddlDomain(") (:action b :parameters " + Things(n)); }, "64 parameters"},
    {"CarriedVariables", 64,
     [](int n) {
       const std::string uses = Numbered("(b ?v$) ", n);
       return "(define (domain d) (:types thing) (:predicates (q ?x - thing)) (:task a)"
              "(:action b :parameters (?x - thing) :effect (q ?x)) (:action c :parameters (?x - thing) :precondition "
              "(q ?x))"
              "(:method m :parameters " +
              Things(n + 1) + " :task (a) :ordered-subtasks (and " + uses + absl::StrCat("(c ?v", n, ") ") + uses +
              ")))";
     },
     "64 parameters"},
    {"Variables", 4096, [](int n) { return HddlDomain(":precondition (exists " + Things(n) + " (and))"); },
     "4096 variables", true},
};

class HddlLimitTest : public CommandTest, public ::testing::WithParamInterface<Row> {
 protected:
  CommandResult Plan(const std::string& domain, int things = 1) const {
    Write("d.hddl", domain);
    Write("p.hddl", "(define (problem p) (:objects " + Numbered("t$ ", things) + "- thing) (:htn :subtasks (a)))");
    return Htn("plan d.hddl p.hddl");
  }
};

TEST_P(HddlLimitTest, IsExact) {
  const Row& row = GetParam();
  if (kSanitized && row.large) GTEST_SKIP();
  UnderCaps([&] {
    EXPECT_THAT(Plan(row.TextAt(/*beyond=*/0)), Prints(::testing::StartsWith("==>")));
    EXPECT_THAT(Plan(row.TextAt(/*beyond=*/1)), RefusesAtAPlace(2, row.cause));
  });
}

INSTANTIATE_TEST_SUITE_P(, HddlLimitTest, ::testing::ValuesIn(kHddlRows), ::testing::PrintToStringParamName());

TEST_F(HddlLimitTest, EffectsWrittenOut) {
  if (kSanitized) GTEST_SKIP();
  UnderCaps([&] {
    const std::string domain = HddlDomain(":effect (forall " + Things(3) + " (q ?v0))");
    EXPECT_THAT(Plan(domain, 20), Prints(::testing::StartsWith("==>")));
    EXPECT_THAT(Plan(domain, 1000), RefusesAtAPlace(2, "too large to write out"));
  });
}

TEST_F(HddlLimitTest, ErrorsShown) {
  UnderCaps([&] {
    const std::string errors = Plan(HddlDomain(":effect (and " + Numbered("(wrong$)\n", 30) + ")")).err;
    EXPECT_THAT(errors,
                ::testing::AllOf(::testing::HasSubstr("wrong19"), ::testing::Not(::testing::HasSubstr("wrong20"))));
  });
}

}  // namespace
}  // namespace htn::test
