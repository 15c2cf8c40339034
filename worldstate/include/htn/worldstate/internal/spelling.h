// Suggestions for misspelt names.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace htn {

/// "; did you mean 'health'?" for the candidate nearest to `name`, the first of equals. Empty if none is near enough
/// to be a slip of the keyboard. Case is ignored, and `ammo` also finds `Guard.Ammo`.
std::string DidYouMean(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace htn
