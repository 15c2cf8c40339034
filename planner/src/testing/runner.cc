#include "htn/testing/runner.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "htn/planner/agent.h"
#include "htn/testing/internal/scene.h"
#include "testing/describe.h"
#include "testing/doubles.h"

namespace htn {
namespace {

// One test on one agent. A statement that does not pass says so in `result_`.
class TestRun {
 public:
  TestRun(const std::shared_ptr<const Domain>& domain, const model::Test& test, const Limits& limits)
      : domain_(*domain),
        test_(test),
        result_{test.name, test.span, TestStatus::kPassed, {}},
        sandbox_(domain, limits),
        agent_(MakeTestRuntime(domain, limits)) {}

  TestResult Run(const std::function<void(const TestScene&)>& before_each = {}) {
    for (const model::Statement& statement : test_.statements) {
      statement_ = &statement;
      if (before_each) before_each({result_, statement_, agent_, sandbox_, got_});
      Execute(statement);
      if (!result_.passed()) break;
    }
    return result_;
  }

  void Visit(const std::function<void(const TestScene&)>& at_end,
             const std::function<void(const TestScene&)>& before_each) {
    agent_.WatchReplans();
    Run(before_each);
    at_end({result_, statement_, agent_, sandbox_, got_});
  }

 private:
  std::shared_ptr<Runtime> MakeTestRuntime(const std::shared_ptr<const Domain>& domain, const Limits& limits) {
    RuntimeOptions options;
    options.limits = limits;
    options.sink = [this](const Notice& notice) {
      if (notice.problem.kind != Problem::Kind::kWarning) Fault(notice.problem);
    };
    // Everything is bound, and untyped callbacks fit any declaration.
    return *MakeRuntime(domain, doubles_.Bind(domain->model(), sandbox_.registry()), std::move(options));
  }

  void Execute(const model::Statement& statement) {
    switch (statement.kind) {
      case model::StatementKind::kSet:
      case model::StatementKind::kFakeExtern:
        Survived(sandbox_.Set(statement, agent_.state()));
        return;
      case model::StatementKind::kPlan:
        return AssertPlan(statement);
      case model::StatementKind::kTick:
        return Tick(statement);
      case model::StatementKind::kComplete:
      case model::StatementKind::kFail:
        return Report(*statement.reported, statement.kind == model::StatementKind::kComplete);
      case model::StatementKind::kReplan:
        return agent_.RequestReplan();
      case model::StatementKind::kCheck:
        return Check(*statement.condition);
    }
  }

  void AssertPlan(const model::Statement& statement) {
    const std::optional<Goal> goal = sandbox_.GoalOf(statement, agent_.state());
    if (!Survived(goal.has_value())) return;
    std::vector<std::pair<std::uint32_t, std::vector<Value>>> wanted;
    if (statement.plan) {
      for (const model::Step& step : *statement.plan) {
        std::optional<std::vector<Value>> arguments = sandbox_.Evaluate(step.arguments, agent_.state());
        if (!Survived(arguments.has_value())) return;
        wanted.emplace_back(step.target, *std::move(arguments));
      }
    }

    const PlanResult& got = sandbox_.planner().Search(agent_.state(), *goal);
    if (!got.found() && got.status != PlanStatus::kNoPlan) return Fault(got.problem);
    got_ = got.found() ? got.plan.ToString() : "none";
    const auto same = [](const Step& step, const auto& other) {
      return step.action() == other.first && step.arguments() == other.second;
    };
    if (got.found() == statement.plan.has_value() && std::ranges::equal(got.plan.steps(), wanted, same)) return;

    const auto describe = [this](std::string* text, const auto& step) {
      const model::Action& action = domain_.model().actions[step.first];
      *text += DescribeCall(domain_, action.name, action.variables, step.second);
    };
    Mismatch(statement.plan ? "[" + absl::StrJoin(wanted, ", ", describe) + "]" : "none", got_);
  }

