// The host's operators, externs and events, by name.
#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "htn/operators/internal/callable.h"
#include "htn/operators/operator.h"

namespace htn {

/// An operator's callbacks, with the contract of `Operator`. Only `begin` is needed.
struct OperatorBinding {
  OperatorBinding& OnTick(std::function<Outcome(Call&)> function) {
    tick = std::move(function);
    return *this;
  }
  OperatorBinding& OnAbort(std::function<void(Call&)> function) {
    abort = std::move(function);
    return *this;
  }
  OperatorBinding& OnResume(std::function<Outcome(Call&, const Arguments&)> function) {
    resume = std::move(function);
    return *this;
  }

  /// In a Service, has the callbacks run on the thread that calls `Tick`, once the frame's other work is done.
  OperatorBinding& MainThreadOnly() {
    main_thread_only = true;
    return *this;
  }

  std::function<Outcome(Call&)> tick;
  std::function<Outcome(Call&, const Arguments&)> begin;
  std::function<Outcome(Call&, const Arguments&)> resume;
  std::function<void(Call&)> abort;
  engine::ParameterTypes parameters;
  bool main_thread_only = false;
};

/// What `Registry::BindExtern` makes. The host has no need to look inside.
struct ExternBinding {
  std::function<absl::StatusOr<Value>(const Query&, const Arguments&)> ask;
  engine::ParameterTypes parameters;
  std::optional<ValueType> result;
};

/// What `Registry::BindEvent` makes.
struct EventBinding {
  /// As for an operator.
  void MainThreadOnly() { main_thread_only = true; }

  std::function<void(Call&, const Arguments&)> emit;
  engine::ParameterTypes parameters;
  bool main_thread_only = false;
};

/// A callback takes the declaration's parameters as `bool`, `std::int64_t`, `float`, `Vector3`, `EntityId`, `Tag` (also
/// for an enum), `Uuid` and `std::string_view`, or takes one `const Arguments&`. Before them it may take a `Call&`, or
/// for an extern a `const Query&`. The types are checked against a domain when the registry is used with it; names that
/// the domain lacks are ignored, so one registry can serve many. Binding a name again replaces it.
class Registry {
 public:
  /// `begin` returns an Outcome.
  template <class Function>
    requires(!std::is_convertible_v<Function, std::shared_ptr<Operator>>)
  OperatorBinding& BindOperator(const std::string& name, Function begin) {
    using Shape = engine::ShapeOf<Call, Function>;
    OperatorBinding& binding = operators[name] = {};
    binding.parameters = Shape::Types();
    binding.begin = [begin = std::move(begin)](Call& call, const Arguments& arguments) mutable -> Outcome {
      return Shape::Invoke(begin, call, arguments);
    };
    return binding;
  }
  /// Binds all four of its functions, and keeps it alive.
  OperatorBinding& BindOperator(const std::string& name, const std::shared_ptr<Operator>& implementation);

  /// `ask` returns one of the eight types, or an `absl::StatusOr<Value>` whose error is a fault. It is asked once for
  /// the same arguments in one search or tick.
  template <class Function>
  void BindExtern(const std::string& name, Function ask) {
    using Shape = engine::ShapeOf<const Query, Function>;
    using Result = typename decltype(std::function(ask))::result_type;
    ExternBinding& binding = externs[name] = {};
    binding.parameters = Shape::Types();
    if constexpr (!std::is_same_v<Result, Value> && !std::is_same_v<Result, absl::StatusOr<Value>>) {
      binding.result = engine::TypeOfParameter<Result>();
    }
    binding.ask = [ask = std::move(ask)](const Query& query,
                                         const Arguments& arguments) mutable -> absl::StatusOr<Value> {
      if constexpr (std::is_same_v<Result, absl::StatusOr<Value>>) {
        return Shape::Invoke(ask, query, arguments);
      } else {
        return ValueArg(Shape::Invoke(ask, query, arguments)).value();
      }
    };
  }

  /// `emit` returns nothing: an event has no token, and cannot fail.
  template <class Function>
  EventBinding& BindEvent(const std::string& name, Function emit) {
    using Shape = engine::ShapeOf<Call, Function>;
    return events[name] = {[emit = std::move(emit)](Call& call, const Arguments& arguments) mutable {
                             Shape::Invoke(emit, call, arguments);
                           },
                           Shape::Types()};
  }

  /// What has been bound, by name.
  std::map<std::string, OperatorBinding, std::less<>> operators;
  std::map<std::string, ExternBinding, std::less<>> externs;
  std::map<std::string, EventBinding, std::less<>> events;
};

}  // namespace htn
