// The host's writes to each kind of key, through each interface. Every counter is the nanoseconds of one write.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <cstring>

#include "feature_domains.h"
#include "stage.h"

namespace htn::bench {
namespace {

constexpr char kSource[] = R"(
  enum Stance { stand, crouch }
  key ammo: Int  key stance: Stance  key mood: Tag  key spot: Vector3  key order: String  shared key alarm: Int
  key range[EntityId]: Float  key enemy[EntityId]: Bool  key title[EntityId]: String  shared key claimed[EntityId]: Bool
  always check any(enemy[?e] and range[e] < 0))";

enum class Ids : std::uint8_t { kAscending, kDescending, kRandom, kDense };

std::vector<EntityId> MakeIds(std::size_t count, Ids order) {
  std::vector<EntityId> ids(count);
  for (std::size_t i = 0; i < count; ++i) ids[i] = {order == Ids::kDense ? i : SparseId(i)};
  if (order == Ids::kAscending) std::ranges::sort(ids);
  if (order == Ids::kDescending) std::ranges::sort(ids, std::greater());
  return ids;
}

template <class T>
htn_value ToC(const T& value) {
  htn_value made = {.type = static_cast<htn_type>(kTypeOf<T>), .as = {}};
  if constexpr (std::is_same_v<T, std::string>) {
    made.as.string = {value.data(), value.size()};
  } else {
    std::memcpy(&made.as, &value, sizeof(T));
  }
  return made;
}

// A plain key takes the two values by turns. Every entry of an indexed one takes the first, and then the second, each
// followed by a tick that reads the table.
template <class T, class... Index>
void TimeWrites(benchmark::State& state, const char* name, const std::array<T, 2>& values, const char* lua_values,
                Ids order) {
  constexpr bool kIndexed = sizeof...(Index) != 0;
  const std::vector<EntityId> ids = MakeIds(state.range(0), order);
  Stage stage(CompileOrAbandon(kSource));
  stage.Spawn(1);
  const StageInC c(kSource, stage);
  WorldState& world = stage.agents[0].state();
  const auto time = [&](const char* counter, const auto& write) {
    TimeEach(state, counter, 2 * ids.size(), [&] {
      for (std::size_t round = 0; round < 2; ++round) {
        for (std::size_t i = 0; i < ids.size(); ++i) write(values[kIndexed ? round : i % 2], Index(ids[i])...);
        stage.service->Tick(kFrame);
        c.Check(htn_tick(c.htn, kFrame.count()));
      }
    });
  };
  const Key<T, Index...> key = OrAbandon(world.schema().Resolve<T, Index...>(name));
  const htn_key c_key = c.Key(name);
  const auto number = [](std::string* out, EntityId id) { absl::StrAppend(out, id.id); };
  stage.RunLua(absl::StrCat("Ids, Values = {", absl::StrJoin(ids, ",", number), "}, {", lua_values, "}"));
  const std::string script = absl::StrCat(
      "local ids, values = Ids, Values  for round = 1, 2 do for i = 1, #ids do HtnSetWorldState(0, '", name, "', ",
      kIndexed ? "values[round], ids[i]" : "values[i % 2 + 1]", ") end require('htn').tick(1 / 60) end");
  while (state.KeepRunning()) {
    time("by_handle", [&](const T& value, Index... id) {
      if constexpr (kIndexed) {
        world.Set(key, {id...}, value);
      } else {
        world.Set(key, value);
      }
    });
    time("by_name", [&](const T& value, Index... id) { world.Set(name, {id...}, value); });
    time("c", [&](const T& value, Index... id) {
      const std::array<htn_value, 1 + sizeof...(Index)> row = {ToC(value), ToC(id)...};
      c.Check(htn_set(c.htn, c.agents[0], c_key, row.data() + 1, sizeof...(Index), row.data()));
    });
    TimeEach(state, "lua", 2 * ids.size(), [&] { stage.RunLua(script); });
  }
}

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): Google Benchmark keeps what is registered.
template <class T, class... Index>
void Add(const std::string& label, const char* name, const std::array<T, 2>& values, const char* lua_values,
         Ids order = Ids::kRandom) {
  const auto add = [&](const char* scale, int size) {
    benchmark::RegisterBenchmark(("WideWrite/" + label).c_str(), TimeWrites<T, Index...>, name, values, lua_values,
                                 order)
        ->ArgName(scale)
        ->Arg(size)
        ->Unit(benchmark::kMillisecond);
  };
  add("small", 10'000);
  if (sizeof...(Index) != 0) add("large", 100'000);
}

const bool kRegistered = [] {
  const std::array<std::string, 2> orders = {"Hold the northern gate", "Fall back to the inner keep"};
  const char* lua_orders = "'Hold the northern gate', 'Fall back to the inner keep'";
  Add<std::int64_t>("int", "ammo", {1, 2}, "1, 2");
  Add<Tag>("enum", "stance", {Tag("stand"), Tag("crouch")}, "'stand', 'crouch'");
  Add<Tag>("tag", "mood", {Tag("calm"), Tag("afraid")}, "'calm', 'afraid'");
  Add<Vector3>("vector", "spot", {{{1, 2, 3}, {4, 5, 6}}}, "{x = 1, y = 2, z = 3}, {x = 4, y = 5, z = 6}");
  Add<std::string>("string", "order", orders, lua_orders);
  Add<std::int64_t>("shared", "alarm", {1, 2}, "1, 2");
  Add<float, EntityId>("floats_dense", "range", {1, 2}, "1, 2", Ids::kDense);
  Add<float, EntityId>("floats", "range", {1, 0}, "1, 0");
  Add<std::string, EntityId>("strings", "title", orders, lua_orders);
  Add<bool, EntityId>("shared_bools", "claimed", {true, false}, "true, false");
  Add<bool, EntityId>("bound_ascending", "enemy", {true, false}, "true, false", Ids::kAscending);
  Add<bool, EntityId>("bound_descending", "enemy", {true, false}, "true, false", Ids::kDescending);
  Add<bool, EntityId>("bound_random", "enemy", {true, false}, "true, false");
  return true;
}();
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace
}  // namespace htn::bench
