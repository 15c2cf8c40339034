// Reading a decomposition of an HDDL problem, in which every argument is a variable or an object.
#pragma once

#include <cstdint>
#include <span>

#include "htn/domain/internal/successors.h"

namespace htn::hddl {

class ScriptVisitor {
 public:
  virtual void Open(std::uint32_t /*task*/) {}
  virtual void Act(std::uint32_t /*action*/, std::span<const Word> /*arguments*/) {}
  virtual void Close(const program::MethodCode& method, std::span<const Word> arguments) = 0;

 protected:
  ~ScriptVisitor() = default;
};

/// Visits the root task's decomposition from left to right.
void WalkScript(const Domain& domain, const program::Script& script, ScriptVisitor& visitor);

}  // namespace htn::hddl
