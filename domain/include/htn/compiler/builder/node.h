// Behaviour nodes for the C++ builder. Like expressions, they are immutable and cheap to copy.
#pragma once

#include <memory>
#include <source_location>
#include <utility>
#include <vector>

#include "htn/compiler/builder/expression.h"

namespace htn::build {

/// The line of C++ that an error is reported at. Leave such arguments out, unless you are writing a helper that should
/// pass its own caller's on.
class Place {
 public:
  explicit Place(std::source_location location) : location_(location) {}

  const std::source_location& location() const { return location_; }

 private:
  std::source_location location_;
};

inline Place Here(std::source_location location = std::source_location::current()) { return Place(location); }

struct NodeData;

class Node {
 public:
  /// Calls an operator, event, action, task, condition, rule set, tree or machine.
  Node(const Call& call, Place place = Here());  // NOLINT(google-explicit-constructor)

  explicit Node(std::shared_ptr<const NodeData> data) : data_(std::move(data)) {}

  const NodeData& data() const { return *data_; }

 private:
  std::shared_ptr<const NodeData> data_;
};

// Each is the language's node of the same name.
Node Check(const Expr& condition, Place place = Here());
Node Wait(const Expr& duration, Place place = Here());
Node WaitUntil(const Expr& condition, Place place = Here());
Node Sequence(std::vector<Node> children, Place place = Here());
Node Selector(std::vector<Node> children, Place place = Here());
Node Parallel(std::vector<Node> children, Place place = Here());
Node ParallelAny(std::vector<Node> children, Place place = Here());
Node Invert(const Node& child, Place place = Here());
Node Once(const Node& child, Place place = Here());
Node Repeat(const Node& child, Place place = Here());
Node Repeat(const Expr& count, const Node& child, Place place = Here());
Node Cooldown(const Expr& duration, const Node& child, Place place = Here());
Node Timeout(const Expr& duration, const Node& child, Place place = Here());

}  // namespace htn::build
