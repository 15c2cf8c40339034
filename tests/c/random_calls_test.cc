// Calls the whole interface in random orders, also from inside its callbacks, with good and bad arguments.
#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <map>
#include <random>
#include <ranges>
#include <set>
#include <span>

#include "sample.h"

namespace htn::c_test {
namespace {

// The names of functions, without their prefix.
struct Reached {
  std::set<std::string> worked;
  std::set<std::string> refused;
  std::set<std::string> from_callbacks;
  std::set<htn_status> codes;
};

class RandomHost {
 public:
  RandomHost(std::uint64_t seed, Reached& reached) : random_(seed), reached_(reached) {
    const htn_options options = {Meddle, Serve, this, Pick<std::uint64_t>({0, 0, 4}), 2, /*polled=*/1};
    htn_create(&options, &htn_);
    htn_bind_operator(htn_, "Walk", Operate, 1, this);
    htn_bind_operator(htn_, "Rest", Operate, Below(2), this);
    htn_bind_extern(htn_, "Clear", Answer, this);
    if (Below(2) == 0) htn_bind_event(htn_, "Bark", Meddle, this);
    if (Below(3) == 0) htn_add_sensor(htn_, 1500, Meddle, this);
    if (Below(3) == 0) htn_set_route_hook(htn_, Meddle, this);
    if (Below(3) == 0) htn_add_motion_controller(htn_, Meddle, this);
    htn_compile(htn_, "sample.htn", kSample.data(), kSample.size(), &domains_.emplace_back());
    htn_add_role(htn_, domains_[0], nullptr, &roles_.emplace_back());
    for (const char* name : kKeys) htn_find_key(htn_, domains_[0], name, &keys_.emplace_back());
  }

  void Run(int calls) {
    for (int i = 0; i < calls; ++i) Act();
    EXPECT_EQ(htn_destroy(htn_), HTN_OK);
    EXPECT_THAT(running_, ::testing::IsEmpty()) << "these operators never ended";
  }

 private:
  static constexpr std::array kKeys = {"flag", "flag",  "count", "speed", "place", "friend", "mood",  "id",
                                       "post", "range", "alarm", "motto", "now",   "roll",   "Nerves"};

  std::size_t Below(std::size_t limit) { return random_() % limit; }
  template <class T>
  T Pick(const std::vector<T>& items) {
    return items.empty() ? T() : items[Below(items.size())];
  }
  template <class T>
  T* Mostly(T* pointer) {
    return Below(30) == 0 ? nullptr : pointer;
  }
  htn_context* Context() { return Mostly(htn_); }

  // Mostly a recent one of the right kind; else an old one, one of another kind, or any bits.
  htn_handle Handle(const std::vector<htn_handle>& kind) {
    if (Below(15) == 0)
      return Pick<htn_handle>({0, random_(), Pick(keys_), Pick(agents_), Pick(roles_), Pick(states_) + 1});
    return kind.size() > 6 && &kind != &keys_ ? kind[kind.size() - 1 - Below(6)] : Pick(kind);
  }
  htn_agent Agent() { return Handle(agents_); }
  htn_state State() { return Below(4) == 0 ? Handle(states_) : Agent(); }
  htn_key Key() { return Handle(keys_); }
  htn_status Keep(htn_status status, std::vector<htn_handle>& kind) const {
    if (status == HTN_OK) kind.push_back(made_);
    return status;
  }

  htn_value AnyValue(htn_type type) {
    switch (type) {
      case HTN_INT:
        return {type, {.integer = Pick<std::int64_t>({0, 3, 95, 99, -1, INT64_MAX})}};
      case HTN_FLOAT:
        return {type, {.real = Pick<float>({0, 1, INFINITY, NAN})}};
      case HTN_TAG:
        return TagValue(Pick<const char*>({"gate", "tower", "Calm", "nonsense", nullptr}));
      case HTN_STRING:
        return {type, {.string = {Mostly(kSample.data() + Below(100)), Below(400)}}};
      default:
        return {type, {.uuid = {{static_cast<std::uint8_t>(Below(3))}}}};
    }
  }
  htn_type AnyType() { return static_cast<htn_type>(Below(10)) - 1; }
  std::array<htn_value, 6> Indexes() {
    return {AnyValue(HTN_ENTITY), AnyValue(HTN_TAG),    AnyValue(HTN_ENTITY),
            AnyValue(HTN_TAG),    AnyValue(HTN_ENTITY), AnyValue(AnyType())};
  }

