// A long game, in which the heap stays flat and every begin has one ending. docs/service.md says how to run it at full
// size.
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "agent/counted_heap.h"
#include "soak/game.h"

namespace htn::test {
namespace {

using ::testing::Each;
using ::testing::Key;
using ::testing::Not;
using ::testing::StartsWith;

// A reload or a load builds every agent anew, which would hide what agents pile up. So each has a phase of its own.
struct Phase {
  const char* name;
  int percent_of_frames;
  bool reloads;
  bool restarts;
};
constexpr std::array kPhases = {Phase{"steady", 60, false, false}, Phase{"reloads", 20, true, false},
                                Phase{"restarts", 20, true, true}};

struct Size {
  GameSetup setup;
  int frames;
  int rounds_per_quarter;  // Each may have a reload and a restart.
  double most_growth;      // From one quarter of a phase to the next. A few agents' heap wavers more.
};
constexpr Size kSmall{{.agents = 16, .deeds_per_frame = 8, .frame = Duration(500'000)}, 4000, 2, 0.05};

// Gives the growth of the heap from the phase's third quarter to its last; the first two are for warming up. Sliced
// searches come and go, so a quarter counts as the median of its samples.
double Play(Game& game, const Size& size, const Phase& phase) {
  constexpr int kSamplesPerRound = 10;
  const int count = size.rounds_per_quarter * kSamplesPerRound;
  std::array<std::size_t, 4> quarters{};
  std::vector<std::size_t> samples(count);
  for (std::size_t& median : quarters) {
    for (int sample = 0; sample < count; ++sample) {
      if (phase.reloads && sample % kSamplesPerRound == 0) game.Reload();
      if (phase.restarts && sample % kSamplesPerRound == 1) game.Restart();
      for (int left = size.frames / 100 * phase.percent_of_frames / 4 / count; left > 0; --left) game.PlayFrame();
      samples[sample] = BytesInUse();
    }
    std::ranges::sort(samples);
    median = samples[count / 2];
  }
  absl::PrintF("%-8s  bytes of heap by quarter: %s\n", phase.name, absl::StrJoin(quarters, " "));
  std::fflush(stdout);
  return static_cast<double>(quarters[3]) / static_cast<double>(quarters[2]) - 1;
}

int FromEnvironment(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoi(text);
}

void Soak(const Size& size) {
  Game game(size.setup);
  for (const Phase& phase : kPhases) EXPECT_LT(Play(game, size, phase), size.most_growth) << phase.name;
  Game::Counts counts = game.End();
  for (const auto& [what, count] : counts) absl::PrintF("%12d  %s\n", count, std::string(what));
  EXPECT_THAT(counts, Each(Key(Not(StartsWith("broken")))));
  EXPECT_EQ(counts["begins"], counts["endings by answer"] + counts["endings by report"] + counts["endings by abort"]);
  // A few are sent to agents that go before they read them.
  EXPECT_LE(counts["stale reports ignored"], counts["stale reports sent"]);
  EXPECT_GT(counts["stale reports ignored"], counts["stale reports sent"] * 9 / 10);
  for (const char* what : {"endings by answer", "endings by report", "endings by abort", "resumes", "spawns",
                           "parts dropped by reloads"}) {
    EXPECT_GT(counts[what], size.setup.agents) << what;
  }
  EXPECT_GT(counts["frames over budget"], 0);
}

TEST(SoakTest, Small) { Soak(kSmall); }

TEST(SoakTest, DISABLED_Full) {
  const int agents = FromEnvironment("HTN_AGENTS", 10'000);
  const int frames = FromEnvironment("HTN_FRAMES", 100'000);
  Soak({{.agents = agents, .deeds_per_frame = agents / 40 + 1, .frame = Duration(16'667)}, frames, 10, 0.02});
}

TEST(SoakTest, NoticesAGameThatLeaks) {
  Size size = kSmall;
  size.setup.agents = 4;
  size.setup.forgets_titles = false;
  Game game(size.setup);
  EXPECT_GT(Play(game, size, {"leaking", 80, false, false}), size.most_growth);
}

}  // namespace
}  // namespace htn::test
