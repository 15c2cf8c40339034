// From an agent to its image.
#include <algorithm>

#include "outline.h"
#include "snapshot/transfer.h"

namespace htn::engine {
namespace {

using program::NodeCode;
using program::NodeOp;

class Capturer {
 public:
  explicit Capturer(AgentRecord& agent)
      : agent_(agent), domain_(agent.domain()), program_(domain_.program()), schema_(agent.schema()) {}

  AgentImage Run() {
    agent_.TakeReports();
    AgentImage image;
    image.fingerprint = program_.fingerprint;
    image.entity = agent_.entity().id;
    image.seed = agent_.seed;
    image.revision = agent_.revision();
    image.last_token = agent_.last_token;
    image.eager = agent_.eager;
    image.revision_judged = agent_.extras != nullptr && agent_.extras->judged_revision == agent_.revision();
    image.roll_pinned = agent_.roll_pinned;
    image.replan_requested = agent_.replan_requested;
    image.state = CaptureState(agent_.storage(), KeysOf(agent_));
    image.written = KeyNames(agent_.words());
    image.plan = OfRunner(agent_.plan);
    for (const std::uint32_t node : program_.always) {
      if (agent_.always_running(node) != 0) image.always.push_back(OfNode({node, agent_.always_memory(), 0}));
    }
    image.statuses = Statuses();
    if (agent_.memories != nullptr) AddMemories(*agent_.memories, image);
    return image;
  }

 private:
  std::vector<MarkImage> Statuses() const {
    const Runtime& runtime = agent_.runtime();
    std::vector<MarkImage> statuses;
    for (std::size_t first = 0; first < runtime.status_nodes.size(); first += 32) {
      Word left = agent_.words()[runtime.status_slot + first / 32];
      for (std::size_t number = first; left != 0; left >>= 2, ++number) {
        if ((left & 3) != 0)
          statuses.push_back(
              {program_.nodes[runtime.status_nodes[number]].identity, static_cast<std::int64_t>(left & 3)});
      }
    }
    return statuses;
  }

  std::vector<RestImage> OfRests(const Rests& rests) const {
    std::vector<RestImage> images;
    for (const Rests::Rest& rest : rests.all())
      images.push_back({domain_.model().actions[rest.action].name, rest.key, rest.until, rest.failures, rest.ended});
    return images;
  }

  void AddMemories(const Memories& memories, AgentImage& image) const {
    image.rests = OfRests(memories.rests);
    const std::vector<Word> stamps = memories.stamps.Entries();
    for (std::size_t at = 0; at < stamps.size(); at += 2)
      image.stamps.push_back({stamps[at], static_cast<std::int64_t>(stamps[at + 1])});
    std::ranges::sort(image.stamps, {}, &MarkImage::identity);
    for (const RememberedChange& change : memories.changes) {
      const StateChange described = Describe(domain_, change);
      image.changes.push_back({described.machine, described.from, described.to, described.at});
    }
  }

  Names KeyNames(const Word* bits) const {
    Names names;
    for (std::size_t first = 0; first < schema_.keys().size(); first += 64) {
      for (Word left = bits[first / 64]; left != 0; left &= left - 1) {
        const std::size_t id = first + std::countr_zero(left);
        if (id < schema_.keys().size()) names.emplace_back(schema_.keys()[id].name);
      }
    }
    return names;
  }

  Names ActionNames(std::span<const std::uint32_t> actions) const {
    Names names;
    for (const std::uint32_t action : actions) names.emplace_back(domain_.model().actions[action].name);
    return names;
  }

  Values Unpack(const Word* words, std::span<const Type> types) const {
    Values values;
    for (const Type type : types)
      values.push_back(schema_.Unpack(std::exchange(words, words + WidthOf(type.value)), type));
    return values;
  }

