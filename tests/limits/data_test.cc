// The rows of docs/limits.md for data files, snapshots, recordings and the language server.
#include <filesystem>
#include <fstream>

#include "agent/rig.h"
#include "htn/planner/recorder.h"
#include "htn/planner/service.h"
#include "htn/planner/snapshot.h"
#include "htn/testing/replay.h"
#include "limits/capped.h"
#include "lsp/disk.h"
#include "record.h"
#include "snapshot/codec.h"
#include "support/repeated.h"

namespace htn::test {
namespace {

class DataLimitTest : public CommandTest {
 protected:
  // The rest is a hole, which takes no room.
  void WriteSparse(const std::string& name, const std::string& start, std::size_t size) const {
    Write(name, start);
    std::filesystem::resize_file(folder() / name, size);
  }
};

TEST_F(DataLimitTest, AHugeFileIsRefusedWithoutBeingRead) {
  WriteSparse("data", "", 2048 * kMebibyte + 1);
  WriteSparse("hddl", "", 256 * kMebibyte + 1);
  Write("d.hddl", "(define (domain d))");
  Write("p.hddl", "(define (problem p) (:htn :subtasks ()))");
  const auto body = [&] {
    for (const std::string command : {"plan guard.htn --state", "plan guard.htn --states", "replay"})
      EXPECT_THAT(Htn(command + " data"), Ends(2, "data: error: cannot read this file: it is larger than 2048 MiB"));
    for (const char* command : {"plan hddl p.hddl", "plan d.hddl hddl", "verify d.hddl p.hddl hddl"})
      EXPECT_THAT(Htn(command), Ends(2, "hddl: error: cannot read this file: it is larger than 256 MiB"));
  };
  UnderCaps(body, 128 * kMebibyte);
}

TEST_F(DataLimitTest, SoIsAPipeThatGoesOnTooLong) {
  UnderCaps([&] {
    const std::string command =
        "head -c 20000000 /dev/zero | '" HTN_COMMAND "' check /dev/stdin 2>&1 | grep -q '16 MiB'";
    EXPECT_EQ(std::system(command.c_str()), 0);
  });
}

// No state is more than four levels deep, so the reader objects before the limit on nesting does.
TEST_F(DataLimitTest, DeepJson) {
  Write("deep.json", R"({"enemy": )" + std::string(16 * kMebibyte, '['));
  UnderCaps([&] { EXPECT_THAT(Htn("plan guard.htn --state deep.json"), RefusesAtAPlace(2, "key 'enemy'")); },
            256 * kMebibyte);
}

TEST_F(DataLimitTest, AMessageToTheLanguageServer) {
  if (kSanitized) GTEST_SKIP();
  const std::size_t length = 64 * kMebibyte + 1;
  const std::string header = absl::StrCat("Content-Length: ", length, "\r\n\r\n");
  WriteSparse("messages", header, header.size() + length);
  const std::string next = R"({"jsonrpc": "2.0", "id": 7, "method": "initialize", "params": {}})";
  std::ofstream(folder() / "messages", std::ios::app) << "Content-Length: " << next.size() << "\r\n\r\n" << next;
  UnderCaps([&] {
    EXPECT_THAT(Htn("lsp < messages").out, ::testing::ContainsRegex("longer than 67108864 bytes.*\"id\":7"));
  });
}

// With a lower limit, since a million files take long to make.
TEST_F(DataLimitTest, EntriesOfAWorkspace) {
  UnderCaps([&] {
    lsp::Disk disk;
    disk.most_entries = 2;
    std::set<std::string> sources;
    Write("second.txt", "");
    EXPECT_EQ(disk.FindSources(folder(), /*deep=*/true, sources), absl::OkStatus());
    Write("third.txt", "");
    EXPECT_EQ(disk.FindSources(folder(), /*deep=*/true, sources).message(),
              "cannot search a folder of more than 2 files");
  });
}

std::string Encoded(engine::AgentImage& image) {
  engine::Encoder encoder;
  encoder.Write(image);
  return std::move(encoder).Finish(engine::kAgentSignature);
}

TEST_F(DataLimitTest, RecordsInASnapshot) {
  const auto load = [](int lists) {
    engine::AgentImage image;
    std::vector<engine::NodeImage>* level = &image.always;
    for (int depth = 1; depth < lists; ++depth) level = &level->emplace_back().children;
    return LoadAgent(Rig("key k: Int").Start(), Encoded(image)).status();
  };
  UnderCaps([&] {
    EXPECT_EQ(load(2048), absl::OkStatus());
    EXPECT_TRUE(absl::IsDataLoss(load(2049)));
  });
}

TEST_F(DataLimitTest, ANameThatASnapshotMentionsOftenCostsLittle) {
  constexpr std::size_t kMentions = kSanitized ? 100 : 100'000;
  const auto load = [](std::size_t length) {
    const std::string name(length, 'n');
    engine::AgentImage image;
    image.always.resize(kMentions);
    for (engine::NodeImage& node : image.always) node.label = name;
    return LoadAgent(Rig("key k: Int").Start(), Encoded(image));
  };
  const auto body = [&] {
    EXPECT_EQ(load(8192).value().size(), kMentions);
    EXPECT_TRUE(absl::IsDataLoss(load(8193).status()));
  };
  UnderCaps(body, 256 * kMebibyte);
}

TEST_F(DataLimitTest, TheLongestNamesAreSavedAndLoaded) {
  const std::string name(255, 'n');
  Rig rig("operator O  action A { do O }  root task " + name + " { method " + name + " { " +
          Repeated("optional { ", 254) + "A" + Repeated(" }", 256));
  Service service(rig.registry);
  EXPECT_TRUE(absl::IsInvalidArgument(service.AddDomain(rig.domain, std::string(8193, 'r')).status()));
  ASSERT_TRUE(service.Spawn(service.AddDomain(rig.domain, std::string(8192, 'r')).value()).ok());
  service.Tick({});
  EXPECT_EQ(rig.TakeLog(), "begin O");
  EXPECT_THAT(service.Load(service.Save().value()).value(), ::testing::IsEmpty());
}

TEST_F(DataLimitTest, ManyRestsInASnapshot) {
  if (kSanitized) GTEST_SKIP();
  const auto kept = [](bool in_order) {
    constexpr std::uint64_t kRests = 1'000'000;
    engine::AgentImage image;
    for (std::uint64_t i = 0; i < kRests; ++i) image.rests.push_back({.action = "A", .key = in_order ? i : kRests - i});
    Rig rig("action A { }");
    EXPECT_TRUE(LoadAgent(rig.Start(), Encoded(image)).ok());
    rig.Tick();
    return rig.agent->record().memories->rests.all().size();
  };
  UnderCaps([&] {
    EXPECT_EQ(kept(/*in_order=*/true), 1024);
    EXPECT_EQ(kept(/*in_order=*/false), 1024);
  });
}

// Only a sink that causes the next notice can put callbacks inside one another.
TEST_F(DataLimitTest, CallbacksInARecording) {
  const auto replay = [](int depth) {
    Rig rig("key k: Int");
    rig.options.sink = [&](const Notice& /*notice*/) {
      if (--depth > 0) rig.agent->state().Set("k", true);
    };
    Recorder recorder;
    EXPECT_TRUE(recorder.Attach(rig.Start()).ok());
    rig.agent->state().Set("k", true);
    return Replay(recorder.Save().value()).status();
  };
  UnderCaps([&] {
    EXPECT_EQ(replay(256), absl::OkStatus());
    EXPECT_TRUE(absl::IsDataLoss(replay(257)));
  });
}

}  // namespace
}  // namespace htn::test
