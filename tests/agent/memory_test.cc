// Warm searches and ticks leave the heap alone, and texts that come and go do not pile up.
#include <memory_resource>

#include "agent/counted_heap.h"
#include "agent/rig.h"

namespace htn {
namespace {

constexpr int kWarmRounds = 600;

// How many blocks `round` allocates once it has been run for a while.
std::int64_t WarmAllocations(const std::function<void(int)>& round) {
  for (int i = 0; i < kWarmRounds; ++i) round(i);
  const std::int64_t before = BlocksAllocated();
  for (int i = kWarmRounds; i < 2 * kWarmRounds; ++i) round(i);
  return BlocksAllocated() - before;
}

// How many more blocks are in use after many rounds.
std::int64_t Growth(const std::function<void(const std::string&)>& round) {
  const std::int64_t before = BlocksInUse();
  for (int i = 0; i < 5000; ++i) round(absl::StrCat("a text that is new in round ", i));
  return BlocksInUse() - before;
}

constexpr std::int64_t kFewBlocks = 500;

TEST(MemoryTest, TheCountersCount) {
  std::vector<std::string> kept;
  EXPECT_GE(WarmAllocations([&](int) { kept.emplace_back(100, 'x'); }), kWarmRounds);
  EXPECT_GE(Growth([&](const std::string& text) { kept.push_back(text); }), 5000);
}

constexpr const char* kBusyKeys = R"(
  key phase: Int
  key foe[EntityId]: Bool
  key range[EntityId]: Float
  key link[EntityId, EntityId]: Bool
  key motto: String = "a text too long to be stored in place"
  extern Cost(e: EntityId): Float
  operator Work(e: EntityId)
  operator Speak(text: String)
  event Tell(n: Int)
  action Do(e: EntityId) { on begin phase += 0  retry 20ms  timeout 40ms  expect foe[e] = false  do Work(e) }
  action Say(text: String) { effect motto = text  do Speak(text) }
)";

constexpr std::array kBusyPlans = {
    "root task Live { method a when foe[?e] by range[e] margin 1 while foe[e] { Do(e) }  method b { Do(#0) } }",
    "root task Live { method a when foe[?e] and Cost(e) > 0 by Cost(e) { Do(e), pause, Do(#1) } }",
    R"(root task Live {
         method a when phase == 1 and contains(motto, "long") { Say("another text that is much too long"), Say(motto) }
         method b finally phase += 0 { Say("a third text, which is long as well") }
       })",
    R"(root task Live { method a when foe[?e] { Chain(e, 5) } }
       task Chain(e: EntityId, n: Int) {
         method done when n == 0 and count(link[e, ?x]) >= 0 { }
         method on when foe[?f] and not link[e, f] { Tie(e, f), Chain(f, n - 1), Cut(e, f) }
       }
       action Tie(a: EntityId, b: EntityId) { effect link[a, b] = true  do Work(a) }
       action Cut(a: EntityId, b: EntityId) { effect link[a, b] = false })"};

