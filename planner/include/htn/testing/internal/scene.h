// Looking at a test's agent where the test ends.
#pragma once

#include <functional>
#include <string>

#include "htn/testing/explain.h"
#include "htn/testing/internal/sandbox.h"
#include "htn/testing/runner.h"

namespace htn {

/// Valid during the callback.
struct TestScene {
  const TestResult& result;
  const model::Statement* statement;  ///< The last that ran, or failed. Null if there is none.
  AgentRef agent;                     ///< Its replans were watched.
  Sandbox& sandbox;
  std::string got;  ///< What the last `plan` or `tick` gave, as a test would assert it.
};

/// Runs one of the domain's tests, and calls `at_end` after its last statement or its first failure. Any
/// `before_each` gets the statement that is about to run.
void VisitTest(const std::shared_ptr<const Domain>& domain, const model::Test& test, const Limits& limits,
               const std::function<void(const TestScene&)>& at_end,
               const std::function<void(const TestScene&)>& before_each = {});

/// Explains the search if the last statement was a `plan`, and otherwise the agent.
Explanation Explain(const TestScene& scene, const Limits& limits);
std::string Why(const TestScene& scene, const Limits& limits);

}  // namespace htn
