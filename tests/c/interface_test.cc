#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <cstring>
#include <span>
#include <thread>

#include "sample.h"

namespace htn::c_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class CInterfaceTest : public ::testing::Test {
 protected:
  void SetUp() override {
    const htn_options options = {nullptr, nullptr, nullptr, 0, 0, /*polled=*/1};
    Ok(htn_create(&options, &htn));
    domain = CompileText(kSample);
    const auto clear = [](htn_context*, const htn_call*, htn_value* result, void*) -> const char* {
      result->as.boolean = 1;
      return nullptr;
    };
    Ok(htn_bind_extern(htn, "Clear", clear, nullptr));
    Ok(htn_add_role(htn, domain, nullptr, &role));
    agent = Spawn(1);
  }
  void TearDown() override { Ok(htn_destroy(htn)); }

  void Ok(htn_status status) const { EXPECT_EQ(status, HTN_OK) << htn_error(htn); }
  void Refused(htn_status status, htn_status wanted, const std::string& cause) const {
    EXPECT_EQ(status, wanted) << cause;
    EXPECT_THAT(htn_error(htn), HasSubstr(cause));
  }
  htn_domain CompileText(const std::string& text) const {
    htn_domain compiled = 0;
    Ok(htn_compile(htn, "sample.htn", text.data(), text.size(), &compiled));
    return compiled;
  }
  htn_agent Spawn(htn_entity entity) const {
    const htn_agent_options options = {entity, nullptr, 0, 0, 0};
    htn_agent spawned = 0;
    Ok(htn_spawn(htn, role, &options, &spawned));
    return spawned;
  }
  htn_key Key(const char* name) const {
    htn_key key = 0;
    Ok(htn_find_key(htn, domain, name, &key));
    return key;
  }
  std::int64_t Int(htn_state state, const char* name) const {
    std::int64_t value = -1;
    Ok(htn_get_int(htn, state, Key(name), &value));
    return value;
  }

  std::vector<std::string> Poll() {
    static constexpr std::array kKinds = {"begin", "resume", "tick",    "abort", "event", "extern",
                                          "hook",  "change", "warning", "fault", "limit"};
    const htn_call* calls = nullptr;
    std::size_t count = 0;
    Ok(htn_poll(htn, &calls, &count));
    std::vector<std::string> lines;
    for (const htn_call& call : std::span(calls, count)) {
      if (call.kind == HTN_CALL_BEGIN) token = call.token;
      std::string& line = lines.emplace_back(absl::StrCat(kKinds[call.kind], " ", call.name));
      for (const htn_value& argument : std::span(call.arguments, call.argument_count)) {
        const char* text = argument.as.string.data;
        if (argument.type == HTN_TAG) Ok(htn_tag_text(htn, domain, argument.as.tag, &text));
        absl::StrAppend(&line, " ", text);
      }
    }
    return lines;
  }
  std::vector<std::string> Tick() {
    Ok(htn_tick(htn, 1000));
    return Poll();
  }

  htn_context* htn = nullptr;
  htn_domain domain = 0;
  htn_role role = 0;
  htn_agent agent = 0;
  htn_token token = 0;
};

TEST_F(CInterfaceTest, GivesDiagnosticsAsTextAndAsData) {
  htn_domain broken = 0;
  const std::string text = "key a: Int\nkey b: Itn";
  Refused(htn_compile(htn, "x.htn", text.data(), text.size(), &broken), HTN_ERROR_COMPILE, "x.htn:2:8: error");
  const htn_diagnostic* diagnostics = nullptr;
  std::size_t count = 0;
  Ok(htn_get_diagnostics(htn, &diagnostics, &count));
  ASSERT_EQ(count, 1);
  EXPECT_EQ(absl::StrCat(diagnostics->path, ":", diagnostics->line, ":", diagnostics->column), "x.htn:2:8");
  EXPECT_TRUE(diagnostics->is_error);
  Refused(htn_compile_file(htn, "no/such.htn", &broken), HTN_ERROR_COMPILE, "no/such.htn");
  EXPECT_EQ(broken, 0);
}

TEST_F(CInterfaceTest, ReadsImportsThroughTheLoader) {
  htn_options options{};
  options.loader = [](const char* path, htn_string* text, void*) -> htn_bool {
    *text = Text(std::string_view(path) == "ai/main.htn" ? "import \"keys.htn\"" : "key deep: Int").as.string;
    return 1;
  };
  htn_context* other = nullptr;
  htn_domain loaded = 0;
  htn_key key = 0;
  Ok(htn_create(&options, &other));
  Ok(htn_compile_file(other, "ai/main.htn", &loaded));
  Ok(htn_find_key(other, loaded, "deep", &key));
  Ok(htn_destroy(other));
}

