#include "service/random_run.h"

#include <gtest/gtest.h>

#include <boost/crc.hpp>

namespace htn::test {
namespace {

constexpr Limits TightLimits() {
  Limits limits;
  limits.steps = 3000;
  return limits;
}

// Few values of each type, so that they often meet.
Value SmallValue(const Domain& domain, Type type, Word random) {
  const auto small = static_cast<std::int64_t>(random % 4);
  const auto tag_among = [&](const Strings& names) {
    return names.empty() ? Tag() : Tag(names[random % names.size()]);
  };
  switch (type.value) {
    case ValueType::kBool:
      return small < 2;
    case ValueType::kInt:
      return small;
    case ValueType::kFloat:
      return static_cast<float>(small) / 2;
    case ValueType::kVector3:
      return Vector3{static_cast<float>(small), 0, 1};
    case ValueType::kEntityId:
      return EntityId{random % 4};
    case ValueType::kString:
      return std::string(small, 'a');
    case ValueType::kTag:
      return tag_among(type.is_enum() ? domain.model().enums[type.enumeration].members : domain.model().tags);
    default:
      return DefaultOf(type.value);
  }
}

}  // namespace

RandomRun::RandomRun(std::shared_ptr<const Domain> domain, RunSetup setup)
    : domain_(std::move(domain)), setup_(setup), dice_(setup.seed) {
  MakeEmpty();
  for (Word entity = 0; service_ && entity < kCrowd; ++entity) {
    AgentOptions options;
    options.entity = EntityId{entity};
    options.eager = dice_.Chance(15);
    EXPECT_TRUE(service_->Spawn({}, options, entity / 2).ok());
  }
}

Outcome RandomRun::Answer(const Call& call, const std::string& text) {
  log_ +=
      Cat({ToText(call.entity()), " ", std::string(call.name()), " ", std::to_string(call.token()), " ", text, "\n"});
  const Word random = Mix(setup_.seed + call.entity().id * 1000 + call.token() * 31 + call.ticks()) % 16;
  const Outcome outcome = random == 0 ? Outcome::kFailure : random < 3 ? Outcome::kSuccess : Outcome::kRunning;
  if (call.token() != 0 && (outcome != Outcome::kRunning || text == "abort"))
    ended_twice_ |= running_.erase({call.entity().id, call.token()}) == 0;
  return outcome;
}

Registry RandomRun::Bind() {
  Registry registry;
  const auto call_host = [this](Call& call, const Arguments& arguments) {
    if (call.token() != 0) running_.emplace(call.entity().id, call.token());
    return Answer(call, "begin" + arguments.ToString());
  };
  Dice traits(setup_.seed);
  for (const model::Signature& signature : domain_->model().operators) {
    OperatorBinding& binding = registry.BindOperator(signature.name, call_host);
    binding.OnAbort([this](Call& call) { Answer(call, "abort"); });
    binding.OnResume([](Call&, const Arguments&) { return Outcome::kRunning; });
    if (traits.Chance(60)) binding.OnTick([this](Call& call) { return Answer(call, "tick"); });
    binding.main_thread_only = traits.Chance(15);
  }
  for (const model::Signature& signature : domain_->model().events) registry.BindEvent(signature.name, call_host);
  for (const model::Signature& signature : domain_->model().externs) {
    registry.BindExtern(
        signature.name,
        [domain = domain_, type = signature.result](const Arguments& arguments) -> absl::StatusOr<Value> {
          return SmallValue(*domain, type, std::hash<std::string>()(arguments.ToString()));
        });
  }
  return registry;
}

std::shared_ptr<Runtime> RandomRun::NewRuntime() {
  RuntimeOptions options;
  options.sink = sink_;
  options.limits = TightLimits();
  return MakeRuntime(domain_, Bind(), options).value();
}

void RandomRun::MakeEmpty() {
  if (setup_.lone) {
    agent_.emplace(NewRuntime());
    return;
  }
  ServiceOptions options;
  options.sink = sink_;
  options.limits = TightLimits();
  options.search_budget = setup_.budget;
  options.inactive_period = 3;
  EXPECT_TRUE(service_.emplace(Bind(), options).AddDomain(domain_, "any").ok());
  if (setup_.seed % 2 == 0) return;
  service_->AddSensor(Duration(900'000), [this](AgentRef agent) { log_ += ToText(agent.entity()) + " senses\n"; });
}

std::vector<AgentRef> RandomRun::Agents() {
  if (agent_) return {*agent_};
  std::vector<AgentRef> agents;
  for (const AgentHandle handle : service_->agents()) agents.push_back(*service_->Get(handle));
  return agents;
}

void RandomRun::Disturb() {
  std::vector<const KeyInfo*> keys;
  for (const KeyInfo& key : domain_->schema()->keys()) {
    if (key.id > model::kRollKey && !key.name.starts_with("unused")) keys.push_back(&key);
  }
  const auto any_value = [&](Type type) { return SmallValue(*domain_, type, dice_.Between(0, 999)); };
  for (const AgentRef agent : Agents()) {
    while (!keys.empty() && dice_.Chance(60)) {
      const KeyInfo& key = *dice_.Pick(keys);
      std::vector<Value> indexes(key.indexes.size());
      std::ranges::transform(key.indexes, indexes.begin(), any_value);
      EXPECT_EQ(agent.state().TrySet(key, indexes, any_value(key.type)), absl::OkStatus());
    }
    if (dice_.Chance(3)) agent.RequestReplan();
    if (dice_.Chance(1)) agent.Reset();
    if (service_ && dice_.Chance(10))
      service_->SetMode(service_->HandleOf(agent), static_cast<Mode>(std::max(0, dice_.Between(-4, 3))));
    for (const RunningOperator& running : agent.running_operators()) {
      if (!dice_.Chance(20)) continue;
      running_.erase({agent.entity().id, running.token});
      const bool success = dice_.Chance(80);
      agent_ ? agent.Complete(running.token, success)
             : service_->PostComplete(service_->HandleOf(agent), running.token, success);
    }
  }
}

std::string RandomRun::Tick() {
  const Duration elapsed(dice_.Pick<int>({0, 100'000, 400'000, 500'000, 1'000'000}));
  if (agent_) agent_->Tick(elapsed);
  if (service_) {
    const std::uint64_t before = service_->stats().search_steps;
    service_->Tick(elapsed);
    if (setup_.budget != 0) log_ += std::to_string(service_->stats().search_steps - before) + " search steps\n";
  }
  for (const AgentRef agent : Agents()) log_ += agent.Inspect();
  return std::exchange(log_, "");
}

std::string RandomRun::Save() { return (agent_ ? SaveAgent(*agent_) : service_->Save()).value(); }

absl::StatusOr<DroppedList> RandomRun::Load(std::string_view snapshot) {
  return agent_ ? LoadAgent(*agent_, snapshot) : service_->Load(snapshot);
}

void RandomRun::Reload(std::shared_ptr<const Domain> domain) {
  domain_ = std::move(domain);
  if (service_) service_->registry() = Bind();
  EXPECT_TRUE((agent_ ? ReloadAgent(*agent_, NewRuntime()) : service_->Reload({}, domain_)).ok());
}

DroppedList RandomRun::Restart(std::shared_ptr<const Domain> domain) {
  const std::string snapshot = Save();
  const auto remembered = std::tuple(log_, running_, ended_twice_);
  if (domain != nullptr) domain_ = std::move(domain);
  MakeEmpty();
  std::tie(log_, running_, ended_twice_) = remembered;
  DroppedList dropped = Load(snapshot).value();
  for (const Dropped& item : dropped) {
    if (item.kind == Dropped::Kind::kOperator) ended_twice_ |= running_.erase({item.entity.id, item.token}) == 0;
  }
  return dropped;
}

bool RandomRun::End() {
  agent_.reset();
  service_.reset();
  return running_.empty() && !ended_twice_;
}

std::string WithRepairedChecksum(std::string snapshot) {
  snapshot.resize(std::max<std::size_t>(snapshot.size(), 4) - 4);
  boost::crc_32_type crc;
  crc.process_bytes(snapshot.data(), snapshot.size());
  for (int shift = 0; shift < 32; shift += 8) snapshot += static_cast<char>(crc.checksum() >> shift);
  return snapshot;
}

}  // namespace htn::test
