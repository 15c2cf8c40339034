#include "htn/operators/internal/bindings.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

namespace htn::engine {
namespace {

std::string ListTypes(const std::vector<ValueType>& types) {
  return "(" + absl::StrJoin(types, ", ", [](std::string* out, ValueType type) { out->append(TypeName(type)); }) + ")";
}

bool HasFunction(const OperatorBinding& binding) { return binding.begin != nullptr; }
bool HasFunction(const EventBinding& binding) { return binding.emit != nullptr; }
bool HasFunction(const ExternBinding& binding) { return binding.ask != nullptr; }

// Empty if the binding fits the declaration.
template <class Binding>
std::string DescribeMismatch(const Binding& binding, const model::Signature& signature) {
  std::vector<ValueType> declared;
  declared.reserve(signature.parameters.size());
  for (const model::Variable& parameter : signature.parameters) declared.push_back(parameter.type.value);
  if (binding.parameters && *binding.parameters != declared) {
    return "takes " + ListTypes(declared) + ", but the host's function takes " + ListTypes(*binding.parameters);
  }
  if constexpr (std::is_same_v<Binding, ExternBinding>) {
    if (binding.result && *binding.result != signature.result.value) {
      return "gives " + ListTypes({signature.result.value}) + ", but the host's function gives " +
             ListTypes({*binding.result});
    }
  }
  return {};
}

template <class Binding, class IsUsed>
std::vector<Binding> Link(const char* kind, const std::vector<model::Signature>& signatures,
                          const std::map<std::string, Binding, std::less<>>& bound, const IsUsed& is_used,
                          std::vector<Problem>& problems) {
  std::vector<Binding> linked(signatures.size());
  for (std::uint32_t id = 0; id < signatures.size(); ++id) {
    const model::Signature& signature = signatures[id];
    const auto found = bound.find(signature.name);
    const bool missing = found == bound.end() || !HasFunction(found->second);
    if (missing && !is_used(id)) continue;
    const std::string fault = missing ? "is not bound by the host" : DescribeMismatch(found->second, signature);
    if (fault.empty()) {
      linked[id] = found->second;
    } else {
      problems.push_back(
          {Problem::Kind::kFault, signature.span, absl::StrCat(kind, " '", signature.name, "' ", fault)});
    }
  }
  return linked;
}

}  // namespace

Bindings::Bindings(const Domain& domain, const Registry& registry) : domain_(&domain) {
  const model::Model& model = domain.model();
  const program::Program& code = domain.program();
  const auto called = [&](program::NodeOp op, std::size_t count) {
    std::vector<bool> used(count);
    for (const program::NodeCode& node : code.nodes) {
      if (node.op == op) used[node.target] = true;
    }
    return [used](std::uint32_t id) -> bool { return used[id]; };
  };
  operators_ = Link("operator", model.operators, registry.operators,
                    called(program::NodeOp::kOperator, model.operators.size()), problems_);
  events_ =
      Link("event", model.events, registry.events, called(program::NodeOp::kEvent, model.events.size()), problems_);
  externs_ = Link(
      "extern", model.externs, registry.externs, [&](std::uint32_t id) { return code.Contains(code.used_externs, id); },
      problems_);
}

absl::StatusOr<Value> Bindings::Ask(std::uint32_t id, const Query& query, const Word* arguments) const {
  if (!externs_[id].ask) return absl::FailedPreconditionError("the host has not bound a function of these types");
  const model::Signature& signature = domain_->model().externs[id];
  Query typed = query;
  typed.result = signature.result;
  return externs_[id].ask(typed, Arguments(*domain_->schema(), signature.parameters, arguments));
}

}  // namespace htn::engine
