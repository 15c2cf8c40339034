// Helpers for the front end's tests.
#pragma once

#include <map>
#include <string>

#include "compiler/analysis.h"

namespace htn {

/// All of a model but its spans and files, as text.
std::string Dump(const model::Model& model);

/// As nested calls: `less(health, 0.5)`. A variable is `$` and its number.
std::string Dump(const model::Model& model, const model::Expr& expr);
std::string Dump(const model::Model& model, const model::Node& node);

/// Analyses `text` as main.htn, among these other files.
Analysis AnalyseText(std::string text, const std::map<std::string, std::string>& files = {});

std::string Report(const Analysis& analysis);

}  // namespace htn
