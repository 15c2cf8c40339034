// One group's shared keys, as one role's domain lays them out.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "htn/planner/service.h"

namespace htn::engine {

class ServiceCore;

class SharedKeys final : public WorldState {
 public:
  SharedKeys(ServiceCore& core, const Domain& domain, std::uint32_t own_number, std::uint32_t role_number,
             GroupId group_id);
  SharedKeys(const SharedKeys&) = delete;
  SharedKeys& operator=(const SharedKeys&) = delete;

  /// A search simulates in place, so each lane has its own copy if the domain writes shared keys.
  Storage& ForLane(std::uint32_t lane);

  /// Makes a write, and notes it as news. True if it is the first news since `ForgetNews`.
  bool Change(const Entry& entry);
  void ForgetNews();

  /// After values were stored behind its back.
  void DropCopies();
  void SetRevision(std::uint64_t revision) { revision_ = revision; }

  const std::uint32_t number;
  const std::uint32_t role;
  const GroupId group;
  bool has_news = false;

  /// By key, each entry that changed, if a step might expect it: the indexes and a cell.
  std::map<std::uint32_t, std::vector<Word>> changed_entries;

 private:
  static const Hooks kHooks;

  ServiceCore& core_;
  const program::Program& program_;
  std::vector<std::unique_ptr<Storage>> copies_;
};

}  // namespace htn::engine
