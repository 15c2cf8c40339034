// States as JSON.
#include "htn/worldstate/json.h"

#include <gtest/gtest.h>

#include "fuzz/material.h"
#include "fuzz/targets.h"

namespace htn::test {
namespace {

constexpr const char* kKeysOfEveryType = R"(
enum Post { gate, tower }
key b: Bool  key i: Int  key f: Float  key v: Vector3  key e: EntityId  key t: Tag  key u: Uuid  key s: String
key p: Post  key road[Post, Post]: Bool  key name[EntityId]: String  key at[Int, Tag]: Vector3
)";

}  // namespace

bool FuzzJson(std::string_view input) {
  const WorldState blank(CachedDomain(kKeysOfEveryType)->schema());
  LoadJsonLines(input, blank).IgnoreError();
  WorldState state = blank;
  TagNames names;
  if (!LoadJson(input, state, {.names = &names}).ok()) {
    EXPECT_EQ(ToJson(state), ToJson(blank)) << "a refused text was applied in part";
    return false;
  }
  const std::string written = ToJson(state, &names);
  WorldState again = blank;
  EXPECT_EQ(LoadJson(written, again), absl::OkStatus());
  EXPECT_EQ(ToJson(again, &names), written);
  return true;
}

Strings JsonSeeds(int /*effort*/) {
  return {R"({"b": true, "i": -12, "f": 0.5e1, "v": [1.0, "inf", -3], "e": null, "t": {"crc": 419156592}})",
          R"({"u": "123e4567-e89b-12d3-a456-426614174000", "s": "a\n\u00e9\ud83d\ude00é", "p": "tower", "t": "x"})",
          R"({"road": [["gate", "tower", true]], "name": [[7, "a"], [8, "b"]], "at": [[-1, "x", [1, 2, 3]]]})"};
}

}  // namespace htn::test
