#include <algorithm>

#include "record.h"
#include "runtime_data.h"

namespace htn {
namespace {

// A plan ticks an action's body and not its root, which is then always idle: all such roots share number 0.
std::vector<std::uint32_t> NumberStatuses(const program::Program& program) {
  std::vector<std::uint32_t> numbers(program.nodes.size());
  for (const program::NodeCode& node : program.nodes) {
    if (node.op == program::NodeOp::kCall) numbers[node.target] = 1;
  }
  for (std::uint32_t id = 0, count = 0; id < numbers.size(); ++id) {
    if (numbers[id] != 0 || program.nodes[id].op != program::NodeOp::kAction) numbers[id] = ++count;
  }
  return numbers;
}

}  // namespace

Runtime::Runtime(const std::shared_ptr<const Domain>& compiled, const Registry& registry, RuntimeOptions options,
                 engine::Coordinator* service)
    : Environment{.domain = compiled,
                  .program = compiled->program(),
                  .bindings = engine::Bindings(*compiled, registry),
                  .sink = std::move(options.sink),
                  .on_state_change = std::move(options.on_state_change),
                  .memory = options.memory,
                  .now_slot = compiled->schema()->keys()[model::kNowKey].slot,
                  .status_slot = service != nullptr
                                     ? compiled->schema()->own_words()
                                     : static_cast<std::uint32_t>(compiled->schema()->initial_words().size()),
                  .status_numbers = NumberStatuses(compiled->program())},
      limits(options.limits),
      coordinator(service),
      change_words(compiled->schema()->change_words()),
      roll_slot(compiled->schema()->keys()[model::kRollKey].slot),
      reads_now(program.reads_now),
      is_large(change_words > 1 || program.methods.size() > 4 * std::size_t{program::kMethodsInGroup} ||
               std::ranges::any_of(program.tasks, &program::TaskCode::deep)),
      runner_slot(status_slot + (status_numbers.empty() ? 0 : std::ranges::max(status_numbers) / 32 + 1)),
      runner_words(2 * change_words + program.step_words),
      always_slot(runner_slot + runner_words),
      agent_words(always_slot + program.always_words),
      steps(engine::DescribeSteps(*domain, bindings)),
      tail_calls(*domain) {
  for (const program::MethodCode& method : program.methods)
    method_bits.push_back(engine::BitsOf(*domain, method.reads.keys));
  status_nodes.resize(std::size_t{runner_slot - status_slot} * 32);
  for (std::uint32_t node = 0; node < status_numbers.size(); ++node) status_nodes[status_numbers[node]] = node;
  for (const model::Signature& signature : domain->model().operators) {
    callbacks.push_back({&bindings.operator_at(callbacks.size()), &signature});
  }
  tap_of = [](const engine::Actor& actor) -> engine::Tap* {
    return static_cast<const engine::AgentRecord&>(actor).extras->tap;
  };
  for (const KeyInfo& key : domain->schema()->keys()) {
    if (key.id == model::kNowKey || key.id == model::kRollKey || (key.shared && service != nullptr))
      guarded_bits |= key.change_bit();
  }
}

Runtime::~Runtime() {
  if (engine::Workspace* workspace = spare_.load()) shelf_.push_back(workspace);
  for (engine::Workspace* workspace : shelf_) std::pmr::polymorphic_allocator<>(memory).delete_object(workspace);
}

absl::Status Runtime::Check() const {
  std::string report;
  for (const Problem& problem : bindings.problems()) report += Render(problem, *domain);
  return report.empty() ? absl::OkStatus() : absl::FailedPreconditionError(report);
}

// Most runtimes never load a snapshot.
std::optional<std::uint32_t> Runtime::FindMethod(std::uint32_t task, std::string_view name) const {
  std::call_once(methods_listed_, [&] {
    for (std::uint32_t id = 0; const program::MethodCode& method : program.methods)
      methods_.try_emplace({method.task, method.source->name}, id++);
  });
  const auto found = methods_.find(std::pair(task, name));
  return found == methods_.end() ? std::nullopt : std::optional(found->second);
}

void Runtime::Hold() const {
  if (coordinator != nullptr) return;
  const std::scoped_lock lock(mutex_);
  if (holders_++ == 0) self_ = shared_from_this();
}

std::shared_ptr<const Runtime> Runtime::Release() const {
  if (coordinator != nullptr) return nullptr;
  const std::scoped_lock lock(mutex_);
  return --holders_ == 0 ? std::move(self_) : nullptr;
}

engine::Workspace* Runtime::BorrowSlowly() const {
  const std::scoped_lock lock(mutex_);
  if (shelf_.empty())
    return std::pmr::polymorphic_allocator<>(memory).new_object<engine::Workspace>(*domain, limits, memory);
  engine::Workspace* workspace = shelf_.back();
  shelf_.pop_back();
  return workspace;
}

void Runtime::Shelve(engine::Workspace* workspace) const {
  const std::scoped_lock lock(mutex_);
  shelf_.push_back(workspace);
}

absl::StatusOr<std::shared_ptr<Runtime>> MakeRuntime(const std::shared_ptr<const Domain>& domain,
                                                     const Registry& registry, RuntimeOptions options) {
  if (domain == nullptr) return absl::InvalidArgumentError("there is no domain: it did not compile");
  auto runtime = std::make_shared<Runtime>(domain, registry, std::move(options), nullptr);
  if (absl::Status status = runtime->Check(); !status.ok()) return status;
  return runtime;
}

}  // namespace htn
