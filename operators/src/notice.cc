#include "htn/operators/notice.h"

#include <absl/strings/str_cat.h>

#include "htn/worldstate/text.h"

namespace htn {

std::string Notice::ToString(bool colour) const {
  Problem named = problem;
  if (entity != EntityId()) named.message = absl::StrCat("agent ", ToText(entity), ": ", problem.message);
  return Render(named, domain, colour);
}

}  // namespace htn
