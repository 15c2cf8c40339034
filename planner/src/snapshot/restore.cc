#include <algorithm>

#include "snapshot/restorer.h"

namespace htn::engine {

Restoration Restore(const AgentImage& image, AgentRecord& agent, const Runtime& runtime, Storage* group,
                    Losses& dropped) {
  agent.Rebuild(runtime, group);
  return Restorer(agent, image.fingerprint == runtime.program.fingerprint, dropped).Run(image);
}

Restoration Restorer::Run(const AgentImage& image) {
  RestoreState(image.state, agent_.storage(), KeysOf(agent_), dropped_);
  for (const std::uint32_t slot : {runtime_.now_slot, runtime_.roll_slot}) {
    agent_.words()[slot] = std::max<std::int64_t>(0, FromWords<std::int64_t>(agent_.words() + slot));
  }
  SetKeys(image.written, agent_.words());
  // Any method may have become possible.
  if (!same_domain_) std::fill_n(agent_.words(), runtime_.change_words, ~Word{0});
  agent_.BumpRevision(image.revision - agent_.revision());
  agent_.seed = image.seed;
  agent_.last_token = image.last_token;
  agent_.eager = image.eager;
  agent_.roll_pinned = image.roll_pinned;
  agent_.replan_requested = image.replan_requested;
  if (image.eager) agent_.MakeExtras().judged_revision = image.revision - (image.revision_judged ? 0 : 1);
  RestoreMemories(image);
  for (const NodeImage& always : image.always) RestoreAlways(always);
  RestoreRunner(image.plan, agent_.plan, domain_.model().root_task);
  result_.lost_step = !image.plan.step.empty() && agent_.plan.action == kNoId;
  result_.lost_open_methods =
      !image.plan.open_methods.empty() && (agent_.plan.extras == nullptr || agent_.plan.extras->open_methods.empty());
  agent_.UpdateWatched();
  agent_.wake_at = Actor::kAtOnce;
  return std::move(result_);
}

// In the order of their keys each goes at the end, and moves no other.
void Restorer::RestoreRests(std::span<const RestImage> images, Rests& rests) const {
  std::vector<RestImage> in_order(images.begin(), images.end());
  std::ranges::sort(in_order, {}, &RestImage::key);
  for (const RestImage& rest : in_order) {
    const auto failures = static_cast<std::uint8_t>(std::min<std::uint32_t>(rest.failures, Rests::kMostDoublings));
    if (const std::optional<std::uint32_t> action = domain_.FindAction(rest.action)) {
      rests.Restore({rest.key, rest.until, *action, failures, rest.ended});
    }
  }
}

void Restorer::RestoreMemories(const AgentImage& image) {
  for (const MarkImage& status : image.statuses) {
    if (const std::optional<std::uint32_t> node = domain_.FindNode(status.identity))
      agent_.SetStatus(*node, status.value & 3);
  }
  for (const MarkImage& stamp : image.stamps)
    agent_.MakeMemories().stamps.Exchange(&stamp.identity, ToCell(stamp.value));
  if (!image.rests.empty()) RestoreRests(image.rests, agent_.MakeMemories().rests);
  const std::vector<model::Behaviour>& behaviours = domain_.model().behaviours;
  for (const ChangeImage& change : image.changes) {
    const auto machine = std::ranges::find(behaviours, change.machine, &model::Behaviour::name);
    if (machine == behaviours.end()) continue;
    const auto number_of = [&](Name state) {
      const auto found = std::ranges::find(machine->states, state, &model::State::name);
      return found == machine->states.end() ? kNoId : static_cast<std::uint32_t>(found - machine->states.begin());
    };
    if (number_of(change.to) == kNoId) continue;
    agent_.MakeMemories().changes.push_back({static_cast<std::uint32_t>(machine - behaviours.begin()),
                                             number_of(change.from), number_of(change.to), change.at});
  }
}

void Restorer::RestoreAlways(const NodeImage& image) {
  const auto node = std::ranges::find(program_.always, image.label,
                                      [&](std::uint32_t id) -> Name { return program_.nodes[id].label; });
  Word* running = node == program_.always.end() ? nullptr : &agent_.always_running(*node);
  if (running != nullptr && *running == 0 && RestoreBody(image, {*node, agent_.always_memory(), 0})) {
    *running = 1;
    return;
  }
  result_.lost_always.push_back(image.label);
  Drop(Dropped::Kind::kAlways, image.label);
  DropOperators(image);
}

void Restorer::SetKeys(const Names& names, Word* bits) const {
  for (const Name name : names) {
    if (const KeyInfo* key = schema_.Find(name)) SetBit(bits, key->id, true);
  }
}

std::vector<std::uint32_t> Restorer::FindActions(const Names& names) const {
  std::vector<std::uint32_t> actions;
  for (const Name name : names) {
    if (const std::optional<std::uint32_t> action = domain_.FindAction(name)) actions.push_back(*action);
  }
  return actions;
}

// Unlike a key, an argument may be a NaN.
bool Restorer::Pack(std::span<const Value> values, std::span<const Type> types, Word* out) {
  if (values.size() != types.size()) return false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (TypeOf(values[i]) != types[i].value || (types[i].is_enum() && !schema_.Check(values[i], types[i]).ok()))
      return false;
    StringPool* strings = types[i].value == ValueType::kString ? &agent_.storage().MakeStrings() : nullptr;
    out = std::copy_n(schema_.Pack(values[i], types[i], strings).begin(), WidthOf(types[i].value), out);
  }
  return true;
}

void Restorer::Drop(Dropped::Kind kind, Name name, Token token) { dropped_.Add(kind, name, agent_.entity(), token); }

}  // namespace htn::engine