  // Of those that have one. Asking the others would replace the context's message.
  std::map<htn_state, std::uint64_t> Revisions(const auto& states) {
    std::map<htn_state, std::uint64_t> revisions;
    for (const htn_state state : states) {
      if (std::uint64_t revision = 0; htn_get_revision(htn_, state, &revision) == HTN_OK) revisions[state] = revision;
    }
    return revisions;
  }

  htn_status Batch(bool write) {
    const std::array states = {State(), State(), Agent()};
    const std::array indexes = Indexes();
    const htn_batch batch = {
        Key(), AnyType(), Pick<std::uint32_t>({0, 0, 0, 2}), Below(4), Mostly(states.data()), Mostly(indexes.data())};
    std::array<htn_string, 3> values{};
    if (batch.type == HTN_FLOAT) std::memcpy(&values, std::array{1.0F, 2.0F, NAN}.data(), 3 * sizeof(float));
    if (!write) return htn_get_batch(Context(), Mostly(&batch), Mostly(values.data()));
    const auto before = Revisions(states);
    const htn_status status = htn_set_batch(Context(), Mostly(&batch), Mostly(values.data()));
    EXPECT_TRUE(status == HTN_OK || Revisions(std::views::keys(before)) == before)
        << "half applied: " << htn_error(htn_);
    return status;
  }

  htn_status Compile() {
    const std::string text = absl::StrReplaceAll(
        kSample, {Pick<std::pair<absl::string_view, absl::string_view>>({{"mood: Tag", "mood: Int"},
                                                                         {"key id", "key other"},
                                                                         {"Idle", "Laze"},
                                                                         {"key flag", "key a: Int key flag"},
                                                                         {"{ gate,", "{ door, gate,"},
                                                                         {"}", ""}})});
    return Keep(htn_compile(Context(), Mostly("a.htn"), Mostly(text.data()), text.size(), Mostly(&made_)), domains_);
  }

  htn_status Complete(decltype(htn_complete) complete) {
    const auto [agent, token] =
        begun_.empty() ? Id() : begun_[begun_.size() - 1 - Below(std::min<std::size_t>(4, begun_.size()))];
    const htn_status status = complete(Context(), agent, token, Below(4) != 0);
    if (status == HTN_OK) running_.erase({agent, token});
    return status;
  }

  htn_status Load() {
    begun_.clear();  // A snapshot turns tokens back, so these could end operators that have yet to begin.
    std::string bytes = snapshot_;
    if (Below(2) == 0 && !bytes.empty()) bytes[Below(bytes.size())] ^= 1;
    return htn_load(Context(), Mostly(bytes.data()), bytes.size(), Below(2) == 0 ? DataOf : nullptr, this);
  }

  // Another context, to which this one's handles mean nothing.
  htn_status Create() {
    const htn_options options{};
    htn_context* other = nullptr;
    const htn_status status = htn_create(Below(2) == 0 ? &options : nullptr, Mostly(&other));
    if (status != HTN_OK) return status;
    EXPECT_EQ(htn_set_bool(other, State(), Key(), 1), HTN_ERROR_HANDLE);
    EXPECT_EQ(htn_destroy(other), HTN_OK);
    return status;
  }

  // Outside a callback it would work, and end the run.
  htn_status Destroy() { return htn_destroy(depth_ == 0 ? nullptr : Context()); }

  // Hooks cannot be taken away, so most attempts lack the function.
  htn_callback RareHook() { return Below(12) == 0 ? Meddle : nullptr; }