TEST_F(CInterfaceTest, EveryTypeComesBackFromAnAgentAndFromAState) {
  htn_state state = 0;
  Ok(htn_create_state(htn, domain, &state));
  const std::vector<std::tuple<const char*, htn_value, std::size_t>> samples = {
      {"flag", {HTN_BOOL, {.boolean = 1}}, 1},         {"count", {HTN_INT, {.integer = INT64_MIN}}, 8},
      {"speed", {HTN_FLOAT, {.real = 0.5F}}, 4},       {"place", {HTN_VECTOR3, {.vector3 = {1, 2, 3}}}, 12},
      {"friend", {HTN_ENTITY, {.entity = 0}}, 8},      {"mood", TagValue("calm"), 4},
      {"id", {HTN_UUID, {.uuid = {{1, 2, 255}}}}, 16}, {"post", TagValue("tower"), 4}};
  for (const htn_state holder : {agent, state}) {
    htn_value got;
    for (const auto& [name, value, size] : samples) {
      Ok(htn_set(htn, holder, Key(name), nullptr, 0, &value));
      Ok(htn_get(htn, holder, Key(name), nullptr, 0, &got));
      EXPECT_TRUE(got.type == value.type && std::memcmp(&got.as, &value.as, size) == 0) << name;
    }
    const htn_value motto = Text({"a\0b", 3});
    Ok(htn_set(htn, holder, Key("motto"), nullptr, 0, &motto));
    Ok(htn_get(htn, holder, Key("motto"), nullptr, 0, &got));
    EXPECT_EQ(std::string(got.as.string.data, got.as.string.size), std::string("a\0b", 3));
    htn_vector3 place{};
    Ok(htn_set_vector3(htn, holder, Key("place"), {4, 5, 6}));
    Ok(htn_get_vector3(htn, holder, Key("place"), &place));
    EXPECT_EQ(place.z, 6);
  }
}

TEST_F(CInterfaceTest, NamesEachMistakeAndWritesNothing) {
  std::uint64_t before = 0;
  Ok(htn_get_revision(htn, agent, &before));
  EXPECT_EQ(htn_set_int(nullptr, agent, Key("count"), 1), HTN_ERROR_NULL);
  Refused(htn_get_int(htn, agent, Key("count"), nullptr), HTN_ERROR_NULL, "htn_get_int: 'value' is null");
  Refused(htn_set_int(htn, 0, Key("count"), 1), HTN_ERROR_HANDLE, "got the null handle");
  Refused(htn_set_int(htn, Key("count"), agent, 1), HTN_ERROR_HANDLE, "expected a state, got the handle of a key");
  Refused(htn_set_int(htn, agent, Key("speed"), 1), HTN_ERROR_TYPE, "key 'speed': expected Float, got the Int 1");
  Refused(htn_set_float(htn, agent, Key("speed"), NAN), HTN_ERROR_TYPE, "NaN");
  Refused(htn_set_float(htn, agent, Key("range"), 1), HTN_ERROR_TYPE, "is 2, not 0");
  Refused(htn_set_tag(htn, agent, Key("post"), htn_tag_of("halt")), HTN_ERROR_TYPE, "not a member of Post");
  Refused(htn_set_int(htn, agent, Key("now"), 1), HTN_ERROR_ARGUMENT, "clock");
  std::uint64_t after = 0;
  Ok(htn_get_revision(htn, agent, &after));
  EXPECT_EQ(after, before);
  Ok(htn_despawn(htn, agent));
  EXPECT_NE(Spawn(1), agent);
  Refused(htn_set_int(htn, agent, Key("count"), 1), HTN_ERROR_HANDLE, "the handle of an agent is stale");
}

