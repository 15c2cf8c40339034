#include "htn/worldstate/json.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <limits>

#include "support/arbitrary_value.h"

namespace htn {
namespace {

using enum ValueType;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// The value as it is written back, or the reason for refusing it.
std::string RereadJson(std::string_view text, ValueType type) {
  TagNames names;
  const absl::StatusOr<Value> value = FromJson(text, type, {.names = &names});
  return value.ok() ? ToJson(*value, &names) : std::string(value.status().message());
}

RC_GTEST_PROP(JsonValueTest, EveryValueRoundTrips, ()) {
  for (int i = 0; i < 20; ++i) {
    const Value value = *test::ArbitraryValue();
    const absl::StatusOr<Value> read = FromJson(ToJson(value), TypeOf(value));
    RC_ASSERT(read.ok());
    RC_ASSERT(test::Identical(*read, value));
  }
}

TEST(JsonValueTest, WritesWhatJsonHasNoFormFor) {
  EXPECT_EQ(ToJson(Vector3{1, -0.0F, -std::numeric_limits<float>::infinity()}), R"([1.0, -0.0, "-inf"])");
  EXPECT_EQ(ToJson(EntityId{}), "null");
  EXPECT_EQ(ToJson(Tag("My string")), R"({"crc": 419156592})");
}

TEST(JsonValueTest, ReadsNumbersExactly) {
  EXPECT_EQ(RereadJson("-0", kFloat), "-0.0");
  EXPECT_EQ(RereadJson("1.00000005960464477539062500001", kFloat), "1.0000001");
  EXPECT_EQ(RereadJson("9007199791611905", kFloat), RereadJson("9007200328482816", kFloat));
  EXPECT_EQ(RereadJson("30.00", kInt), "30");
  EXPECT_EQ(RereadJson("9007199254740993", kInt), "9007199254740993");
  EXPECT_EQ(RereadJson(R"("Re\u006coad")", kTag), R"("Reload")");
}

TEST(JsonValueTest, RefusesWhatDoesNotFit) {
  EXPECT_EQ(RereadJson("9223372036854775808", kInt), "json:1:1: 9223372036854775808 is out of range for an Int");
  EXPECT_EQ(RereadJson("2.5", kInt), "json:1:1: expected an Int, got 2.5");
  EXPECT_EQ(RereadJson(R"( "true")", kBool), R"(json:1:2: expected a Bool (true or false), got "true")");
  EXPECT_THAT(RereadJson("1e39", kFloat), HasSubstr("does not fit in a Float"));
  EXPECT_THAT(RereadJson("1e999", kFloat), HasSubstr("too large"));
  EXPECT_THAT(RereadJson(R"("nan")", kFloat), HasSubstr("expected a Float"));
  EXPECT_THAT(RereadJson("-1", kEntityId), HasSubstr("expected an EntityId"));
  EXPECT_THAT(RereadJson("7", kTag), HasSubstr("expected a Tag"));
  EXPECT_THAT(RereadJson(R"({"crc": 4294967296})", kTag), HasSubstr("out of range"));
  EXPECT_THAT(RereadJson("[1, 2]", kVector3), StartsWith("json:1:6: expected three numbers"));
  EXPECT_THAT(RereadJson("[1, 2, 3, 4]", kVector3), StartsWith("json:1:11: expected ']'"));
  EXPECT_THAT(RereadJson(R"("6ba7")", kUuid), HasSubstr("expected a Uuid"));
}

class JsonStateTest : public ::testing::Test {
 protected:
  static constexpr Type kPost{kTag, 0};

  // The reason for refusing `text`, which must then have changed nothing.
  std::string Refusal(std::string_view text) {
    const absl::Status status = LoadJson(text, state_, {.path = "s.json"});
    EXPECT_EQ(state_.revision(), 0) << text;
    return std::string(status.message());
  }

