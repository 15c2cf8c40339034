// The language server, on a disk that is made up.
#include "lsp/server.h"

#include <absl/strings/str_split.h>
#include <absl/strings/substitute.h>
#include <gtest/gtest.h>

#include <sstream>

#include "fuzz/material.h"
#include "fuzz/targets.h"
#include "htn/worldstate/json.h"
#include "lsp/framing.h"

namespace htn::test {
namespace {

class MadeUpDisk final : public lsp::Disk {
 public:
  absl::StatusOr<std::string> Read(const std::string& path) const override {
    if (path == "/w/keys.htn") return "enum Side { near, far }\nkey side: Side // Which.\ndef Twice(n: Int) = n * 2\n";
    if (path == "/w/user.htn") return "import \"a.htn\"\nimport \"keys.htn\"\ncondition IsNear = side == near\n";
    return absl::NotFoundError("there is no such file");
  }

  absl::Status FindSources(const std::filesystem::path& folder, bool /*deep*/,
                           std::set<std::string>& paths) const override {
    if (folder == "/w") paths.insert({"/w/keys.htn", "/w/user.htn"});
    return absl::OkStatus();
  }
};

std::string Framed(std::string_view lines) {
  std::ostringstream stream;
  for (const std::string& line : Strings(absl::StrSplit(std::string(lines), '\n'))) lsp::WriteMessage(stream, line);
  return stream.str();
}

std::string Session(const std::string& text, Dice& dice) {
  std::string lines = R"({"id":1,"method":"initialize","params":{"rootUri":"file:///w","workspaceFolders":[]}})";
  const auto add = [&](const char* id, const std::string& method, const std::string& more, const std::string& params) {
    lines += "\n" + absl::Substitute(
                        R"({$0"method":"textDocument/$1","params":{"textDocument":{"uri":"file:///w/a.htn"$2}$3}})", id,
                        method, more, params);
  };
  const auto point = [&] {
    const Position at = SourceFile("", text).PositionOf(dice.Between(0, static_cast<int>(text.size())));
    return absl::Substitute(R"({"line":$0,"character":$1})", at.line - 1, at.column - 1);
  };
  const auto ask = [&](const std::string& method) {
    add(R"("id":2,)", method, "", R"(,"position":)" + point() + (method == "rename" ? R"(,"newName":"other")" : ""));
  };
  add("", "didOpen", R"(,"text":)" + ToJson(Value(text)), "");
  for (const char* method : {"hover", "definition", "completion", "prepareRename"}) ask(method);
  ask(dice.OneOf({"references", "rename", "formatting"}));
  if (dice.Chance(50)) {
    add("", "didChange", "",
        absl::Substitute(R"(,"contentChanges":[{"range":{"start":$0,"end":$0},"text":"."}])", point()));
    ask("completion");
  }
  if (dice.Chance(20)) add("", dice.OneOf({"didSave", "didClose"}), "", "");
  return lines +
         "\n"
         R"({"id":3,"method":"shutdown"})"
         "\n"
         R"({"method":"exit"})";
}

}  // namespace

bool FuzzServer(std::string_view input) {
  std::istringstream in(input.starts_with('{') ? Framed(input) : std::string(input));
  std::stringstream out;
  const bool shut_down = lsp::Serve(in, out, MadeUpDisk()).ok();
  std::ostringstream reframed;
  while (const std::optional<absl::StatusOr<std::string>> body = lsp::ReadMessage(out)) {
    lsp::WriteMessage(reframed, body->value_or(""));
  }
  EXPECT_EQ(reframed.str(), out.str());
  return shut_down;
}

Strings ServerSeeds(int effort) {
  Dice dice(1);
  const std::string importer =
      "import \"keys.htn\"\nimport \"std/timer\"\ncondition C = Twice(1) > 0 and side == Side.far or "
      "Timer.Ready(\"é\")";
  Strings seeds;
  for (int i = 0; i <= effort / 4; ++i) {
    seeds.push_back(Session(importer, dice));
    seeds.push_back(Framed(Session(importer, dice)));
  }
  for (const SampleDomain& sample : SampleDomains(effort / 4)) {
    const std::string text = sample.declarations + (sample.tests.empty() ? "" : sample.tests[0]);
    for (int i = 0; i <= effort / 20; ++i) seeds.push_back(Session(text, dice));
  }
  return seeds;
}

}  // namespace htn::test
