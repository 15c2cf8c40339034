// Several searches that take turns.
#include "htn/planner/internal/solver.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <bit>

#include "strategy/portfolio.h"
#include "strategy/tabled_search.h"

namespace htn {
namespace {

constexpr std::uint64_t kShortestTurn = 4096;
constexpr std::uint64_t kLongestTurn = 1 << 19;  // Memory is checked between turns.

// Turns lengthen with the search, because it takes longer and longer to move between the searches' states.
constexpr std::uint64_t kStepsPerTurnStep = 128;

// 1, 1, 2, 1, 1, 2, 4, ...: lengths of runs that are near the best, whatever the best is (Luby's sequence).
std::uint64_t RunLength(std::uint64_t run) {
  while (!std::has_single_bit(run + 1)) run -= std::bit_floor(run) - 1;
  return (run + 1) / 2;
}

}  // namespace

class Solver::Impl {
 public:
  Impl(const Domain& domain, Storage& state, program::MachineHost& host, std::uint32_t task,
       std::span<const Word> arguments, const Options& options)
      : evaluator(domain, state, host, options),
        limits_(options.limits),
        task_(task),
        arguments_(arguments.begin(), arguments.end()) {
    // Frames and states are numbered with 32 bits.
    limits_.bytes = std::min<std::uint64_t>(limits_.bytes, std::uint64_t{16} << 30);
    if (options.shallow_first) {
      contenders_.push_back({{strategy::kShallowFirst}});
    } else {
      for (const strategy::Entrant& entrant : strategy::PortfolioOf(domain.model().tasks[task].strategy))
        contenders_.push_back({entrant});
    }
    BeginTurn();
  }

  Status Advance(std::uint64_t budget) {
    const std::uint64_t start = evaluator.steps();
    while (!evaluator.problem) {
      if (search().exhausted()) return Status::kNoPlan;
      if (evaluator.steps() - start >= budget) return Status::kSearching;
      if (evaluator.steps() >= limits_.steps) {
        ReachLimit(absl::StrCat(limits_.steps, " steps"));
      } else if (evaluator.steps() >= turn_end_) {
        EndTurn();
      } else if (TakeJob() && !evaluator.problem && end_states_.insert(search().end_state()).second) {
        return Status::kPlan;
      }
    }
    return Status::kProblem;
  }

  std::optional<program::Script> WriteScript() {
    std::optional<program::Script> script = search().script(limits_.bytes / sizeof(Word));
    if (!script) ReachMemoryLimit();
    return script;
  }

  strategy::TabledSearch& search() const { return *contenders_[turn_].search; }

  std::size_t bytes() {
    std::size_t sum = evaluator.states().bytes();
    for (const Contender& contender : contenders_) sum += contender.bytes();
    return sum;
  }

  strategy::Evaluator evaluator;

 private:
  struct Contender {
    std::size_t bytes() const { return search == nullptr ? 0 : search->bytes(); }

    strategy::Entrant entrant;
    std::unique_ptr<strategy::TabledSearch> search{};
    std::uint64_t runs = 0;
    std::uint64_t jobs_left = 0;
  };

  void StartRun(Contender& contender) {
    contender.entrant.order.seed = Mix(++contender.runs + (Word{turn_} << 32));
    contender.jobs_left = RunLength(contender.runs) * contender.entrant.restart_jobs;
    contender.search = std::make_unique<strategy::TabledSearch>(evaluator, contender.entrant.order, task_, arguments_);
  }

  bool TakeJob() {
    Contender& contender = contenders_[turn_];
    if (contender.entrant.restart_jobs != 0 && --contender.jobs_left == 0) StartRun(contender);
    return !contender.search->exhausted() && contender.search->Advance();
  }

  void BeginTurn() {
    Contender& contender = contenders_[turn_];
    if (contender.search == nullptr) StartRun(contender);
    turn_end_ = evaluator.steps() + contender.entrant.share *
                                        std::clamp(evaluator.steps() / kStepsPerTurnStep, kShortestTurn, kLongestTurn);
  }

  // Each search is complete on its own, so the largest can give way to the others.
  void EndTurn() {
    if (bytes() > limits_.bytes) {
      if (contenders_.size() == 1) return ReachMemoryLimit();
      contenders_.erase(std::ranges::max_element(contenders_, {}, &Contender::bytes));
    }
    turn_ = (turn_ + 1) % contenders_.size();
    BeginTurn();
  }

  void ReachMemoryLimit() { ReachLimit(absl::StrCat(limits_.bytes, " bytes of memory")); }

  void ReachLimit(const std::string& limit) {
    const model::Task& task = evaluator.domain().model().tasks[task_];
    evaluator.problem = {Problem::Kind::kLimit, task.span, "the search reached the limit of " + limit};
  }

  Limits limits_;
  std::uint32_t task_;
  std::vector<Word> arguments_;
  std::vector<Contender> contenders_;
  std::size_t turn_ = 0;
  std::uint64_t turn_end_ = 0;
  absl::flat_hash_set<strategy::StateId> end_states_;
};

Solver::Solver(const Domain& domain, Storage& state, program::MachineHost& host, std::uint32_t task,
               std::span<const Word> arguments, const Options& options)
    : impl_(std::make_unique<Impl>(domain, state, host, task, arguments, options)) {}
Solver::~Solver() = default;

Solver::Status Solver::Advance(std::uint64_t budget) { return impl_->Advance(budget); }

Solver::Status Solver::WriteScript(program::Script& script) {
  std::optional<program::Script> written = impl_->WriteScript();
  if (!written) return Status::kProblem;
  script = *std::move(written);
  return Status::kPlan;
}

const Problem& Solver::problem() const { return *impl_->evaluator.problem; }
std::uint64_t Solver::steps() const { return impl_->evaluator.steps(); }
std::size_t Solver::states() const { return impl_->evaluator.states().size(); }
std::size_t Solver::bytes() const { return impl_->bytes(); }

}  // namespace htn
