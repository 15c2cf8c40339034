// Domains of any size, each of which leans on one feature that the workloads lack.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace htn::bench {

/// In both texts, a line that begins with `*` is written once for each number below the size. `$0` is that number, `$1`
/// a 64-bit id for it, `$2` the next number, `$3` a far one, and `$4` the size.
struct Feature {
  std::string_view name;
  std::int64_t small_size;
  std::string_view domain;  ///< It reads the key `news`, which the host sets to 0, 1, 2 and so on.
  std::string_view state = {};
  bool counts_agents = false;  ///< The size is also the number of agents.

  /// Adds the Int keys `news` and `noise`, the operator `Act`, and the actions `Do(Int)` and `Use(EntityId)`.
  std::string SourceAt(int size) const;
  std::string JsonAt(int size) const;
};

std::span<const Feature> Features();

/// Far apart and in no order, as an engine's are.
std::uint64_t SparseId(std::uint64_t number);

}  // namespace htn::bench
