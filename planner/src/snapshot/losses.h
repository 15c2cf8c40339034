// What a load or a reload has found no place for so far.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <string>

#include "htn/planner/snapshot.h"
#include "snapshot/image.h"

namespace htn::engine {

class Losses {
 public:
  /// Every agent loses the same keys, so each is listed once.
  void AddKey(Name name) {
    if (listed_.emplace(name).second) keys_.push_back({Dropped::Kind::kKey, Copy(name), EntityId(), 0});
  }
  void Add(Dropped::Kind kind, Name name, EntityId entity, Token token = 0) {
    others_.push_back({kind, Copy(name), entity, token});
  }

  /// `Rewind` forgets what has been added since the mark, keys aside.
  std::size_t mark() const { return others_.size(); }
  void Rewind(std::size_t mark) { others_.resize(mark); }

  /// The keys stand first.
  DroppedList Take() && {
    keys_.insert(keys_.end(), std::move_iterator(others_.begin()), std::move_iterator(others_.end()));
    return std::move(keys_);
  }

 private:
  // No key or node has a longer name. A made-up snapshot could name a long one again with each byte.
  static std::string Copy(Name name) { return std::string(name.substr(0, 512)); }

  absl::flat_hash_set<std::string> listed_;
  DroppedList keys_;
  DroppedList others_;
};

}  // namespace htn::engine
