// The compiler's last stage.
#pragma once

#include <memory>
#include <vector>

#include "htn/domain/internal/note.h"
#include "htn/domain/model/model.h"

namespace htn {

class Domain;

/// Turns a model that has no errors into bytecode. Null, with the cause added to `diagnostics`, if it passes a limit
/// of size.
std::shared_ptr<const Domain> Generate(model::Model model, std::vector<Diagnostic>& diagnostics);

/// The same domain with the same schema, whose code tells `listener` what it does. That must outlive it, and one thread
/// at a time may use it. Null if the added code passes a limit of size.
std::shared_ptr<const Domain> GenerateTraced(const Domain& domain, program::Listener& listener);

}  // namespace htn