  std::shared_ptr<const Schema> schema_ =
      std::make_shared<Schema>(std::vector<EnumDeclaration>{{"Post", {"gate", "tower"}}},
                               std::vector<KeyDeclaration>{{"ammo", {kInt}, {}, std::int64_t{2}},
                                                           {"mood", {kTag}, {}, Tag()},
                                                           {"road", {kBool}, {kPost, kPost}, false},
                                                           {"name", {kString}, {{kEntityId}}, std::string()}});
  WorldState state_{schema_};
};

TEST_F(JsonStateTest, RoundTrips) {
  const std::string text =
      R"({"ammo": 3, "mood": "Calm", "road": [["gate", "tower", true]], "name": [[0, "é"], [null, "nobody"]]})";
  TagNames names;
  ASSERT_EQ(LoadJson(text, state_, {.names = &names}), absl::OkStatus());
  EXPECT_EQ(state_.Get("road", {Tag("gate"), Tag("tower")}), Value(true));
  EXPECT_EQ(ToJson(state_, &names), text);
}

TEST_F(JsonStateTest, ReplacesTheKeysThatItNamesAndKeepsTheOthers) {
  ASSERT_EQ(LoadJson(R"({"ammo": 3, "name": [[1, "a"]]})", state_), absl::OkStatus());
  ASSERT_EQ(LoadJson("\xef\xbb\xbf{\r\n\"name\": [[2, \"b\"]]\r\n}\r\n", state_), absl::OkStatus());
  EXPECT_EQ(ToJson(state_), R"({"ammo": 3, "mood": "", "road": [], "name": [[2, "b"]]})");
}

TEST_F(JsonStateTest, NamesThePlaceTheKeyAndTheCause) {
  EXPECT_EQ(Refusal("{\"mood\": \"é\",\n \"name\": [[1, \"é\"], [2, 3]]}"),
            "s.json:2:25: key 'name': expected a String, got 3");
  EXPECT_EQ(Refusal("{\r\n\r \"ammo\": true}"), "s.json:3:10: key 'ammo': expected an Int, got true");
  EXPECT_EQ(Refusal(R"({"amo": 1})"), "s.json:1:2: no key 'amo' is declared; did you mean 'ammo'?");
  EXPECT_EQ(Refusal(R"({"ammo": 1, "ammo": 1})"), "s.json:1:13: key 'ammo' is given twice");
  EXPECT_EQ(Refusal(R"({"road": [["gate", "towre", true]]})"),
            R"(s.json:1:20: key 'road': "towre" is not a member of Post; did you mean 'tower'?)");
  EXPECT_EQ(Refusal(R"({"road": [["gate", "tower"]]})"),
            "s.json:1:11: key 'road': too few values for a row [Post, Post, Bool]");
  EXPECT_EQ(Refusal(R"({"name": {"1": "a"}})"),
            "s.json:1:10: key 'name': expected a list of rows [EntityId, String], got an object");
  EXPECT_EQ(Refusal(R"({"name": [[1, "a"], [1, "b"]]})"),
            "s.json:1:21: key 'name': an earlier row has the same indexes");
}

TEST_F(JsonStateTest, RefusesBrokenSyntax) {
  EXPECT_THAT(Refusal(R"({"ammo": 1,})"), StartsWith("s.json:1:11: this is not valid JSON: no comma"));
  EXPECT_THAT(Refusal(R"({"ammo": 1} {})"), StartsWith("s.json:1:13: this is not valid JSON"));
  EXPECT_THAT(Refusal(std::string_view("{}\0{", 4)), StartsWith("s.json:1:3: this is not valid JSON"));
  EXPECT_THAT(Refusal("{\"mood\": \"\xff\"}"), HasSubstr("byte 0xFF is not valid UTF-8"));
  EXPECT_THAT(Refusal(R"({"road": )" + std::string(1'000'000, '[')), StartsWith("s.json:1:12: key 'road': expected"));
}

TEST_F(JsonStateTest, RefusesTextThatIsCutOffAnywhere) {
  const std::string text = R"({"ammo": -31, "mood": "a\"\u00e9", "road": [["gate", "tower", true]]})";
  for (std::size_t length = 0; length < text.size(); ++length) {
    EXPECT_THAT(Refusal(text.substr(0, length)), HasSubstr("cut off")) << length;
  }
}

TEST_F(JsonStateTest, EachLineStartsFromTheBase) {
  const auto lines = LoadJsonLines("\xef\xbb\xbf{\"ammo\": 5}\r\n \r\n\n{}", state_);
  ASSERT_EQ(lines.status(), absl::OkStatus());
  ASSERT_EQ(lines->size(), 2);
  EXPECT_EQ((*lines)[0].state.Get("ammo"), Value(std::int64_t{5}));
  EXPECT_EQ((*lines)[1].state.Get("ammo"), Value(std::int64_t{2}));
  EXPECT_EQ((*lines)[1].offset, 20);
}

TEST_F(JsonStateTest, ABadLineIsPlacedInTheWholeFile) {
  JsonError error;
  const auto lines = LoadJsonLines("{}\n\n{\"ammo\": true}\n", state_, {.path = "s.jsonl", .error = &error});
  EXPECT_EQ(lines.status().message(), "s.jsonl:3:10: key 'ammo': expected an Int, got true");
  EXPECT_THAT(error, ::testing::FieldsAre(13, 17, "key 'ammo': expected an Int, got true"));
}

}  // namespace
}  // namespace htn
