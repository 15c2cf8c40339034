// Values and states as JSON. Link htn::json.
#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "htn/worldstate/text.h"
#include "htn/worldstate/world_state.h"

namespace htn {

/// What is wrong with some JSON, and the bytes at fault.
struct JsonError {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string message;
};

/// A read that fails gives the status `path:line:column: cause`.
struct JsonOptions {
  std::string path = "json";
  TagNames* names = nullptr;   ///< Receives the spelling of each tag read, even if the read fails later.
  JsonError* error = nullptr;  ///< Receives a failure in parts, for a caller that shows it in its own way.
};

/// `true`, `12`, `0.5`, `[1.0, 2.0, 3.0]`; an EntityId is `42` or `null`; a Tag, Uuid or String is a string. An
/// infinite Float is `"inf"` or `"-inf"`, and a tag that `names` lacks is `{"crc": 419156592}`. `FromJson` reads every
/// value back exactly, except a NaN and a String that is not UTF-8.
std::string ToJson(const Value& value, const TagNames* names = nullptr);

/// Refuses a number that is out of range, and an Int with a fraction or an exponent.
absl::StatusOr<Value> FromJson(std::string_view text, ValueType type, const JsonOptions& options = {});

/// One line that holds an object with every key, in declared order. An indexed key is a list of rows, indexes first:
/// `{"ammo": 3, "road": [["gate", "tower", true]]}`. `names` spells tags that the domain lacks.
std::string ToJson(const WorldState& state, const TagNames* names = nullptr);

/// Writes the keys of such an object to `state`; an indexed key's rows replace those it had, and other keys stay. If
/// anything is wrong with the text, which includes a key or row given twice, nothing is written.
absl::Status LoadJson(std::string_view text, WorldState& state, const JsonOptions& options = {});

struct JsonLine {
  WorldState state;
  std::size_t offset = 0;  ///< Where its object begins in the text.
};

/// For each object, a copy of `base` with it loaded. The objects follow one another, usually one on each line, or stand
/// in a list.
absl::StatusOr<std::vector<JsonLine>> LoadJsonLines(std::string_view text, const WorldState& base,
                                                    const JsonOptions& options = {});

}  // namespace htn