constexpr std::array kBusyNodes = {
    R"(rules React { rule a when foe[?e] by range[e] margin 1 do Do(e)  rule b do Tell(phase) }
       tree Look every 30ms { selector { cooldown 50ms { Say(motto) }, timeout 20ms { React } } }
       always parallel { Look, repeat 3 { Work(#1) } })",
    R"(machine Mood history 2 {
         state A max 50ms -> B do Side(#1)
         state B on enter phase = 0 do parallel any { Side(#2), wait 20ms }
         B -> A when phase == 2 for 10ms
       }
       task Side(e: EntityId) { method a finally range[e] = 0 { Do(e), Say(motto) } }
       always Mood)"};

// A world that keeps changing, written through handles and by name.
class BusyWorld {
 public:
  explicit BusyWorld(const std::string& rest)
      : domain(DomainOrFail(Compile(kBusyKeys + rest))),
        foe_(domain->schema()->Resolve<bool, EntityId>("foe").value()) {
    const auto begin = [this](const Arguments&) { return ++begins % 5 == 0 ? Outcome::kFailure : Outcome::kRunning; };
    const auto tick = [](Call& call) {
      return call.ticks() > call.token() % 4 ? Outcome::kSuccess : Outcome::kRunning;
    };
    registry.BindOperator("Work", begin).OnTick(tick);
    registry.BindOperator("Speak", begin).OnTick(tick);
    registry.BindEvent("Tell", [](std::int64_t) {});
    registry.BindExtern("Cost", [](EntityId entity) { return static_cast<float>(entity.id % 7); });
  }

  void Change(WorldState& state, int round) const {
    const EntityId entity{std::uint64_t{1} << (round % 5 * 8)};
    state.Set(foe_, {entity}, round % 3 != 0);
    state.Set("range", {entity}, round % 4 * 1.5);
    state.Set("phase", round / 4 % 3);
  }

  std::shared_ptr<const Domain> domain;
  Registry registry;
  int begins = 0;

 private:
  Key<bool, EntityId> foe_;
};

TEST(MemoryTest, AWarmSearchAllocatesNothing) {
  for (const char* source : kBusyPlans) {
    const BusyWorld world(source);
    WorldState state(world.domain->schema());
    Planner planner(world.domain, world.registry);
    std::size_t steps = 0;
    const auto round = [&](int number) {
      world.Change(state, number);
      steps += planner.Search(state).plan.size();
    };
    EXPECT_EQ(WarmAllocations(round), 0) << source;
    EXPECT_GE(steps, kWarmRounds) << source;
  }
}

TEST(MemoryTest, AWarmTickAllocatesNothing) {
  std::vector<const char*> sources(kBusyPlans.begin(), kBusyPlans.end());
  sources.insert(sources.end(), kBusyNodes.begin(), kBusyNodes.end());
  for (const char* source : sources) {
    BusyWorld world(source);
    Agent agent(MakeRuntime(world.domain, world.registry).value());
    bool clean = true;
    const auto round = [&](int number) {
      world.Change(agent.state(), number);
      if (number % 10 == 0) agent.RequestReplan();
      clean &= agent.Tick(std::chrono::milliseconds(10));
    };
    EXPECT_EQ(WarmAllocations(round), 0) << source;
    EXPECT_TRUE(clean) << source;
    EXPECT_GT(world.begins, 10) << source;
  }
}

TEST(MemoryTest, AnAgentTakesItsMemoryFromTheRuntimesResource) {
  BusyWorld world(kBusyPlans[0]);
  std::vector<std::byte> buffer(1 << 20);
  std::pmr::monotonic_buffer_resource arena(buffer.data(), buffer.size(), std::pmr::null_memory_resource());
  RuntimeOptions options;
  options.memory = &arena;
  const std::shared_ptr<Runtime> runtime = MakeRuntime(world.domain, world.registry, options).value();
  Agent(runtime).Tick();
  const std::int64_t before = BlocksInUse();
  Agent agent(runtime);
  for (int round = 0; round < 50; ++round) {
    world.Change(agent.state(), round);
    agent.Tick(std::chrono::milliseconds(10));
  }
  EXPECT_EQ(BlocksInUse(), before);
}

constexpr const char* kCrier = R"(
  key news: String
  key note: String
  extern Rumour: String
  operator Cry(text: String)
  root task Live { method cry { Announce(news), Announce(Rumour) } }
  task Echo(text: String) { method echo { Announce(text) } }
  action Announce(text: String) { effect note = text  do Cry(text) }
)";

class CrierTest : public ::testing::Test, public Rig {
 protected:
  CrierTest() : Rig(kCrier) {
    registry.BindExtern("Rumour", [this] { return rumour_; });
  }

  std::string rumour_;
};

TEST_F(CrierTest, TextsThatTheHostWritesAreFreedButNotThoseInUse) {
  Start();
  Set("news", "the first text, which the step keeps");
  Tick();
  const auto round = [&](const std::string& text) {
    Set("news", text);
    Tick();
  };
  EXPECT_LT(Growth(round), kFewBlocks);
  Complete("Cry");
  Tick();
  EXPECT_EQ(Get("note"), Value(std::string("the first text, which the step keeps")));
}

TEST_F(CrierTest, TextsThatAnOperatorWritesAreFreed) {
  registry.operators["Cry"].OnTick([&](Call& call) {
    call.state().Set("note", rumour_);
    return Outcome::kRunning;
  });
  Start();
  const auto round = [&](const std::string& text) {
    rumour_ = text;
    Tick();
  };
  EXPECT_LT(Growth(round), kFewBlocks);
}

TEST_F(CrierTest, TextsFromExternsAreFreed) {
  Start();
  Tick();
  const auto round = [&](const std::string& text) {
    rumour_ = text;
    Complete("Cry");
    EXPECT_THAT(Tick(), ::testing::AnyOf("begin Cry(\"\")", "begin Cry(\"" + text + "\")"));
  };
  EXPECT_LT(Growth(round), kFewBlocks);
}

TEST_F(CrierTest, TextsThatAPlannerMeetsAreFreed) {
  WorldState state(domain->schema());
  Planner planner(domain, registry);
  const auto round = [&](const std::string& text) {
    rumour_ = text + "?";
    state.Set("news", text);
    EXPECT_EQ(planner.Search(state).plan[1].arguments().at(0), Value(rumour_));
    EXPECT_EQ(planner.Search(state, {"Echo", {text + "!"}}).plan[0].arguments().at(0), Value(text + "!"));
  };
  EXPECT_LT(Growth(round), 2 * kFewBlocks);
}

}  // namespace
}  // namespace htn
