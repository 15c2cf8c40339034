#include "htn/testing/viewer.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "htn/testing/internal/scene.h"
#include "recording/transcriber.h"
#include "replay/replay_with.h"
#include "testing/wording.h"
#include "viewer/page_template.h"
#include "viewer/timeline.h"

namespace htn {
namespace engine {
namespace {

// Follows a test's agent as a recorder would, and puts the test's statements between its events.
class TestFollower final : public Scribe {
 public:
  TestFollower(PageData& page, const model::Test& test, const Limits& limits)
      : timeline_(page, test.name, "passed"), limits_(limits) {}

  void Before(const TestScene& scene) {
    Follow(scene);
    const model::Statement& statement = *scene.statement;
    std::string text = Wording(scene.agent.domain(), nullptr).Source(statement.span);
    using enum model::StatementKind;
    if (statement.kind == kCheck) return timeline_.Remark(TraceLine::Kind::kNote, std::move(text), statement.span);
    // The others have events of their own.
    if (statement.kind == kTick || statement.kind == kPlan || statement.kind == kFakeExtern)
      timeline_.Say(TraceLine::Kind::kNote, std::move(text), statement.span, 0);
    if (statement.kind == kPlan) ShowPlan(scene);
  }

  void AtEnd(const TestScene& scene) {
    Follow(scene);
    if (!scene.result.passed()) timeline_.set_verdict("failed");
    for (const Diagnostic& diagnostic : scene.result.failure)
      timeline_.Remark(TraceLine::Kind::kVerdict, diagnostic.message, diagnostic.span);
    timeline_.Leave();
    transcriber_.Detach();
  }

 private:
  void Follow(const TestScene& scene) {
    if (transcriber_.agent() == nullptr) transcriber_.Attach(scene.agent.record());
  }

  void ShowPlan(const TestScene& scene) {
    const std::optional<Goal> goal = scene.sandbox.GoalOf(*scene.statement, scene.agent.state());
    if (!goal) return;
    if (!explainer_) {
      ExplainOptions options = PageData::explain_options();
      options.limits = limits_;
      explainer_.emplace(scene.agent.domain().shared_from_this(), scene.sandbox.registry(), options);
    }
    timeline_.ShowSearch(explainer_->Explain(scene.agent.state(), *goal), "The test's search");
    timeline_.EndFrame();
  }

  void StartSegment(AgentRecord& agent) override { timeline_.Start(agent); }
  void Log(LogEvent& event) override { timeline_.Hear(event); }

  Timeline timeline_;
  Transcriber transcriber_{*this};
  Limits limits_;
  std::optional<Explainer> explainer_;  // With this test's fake externs.
};

}  // namespace
}  // namespace engine

TracePage::TracePage() : data_(std::make_unique<engine::PageData>()) {}
TracePage::TracePage(TracePage&& other) noexcept = default;
TracePage& TracePage::operator=(TracePage&& other) noexcept = default;
TracePage::~TracePage() = default;

void TracePage::AddTests(const std::shared_ptr<const Domain>& domain, const TestOptions& options) {
  for (const model::Test& test : domain->model().tests) {
    if (!absl::StrContains(test.name, options.filter)) continue;
    engine::TestFollower follower(*data_, test, options.limits);
    VisitTest(
        domain, test, options.limits, [&](const TestScene& scene) { follower.AtEnd(scene); },
        [&](const TestScene& scene) { follower.Before(scene); });
  }
}

absl::StatusOr<std::vector<ReplayedAgent>> TracePage::AddReplay(std::string_view recording,
                                                                const ReplayOptions& options) {
  const std::size_t earlier_runs = data_->runs.size();
  absl::StatusOr<std::vector<ReplayedAgent>> agents = engine::ReplayWith(recording, options, [&](EntityId entity) {
    return std::make_unique<engine::Timeline>(*data_, "agent " + ToText(entity), "matched");
  });
  if (!agents.ok()) data_->runs.resize(earlier_runs);
  return agents;
}

std::string TracePage::ToHtml() const {
  constexpr std::string_view kMark = "<!--data-->";
  std::string html(engine::PageTemplate());
  return html.replace(html.find(kMark), kMark.size(), data_->ToJson());
}

}  // namespace htn
