// `htn explore`.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <iostream>
#include <map>

#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/random_states.h"
#include "htn/planner/agent.h"

namespace htn::cli {
namespace {

// Shrinking finds a state from which nothing can go, and another start may lead to a smaller one.
constexpr std::uint64_t kStatesToShrink = 5;

struct ExploreOptions {
  SessionOptions session;
  std::uint64_t runs = 1000;
  std::uint64_t seed = 1;
};

struct Trouble {
  std::string what;  ///< `no plan`, or a fault's or a limit's kind and place. States are grouped by it.
  std::string message;
  int ticks = 0;  ///< That it takes to meet it; none if a search does.
};

struct Finding {
  std::uint64_t count = 0;
  Trouble trouble;
  std::vector<Fact> facts;
};

class Explorer {
 public:
  Explorer(const ExploreOptions& options, Session& session)
      : options_(options), session_(session), domain_(session.domain()), states_(domain_, options.seed) {
    Registry registry = session.sandbox().registry();
    for (const model::Signature& signature : domain_.model().operators)
      registry.BindOperator(signature.name, [](Call&, const Arguments&) { return Outcome::kRunning; });
    for (const model::Signature& signature : domain_.model().events)
      registry.BindEvent(signature.name, [](const Arguments&) {});
    RuntimeOptions runtime;
    runtime.limits = options.session.limits;
    runtime.sink = [this](const Notice& notice) {
      if (notice.problem.kind != Problem::Kind::kWarning && !problem_) problem_ = notice.problem;
    };
    runtime_ = *MakeRuntime(domain_.shared_from_this(), registry, std::move(runtime));
  }

  ExitStatus Run() {
    std::map<std::string, Finding> findings;
    for (std::uint64_t run = 0; run < options_.runs && !refused_; ++run) {
      std::vector<Fact> facts = run == 0 ? std::vector<Fact>() : states_.Next();
      std::optional<Trouble> trouble = Try(facts);
      if (!trouble) continue;
      Finding& finding = findings[trouble->what];
      if (++finding.count > kStatesToShrink && facts.size() >= finding.facts.size()) continue;
      Shrink(facts, *trouble);
      if (finding.count == 1 || facts.size() < finding.facts.size()) finding = {finding.count, *trouble, facts};
    }
    if (refused_) return ExitStatus::kFaultOrLimit;
    for (const auto& [what, finding] : findings) Print(finding);
    if (findings.empty()) std::cout << "no trouble in " << options_.runs << " states\n";
    if (findings.size() > findings.count(kNoPlan)) return ExitStatus::kFaultOrLimit;
    return findings.empty() ? ExitStatus::kDone : ExitStatus::kFailed;
  }

 private:
  static constexpr const char* kNoPlan = "no plan";

  Trouble TroubleOf(const Problem& problem, int ticks) const {
    const std::string kind = problem.kind == Problem::Kind::kLimit ? "a limit" : "a fault";
    return {problem.span ? kind + " at " + PlaceOf(*problem.span, domain_.model().files) : kind, problem.message,
            ticks};
  }

  // A search, and then an agent's first two ticks, which also reach bodies and `always` nodes.
  std::optional<Trouble> Try(const std::vector<Fact>& facts) {
    Case next = session_.cases().front();
    session_.sandbox().ForgetFakes();
    for (const Fact& fact : facts) {
      if (fact.of_extern) {
        session_.sandbox().Fake(fact.id, fact.row);
      } else {
        next.state.TrySet(domain_.schema()->keys()[fact.id], fact.row.indexes, fact.row.value).IgnoreError();
      }
    }
    refused_ = refused_ || !session_.Prepare(next);
    if (refused_) return std::nullopt;
    std::optional<Trouble> trouble;
    if (next.goal || domain_.model().root_task != kNoId) {
      const PlanResult& result = session_.Search(next);
      if (!result.found() && result.status != PlanStatus::kNoPlan) return TroubleOf(result.problem, 0);
      if (!result.found()) trouble = {kNoPlan, "", 0};
    }
    if (next.goal) return trouble;
    Agent agent(runtime_);
    agent.state() = next.state;
    agent.state().Set("roll", *next.state.Get("roll"));
    problem_.reset();
    for (const int ticks : {1, 2}) {
      agent.Tick(std::chrono::seconds(ticks - 1));
      if (problem_) return TroubleOf(*problem_, ticks);
    }
    return trouble;
  }

