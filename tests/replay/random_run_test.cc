// Random domains under a host that does everything a host may, at random. For a long run: HTN_REPLAY_SEEDS=2000.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <deque>
#include <map>

#include "htn/planner/recorder.h"
#include "htn/planner/service.h"
#include "htn/testing/matchers.h"
#include "htn/testing/replay.h"
#include "htn/testing/viewer.h"
#include "model/random_domain.h"
#include "support/thread_executor.h"

namespace htn::test {
namespace {

using Calls = std::vector<std::string>;

int SeedCount(int usual) {
  const char* wanted = std::getenv("HTN_REPLAY_SEEDS");
  return wanted == nullptr ? usual : std::atoi(wanted);
}

// The host's side of one agent, which only that agent's thread uses.
struct Body {
  explicit Body(std::uint64_t seed) : dice(seed) {}

  Dice dice;
  Calls calls;
  std::vector<Token> tokens;
  bool recorded = false;
};

class RandomHost {
 public:
  explicit RandomHost(std::uint64_t seed) : words_(seed) {
    std::string keys = WriteDeclarations(words_);
    for (const Symbol& key : words_.keys) {
      if (!words_.dice.Chance(25)) continue;
      const std::string head = "key " + key.name + (key.parameters.empty() ? ":" : "[");
      keys = absl::StrReplaceAll(keys, {{head, absl::StrCat("shared ", head)}});
    }
    const std::string text = Cat({keys, WriteBehaviours(words_), WriteTasks(words_)});
    domain = DomainOrFail(Compile(text));
    edited = DomainOrFail(Compile("key added: Int\n" + text));
    Bind();
  }

  AgentOptions NewAgent(bool eager) {
    bodies.emplace_back(words_.dice.Between(0, 1'000'000));
    return {.entity = EntityId{bodies.size()}, .user_data = &bodies.back(), .seed = {}, .eager = eager};
  }

  static Body& BodyOf(void* user_data) { return *static_cast<Body*>(user_data); }

  void Meddle(AgentRef agent, int percent) const {
    Body& body = BodyOf(agent.user_data());
    Dice& dice = body.dice;
    while (dice.Chance(percent)) {
      const int choice = dice.Between(0, 99);
      if (choice < 60) {
        Write(agent.state(), dice);
      } else if (choice < 90 && !body.tokens.empty()) {
        agent.Complete(dice.Chance(80) ? body.tokens.back() : dice.Pick(body.tokens), dice.Chance(75));
      } else if (choice < 94) {
        agent.RequestReplan();
      } else if (choice < 97) {
        agent.state().Clear(dice.Pick(words_.keys).name);
      } else if (choice < 99) {
        agent.state().Set("undeclared", true);
      } else {
        agent.Reset();
      }
    }
  }

  Dice& dice() { return words_.dice; }
  Duration NextElapsed() { return Duration(dice().Pick<int>({0, 16'000, 250'000, 1'000'000})); }

  std::shared_ptr<const Domain> domain;
  std::shared_ptr<const Domain> edited;
  Registry registry;
  std::deque<Body> bodies;
  std::uint64_t frame = 0;

 private:
  Value AnyValue(Type type, Dice& dice) const {
    const Schema& schema = *domain->schema();
    if (type.is_enum()) return Tag(dice.Pick(schema.enums()[type.enumeration].members));
    const std::string literal = dice.Pick(words_.literals.at(std::string(TypeName(type.value))));
    return FromText(literal, type.value).value();
  }

  void Write(WorldState& state, Dice& dice) const {
    const KeyInfo& key =
        *domain->schema()->Find(dice.Chance(40) ? dice.Pick(words_.switches) : dice.Pick(words_.keys).name);
    std::vector<Value> indexes;
    indexes.reserve(key.indexes.size());
    for (const Type type : key.indexes) indexes.push_back(AnyValue(type, dice));
    EXPECT_TRUE(state.TrySet(key.name, indexes, AnyValue(key.type, dice)).ok());
  }

