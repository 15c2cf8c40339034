// Each case gives exactly the messages listed, in order, at the places marked with `@`.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/dump.h"
#include "support/repeated.h"

namespace htn {
namespace {

struct Case {
  std::string text;
  std::vector<std::string> messages = {};
};

void ExpectMessages(Severity severity, const std::string& prelude, const std::vector<Case>& cases) {
  for (const auto& [marked, messages] : cases) {
    std::string text;
    std::vector<std::size_t> places;
    for (const char byte : marked) byte == '@' ? places.push_back(text.size()) : text.push_back(byte);
    const Analysis analysis = AnalyseText("import \"prelude.htn\"\n" + text, {{"prelude.htn", prelude}});
    SCOPED_TRACE(marked + "\n" + Report(analysis));
    EXPECT_EQ(analysis.diagnostics.size(), messages.size());
    for (std::size_t i = 0; i < std::min(messages.size(), analysis.diagnostics.size()); ++i) {
      const Diagnostic& diagnostic = analysis.diagnostics[i];
      EXPECT_EQ(diagnostic.severity, severity);
      EXPECT_THAT(diagnostic.message, testing::HasSubstr(messages[i]));
      EXPECT_EQ(diagnostic.span.begin - analysis.model.files[0].text().find('\n') - 1, places.at(i));
    }
  }
}

constexpr const char* kPrelude = R"(
  enum Post { gate, tower }
  key health: Float  key ammo: Int  key alert: Bool  key post: Post  key me: Vector3  key mood: Tag
  key enemy[EntityId]: Bool  key cost[Int]: Int  host key clips: Int
  extern Sees(e: EntityId): Bool  operator Walk(to: Post)  operator Run  event Bark
  action Flee { do Run }  action Note { }
  machine Mind { state Calm  state Angry }
  rules Chaser { rule strike do Run }
)";

TEST(DiagnosticsTest, Lexical) {
  ExpectMessages(Severity::kError, kPrelude,
                 {
                     {"def A = @\u201chi\u201d", {"smart quote"}},
                     {"key@\u00a0a: Int def B = a", {"no-break space"}},
                     {"def A = @'hi'", {"double quotes"}},
                     {"def A = alert @&& alert", {"write 'and'"}},
                     {"key a: Int@; def B = a", {"';'"}},
                     {"def A = @\"open\ndef B = A", {"no closing"}},
                     {"def A = 1 @/* open", {"never closed"}},
                     {"def A = @5m", {"the only units"}},
                     {"def A = @\"\\q\"", {"unknown escape"}},
                     {"def A = @9223372036854775808", {"does not fit"}},
                     {"def A = @#nobody", {"#none"}},
                     {"def A = @uuid(\"12\")", {"expected a Uuid"}},
                     {"key caf@\u00e9: Int", {"only ASCII"}},
                     {"// caf@\xe9\n", {"0xE9 is not valid UTF-8"}},
                     {"key @" + std::string(256, 'k') + ": Int", {"longer than 255"}},
                 });
}

TEST(DiagnosticsTest, SyntaxErrorsDoNotSpread) {
  ExpectMessages(
      Severity::kError, kPrelude,
      {
          {"@acton Hide { }\ntask T { method m { Hide, @Hyde } }",
           {"did you mean 'action'?", "unknown action or task"}},
          {"key a @Int key b: Int def C = a + b", {"expected ':' and a type"}},
          {"def A =@\nkey b: Int\ndef C = A + b", {"expected an expression before the next declaration"}},
          {"key @when: Int", {"reserved word 'when'"}},
          {"def A = 1 < 2 @< 3", {"do not chain"}},
          {"task T { method m when ammo @= 1 { } method n when @amo > 0 { } }", {"write '=='", "did you mean 'ammo'?"}},
          {"task T @{ method m { Flee }\naction A { when @1 }", {"never closed", "expected a Bool"}},
          {"task T {\n method m @{ Flee\n method n { Flee }\n}", {"never closed"}},
          {"task T { method m @whlie alert { } }", {"did you mean 'while'?"}},
          {"task T { @metod m { } }", {"did you mean 'method'?"}},
          {"action A { @efect ammo = 1  do @Rnu }", {"did you mean 'effect'?", "did you mean 'Run'?"}},
          {"action A { effect ammo @== 1 }", {"expected '=', '+=' or '-='"}},
          {"tree T { @sequnce { Run } }", {"did you mean 'sequence'?"}},
          {"tree T { Run, @Run }", {"only one node"}},
          {"tree T { invert { @} }", {"expected a node"}},
          {"rules R { rule r when alert @}", {"or 'do'"}},
          {"machine M { state A min @}\ndef B = M is A", {"expected an expression"}},
          {"machine M@(n: Int) { state A }", {"no parameters"}},
          {"test \"t\" { tick => [@start Run]  replan  @chek alert }",
           {"'begin', 'abort' or 'emit'", "did you mean 'check'?"}},
          {"host @task T { }", {"expected 'key'"}},
          {"import @\"gone.htn\" def A = Missing", {"cannot import 'gone.htn': no gone.htn"}},
          {"import @\"std/timers\"", {"did you mean 'std/timer'?"}},
      });
}

TEST(DiagnosticsTest, Declarations) {
  ExpectMessages(Severity::kError, kPrelude,
                 {
                     {"key a: Int action @a { }", {"already declared, as a key"}},
                     {"key @now: Int", {"that the language supplies"}},
                     {"key @Health: Int", {"same CRC"}},
                     {"key plumless: Int key @buckeroo: Int", {"same CRC"}},
                     {"def A = \"plumless\" def B = @\"buckeroo\"", {"same CRC"}},
                     {"enum E { a, @A }", {"same CRC"}},
                     {"enum E { a, @a }", {"already has a member"}},
                     {"enum @E { }", {"needs a member"}},
                     {"enum @Int { a }", {"built-in type"}},
                     {"action @pause { }", {"built-in step"}},
                     {"operator @wait", {"built-in node"}},
                     {"key a: @Flaot def B = a + 1", {"did you mean 'Float'?"}},
                     {"key a[@Float]: Int", {"an index is"}},
                     {"key a[" + Repeated("Int,", 16) + "@Int]: Int", {"at most 16"}},
                     {"key a[Int]: Bool = @true", {"cannot default to true"}},
                     {"key a: Int = @ammo", {"must be a constant"}},
                     {"def D = ammo key a: Int = @D", {"must be a constant"}},
                     {"key a: Int = @1 / 0", {"division by zero"}},
                     {"key a: Float = @inf - inf", {"NaN"}},
                     {"key a: Int = @0.5", {"expected an Int, but this is a Float"}},
                     {"def D(v: Vector3) = v.x key a: Float = D(@1)", {"expected a Vector3"}},
                     {"operator O(a: Int, @a: Int)", {"already a parameter"}},
                     {"root task A { } root task @B { }", {"already a root task"}},
                     {"root task @A(n: Int) { }", {"no parameters"}},
                     {"task T { method m { } method @m { } }", {"already has a method"}},
                     {"def A = @A", {"(A -> A)"}},
                     {"def A = B + 1 def B = C def C = @A", {"(A -> B -> C -> A)"}},
                     {"tree T { A } action A { when @T }", {"refers to itself"}},
                 });
}

TEST(DiagnosticsTest, Expressions) {
  ExpectMessages(Severity::kError, kPrelude,
                 {
                     {"def A = @helth < 1 and @amo > 0", {"did you mean 'health'?", "did you mean 'ammo'?"}},
                     {"def A = post == @towr", {"did you mean 'tower'?"}},
                     {"def A = post == @\"towr\"", {"has no member 'towr'; did you mean 'tower'?"}},
                     {"def A = Post.@towr", {"did you mean 'tower'?"}},
                     {"enum E { gate } def A = @gate", {"write 'Post.gate'"}},
                     {"enum E { x } def A = post == @E.x", {"expected a Post, but this is an E"}},
                     {"def A = @Calm", {"write 'Mind.Calm'"}},
                     {"def A = Mind is @Angy", {"did you mean 'Angry'?"}},
                     {"def A = Chaser is @cast", {"has no rule"}},
                     {"def A = @ammo is gate", {"before 'is'"}},
                     {"def A = @Flee or @Run", {"an action, which has no value", "an operator, which has no value"}},
                     {"def A = ammo @+ alert", {"cannot combine an Int and a Bool"}},
                     {"def A = ammo == @alert", {"expected an Int"}},
                     {"def A = mood @< \"a\"", {"no order"}},
                     {"def A = ammo.@x + me.@w", {"an Int has no '.x'", "has no '.w'"}},
                     {"def A = @enemy or @ammo[1] > 0", {"takes 1 index, not 0", "takes 0 indexes, not 1"}},
                     {"def A = @enemy(#1)", {"square brackets"}},
                     {"def A = @Sees or @min(1)", {"takes 1 argument", "takes 2 arguments"}},
                     {"def A = @lenght(me)", {"did you mean 'length'?"}},
                     {"def A = pick(@1, 2)", {"weighted values"}},
                     {"def A = min(1@: 2, 3)", {"have weights"}},
                     {"def A = post in @Post", {"expected a range"}},
                     {"def A = time_in(@ammo)", {"not a machine"}},
                     {"def A = any(enemy[?e]) and Sees(@e)", {"unknown name 'e'"}},
                     {"action A { when enemy[@?e] and Sees(e) }", {"cannot be bound here"}},
                     {"task T { method m when alert or enemy[@?e] { } }", {"cannot be bound here"}},
                     {"task T { method m when @cost[?i] and i > 0 { } }", {"only a Bool key"}},
                     {"task T { method m when @enemi[?e] by cost[1] while Sees(e) { } }", {"did you mean 'enemy'?"}},
                     {"task T(e: EntityId) { method m when enemy[?@e] { } }", {"already a variable"}},
                     {"task T { method m when ?b in @Bool { } }", {"expected an enum"}},
                 });
}

TEST(DiagnosticsTest, ClausesAndTests) {
  ExpectMessages(
      Severity::kError, kPrelude,
      {
          {"task T { method m when alert @by ammo { } }", {"no 'when' here binds"}},
          {"task T { method m when any(enemy[?e]) @by ammo { } }", {"no 'when' here binds"}},
          {"task T { method m when ?i in 1..2 by i margin @i { } }", {"cannot use their variables"}},
          {"task T { method m when ?i in 1..2 @margin 1 { } }", {"needs a 'by'"}},
          {"task T { method m { @Run, @Note(1) } }", {"an operator, not an action or task", "takes 0 arguments"}},
          {"action A { when alert @when alert }", {"given twice"}},
          {"action A { do wait @2  timeout @0.5  retry @-1s }", {"write '2s' or '2ms'", "needs a unit", "negative"}},
          {"action A { do wait @health }", {"expected a duration"}},
          {"action A { effect @now = 1, @roll = 1 }", {"clock", "random number"}},
          {"action A { effect @Mind = Calm, @Mind.entered = 0 }", {"its transitions", "its machine"}},
          {"action A { effect @clips = 1  expect clips = 1  on abort @clips = 1 }", {"host key", "host key"}},
          {"action A { effect @alert += true }", {"need a number"}},
          {"action A { effect @me.x = 1 }", {"write all of 'me'"}},
          {"action A(n: Int) { effect @n = 1 }", {"is a variable"}},
          {"action A { do @health }", {"is a key, not"}},
          {"machine M { state A max 1s -> @A  A -> @B }", {"follow itself", "has no state 'B'"}},
          {"machine M history @9999 { state A  state B  A -> B priority @ammo }", {"from 0 to 1024", "literal"}},
          {"machine M { state @any }", {"cannot be called 'any'"}},
          {"test \"t\" { set roll = 1, Mind = Angry, clips = 1, @now = 1 }", {"advances the clock"}},
          {"test \"t\" { @plan => [] }", {"no root task"}},
          {"task T { } test \"t\" { plan T => [@T] }", {"a task, not an action"}},
          {"test \"t\" { tick @1 => [begin @Bark, emit @Run]  complete Walk }",
           {"needs a unit", "not an operator", "not an event"}},
          {"test \"t\" { set @Sees(#1) += true }", {"is faked as"}},
      });
}

TEST(DiagnosticsTest, Warnings) {
  const std::string two = " task T { method a { Note } method b { Flee } }";
  ExpectMessages(
      Severity::kWarning, kPrelude,
      {
          {"root task R { method m { } } key @k: Int  task @T { method m when alert { T } method n { Flee } }",
           {"the key 'k' is unused", "the task 'T' is unused"}},
          {"root task R { method m { } } key k: Int test \"t\" { set k = 1 }"},
          {"key k: Int  condition Offered = alert"},

          {"task T { method @m when 1 > 2 and alert { } }", {"always false"}},
          {"task T { method a { Note } method @b { Flee } }", {"'a' above it has no condition"}},
          {"action A { retry 0  do Run } task T { method a { A } method @b { } }", {"unreachable"}},
          {"task T { method a { Flee } method b { Note } }"},
          {"root task R { method m { T, Flee } }" + two},
          {"root task R { method m while alert { U } } task U { method m { T } }" + two},
          {"root task R { method m { U, Flee } } task U { method m { T } }" + two},

          {"root task R { method m { T } } task @T { method m { Flee, U } } task U { method m { T } }", {"no way out"}},
          {"task T { method m { Flee, pause, T } }"},
          {"task T { method m { U, T } } task U { method m { Flee, pause } }"},
          {"task @T { }", {"no methods"}},

          {"action A { effect alert = false } task T { method m while @alert and ammo > 0 { A, Flee } }",
           {"'A' makes this 'while' false"}},
          {"action A { effect alert = false } task T { method m while alert { Flee, A } }"},
          {"action A { effect alert = false } task T { method m while alert or ammo > 0 { A, Flee } }"},
          {"action A(x: EntityId) { expect enemy[x] = false  do Run }"
           "task T(f: EntityId) { method m when enemy[?e] while @enemy[e] { A(e), Flee } method n when enemy[?e] while "
           "enemy[e] { A(f), Flee } }",
           {"'while' false"}},

          {"action A { expect @alert = true }", {"no body"}},
          {"machine M { state A  @A -> A }", {"never taken"}},
      });
}

TEST(DiagnosticsTest, Steering) {
  ExpectMessages(
      Severity::kError, kPrelude,
      {
          {"task T by @luck { method m score 1 { } }", {"'by score', 'by roll' or 'by cost'"}},
          {"task T { method m @score 1 { } }", {"needs 'by score'"}},
          {"task T by score @within 5 { method m @weight 1 { } }", {"needs 'by cost'", "needs 'by roll'"}},
          {"task T by cost within @0 { method m { } }", {"from 1 to"}},
          {"task T by score { method m when ?i in 1..2 score @i { } }", {"before the method's bindings"}},
          {"task T by roll { method m { } method @M { } }", {"same CRC"}},
          {"action A { cost @alert }", {"expected a Float"}},
          {"task T { method m { for @alert { Note } } }", {"nothing here binds"}},
          {"task T { method m { for @foe[?e] { optional { @Nope(e) } } } }", {"'foe'", "'Nope'"}},
          {"task T { method m { for ?p in Post { } T2(@p) } } task T2(p: Post) { }", {"unknown name 'p'"}},
          {"task T { method m { for ?i in 1..2 @by i { Note } } }", {"ascending order"}},
          {"slot S(x: Int, @x: Int, @task: Tag) { Note, Flee }", {"'S.x' is already", "'S.task' is already"}},
          {"slot @S { }", {"needs a task"}},
          {"slot S(x: @Thing) { @Run, Note, @Note }", {"'Thing'", "an operator", "already has"}},
          {"slot S { Note } test \"t\" { set S.task = @Flee }", {"'Flee'"}},
      });
}

}  // namespace
}  // namespace htn
