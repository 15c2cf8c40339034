#include "htn/operators/registry.h"

namespace htn {

OperatorBinding& Registry::BindOperator(const std::string& name, const std::shared_ptr<Operator>& implementation) {
  return BindOperator(name, [implementation](Call& call,
                                             const Arguments& values) { return implementation->Begin(call, values); })
      .OnTick([implementation](Call& call) { return implementation->Tick(call); })
      .OnAbort([implementation](Call& call) { implementation->Abort(call); })
      .OnResume([implementation](Call& call, const Arguments& values) { return implementation->Resume(call, values); });
}

}  // namespace htn
