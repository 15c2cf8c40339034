// From an image to an agent. The image may be of another domain, or made up, so every name and value is checked.
#pragma once

#include <optional>

#include "snapshot/transfer.h"

namespace htn::engine {

class Restorer {
 public:
  Restorer(AgentRecord& agent, bool same_domain, Losses& dropped)
      : agent_(agent),
        runtime_(agent.runtime()),
        domain_(agent.domain()),
        program_(domain_.program()),
        schema_(agent.schema()),
        same_domain_(same_domain),
        dropped_(dropped) {}

  Restoration Run(const AgentImage& image);

 private:
  // restore.cc
  void RestoreRests(std::span<const RestImage> images, Rests& rests) const;
  void RestoreMemories(const AgentImage& image);
  void RestoreAlways(const NodeImage& image);
  void SetKeys(const Names& names, Word* bits) const;
  std::vector<std::uint32_t> FindActions(const Names& names) const;
  bool Pack(std::span<const Value> values, std::span<const Type> types, Word* out);
  void Drop(Dropped::Kind kind, Name name, Token token = 0);

  // restore_plan.cc

  /// False if the step or an open method is lost.
  bool RestoreRunner(const RunnerImage& image, Runner& runner, std::uint32_t root);
  bool RestoreStep(const NodeImage& image, Runner& runner);
  bool RestoreItems(std::span<const ItemImage> items, Runner& runner, std::uint32_t root);
  std::optional<std::uint32_t> FindSite(std::uint32_t method, std::uint32_t first, const ItemImage& item) const;
  std::optional<std::uint32_t> RestoreMethod(const MethodImage& image, std::uint32_t task, Word* frame);
  bool RestoreArguments(const ItemImage& item, const program::Site& site, Word* frame);
  bool RestoreOpenMethods(const RunnerImage& image, Runner& runner);
  void RestoreDeliberation(const DeliberationImage& image, Runner& runner);

  // restore_nodes.cc

  /// Puts back a whole body, or nothing of it.
  bool RestoreBody(const NodeImage& image, NodeAt at);
  bool RestoreNode(const NodeImage& image, NodeAt at);
  bool RestoreProgress(const NodeImage& image, const program::NodeCode& node, Word* frame);
  bool RestoreChildren(const NodeImage& image, const program::NodeCode& node, NodeAt at);
  bool RestoreOperator(const NodeImage& image, const program::NodeCode& node, Word* frame);
  bool RestoreMachine(const NodeImage& image, const program::NodeCode& node, Word* frame);
  bool RestoreTask(const NodeImage& image, const program::NodeCode& node, Word* frame);
  std::optional<std::uint32_t> FindChild(const program::NodeCode& node, Name label) const;
  void DropOperators(const NodeImage& image);

  AgentRecord& agent_;
  const Runtime& runtime_;
  const Domain& domain_;
  const program::Program& program_;
  const Schema& schema_;
  bool same_domain_;
  Losses& dropped_;
  Restoration result_;
};

}  // namespace htn::engine
