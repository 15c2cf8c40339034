#include "htn/planner/planner.h"

#include <absl/strings/str_cat.h>

#include "frames.h"
#include "htn/operators/internal/bindings.h"
#include "results.h"
#include "strategy/inquiry.h"

namespace htn {

class Planner::Impl final : public program::MachineHost {
 public:
  Impl(std::shared_ptr<const Domain> compiled, const Registry& registry, const Limits& limits)
      : domain(std::move(compiled)),
        schema_(*domain->schema()),
        program_(domain->program()),
        bindings_(*domain, registry),
        machine_(*domain, limits, std::pmr::new_delete_resource()) {}

  absl::StatusOr<Value> CallExtern(std::uint32_t id, const Word* arguments) override {
    return bindings_.Ask(id, {*state_, EntityId()}, arguments);
  }

  void Solve(program::Inquiry& inquiry) override { strategy::Answer(inquiry, *this); }

  // False, with the result set, if the search cannot start.
  [[gnu::always_inline]] bool Start(WorldState& state, const Goal* goal, bool on_copy) {
    if (!Attach(state, on_copy)) return false;
    const std::uint32_t root = domain->model().root_task;
    if (goal == nullptr && root != kNoId) [[likely]] {
      engine::StartTask(machine_, program_, root, {});
      return true;
    }
    const bool named = goal != nullptr && !goal->task.empty();
    const std::uint32_t task = named ? domain->FindTask(goal->task).value_or(kNoId) : root;
    if (task == kNoId)
      return Refuse(named ? "no task '" + goal->task + "' is declared" : "the domain has no root task");
    if (!PackArguments(domain->model().tasks[task], goal->arguments)) return false;
    engine::StartTask(machine_, program_, task, arguments_);
    return true;
  }

  [[gnu::always_inline]] const PlanResult& Advance(std::uint64_t budget) {
    const program::Halt halt = machine_.Search(budget);
    if (halt != program::Halt::kSuspended) machine_.Undo();
    return Report(halt);
  }

  // The copy keeps what has been simulated, and the borrowed state is put back.
  void MoveToCopy() {
    WorldState& borrowed = *std::exchange(state_, &copy_.emplace(*state_));
    machine_.Attach(state_->storage(), state_->storage(), *this);
    machine_.UndoIn(borrowed.storage());
  }

  [[gnu::always_inline]] const PlanResult& Report(program::Halt halt) {
    result.search_steps = machine_.steps_taken();
    if (halt == program::Halt::kTrue) [[likely]] {
      KeepPlan();
    } else if (halt == program::Halt::kProblem) {
      Fail(machine_.problem());
    } else {
      SetNoPlan(halt == program::Halt::kFalse ? PlanStatus::kNoPlan : PlanStatus::kSearching);
    }
    return result;
  }

  // Makes the search that was just started one for the cheapest plan, or the first of a list, or both.
  const PlanResult& Steer(std::optional<std::uint64_t> cost_budget, bool listing) {
    steered_ = true;
    listing_ = listing;
    if (listing) machine_.ListPlans();
    minimising_ = cost_budget.has_value();
    if (cost_budget) machine_.Minimise(program::Machine::kWholePlan, *cost_budget);
    return AdvanceSteered();
  }

  const PlanResult& Next() {
    if (!listing_) {
      Abandon();
      return result;
    }
    machine_.Reject();
    return AdvanceSteered();
  }

  std::optional<Value> Evaluate(const model::Expr& expression, WorldState& state) {
    if (expression.op == model::Op::kConstant) return expression.constant;
    const auto found = program_.test_values.find(&expression);
    if (found == program_.test_values.end()) Refuse("the expression does not stand in one of the domain's tests");
    if (found == program_.test_values.end() || !Attach(state, /*on_copy=*/false)) return std::nullopt;
    Cell value{};
    if (machine_.Evaluate(found->second, nullptr, value.data())) return schema_.Unpack(value.data(), expression.type);
    Fail(machine_.problem());
    return std::nullopt;
  }

  std::shared_ptr<const Domain> domain;
  PlanResult result;

 private:
  const PlanResult& AdvanceSteered() {
    const program::Halt halt = machine_.Search(program::kNoBudget);
    const bool has_cost = minimising_ && halt == program::Halt::kTrue;
    result.cost = has_cost ? std::optional(machine_.cost()) : std::nullopt;
    result.cut_short = has_cost && machine_.cut_short();
    listing_ = listing_ && halt == program::Halt::kTrue;
    if (!listing_) machine_.Undo();
    return Report(halt);
  }

  [[gnu::cold]] void Abandon() {
    machine_.Undo();
    SetNoPlan(PlanStatus::kNoPlan);
    result.cost.reset();
    result.cut_short = steered_ = listing_ = false;
  }

  [[gnu::always_inline]] bool Attach(WorldState& state, bool on_copy) {
    if (result.status == PlanStatus::kSearching || steered_) [[unlikely]]
      Abandon();
    if (&state.schema() != &schema_) [[unlikely]]
      return Refuse("the state was made for another domain");
    if (program_.makes_strings) state.TidyStrings();
    state_ = on_copy ? &copy_.emplace(state) : &state;
    Storage& own = state_->storage();
    machine_.Attach(own, schema_.has_shared_keys() ? own.group() : own, *this);
    machine_.ForgetExterns();
    return true;
  }

