// The inside of an htn_context, and the checks that every function starts with.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>
#include <absl/container/node_hash_set.h>

#include <initializer_list>
#include <optional>

#include "handles.h"
#include "htn/compiler/compiler.h"
#include "htn/planner/planner.h"
#include "service/core.h"
#include "values.h"

namespace htn::c {

/// A key's name, and where it lay in the schema that it was last used with.
struct alignas(64) KeyEntry {
  KeyHandle handle;  ///< Not direct if the key has indexes.
  ValueType type = ValueType::kBool;
  Word fingerprint = 0;  ///< Of that schema.
  const char* name = nullptr;
};

struct FreeState {
  std::shared_ptr<const Domain> domain;
  WorldState state;
};

struct DomainPlanner {
  DomainPlanner(const Domain& domain, const Registry& registry)
      : planner(domain.shared_from_this(), registry), action_names(domain.model().actions.size()) {}

  Planner planner;
  std::vector<const char*> action_names;  ///< Each is interned when a plan first has it.
};

struct CallQueue {
  std::vector<htn_call> calls;
  Handout handout;
};

/// Null for a stale handle, or one of another kind.
inline engine::AgentRecord* AgentIn(std::span<const engine::Slot> slots, htn_agent agent) {
  const auto [index, generation] = ToAgent(agent);
  return index < slots.size() && slots[index].generation == generation ? slots[index].record : nullptr;
}

/// A pointer that the host passed, with its name for the message.
struct Needed {
  template <class T>
  Needed(const char* parameter, T* pointer, std::size_t count = 1)
      : name(parameter), missing(pointer == nullptr && count != 0) {}

  const char* name;
  bool missing;
};

}  // namespace htn::c

struct htn_context {
  explicit htn_context(const htn_options& given);

  /// Notes the cause under the present function's name, and gives `code`.
  htn_status Fail(htn_status code, std::string_view cause);
  htn_status Fail(htn_status code, const absl::Status& cause);

  // These fail when they find nothing.
  std::shared_ptr<const htn::Domain> FindDomain(htn_domain domain);
  std::optional<htn::Role> FindRole(htn_role role);
  htn::engine::AgentRecord* FindAgent(htn_agent agent);
  htn::WorldState* FindState(htn_state state);
  bool ToValues(const char* what, const htn_value* values, std::size_t count, std::vector<htn::Value>& converted);

  /// Fails, and says what the handle is instead.
  htn_status RefuseHandle(htn_handle handle, htn::c::Kind wanted);

  htn::engine::AgentRecord* PeekAgent(htn_agent agent) const { return htn::c::AgentIn(core->slots, agent); }

  /// The text lasts as long as the context.
  const char* Intern(std::string_view name) { return names.emplace(name).first->c_str(); }

  /// Runs the host's code, which may call back in.
  template <class Function, class... Arguments>
  auto CallHost(Function host, Arguments... arguments) {
    struct Scope {
      ~Scope() {
        --context.callbacks;
        context.function = outer;
      }
      htn_context& context;
      const char* outer;
    };
    ++callbacks;
    const Scope scope{*this, function};
    return host(arguments...);
  }

  // calls.cc
  htn::ServiceOptions MakeServiceOptions();
  void QueueUnboundCalls(const htn::Domain& domain);

  htn::engine::ServiceCore* core = nullptr;
  std::vector<htn::c::KeyEntry> keys;
  std::uint32_t callbacks = 0;  ///< That are under way.
  const char* function = "";
  htn_status status = HTN_OK;
  std::string message;
  htn_options options;

  absl::node_hash_set<std::string> names;
  absl::flat_hash_map<const char*, htn_key> keys_by_name;
  htn::c::Table<htn::c::Kind::kDomain, std::shared_ptr<const htn::Domain>> domains;
  htn::c::Table<htn::c::Kind::kState, htn::c::FreeState> states;
  std::vector<std::pair<htn::Role, htn::GroupId>> shared_states;
  absl::flat_hash_map<std::pair<std::uint32_t, htn::GroupId>, htn_state> shared_handles;
  absl::node_hash_map<const htn::Domain*, htn::c::DomainPlanner> planners;
  const htn::Query* query = nullptr;  ///< Of the extern that is being asked.
  htn_state query_state = 0;
  std::uint32_t queries = 0;
  htn::c::CallQueue queued;

  // What has been handed out.
  htn::c::CallQueue polled;
  htn::Compilation compilation;
  std::vector<htn_diagnostic> diagnostics;
  htn::c::Handout got, got_plain, got_batch, got_rows, got_plan;
  std::vector<htn_step> steps;
  std::string label;
  std::string snapshot;
  htn::DroppedList dropped_list;
  std::vector<htn_dropped> dropped;

  htn::Service service;  ///< Last, because its agents' aborts use the rest.
};

namespace htn::c {

/// Starts a function of the interface. After false, it returns `Failure`.
bool Enter(htn_context* context, const char* function, std::initializer_list<Needed> pointers = {});

/// The same, for one that callbacks may not call.
bool EnterIdle(htn_context* context, const char* function, std::initializer_list<Needed> pointers = {});

inline htn_status Failure(const htn_context* context) { return context == nullptr ? HTN_ERROR_NULL : context->status; }

}  // namespace htn::c
