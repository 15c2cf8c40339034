// A compiled domain.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "htn/domain/internal/program.h"
#include "htn/domain/model/model.h"
#include "htn/worldstate/schema.h"

namespace htn {

/// Never changes, so any number of agents and threads may share one. Always held by a `shared_ptr`.
class Domain : public std::enable_shared_from_this<Domain> {
 public:
  /// For the compiler: `program` points into `model`, whose lists keep their addresses when it is moved.
  Domain(model::Model model, std::shared_ptr<const Schema> schema, program::Program program);
  Domain(const Domain&) = delete;
  Domain& operator=(const Domain&) = delete;

  /// Its keys. `WorldState state(domain->schema())` makes a state.
  const std::shared_ptr<const Schema>& schema() const { return schema_; }

  /// Its declarations, with their names and places.
  const model::Model& model() const { return model_; }

  /// Places in the model's lists. Empty if nothing has the name.
  std::optional<std::uint32_t> FindTask(std::string_view name) const;
  std::optional<std::uint32_t> FindAction(std::string_view name) const;

  /// A node's path starts at its behaviour, its action or `always`, and names each node on the way by its keyword or
  /// by what it calls, with `#2` for the second of that name: `Watch/selector/sequence#2/Light`.
  std::optional<std::uint32_t> FindNode(std::string_view path) const;
  /// The path of a node that `FindNode` gave.
  std::string PathOf(std::uint32_t node) const;

  // The rest of this file is for the engine.

  const program::Program& program() const { return program_; }
  std::optional<std::uint32_t> FindNode(Word identity) const;

 private:
  model::Model model_;
  std::shared_ptr<const Schema> schema_;
  program::Program program_;
  absl::flat_hash_map<std::string_view, std::uint32_t> tasks_;
  absl::flat_hash_map<std::string_view, std::uint32_t> actions_;
  absl::flat_hash_map<Word, std::uint32_t> nodes_;
};

/// Where one of the program's sites is written.
Span SpanOfSite(const Domain& domain, std::uint32_t id);

/// Extends a hash by a name. The same on every build.
Word HashName(Word hash, std::string_view name);

}  // namespace htn
