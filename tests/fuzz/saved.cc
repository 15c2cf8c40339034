// Snapshots and recordings. The harness repairs their checksums, so that the fuzzer reaches what is behind them.
#include <absl/strings/str_replace.h>
#include <gtest/gtest.h>

#include "fuzz/material.h"
#include "fuzz/targets.h"
#include "htn/planner/recorder.h"
#include "htn/testing/viewer.h"
#include "recording/log.h"
#include "service/random_run.h"

namespace htn::test {
namespace {

// An input has this for its domain's fingerprint, which any change to the compiler may alter.
constexpr std::uint64_t kOwnFingerprint = 0x7777'7777'7777'7777;

std::string BytesOf(std::uint64_t number) {
  std::string bytes;
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  return bytes + static_cast<char>(number);
}

std::string WithFingerprint(const std::string& bytes, std::uint64_t from, std::uint64_t to) {
  return WithRepairedChecksum(absl::StrReplaceAll(bytes, {{BytesOf(from), BytesOf(to)}}));
}

std::string Encoded(engine::RecordingImage& image) {
  engine::Encoder encoder;
  encoder.Write(image);
  return std::move(encoder).Finish(engine::kRecordingSignature);
}

void Play(RandomRun& run, int frames) {
  for (int frame = 0; frame < frames; ++frame) {
    run.Disturb();
    run.Tick();
  }
}

std::vector<RunSetup> SeedSetups(std::uint64_t seed) {
  return {{.seed = seed, .lone = true}, {.seed = seed, .budget = seed % 2 * 6}};
}

}  // namespace

bool FuzzSnapshot(std::string_view input) {
  const auto [text, bytes] = SplitInput(input);
  const std::shared_ptr<const Domain> domain = CachedDomain(text);
  if (domain == nullptr || bytes.empty()) return false;
  const std::string snapshot = WithFingerprint(bytes, kOwnFingerprint, domain->program().fingerprint);
  // The last byte is of the checksum, and so free to choose the host.
  const std::uint64_t seed = static_cast<std::uint8_t>(input.back());
  RandomRun run(domain, SeedSetups(seed)[snapshot.starts_with(engine::kAgentSignature) ? 0 : 1]);
  if (!run.Load(snapshot).ok()) return false;
  if (seed % 8 == 2) run.Reload(domain);
  if (seed % 8 == 4) {
    EXPECT_TRUE(run.Load(run.Save()).ok());
  }
  Play(run, 3);
  EXPECT_TRUE(run.Load(run.Save()).ok());
  return true;
}

Strings SnapshotSeeds(int effort) {
  Strings seeds;
  for (const SampleDomain& sample : SampleDomains(effort)) {
    const std::shared_ptr<const Domain> domain = CachedDomain(sample.declarations);
    for (const RunSetup& setup : SeedSetups(seeds.size() / 6)) {
      RandomRun run(domain, setup);
      for (const int frames : {1, 3, 8}) {
        Play(run, frames);
        seeds.push_back(sample.declarations + "\f" +
                        WithFingerprint(run.Save(), domain->program().fingerprint, kOwnFingerprint));
      }
    }
  }
  return seeds;
}

bool FuzzRecording(std::string_view input) {
  std::string recording = WithRepairedChecksum(std::string(input));
  engine::Decoder decoder(recording, engine::kRecordingSignature, "recording");
  engine::RecordingImage image;
  ReplayOptions options;
  if (decoder.Read(image) && decoder.at_end() && !image.domains.empty() && !image.domains[0].files.empty()) {
    const std::shared_ptr<const Domain> domain = CachedDomain(std::string(image.domains[0].files[0].text));
    for (engine::TrackImage& track : image.tracks) {
      for (engine::SegmentImage& segment : track.segments)
        segment.bytes = WithFingerprint(segment.bytes, kOwnFingerprint, domain ? domain->program().fingerprint : 0);
    }
    // It stands in for the recorded sources, which would take most of the time to compile.
    if (domain != nullptr && domain->model().name == image.domains[0].name) options.domains = {domain};
    recording = Encoded(image);
  }
  if (recording.size() % 4 != 0) return Replay(recording, options).ok();
  TracePage page;
  const bool replayed = page.AddReplay(recording, options).ok();
  EXPECT_NE(page.ToHtml(), "");
  return replayed;
}

Strings RecordingSeeds(int effort) {
  Strings seeds;
  for (const SampleDomain& sample : SampleDomains(effort)) {
    const std::shared_ptr<const Domain> domain = CachedDomain(sample.declarations);
    for (const RunSetup& setup : SeedSetups(seeds.size() / 2)) {
      RandomRun run(domain, setup);
      Play(run, 2);
      Recorder recorder;
      EXPECT_TRUE(recorder.Attach(run.Agents().front()).ok());
      Play(run, 5);
      if (setup.seed % 3 == 0) run.Reload(domain);
      Play(run, 2);
      const std::string recording = recorder.Save().value();
      engine::RecordingImage image;
      EXPECT_TRUE(engine::Decoder(recording, engine::kRecordingSignature, "recording").Read(image));
      for (engine::SegmentImage& segment : image.tracks[0].segments)
        segment.bytes = WithFingerprint(segment.bytes, domain->program().fingerprint, kOwnFingerprint);
      seeds.push_back(Encoded(image));
    }
  }
  return seeds;
}

}  // namespace htn::test