  void Tick(const model::Statement& statement) {
    std::vector<TraceEntry> wanted;
    if (statement.trace) {
      for (const model::TraceItem& item : *statement.trace) {
        std::optional<TraceEntry> entry = Evaluate(item);
        if (!entry) return;
        wanted.push_back(*std::move(entry));
      }
    }
    agent_.Tick(Duration(statement.elapsed));
    const std::vector<TraceEntry> got = doubles_.TakeTrace();
    got_ = DescribeTrace(domain_, got);
    if (statement.trace && !std::ranges::equal(got, wanted, &TraceEntry::Matches)) {
      Mismatch(DescribeTrace(domain_, wanted), got_);
    }
  }

  void Report(const model::TraceItem& item, bool success) {
    const std::optional<TraceEntry> begin = Evaluate(item);
    if (!begin) return;
    const std::optional<Token> token = doubles_.LastToken(*begin);
    if (!token) return Mismatch("an earlier tick with " + DescribeTrace(domain_, {*begin}), "none");
    agent_.Complete(*token, success);
  }

  void Check(const model::Expr& condition) {
    const std::optional<Value> holds = sandbox_.Evaluate(condition, agent_.state());
    if (Survived(holds.has_value()) && *holds != Value(true)) {
      Mismatch("true", DescribeFalseCondition(domain_, condition, agent_.state()));
    }
  }

  std::optional<TraceEntry> Evaluate(const model::TraceItem& item) {
    std::optional<std::vector<Value>> arguments = sandbox_.Evaluate(item.arguments, agent_.state());
    if (!Survived(arguments.has_value())) return std::nullopt;
    return TraceEntry{item.kind, item.target, *std::move(arguments)};
  }

  // Takes the outcome of a call of the sandbox.
  bool Survived(bool succeeded) {
    if (!succeeded) Fault(sandbox_.problem());
    return succeeded;
  }

  void Mismatch(const std::string& wanted, const std::string& got) {
    if (result_.passed()) Fail(TestStatus::kFailed, absl::StrCat("failed\n  wanted: ", wanted, "\n  got:    ", got));
  }

  void Fault(const Problem& problem) {
    if (!result_.passed()) return;
    const std::string cause = problem.kind == Problem::Kind::kLimit ? "reached a limit" : "met a fault";
    const Span here = statement_ == nullptr ? test_.span : statement_->span;
    const Span there = problem.span.value_or(here);
    if (there.file == here.file && there.begin >= here.begin && there.end <= here.end) {
      return Fail(TestStatus::kFaulted, cause + ": " + problem.message);
    }
    Fail(TestStatus::kFaulted, cause);
    result_.failure.push_back({Severity::kError, there, problem.message});
  }

  void Fail(TestStatus status, const std::string& what) {
    result_.status = status;
    result_.failure.push_back({Severity::kError, statement_ == nullptr ? test_.span : statement_->span,
                               absl::StrCat("test ", ToText(test_.name), " ", what)});
  }

  const Domain& domain_;
  const model::Test& test_;
  const model::Statement* statement_ = nullptr;
  TestResult result_;
  std::string got_;
  Sandbox sandbox_;
  Doubles doubles_;
  Agent agent_;  // Last, because its end aborts a double.
};

}  // namespace

void VisitTest(const std::shared_ptr<const Domain>& domain, const model::Test& test, const Limits& limits,
               const std::function<void(const TestScene&)>& at_end,
               const std::function<void(const TestScene&)>& before_each) {
  TestRun(domain, test, limits).Visit(at_end, before_each);
}

std::vector<TestResult> RunTests(const std::shared_ptr<const Domain>& domain, const TestOptions& options) {
  std::vector<TestResult> results;
  for (const model::Test& test : domain->model().tests) {
    if (!absl::StrContains(test.name, options.filter)) continue;
    TestResult& result = results.emplace_back(TestRun(domain, test, options.limits).Run());
    if (result.status != TestStatus::kFailed) continue;
    // Only a second run is watched, so that the first takes the same paths as a game's agent.
    VisitTest(domain, test, options.limits, [&](const TestScene& scene) {
      if (scene.statement->task || scene.statement->trace) result.explanation = Why(scene, options.limits);
    });
  }
  return results;
}

std::string Render(const TestResult& result, const Domain& domain, bool colour) {
  std::string text;
  for (const Diagnostic& diagnostic : result.failure) text += Render(diagnostic, domain.model().files, colour);
  return text + result.explanation;
}

}  // namespace htn