  bool PackArguments(const model::Task& task, const std::vector<Value>& values) {
    if (values.size() != task.parameters.size()) {
      return Refuse(absl::StrCat("task '", task.name, "' has ", task.parameters.size(), " parameters, and was given ",
                                 values.size(), " values"));
    }
    arguments_.clear();
    for (std::size_t i = 0; i < values.size(); ++i) {
      const model::Variable& parameter = task.parameters[i];
      if (const absl::Status status = schema_.Check(values[i], parameter.type); !status.ok()) {
        return Refuse(absl::StrCat("parameter '", parameter.name, "' of task '", task.name, "': ", status.message()));
      }
      const Cell cell = schema_.Pack(values[i], parameter.type, &strings_);
      arguments_.insert(arguments_.end(), cell.begin(), cell.begin() + WidthOf(parameter.type.value));
    }
    return true;
  }

  [[gnu::always_inline]] void KeepPlan() {
    std::span<const Word> steps = machine_.steps();
    if (program_.has_finally || program_.passes_strings) [[unlikely]]
      steps = TidyPlan(steps);
    result.status = PlanStatus::kPlan;
    result.plan.Borrow(*domain, machine_.frames(), steps, machine_.paused());
  }

  [[gnu::noinline]] std::span<const Word> TidyPlan(std::span<const Word> steps) {
    if (program_.has_finally) {
      actions_.clear();
      engine::AppendActions(program_, steps, actions_);
      steps = actions_;
    }
    if (program_.passes_strings) {
      const std::span<Word> frames = machine_.frames();
      engine::KeepStrings(*domain, frames, steps, strings_);
      if (strings_.WorthCollecting(frames.size())) strings_.Keep({frames.begin(), frames.end()});
    }
    return steps;
  }

  void SetNoPlan(PlanStatus status) {
    result.status = status;
    result.plan.Borrow(*domain, {}, {}, /*paused=*/false);
    if (status != PlanStatus::kSearching && strings_.WorthCollecting(0)) strings_.Keep({});
  }

  void Fail(const Problem& problem) {
    SetNoPlan(engine::StatusOf(problem));
    result.problem = problem;
  }

  [[gnu::cold]] bool Refuse(std::string_view message) {
    Fail({Problem::Kind::kFault, std::nullopt, std::string(message)});
    return false;
  }

  const Schema& schema_;
  const program::Program& program_;
  engine::Bindings bindings_;
  program::Machine machine_;
  WorldState* state_ = nullptr;
  std::optional<WorldState> copy_;
  std::vector<Word> arguments_;
  std::vector<Word> actions_;
  StringPool strings_;
  bool steered_ = false;  // The last search was for the cheapest plan or for a list.
  bool listing_ = false;  // The machine stands at a plan, with its writes still simulated.
  bool minimising_ = false;
};

Planner::Planner(std::shared_ptr<const Domain> domain, const Registry& registry, const Limits& limits)
    : impl_(std::make_unique<Impl>(std::move(domain), registry, limits)) {}
Planner::Planner(Planner&& other) noexcept = default;
Planner& Planner::operator=(Planner&& other) noexcept = default;
Planner::~Planner() = default;

const Domain& Planner::domain() const { return *impl_->domain; }

const PlanResult& Planner::Search(WorldState& state) {
  return impl_->Start(state, nullptr, /*on_copy=*/false) ? impl_->Advance(program::kNoBudget) : impl_->result;
}

const PlanResult& Planner::Search(WorldState& state, const Goal& goal) {
  return impl_->Start(state, &goal, /*on_copy=*/false) ? impl_->Advance(program::kNoBudget) : impl_->result;
}

const PlanResult& Planner::Start(WorldState& state, const Goal& goal, std::uint64_t budget) {
  // Tables may be large, and most searches end within their first budget.
  const bool copies_later = !state.schema().table_keys().empty() && &state.storage().group() == &state.storage();
  if (!impl_->Start(state, &goal, /*on_copy=*/!copies_later)) return impl_->result;
  if (impl_->Advance(budget).status == PlanStatus::kSearching && copies_later) impl_->MoveToCopy();
  return impl_->result;
}

const PlanResult& Planner::Resume(std::uint64_t budget) {
  return impl_->result.status == PlanStatus::kSearching ? impl_->Advance(budget) : impl_->result;
}

const PlanResult& Planner::Cheapest(WorldState& state, const Goal& goal, std::uint64_t budget) {
  return impl_->Start(state, &goal, /*on_copy=*/false) ? impl_->Steer(budget, /*listing=*/false) : impl_->result;
}

const PlanResult& Planner::First(WorldState& state, const Goal& goal, PlanOrder order) {
  if (!impl_->Start(state, &goal, /*on_copy=*/true)) return impl_->result;
  const bool by_cost = order == PlanOrder::kCheapestFirst;
  return impl_->Steer(by_cost ? std::optional(program::kNoBudget) : std::nullopt, /*listing=*/true);
}

const PlanResult& Planner::Next() { return impl_->Next(); }

std::optional<Value> Planner::Evaluate(const model::Expr& expression, WorldState& state, Problem& problem) {
  std::optional<Value> value = impl_->Evaluate(expression, state);
  if (!value) problem = impl_->result.problem;
  return value;
}

}  // namespace htn