  // These read all that was handed out, for the sanitizers to check.
  void Read(const char* text) { EXPECT_LT(std::strlen(text), 10'000); }
  void Read(const htn_value& value) {
    EXPECT_LE(value.type, HTN_STRING);
    if (value.type != HTN_STRING) return;
    EXPECT_EQ(value.as.string.data[value.as.string.size], '\0');
  }
  void Read(const htn_diagnostic& diagnostic) { Read(diagnostic.path), Read(diagnostic.message); }
  void Read(const htn_dropped& dropped) { Read(dropped.name); }
  void Read(const auto& call_or_step) {
    Read(call_or_step.name);
    for (const htn_value& value : std::span(call_or_step.arguments, call_or_step.argument_count)) Read(value);
  }

  template <class Item>
  htn_status List(htn_status (*list)(htn_context*, const Item**, std::size_t*)) {
    const Item* items = nullptr;
    std::size_t count = 0;
    const htn_status status = list(Context(), Mostly(&items), Mostly(&count));
    for (const Item& item : std::span(items, count)) Read(item);
    return status;
  }

  void Act() {
    const auto& [name, action] = actions_[Below(5) == 0 && depth_ == 0 ? Below(2) : Below(actions_.size())];
    const htn_status status = action();
    (status == HTN_OK ? reached_.worked : reached_.refused).insert(name);
    if (depth_ != 0) reached_.from_callbacks.insert(name);
    reached_.codes.insert(status);
    // A null context leaves no message.
    if (status != HTN_OK && status != HTN_ERROR_NULL) {
      EXPECT_THAT(htn_error(htn_), ::testing::StartsWith("htn_" + name + ": "));
    }
  }

  void MaybeActInCallback(htn_state state) {
    if (depth_ > 2 || Below(3) != 0) return;
    if (state != 0) states_.push_back(state);
    ++depth_;
    Act();
    --depth_;
  }

  static void Meddle(htn_context*, const htn_call* call, void* user) {
    auto& host = *static_cast<RandomHost*>(user);
    host.MaybeActInCallback(call->state);
    host.Read(*call);
  }

  static htn_bool Serve(const char* path, htn_string* text, void* user) {
    auto& host = *static_cast<RandomHost*>(user);
    host.MaybeActInCallback(0);
    *text = {host.Mostly(kSample.data()), kSample.size()};
    return std::string_view(path) == "sample.htn";
  }

  static void* DataOf(htn_agent agent, htn_entity, void* user) {
    static_cast<RandomHost*>(user)->MaybeActInCallback(agent);
    return user;
  }

  static htn_outcome Operate(htn_context* context, const htn_call* call, void* user) {
    auto& host = *static_cast<RandomHost*>(user);
    const Id id = {call->agent, call->token};
    if (call->kind <= HTN_CALL_RESUME) {
      EXPECT_TRUE(host.running_.insert(id).second) << "began twice";
      host.ended_.erase(id);
      host.begun_.push_back(id);
    }
    EXPECT_FALSE(host.ended_.contains(id)) << "called after its ending";
    Meddle(context, call, user);
    const htn_outcome outcome =
        host.Below(4) != 0 ? HTN_RUNNING : host.Pick<htn_outcome>({HTN_SUCCESS, HTN_FAILURE, 77});
    if (outcome != HTN_RUNNING || call->kind == HTN_CALL_ABORT) {
      host.running_.erase(id);
      host.ended_.insert(id);
    }
    return outcome;
  }

  static const char* Answer(htn_context* context, const htn_call* call, htn_value* result, void* user) {
    auto& host = *static_cast<RandomHost*>(user);
    Meddle(context, call, user);
    *result = host.AnyValue(host.Below(20) == 0 ? host.AnyType() : result->type);
    return host.Below(20) == 0 ? "cannot say" : nullptr;
  }

  using Id = std::pair<htn_agent, htn_token>;

  std::mt19937_64 random_;
  Reached& reached_;
  htn_context* htn_ = nullptr;
  int depth_ = 0;
  std::vector<htn_handle> domains_, roles_, keys_, agents_, states_;
  std::vector<Id> begun_;
  std::set<Id> running_, ended_;
  std::string snapshot_;

  // Where results go.
  htn_handle made_ = 0;
  htn_value value_{};
  const htn_value* values_ = nullptr;
  const char* text_ = nullptr;
  std::size_t count_ = 0;
  htn_stats stats_{};

  // The first two come more often.
  const std::vector<std::pair<std::string, std::function<htn_status()>>> actions_ = {
      {"tick",
       [this] {
         return htn_tick(Context(), Pick<std::int64_t>({0, 1000, 1000, 5'000'000, Below(100) == 0 ? INT64_MAX : -1}));
       }},
      {"set_bool", [this] { return htn_set_bool(Context(), State(), Below(3) == 0 ? Key() : keys_[0], Below(3)); }},
      {"set_int", [this] { return htn_set_int(Context(), State(), Key(), AnyValue(HTN_INT).as.integer); }},
      {"set_float", [this] { return htn_set_float(Context(), State(), Key(), AnyValue(HTN_FLOAT).as.real); }},
      {"set_vector3",
       [this] { return htn_set_vector3(Context(), State(), Key(), {1, AnyValue(HTN_FLOAT).as.real, 3}); }},
      {"set_entity", [this] { return htn_set_entity(Context(), State(), Key(), random_()); }},
      {"set_tag", [this] { return htn_set_tag(Context(), State(), Key(), AnyValue(HTN_TAG).as.tag); }},
      {"get_bool", [this] { return htn_get_bool(Context(), State(), Key(), Mostly(&value_.as.boolean)); }},
      {"get_int", [this] { return htn_get_int(Context(), State(), Key(), Mostly(&value_.as.integer)); }},
      {"get_float", [this] { return htn_get_float(Context(), State(), Key(), Mostly(&value_.as.real)); }},
      {"get_vector3", [this] { return htn_get_vector3(Context(), State(), Key(), Mostly(&value_.as.vector3)); }},
      {"get_entity", [this] { return htn_get_entity(Context(), State(), Key(), Mostly(&value_.as.entity)); }},
      {"get_tag", [this] { return htn_get_tag(Context(), State(), Key(), Mostly(&value_.as.tag)); }},
      {"set",
       [this] {
         const htn_value value = AnyValue(AnyType());
         return htn_set(Context(), State(), Key(), Mostly(Indexes().data()), Pick<std::size_t>({0, 0, 2, 6}),
                        Mostly(&value));
       }},
      {"get",
       [this] { return htn_get(Context(), State(), Key(), Mostly(Indexes().data()), Below(3), Mostly(&value_)); }},
      {"set_batch", [this] { return Batch(true); }},
      {"get_batch", [this] { return Batch(false); }},
      {"get_rows", [this] { return htn_get_rows(Context(), State(), Key(), Mostly(&values_), Mostly(&count_)); }},
      {"clear", [this] { return htn_clear(Context(), State(), Key()); }},
      {"get_revision", [this] { return htn_get_revision(Context(), State(), Mostly(&made_)); }},
      {"create", [this] { return Create(); }},
      {"destroy", [this] { return Destroy(); }},
      {"bind_operator",
       [this] {
         return htn_bind_operator(Context(), Pick<const char*>({"Walk", "Rest", "None", nullptr}), Mostly(Operate),
                                  Below(2), this);
       }},
      {"bind_event", [this] { return htn_bind_event(Context(), Mostly("Bark"), RareHook(), this); }},
      {"bind_extern", [this] { return htn_bind_extern(Context(), Mostly("Clear"), Mostly(Answer), this); }},
      {"add_sensor",
       [this] { return htn_add_sensor(Context(), Pick<std::int64_t>({0, 1500, -1, INT64_MAX}), RareHook(), this); }},
      {"set_route_hook", [this] { return htn_set_route_hook(Context(), RareHook(), this); }},
      {"add_motion_controller", [this] { return htn_add_motion_controller(Context(), RareHook(), this); }},
      {"compile", [this] { return Compile(); }},
      {"compile_file",
       [this] {
         return Keep(
             htn_compile_file(Context(), Pick<const char*>({"sample.htn", "none.htn", "", nullptr}), Mostly(&made_)),
             domains_);
       }},
      {"get_diagnostics", [this] { return List(htn_get_diagnostics); }},
      {"get_dropped", [this] { return List(htn_get_dropped); }},
      {"get_stats", [this] { return htn_get_stats(Context(), Mostly(&stats_)); }},
      {"release", [this] { return htn_release(Context(), Handle(Below(3) == 0 ? domains_ : states_)); }},
      {"tag_text",
       [this] { return htn_tag_text(Context(), Handle(domains_), AnyValue(HTN_TAG).as.tag, Mostly(&text_)); }},
      {"find_key",
       [this] {
         return Keep(htn_find_key(Context(), Handle(domains_), Mostly(kKeys[Below(kKeys.size())]), Mostly(&made_)),
                     keys_);
       }},
      {"create_state", [this] { return Keep(htn_create_state(Context(), Handle(domains_), Mostly(&made_)), states_); }},
      {"shared_state",
       [this] { return Keep(htn_shared_state(Context(), Handle(roles_), Below(3), Mostly(&made_)), states_); }},
      {"search",
       [this] {
         htn_plan plan{};
         const htn_value argument = AnyValue(Below(2) == 0 ? HTN_TAG : AnyType());
         const htn_status status = htn_search(Context(), State(), Pick<const char*>({nullptr, "Visit", "None"}),
                                              Mostly(&argument), Below(2), Mostly(&plan));
         for (const htn_step& step : std::span(plan.steps, plan.count)) Read(step);
         return status;
       }},
      {"add_role",
       [this] {
         return Keep(htn_add_role(Context(), Handle(domains_), Pick<const char*>({nullptr, "b", "c"}), Mostly(&made_)),
                     roles_);
       }},
      {"spawn",
       [this] {
         const htn_agent_options options = {Below(12), nullptr, Below(2), static_cast<std::uint32_t>(Below(2)),
                                            Below(4) == 0};
         return Keep(htn_spawn(Context(), Handle(roles_), Mostly(&options), Mostly(&made_)), agents_);
       }},
      {"find_agent", [this] { return Keep(htn_find_agent(Context(), Below(12), Mostly(&made_)), agents_); }},
      {"despawn", [this] { return htn_despawn(Context(), Below(2) == 0 ? Pick(agents_) : Pick(states_)); }},
      {"reset", [this] { return htn_reset(Context(), Agent()); }},
      {"change_role", [this] { return htn_change_role(Context(), Agent(), Handle(roles_)); }},
      {"set_mode", [this] { return htn_set_mode(Context(), Agent(), Pick<htn_mode>({0, 0, 0, 0, 1, 2, 3, 4, -1})); }},
      {"complete", [this] { return Complete(htn_complete); }},
      {"post_complete", [this] { return Complete(htn_post_complete); }},
      {"request_replan", [this] { return htn_request_replan(Context(), Agent()); }},
      {"get_label", [this] { return htn_get_label(Context(), Agent(), Mostly(&text_)); }},
      {"poll", [this] { return List(htn_poll); }},
      {"save",
       [this] {
         const void* bytes = nullptr;
         std::size_t size = 0;
         const htn_status status = htn_save(Context(), Mostly(&bytes), Mostly(&size));
         if (status == HTN_OK) snapshot_.assign(static_cast<const char*>(bytes), size);
         return status;
       }},
      {"load", [this] { return Load(); }},
      {"reload", [this] { return htn_reload(Context(), Handle(roles_), Handle(domains_)); }},
  };
};

// All that give a status. The other two, htn_error and htn_tag_of, serve the calls above.
std::set<std::string> FunctionsOfTheHeader() {
  const std::string prefix = "htn_status htn_";
  std::set<std::string> names;
  std::ifstream header(HTN_SOURCE_DIR "/bindings/c/include/htn/htn.h");
  for (std::string line; std::getline(header, line);) {
    if (line.starts_with(prefix)) names.insert(line.substr(prefix.size(), line.find('(') - prefix.size()));
  }
  return names;
}

// HTN_RANDOM_RUNS asks for more.
TEST(RandomCallsTest, NothingCrashesEveryFailureIsNamedAndEveryBeginEndsOnce) {
  const char* asked = std::getenv("HTN_RANDOM_RUNS");
  Reached reached;
  for (int seed = 1; seed <= (asked != nullptr ? std::atoi(asked) : 20) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomHost(seed, reached).Run(1500);
  }
  reached.worked.insert("destroy");  // At the end of each run.
  EXPECT_THAT(reached.worked, ::testing::ContainerEq(FunctionsOfTheHeader()));
  EXPECT_THAT(reached.refused, ::testing::ContainerEq(FunctionsOfTheHeader()));
  EXPECT_THAT(reached.from_callbacks, ::testing::ContainerEq(FunctionsOfTheHeader()));
  EXPECT_EQ(reached.codes.size(), HTN_ERROR_CALLBACK + 1);
}

}  // namespace
}  // namespace htn::c_test