TEST_F(CInterfaceTest, ABatchIsWrittenWholeOrNotAtAll) {
  std::array<htn_state, 3> agents = {agent, Spawn(2), Spawn(3)};
  const htn_batch batch = {Key("count"), HTN_INT, 0, agents.size(), agents.data(), nullptr};
  Ok(htn_set_batch(htn, &batch, std::array<std::int64_t, 3>{4, 5, 6}.data()));
  std::array<std::int64_t, 3> counts{};
  Ok(htn_get_batch(htn, &batch, counts.data()));
  EXPECT_THAT(counts, ElementsAre(4, 5, 6));
  Ok(htn_despawn(htn, agents[2]));
  Refused(htn_set_batch(htn, &batch, std::array<std::int64_t, 3>{}.data()), HTN_ERROR_HANDLE, "at [2] of the batch");
  EXPECT_EQ(Int(agent, "count"), 4);

  agents.fill(agent);
  const std::array<htn_value, 4> indexes = {
      {{HTN_ENTITY, {.entity = 9}}, TagValue("gate"), {HTN_ENTITY, {.entity = 8}}, TagValue("tower")}};
  const htn_batch rows = {Key("range"), HTN_FLOAT, 2, 2, agents.data(), indexes.data()};
  Ok(htn_set_batch(htn, &rows, std::array{1.5F, 2.5F}.data()));
  const htn_value* values = nullptr;
  std::size_t count = 0;
  Ok(htn_get_rows(htn, agent, Key("range"), &values, &count));
  ASSERT_EQ(count, 2);
  EXPECT_TRUE(values[0].as.entity == 8 && values[2].as.real == 2.5F && values[4].as.tag == htn_tag_of("gate"));
}

TEST_F(CInterfaceTest, PlansFromAState) {
  htn_state state = 0;
  htn_plan plan{};
  Ok(htn_create_state(htn, domain, &state));
  Ok(htn_set_bool(htn, state, Key("flag"), 2));
  Ok(htn_search(htn, state, nullptr, nullptr, 0, &plan));
  ASSERT_TRUE(plan.found && plan.count == 2);
  EXPECT_STREQ(plan.steps[1].name, "Shout");
  const htn_value gate = TagValue("gate");
  Ok(htn_search(htn, agent, "Visit", &gate, 1, &plan));
  EXPECT_EQ(plan.steps[0].arguments[0].as.tag, gate.as.tag);
  Ok(htn_set_int(htn, agent, Key("count"), 99));
  Refused(htn_search(htn, agent, nullptr, nullptr, 0, &plan), HTN_ERROR_SEARCH, "sample.htn:");
}

TEST_F(CInterfaceTest, APlanOutlastsItsStateAndDomain) {
  const std::string source = R"(key line: String = "a line that is too long to lie inline"
    action Say(text: String, times: Int) { }  action Bow { }  root task T { method m { Say(line, 2), Bow, Say("", 3) } })";
  htn_domain brief = 0;
  htn_state state = 0;
  htn_plan plan{};
  Ok(htn_compile(htn, "brief.htn", source.data(), source.size(), &brief));
  Ok(htn_create_state(htn, brief, &state));
  Ok(htn_search(htn, state, nullptr, nullptr, 0, &plan));
  Ok(htn_release(htn, state));
  Ok(htn_release(htn, brief));
  ASSERT_EQ(plan.count, 3U);
  EXPECT_STREQ(plan.steps[0].arguments[0].as.string.data, "a line that is too long to lie inline");
  EXPECT_STREQ(plan.steps[1].name, "Bow");
  EXPECT_EQ(plan.steps[1].argument_count, 0U);
  EXPECT_STREQ(plan.steps[2].arguments[0].as.string.data, "");
  EXPECT_EQ(plan.steps[2].arguments[1].as.integer, 3);
}

TEST_F(CInterfaceTest, QueuesBeginsAbortsEventsChangesAndWarnings) {
  EXPECT_THAT(Tick(), ElementsAre("change Nerves  Calm", "begin Rest"));
  const htn_token stale = token;
  const htn_value motto = Text("on my way");
  Ok(htn_set(htn, agent, Key("motto"), nullptr, 0, &motto));
  Ok(htn_set_bool(htn, agent, Key("flag"), 1));
  EXPECT_THAT(Tick(), ElementsAre("abort Rest", "begin Walk tower on my way"));
  Ok(htn_complete(htn, agent, stale, 0));
  EXPECT_THAT(Tick(), ElementsAre(HasSubstr("stale")));
  std::thread([&] { htn_post_complete(htn, agent, token, 1); }).join();
  Ok(htn_tick(htn, 0));  // The effect on a shared key lands as this one ends.
  EXPECT_THAT(Tick(), ElementsAre("event Bark halt", "begin Walk tower on my way"));
  htn_state group = 0;
  Ok(htn_shared_state(htn, role, 0, &group));
  EXPECT_EQ(Int(group, "alarm"), 1);
}