  MethodImage OfMethod(std::uint32_t id, const Word* frame) const {
    const program::MethodCode& method = program_.methods[id];
    MethodImage image{domain_.model().tasks[method.task].name, method.source->name, {}};
    for (std::size_t i = 0; i < method.variables.size(); ++i) {
      if (program::SpaceOf(method.variables[i]) != program::Space::kFrame) continue;
      const model::Variable& variable = method.source->variables[i];
      image.variables.push_back(
          {variable.name, schema_.Unpack(frame + program::SlotOf(method.variables[i]), variable.type)});
    }
    return image;
  }

  ItemImage OfItem(const Runner& runner, const OutlineItem& item) const {
    const program::Site& site = program_.sites[item.place.site];
    ItemImage image;
    image.depth = item.depth;
    image.target = TargetOf(domain_, site);
    image.occurrence = site.occurrence;
    if (item.frame != kNoId) image.method.push_back(OfMethod(item.method, runner.frames() + item.frame));
    if (site.kind != program::SiteKind::kAction) return image;
    const std::vector<Value> arguments = Step(domain_, item.place.site, runner.frames() + item.place.frame).arguments();
    image.arguments.assign(arguments.begin(), arguments.end());
    return image;
  }

  RunnerImage OfRunner(const Runner& runner) {
    const std::uint32_t change_words = agent_.runtime().change_words;
    RunnerImage image;
    if (runner.stage != Runner::Stage::kNowhere) {
      for (const OutlineItem& item : Outline(program_, {runner.frames(), runner.frame_words},
                                             runner.steps().subspan(runner.cursor), /*under_way=*/true)) {
        image.items.push_back(OfItem(runner, item));
      }
      image.paused = runner.paused;
      image.provisional = runner.provisional;
    }
    image.running = runner.stage == Runner::Stage::kRunning;
    image.doubted = runner.doubted;
    image.requested = runner.requested;
    image.idle = runner.idle;
    image.troubled = runner.troubled;
    image.waiting = runner.waiting;
    image.revised = runner.revised;
    image.news = KeyNames(runner.news());
    image.stale = KeyNames(runner.stale(change_words));
    if (runner.action != kNoId) {
      image.step.push_back(OfNode({program_.actions[runner.action].node, runner.step_memory(change_words), 0}));
      image.step.back().expected = Expected(program_.actions[runner.action], runner.step_memory(change_words));
    }
    if (runner.extras == nullptr) return image;
    const RunnerExtras& extras = *runner.extras;
    if (extras.task != kNoId)
      image.arguments = Unpack(extras.arguments.data(), TypesOf(domain_.model().tasks[extras.task].parameters));
    for (const OpenMethod open : extras.open_methods)
      image.open_methods.push_back(OfMethod(open.method, &extras.open_frames[open.frame]));
    image.ended_rests = ActionNames(extras.ended_rests);
    if (extras.deliberation != nullptr) image.deliberation.push_back(OfDeliberation(runner, *extras.deliberation));
    return image;
  }

  StateImage Expected(const program::ActionCode& action, const Word* frame) const {
    StateImage expected;
    for (const program::Expectation expectation : action.expectations) {
      const KeyInfo& key = schema_.keys()[expectation.key];
      std::vector<Type> types = key.indexes;
      types.push_back(key.type);
      expected.push_back(
          {key.name, static_cast<std::uint32_t>(key.indexes.size()), Unpack(frame + expectation.slot, types)});
    }
    return expected;
  }

