// A host's own books of one agent's operators, which show a begin with no ending or with two.
#pragma once

#include <algorithm>
#include <vector>

#include "htn/operators/operator.h"

namespace htn::test {

/// Each function that changes it is false, and changes nothing, where the contract has been broken.
class Ledger {
 public:
  using Tokens = std::vector<Token>;

  bool Begin(Token token) {
    if (token <= latest_) return false;
    open_.push_back(latest_ = token);
    return true;
  }

  bool End(Token token) {
    if (!IsOpen(token)) return false;
    open_.erase(std::ranges::find(open_, token));
    last_ended_ = token;
    return true;
  }

  bool IsOpen(Token token) const { return std::ranges::find(open_, token) != open_.end(); }

  /// In the order in which they began.
  const Tokens& open() const { return open_; }
  Token last_ended() const { return last_ended_; }

 private:
  Tokens open_;
  Token latest_ = 0;
  Token last_ended_ = 0;
};

}  // namespace htn::test