  // Drops facts and makes values plainer, for as long as the same trouble stays.
  void Shrink(std::vector<Fact>& facts, Trouble& trouble) {
    const auto adopt = [&](std::vector<Fact> smaller) {
      std::optional<Trouble> again = Try(smaller);
      if (!again || again->what != trouble.what) return false;
      facts = std::move(smaller);
      trouble = *std::move(again);
      return true;
    };
    for (bool shrunk = true; shrunk;) {
      shrunk = false;
      for (std::size_t at = facts.size(); at-- > 0;) {
        std::vector<Fact> fewer = facts;
        fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(at));
        shrunk |=
            adopt(std::move(fewer)) || std::ranges::any_of(PlainerThan(facts[at].row.value), [&](const Value& value) {
              std::vector<Fact> plainer = facts;
              plainer[at].row.value = value;
              return adopt(std::move(plainer));
            });
      }
    }
  }

  // As the statements of a test. A search here has a `roll` of 0 unless it is set, and a test's agent draws one.
  void Print(const Finding& finding) const {
    const Trouble& trouble = finding.trouble;
    std::cout << trouble.what << " in " << finding.count << " of " << options_.runs << " states"
              << (trouble.message.empty() ? "" : ": " + trouble.message) << '\n';
    std::vector<std::string> writes;
    writes.reserve(finding.facts.size());
    for (const Fact& fact : finding.facts) writes.push_back(states_.Describe(fact));
    if (ReadsRoll() && (writes.empty() || !writes.front().starts_with("roll =")))
      writes.insert(writes.begin(), "roll = 0");
    writes.insert(writes.end(), options_.session.writes.begin(), options_.session.writes.end());
    if (!writes.empty()) std::cout << "  set " << absl::StrJoin(writes, ", ") << '\n';
    const std::string task = options_.session.task ? *options_.session.task + " " : "";
    std::cout << (trouble.ticks == 0   ? "  plan " + task + "=> none\n"
                  : trouble.ticks == 1 ? "  tick\n"
                                       : "  tick\n  tick 1s\n");
  }

  bool ReadsRoll() const {
    const program::Program& program = domain_.program();
    const auto reads = [&](const program::Reads& uses) { return program.Contains(uses.keys, model::kRollKey); };
    return reads(program.always_reads) || std::ranges::any_of(program.tasks, reads, &program::TaskCode::reads) ||
           std::ranges::any_of(program.actions, reads, &program::ActionCode::body_reads);
  }

  const ExploreOptions& options_;
  Session& session_;
  const Domain& domain_;
  RandomStates states_;
  std::optional<Problem> problem_;
  std::shared_ptr<Runtime> runtime_;
  bool refused_ = false;  // `--set` or `--task` has met a fault of its own.
};

}  // namespace

Command DeclareExplore(CLI::App& command) {
  const auto options = std::make_shared<ExploreOptions>();
  options->session.needs_task = false;
  DeclareSession(command, options->session);
  for (const char* flag : {"--states", "--state"}) command.remove_option(command.get_option(flag));
  DeclareCount(command, "--runs", options->runs, "How many states to try")->capture_default_str();
  DeclareCount(command, "--seed", options->seed, "Which states to try")->capture_default_str();
  return [options] {
    const std::unique_ptr<Session> session = Session::Open(options->session);
    return session == nullptr ? ExitStatus::kBadInput : Explorer(*options, *session).Run();
  };
}

}  // namespace htn::cli