  // A search is saved as where it began and how far it has come.
  DeliberationImage OfDeliberation(const Runner& runner, const Deliberation& deliberation) const {
    const SearchStart& start = deliberation.waiting;
    DeliberationImage image;
    image.kind = static_cast<std::uint32_t>(start.kind);
    if (start.kind == SearchStart::Kind::kMethod && runner.stage != Runner::Stage::kNowhere) {
      ForChain(program_, runner.frames(), runner.place(), [&](Place place) {
        image.depth += place.frame < start.frame ? 1 : 0;
        return true;
      });
      image.method = program_.methods[start.method].source->name;
      image.as_rival = start.entry == program_.methods[start.method].rival;
    }
    image.news = KeyNames(deliberation.news.data());
    image.ended_rests = ActionNames(deliberation.ended_rests);
    image.state_changed = deliberation.state_changed;
    image.restarts = deliberation.restarts;
    image.searching = deliberation.search != nullptr;
    if (!image.searching) return image;
    Storage original = deliberation.search->state.storage();
    deliberation.search->machine.UndoIn(original);
    image.steps = deliberation.search->machine.steps_taken();
    image.start = CaptureState(original, Keys::kAll);
    image.rests = OfRests(deliberation.search->rests);
    return image;
  }

  NodeImage OfNode(NodeAt at) {
    const NodeCode& node = program_.nodes[at.id];
    const Word* progress = at.frame + node.slot;
    NodeImage image;
    image.label = node.label;
    image.kind = KindOf(node.op);
    const auto add = [&](Word number) { image.numbers.push_back(static_cast<std::int64_t>(number)); };
    switch (node.op) {
      case NodeOp::kOperator:
        AddOperator(node, at.frame, image);
        break;
      case NodeOp::kTask:
        image.plan.push_back(OfRunner(RunnerAt(*progress)));
        break;
      case NodeOp::kWait:
      case NodeOp::kTimeout:
      case NodeOp::kCooldown:
      case NodeOp::kRepeat:
        add(*progress);
        break;
      case NodeOp::kSelector:
        for (std::uint32_t i = 0; i < node.child_count; ++i) {
          if (BitAt(progress + 1, i)) image.names.emplace_back(program_.nodes[node.first_child + i].label);
        }
        break;
      case NodeOp::kRule:
        image.values = Unpack(progress, node.types);
        break;
      case NodeOp::kMachine:
        AddMachine(node, at.frame, image);
        break;
      default:
        image.values = Unpack(at.frame, TypesOf(ParametersOf(domain_, node)));
        if (node.op == NodeOp::kAction && program_.actions[node.target].timeout.count != 0)
          add(at.frame[program_.actions[node.target].deadline_slot]);
    }
    ForRunningChildren(node, at, [&](NodeAt child) { image.children.push_back(OfNode(child)); });
    return image;
  }

  void AddOperator(const NodeCode& node, const Word* frame, NodeImage& image) {
    const Activation& activation = *agent_.Find(frame[node.slot]);
    image.numbers = {activation.token, activation.ticks, static_cast<std::int64_t>(activation.report)};
    std::array<Word, program::kMaxArgumentWords> fixed;
    const bool kept = node.end_slot > node.slot + 1;
    if (!kept) program_.Gather(node.values, frame, fixed.data());
    image.values = Unpack(kept ? frame + node.slot + 1 : fixed.data(), TypesOf(ParametersOf(domain_, node)));
  }

  void AddMachine(const NodeCode& node, const Word* frame, NodeImage& image) const {
    const model::Behaviour& machine = domain_.model().behaviours[node.target];
    image.names = {machine.states[frame[node.slot + kStateSlot]].name};
    image.numbers = {static_cast<std::int64_t>(frame[node.slot + kEnteredSlot])};
    for (const program::TransitionCode& transition : program_.behaviours[node.target].transitions) {
      const bool applies = transition.source->from == kNoId || transition.source->from == frame[node.slot + kStateSlot];
      if (transition.since_slot == 0 || !applies) continue;
      const auto [from, to] = EndsOf(machine, *transition.source);
      image.names.insert(image.names.end(), {from, to});
      image.numbers.push_back(static_cast<std::int64_t>(frame[transition.since_slot]));
    }
  }

  AgentRecord& agent_;
  const Domain& domain_;
  const program::Program& program_;
  const Schema& schema_;
};

}  // namespace

AgentImage Capture(AgentRecord& agent) { return Capturer(agent).Run(); }

}  // namespace htn::engine