  Outcome Answer(Call& call, const std::string& phrase) const {
    Body& body = BodyOf(call.user_data());
    if (!phrase.empty() && body.recorded) body.calls.push_back(phrase);
    Meddle(AgentRef(&call.actor()), 10);
    return body.dice.Chance(80) ? Outcome::kRunning : body.dice.Chance(70) ? Outcome::kSuccess : Outcome::kFailure;
  }

  void Bind() {
    for (const model::Signature& signature : domain->model().operators) {
      const auto begin = [this](Call& call, const Arguments& arguments) {
        BodyOf(call.user_data()).tokens.push_back(call.token());
        return Answer(call,
                      absl::StrCat("begin ", std::string(call.name()), arguments.ToString(), ", token ", call.token()));
      };
      OperatorBinding& binding = registry.BindOperator(signature.name, begin);
      binding.abort = [this](Call& call) {
        Answer(call, absl::StrCat("abort ", std::string(call.name()), ", token ", call.token()));
      };
      binding.resume = [this](Call& call, const Arguments& /*arguments*/) { return Answer(call, ""); };
      if (dice().Chance(50)) binding.tick = [this](Call& call) { return Answer(call, ""); };
      binding.main_thread_only = dice().Chance(20);
    }
    for (const model::Signature& signature : domain->model().events) {
      const auto emit = [this](Call& call, const Arguments& arguments) {
        Answer(call, absl::StrCat("emit ", std::string(call.name()), arguments.ToString()));
      };
      registry.BindEvent(signature.name, emit).main_thread_only = dice().Chance(20);
    }
    for (const model::Signature& signature : domain->model().externs) {
      const auto ask = [this, &signature](const Query& query, const Arguments& arguments) -> absl::StatusOr<Value> {
        Dice answers(HashName(frame / 4 + query.entity.id, signature.name + arguments.ToString()));
        if (answers.Chance(2)) return absl::UnavailableError("no line of sight");
        return AnyValue(signature.result, answers);
      };
      registry.BindExtern(signature.name, ask);
    }
  }

