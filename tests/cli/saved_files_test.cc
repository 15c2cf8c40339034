// Files as editors, shells and people really save them. Each works, or is refused with its place and cause.
#include <absl/strings/str_replace.h>

#include "cli/command_test.h"
#include "htn/compiler/compiler.h"

namespace htn::test {
namespace {

std::string Replaced(const std::string& text, const std::string& from, const std::string& to) {
  return absl::StrReplaceAll(text, {{from, to}});
}

std::string AsUtf16(const std::string& ascii, bool big_endian) {
  std::string wide;
  for (const char letter : ascii) wide += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  return wide;
}

class SavedFilesTest : public CommandTest {
 protected:
  struct Sample {
    std::string command;  // The file's name follows.
    std::string text;
    int refusal;
  };

  SavedFilesTest() {
    for (const char* name : {"courier-domain.hddl", "courier.hddl"})
      Write(name, ReadFile(std::string(HTN_SOURCE_DIR "/tests/hddl/") + name).value());
  }

  CommandResult Run(const std::string& command, const std::string& text) const {
    Write("saved", text);
    return Htn(command + " saved");
  }

  std::vector<Sample> Samples() const {
    return {{"plan", Read("guard.htn"), 2},
            {"plan guard.htn --state", "{\n  \"post\": \"tower\"\n}\n", 2},
            {"plan guard.htn --states", "{\"health\": 0.1}\n{\"post\": \"tower\"}\n", 2},
            {"plan courier-domain.hddl", Read("courier.hddl"), 2},
            {"verify courier-domain.hddl courier.hddl", Htn("plan courier-domain.hddl courier.hddl").out, 1}};
  }
};

TEST_F(SavedFilesTest, MarksLineEndsAndTabsChangeNothing) {
  for (const auto& [command, text, refusal] : Samples()) {
    const std::string plain = Run(command, text).out;
    ASSERT_NE(plain, "") << command;
    for (const std::string& saved : {"\xef\xbb\xbf" + Replaced(text, "\n", "\r\n"), Replaced(text, "\n", "\r"),
                                     Replaced(text, " ", "\t"), text.substr(0, text.size() - 1), "\n" + text + " \n"}) {
      EXPECT_THAT(Run(command, saved), Prints(plain)) << saved;
    }
  }
}

TEST_F(SavedFilesTest, OtherEncodingsAndLookalikesAreNamed) {
  for (const auto& [command, text, refusal] : Samples()) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"\xff\xfe" + AsUtf16(text, /*big_endian=*/false), "this file is UTF-16"},
        {AsUtf16(text, /*big_endian=*/true), "this file is UTF-16"},
        {Replaced(text, " ", "\u00a0"), "a no-break space"},
        {Replaced(text, " ", "\xa0"), "byte 0xA0 is not valid UTF-8"},
        {Replaced(text, " ", "\u201c"), "a smart quote"},
        {Replaced(text, " ", "\x1b[0m"), "U.001B"}};
    for (const auto& [saved, cause] : cases) {
      EXPECT_THAT(Run(command, saved),
                  ::testing::FieldsAre(refusal, "", ::testing::ContainsRegex("^saved:[0-9]+:[0-9]+: [^\n]*" + cause)))
          << command;
    }
  }
}

TEST_F(SavedFilesTest, WhatOnlyLooksLikeJsonIsNamed) {
  const std::string invalid = "this is not valid JSON: ";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{\"health\": 1,\n}", "1:13: error: " + invalid + "no comma may follow the last item"},
      {R"({"enemy": [[1, true],]})", "1:21: error: key 'enemy': " + invalid + "no comma may follow"},
      {"// hurt\n{}", "1:1: error: " + invalid + "it has no comments"},
      {"{'health': 1}", "1:2: error: " + invalid + "text goes in double quotes"},
      {"{health: 1}", "1:2: error: " + invalid + "'health' is not true, false or null; names and text go in double"},
      {R"({"enemy": [[1, True]]})", "1:16: error: key 'enemy': " + invalid + "'True' is not true"},
      {"{\"post\": \"t\xf6wer\"}", "1:12: error: key 'post': " + invalid + "byte 0xF6 is not valid UTF-8"},
      {"```json\n{}\n```", "1:1: error: " + invalid + "unexpected '`'"}};
  for (const auto& [text, message] : cases) {
    for (const std::string flag : {"--state", "--states"})
      EXPECT_THAT(Run("plan guard.htn " + flag, text), Ends(2, "saved:" + message));
  }
}

TEST_F(SavedFilesTest, StatesMayBeLaidOutOverLinesOrInAList) {
  const std::string hurt = "{\n  \"health\": 0.1\n}";
  for (const std::string& text : {hurt + "\n{}\n", hurt + "{}", "[\n" + hurt + ",\n{}\n]\n"})
    EXPECT_THAT(Run("plan guard.htn --states", text), Prints("[Flee]\n[GoTo(tower), LookAround]\n")) << text;
  EXPECT_THAT(Run("plan guard.htn --states", "[]"), Ends(2, "saved: error: this file holds no state"));
  EXPECT_THAT(Run("plan guard.htn --states", "[{},\n3]"), Ends(2, "saved:2:1: error: expected a state"));
  EXPECT_THAT(Run("plan guard.htn --states", "[{},\n{}"), Ends(2, "saved:2:3: error: the JSON ends too soon"));
  EXPECT_THAT(Run("plan guard.htn --states", "{\"health\": 1\n{}"), Ends(2, "saved:2:1: error: this is not valid"));
}

}  // namespace
}  // namespace htn::test