TEST_F(CInterfaceTest, CallbacksRunInTheWorkCycleAndCannotPullTheContextAway) {
  std::string trace;
  const auto note = [](htn_context*, const htn_call* call, void* user) {
    absl::StrAppend(static_cast<std::string*>(user), "hook ",
                    call->argument_count == 0 ? 0 : call->arguments[0].as.integer, ", ");
  };
  const auto rest = [](htn_context* context, const htn_call* call, void* user) -> htn_outcome {
    absl::StrAppend(static_cast<std::string*>(user), "call ", call->kind, ", ");
    EXPECT_EQ(htn_destroy(context), HTN_ERROR_CALLBACK);
    EXPECT_EQ(htn_tick(context, 0), HTN_ERROR_CALLBACK);
    if (call->kind == HTN_CALL_TICK) htn_despawn(context, call->agent);
    return HTN_RUNNING;
  };
  Ok(htn_bind_operator(htn, "Rest", rest, 1, &trace));
  Ok(htn_reload(htn, role, domain));
  Ok(htn_add_sensor(htn, 0, note, &trace));
  Ok(htn_add_motion_controller(htn, note, &trace));
  Tick();
  Tick();
  EXPECT_EQ(trace, "hook 0, call 0, hook 1000, hook 0, call 2, hook 1000, call 3, ");
  Refused(htn_find_agent(htn, 1, &agent), HTN_ERROR_NAME, "#1 has no agent");
}

TEST_F(CInterfaceTest, AnExternReadsTheSearchedStateAndItsErrorIsAFault) {
  htn_key flag = Key("flag");
  const auto ask = [](htn_context* context, const htn_call* call, htn_value* result, void* key) -> const char* {
    EXPECT_EQ(htn_get_bool(context, call->state, *static_cast<htn_key*>(key), &result->as.boolean), HTN_OK);
    EXPECT_EQ(result->as.boolean, 1);
    EXPECT_EQ(htn_set_bool(context, call->state, *static_cast<htn_key*>(key), 0), HTN_ERROR_CALLBACK);
    return "no navigation mesh";
  };
  Ok(htn_bind_extern(htn, "Clear", ask, &flag));
  Ok(htn_reload(htn, role, domain));
  Ok(htn_set_bool(htn, agent, flag, 1));
  EXPECT_THAT(Tick(), ::testing::Contains(HasSubstr("no navigation mesh")));
}

TEST_F(CInterfaceTest, AMonthOldClockIsExactAlsoThroughASnapshot) {
  constexpr std::int64_t kMonth = 30LL * 86'400'000'000;
  Ok(htn_despawn(htn, agent));
  domain = CompileText("event Ring  always cooldown 3us { Ring }");
  Ok(htn_add_role(htn, domain, "clock", &role));
  agent = Spawn(1);
  Ok(htn_tick(htn, kMonth));
  EXPECT_THAT(Poll(), ElementsAre("event Ring"));
  const void* bytes = nullptr;
  std::size_t size = 0;
  Ok(htn_save(htn, &bytes, &size));
  Ok(htn_load(htn, bytes, size, nullptr, nullptr));
  Ok(htn_tick(htn, 2));
  EXPECT_THAT(Poll(), IsEmpty());
  Ok(htn_tick(htn, 1));
  EXPECT_THAT(Poll(), ElementsAre("event Ring"));
  EXPECT_EQ(Int(agent, "now"), kMonth + 3);
}

TEST_F(CInterfaceTest, HandlesOutlastASnapshotAndAReload) {
  const htn_key count = Key("count");
  const htn_key mood = Key("mood");
  Ok(htn_set_int(htn, agent, count, 7));
  Tick();
  const void* bytes = nullptr;
  std::size_t size = 0;
  Ok(htn_save(htn, &bytes, &size));
  EXPECT_EQ(htn_load(htn, bytes, size - 1, nullptr, nullptr), HTN_ERROR_ARGUMENT);
  EXPECT_THAT(Poll(), IsEmpty());
  Ok(htn_load(htn, bytes, size, nullptr, nullptr));
  EXPECT_THAT(Poll(), ElementsAre("abort Rest", "resume Rest"));

  Ok(htn_reload(
      htn, role,
      CompileText(absl::StrReplaceAll(kSample, {{"key mood: Tag", ""}, {"key flag", "key first: Int  key flag"}}))));
  const htn_dropped* dropped = nullptr;
  Ok(htn_get_dropped(htn, &dropped, &size));
  ASSERT_EQ(size, 1);
  EXPECT_STREQ(dropped->name, "mood");
  EXPECT_EQ(Int(agent, "count"), 7);
  Refused(htn_set_tag(htn, agent, mood, 0), HTN_ERROR_NAME, "no key 'mood'");
  EXPECT_THAT(Tick(), IsEmpty());
}

}  // namespace
}  // namespace htn::c_test