  Vocabulary words_;
};

// Gives how many calls were compared. Some seeds also make a page, whose looks at the agent must change nothing.
std::size_t ExpectReplayToRepeat(const Recorder& recorder, const std::deque<Body>& bodies, int seed) {
  const std::string recording = recorder.Save().value();
  const absl::StatusOr<std::vector<ReplayedAgent>> agents =
      seed % 6 == 0 ? TracePage().AddReplay(recording) : Replay(recording);
  EXPECT_TRUE(agents.ok()) << agents.status();
  std::size_t count = 0;
  for (const ReplayedAgent& agent : agents.value_or(std::vector<ReplayedAgent>())) {
    Calls calls;
    std::string trace;
    for (const TraceLine& line : agent.trace) {
      using enum TraceLine::Kind;
      if (line.kind == kBegin || line.kind == kAbort || line.kind == kEmit) calls.push_back(line.text);
      trace += line.ToString() + "\n";
    }
    EXPECT_FALSE(agent.divergence) << trace << agent.divergence->ToString();
    if (agent.divergence) break;
    EXPECT_EQ(calls, bodies[agent.entity.id - 1].calls) << trace;
    count += calls.size();
  }
  return count;
}

// With no recorder it only notes the calls from the tick at which one would have been attached.
std::deque<Body> RunAlone(std::uint64_t seed, Recorder* recorder) {
  RandomHost host(seed);
  RuntimeOptions options;
  options.on_state_change = [&](Call& call, const StateChange&) { host.Meddle(AgentRef(&call.actor()), 10); };
  Agent agent(MakeRuntime(host.domain, host.registry, options).value(), host.NewAgent(host.dice().Chance(20)));
  const int first = host.dice().Between(0, 10);
  std::string snapshot = SaveAgent(agent).value();
  for (; host.frame < 50; ++host.frame) {
    if (std::cmp_equal(host.frame, first)) {
      host.bodies[0].recorded = true;
      EXPECT_TRUE(recorder == nullptr || recorder->Attach(agent).ok());
    }
    host.Meddle(agent, 55);
    if (host.dice().Chance(5)) snapshot = SaveAgent(agent).value();
    if (host.dice().Chance(2)) LoadAgent(agent, snapshot).value();
    if (host.dice().Chance(2)) ReloadAgent(agent, MakeRuntime(host.edited, host.registry, options).value()).value();
    agent.Tick(host.NextElapsed());
  }
  {
    const Agent ended = std::move(agent);
  }
  return host.bodies;
}

TEST(RandomRuns, OfALoneAgentReplayAndAreTheSameUnrecorded) {
  std::size_t compared = 0;
  for (int seed = 0; seed < SeedCount(25) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Recorder recorder;
    const std::deque<Body> bodies = RunAlone(seed, &recorder);
    compared += ExpectReplayToRepeat(recorder, bodies, seed);
    EXPECT_EQ(bodies[0].calls, RunAlone(seed, nullptr)[0].calls);
  }
  EXPECT_GT(compared, 300);
}

void Disrupt(RandomHost& host, Service& service, AgentHandle agent, const std::array<Role, 2>& roles) {
  Dice& dice = host.dice();
  if (!service.IsAlive(agent)) return;
  host.Meddle(*service.Get(agent), 25);
  if (dice.Chance(4)) service.SetMode(agent, dice.Chance(40) ? Mode::kActive : static_cast<Mode>(dice.Between(0, 3)));
  if (dice.Chance(1)) service.ChangeRole(agent, roles[dice.Between(0, 1)]);
  if (dice.Chance(5)) service.PostComplete(agent, dice.Between(1, 6), dice.Chance(70));
  if (dice.Chance(2)) service.PostReplan(agent);
  if (dice.Chance(1) && dice.Chance(30)) service.Despawn(agent);
}

TEST(RandomRuns, InAServiceReplayOneAgentAtATime) {
  std::size_t compared = 0;
  std::size_t waited = 0;
  ThreadExecutor executor(2);
  for (int seed = 0; seed < SeedCount(16) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomHost host(seed + 1000);
    Recorder recorder;
    ServiceOptions options;
    options.executor = &executor;
    options.inactive_period = 3;
    options.search_budget = host.dice().Pick<int>({0, 6, 24, 200});
    Service service(host.registry, options);
    const std::array roles = {service.AddDomain(host.domain, "one").value(),
                              service.AddDomain(host.domain, "other").value()};
    if (host.dice().Chance(50)) service.AddSensor(Duration(300'000), [&](AgentRef agent) { host.Meddle(agent, 20); });
    if (host.dice().Chance(30)) service.SetRouteHook([&](AgentRef agent) { host.Meddle(agent, 5); });
    std::vector<AgentHandle> agents;
    std::vector<AgentHandle> fillers;
    for (int i = 0; i < 6; ++i) {
      agents.push_back(service.Spawn(roles[i % 2], host.NewAgent(host.dice().Chance(20)), i / 4).value());
      // A gap, so that the others are in another worker's share.
      while (i == 2 && fillers.size() < 256) fillers.push_back(service.Spawn(roles[0]).value());
    }
    for (const AgentHandle filler : fillers) service.Despawn(filler);
    const int first = host.dice().Between(0, 10);
    for (; host.frame < 40; ++host.frame) {
      for (const AgentHandle agent : agents) {
        if (std::cmp_equal(host.frame, first) && service.IsAlive(agent)) {
          RandomHost::BodyOf(service.Get(agent)->user_data()).recorded = true;
          ASSERT_TRUE(recorder.Attach(*service.Get(agent)).ok());
        }
        Disrupt(host, service, agent, roles);
      }
      if (host.dice().Chance(3)) service.Reload(roles[0], host.edited).value();
      service.Tick(host.NextElapsed());
      waited += service.stats().waiting;
    }
    compared += ExpectReplayToRepeat(recorder, host.bodies, seed);
  }
  EXPECT_GT(compared, 500);
  EXPECT_GT(waited, 20);
}

}  // namespace
}  // namespace htn::test
