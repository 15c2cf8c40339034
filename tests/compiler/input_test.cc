// Odd, huge and damaged input, and how messages are shown.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "compiler/dump.h"
#include "htn/compiler/compiler.h"
#include "support/repeated.h"

namespace htn {
namespace {

using testing::HasSubstr;

TEST(InputTest, AMessageShowsItsLineWhateverTheLineEnds) {
  EXPECT_EQ(Report(AnalyseText("\xef\xbb\xbfkey a: Itn\r\n\tdef B = \"\u00e9\" == nothing\r\n")),
            "main.htn:1:8: error: unknown type 'Itn'; did you mean 'Int'?\n"
            "key a: Itn\n"
            "       ^~~\n"
            "main.htn:2:17: error: unknown name 'nothing'\n"
            "\tdef B = \"\u00e9\" == nothing\n"
            "\t               ^~~~~~~\n");
}

TEST(InputTest, ALongLineIsClippedAndColourIsOptional) {
  const std::string filler = "/*" + Repeated("\u00e9", 5000) + "*/";
  const Analysis analysis = AnalyseText(filler + "def A = b" + filler);
  EXPECT_LT(Report(analysis).size(), 400);
  EXPECT_THAT(Report(analysis), HasSubstr("main.htn:1:5013: error: unknown name 'b'\n...\u00e9"));
  EXPECT_THAT(Render(analysis.diagnostics.at(0), analysis.model.files, true), HasSubstr("\x1b[1;31merror:"));
}

TEST(InputTest, WhatPassesALimitIsOneError) {
  const std::string deep = "nested more than 256";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {std::string("\xff\xfek\0e\0y\0", 8), "UTF-16"},
      {std::string("key\0", 4), "zero byte"},
      {std::string((16 << 20) + 1, ' '), "larger than 16 MiB"},
      {"def A = " + Repeated("(", 1'000'000), deep},
      {"def A = " + Repeated("not ", 9999) + "true", deep},
      {"def A = " + Repeated("-", 9999) + "1", deep},
      {"def A = " + Repeated("abs(", 9999), deep},
      {"def A = 1" + Repeated(" + 1", 9999), deep},
      {"def A = ((1" + Repeated(Repeated(" + 1", 200) + ")", 2), deep},
      {"def A = (1)" + Repeated(" .x", 9999), deep},
      {"always " + Repeated("once {", 9999), deep},
      {"always " + Repeated("once {", 9999) + "wait 1s" + Repeated("}", 9999), deep},
      {Repeated("{", 9999), "expected a declaration"},
      {Numbered("def D$ = D& ", 5000) + "def D5000 = 1 key k: Int = D0", deep},
      {Numbered("tree T$ { T& } ", 5000) + "operator T5000", deep},
      {Numbered("def D$ = D& + D& ", 60) + "def D60 = 1 key k: Int = D0", "more than 1000000 parts"},
      {"def A = any(true" + Numbered(" and ?v$ in 1..2", 1000) + ")", "more than 255 variables"},
  };
  for (const auto& [text, message] : cases) {
    const Analysis analysis = AnalyseText(text);
    EXPECT_EQ(analysis.diagnostics.size(), 1) << Report(analysis);
    EXPECT_THAT(Report(analysis), HasSubstr(message)) << text.substr(0, 40);
  }
}

TEST(InputTest, LongChainsAreFine) {
  for (const std::string& text : {"def A = true" + Repeated(" and true", 9999) + Repeated(" or true", 9999),
                                  "def A = " + Repeated("(", 250) + "1" + Repeated(")", 250),
                                  Numbered("task T$ { method m { T& } } ", 5000) + "action T5000 { }"}) {
    EXPECT_EQ(Report(AnalyseText(text)), "");
  }
}

TEST(InputTest, EndlessImportsStop) {
  const Loader loader = [](const std::string&) { return "import \"a/b.htn\""; };
  EXPECT_THAT(CompileFile("b.htn", loader).Report(), HasSubstr("nested more than 256"));
}

TEST(InputTest, ErrorsAreCapped) {
  const Analysis analysis = AnalyseText(Numbered("def Name$ = Nmae$\n", 5000));
  ASSERT_EQ(analysis.diagnostics.size(), 101);
  EXPECT_THAT(analysis.diagnostics.front().message, HasSubstr("did you mean 'Name0'?"));
  EXPECT_EQ(analysis.diagnostics.back().message, "4900 more errors are not shown");
}

TEST(InputTest, AFileThatCannotBeReadIsAnError) {
  EXPECT_THAT(CompileFile("no/such.htn").Report(), HasSubstr("no/such.htn:1:1: error: cannot read this file: No such"));
  EXPECT_THAT(CompileFile(HTN_SOURCE_DIR).Report(), HasSubstr("error: cannot read this file"));
}

TEST(InputTest, DamagedTextGivesADomainOrAnErrorWithinIt) {
  const std::string original = *ReadFile(HTN_SOURCE_DIR "/tests/compiler/everything.htn");
  std::mt19937 random(1);
  const auto word_start = [&](const std::string& text) {
    return text.find_last_of(" (\n", random() % text.size()) + 1;
  };
  for (int round = 0; round < 300; ++round) {
    std::string text = original;
    const std::size_t from = word_start(original);
    const std::size_t to = word_start(text);
    const auto word_at = [&](std::size_t at) { return original.substr(at, original.find_first_of(" ,)\n", at) - at); };
    text.replace(to, round % 3 == 0 ? random() % 20 : word_at(to).size(), word_at(from));
    const Compilation compilation = Compile(text);
    EXPECT_NE(compilation.ok(),
              std::ranges::count(compilation.diagnostics, Severity::kError, &Diagnostic::severity) > 0)
        << text;
    for (const Diagnostic& diagnostic : compilation.diagnostics) {
      EXPECT_LE(diagnostic.span.begin, diagnostic.span.end);
      EXPECT_LE(diagnostic.span.end, compilation.files.at(diagnostic.span.file).text().size());
    }
  }
}

}  // namespace
}  // namespace htn
