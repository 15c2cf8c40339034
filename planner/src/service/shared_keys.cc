#include "service/shared_keys.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "record.h"
#include "service/core.h"
#include "snapshot/transfer.h"

namespace htn::engine {

const WorldState::Hooks SharedKeys::kHooks = {
    .write_watched =
        [](WorldState& state, const Entry& entry) {
          if (!entry.key->shared) return absl::InvalidArgumentError("key '" + entry.key->name + "' is not shared");
          auto& view = static_cast<SharedKeys&>(state);
          view.core_.WriteShared(view, entry, model::Assignment::kSet);
          return absl::OkStatus();
        },
    .warn =
        [](WorldState& state, std::string message) {
          auto& view = static_cast<SharedKeys&>(state);
          view.core_.Notify({{Problem::Kind::kWarning, std::nullopt, std::move(message)},
                             *view.core_.roles[view.role].runtime->domain,
                             EntityId()});
        },
    .collect_strings = [](WorldState& /*state*/) {}};  // `CollectSharedStrings` does.

SharedKeys::SharedKeys(ServiceCore& core, const Domain& domain, std::uint32_t own_number, std::uint32_t role_number,
                       GroupId group_id)
    : WorldState(Storage(domain.schema(), &core.memory), &kHooks),
      number(own_number),
      role(role_number),
      group(group_id),
      core_(core),
      program_(domain.program()),
      copies_(program_.simulates_shared ? core.lanes.size() : 0) {
  watched_ = ~Word{0};
}

Storage& SharedKeys::ForLane(std::uint32_t lane) {
  if (copies_.empty()) return storage_;
  std::unique_ptr<Storage>& copy = copies_[lane];
  if (copy == nullptr) {
    copy = std::make_unique<Storage>(storage_);
    // Plans outlive the copy, so they must not be given its own texts.
    std::copy_n(storage_.words(), schema().initial_words().size(), copy->words());
  }
  return *copy;
}

bool SharedKeys::Change(const Entry& entry) {
  if (!Store(entry)) return false;
  const Entry stored{entry.key, entry.indexes, storage_.Read(*entry.key, entry.indexes)};
  for (const std::unique_ptr<Storage>& copy : copies_) {
    if (copy != nullptr) copy->Exchange(stored);
  }
  MarkChanged(*entry.key);
  if (entry.key->type.value == ValueType::kString)
    core_.shared_text_bytes += sizeof(std::string) + TextOf(stored.value[0]).size();
  for (AgentRecord* agent : core_.tapped_agents) {
    if (agent->group() == &storage_) agent->agent_tap()->SharedChanged(stored);
  }
  if (program_.has_expectations) {
    std::vector<Word>& changed = changed_entries[entry.key->id];
    changed.insert(changed.end(), entry.indexes, entry.indexes + entry.key->indexes.size());
    changed.insert(changed.end(), stored.value.begin(), stored.value.end());
  }
  return !std::exchange(has_news, true);
}

void SharedKeys::ForgetNews() {
  has_news = false;
  for (auto& [key, entries] : changed_entries) entries.clear();
  std::fill_n(storage_.words(), schema().change_words(), 0);
}

void SharedKeys::DropCopies() {
  for (std::unique_ptr<Storage>& copy : copies_) copy = nullptr;
}

// A role that is new to a group starts with the values that the group's other roles have.
std::uint32_t ServiceCore::ViewOf(std::uint32_t role, GroupId group) {
  const auto [found, added] = view_numbers.try_emplace(std::pair(group, role), views.size());
  if (!added) return found->second;
  SharedKeys& view = *views.emplace_back(
      std::make_unique<SharedKeys>(*this, *roles[role].runtime->domain, found->second, role, group));
  CopyGroupInto(view);
  return found->second;
}

void ServiceCore::CopyGroupInto(SharedKeys& view, std::span<const std::uint32_t> sources) {
  Losses not_in_this_role;
  for (auto other = view_numbers.lower_bound({view.group, 0});
       other != view_numbers.end() && other->first.first == view.group; ++other) {
    if (other->second == view.number || (!sources.empty() && !std::ranges::binary_search(sources, other->second)))
      continue;
    RestoreState(CaptureState(views[other->second]->storage(), Keys::kShared), view.storage(), Keys::kShared,
                 not_in_this_role);
  }
}

void ServiceCore::WriteShared(AgentRecord& agent, const Entry& entry, model::Assignment assignment) {
  WriteShared(*views[slots[agent.slot].view], entry, assignment);
}

void ServiceCore::WriteShared(SharedKeys& view, const Entry& entry, model::Assignment assignment) {
  if (!frozen && assignment == model::Assignment::kSet && roles.size() == 1) {
    if (view.Change(entry)) views_with_news.push_back(&view);
    return;
  }
  const Schema& schema = view.schema();
  SharedWrite write{view.number, entry.key->crc, assignment, {}};
  for (std::size_t i = 0; i < entry.key->indexes.size(); ++i)
    write.values.push_back(schema.Unpack(entry.indexes + i, entry.key->indexes[i]));
  write.values.push_back(schema.Unpack(entry.value.data(), entry.key->type));
  frozen ? Post(std::move(write)) : Apply(write);
}

// `+=` and `-=` work on the value that is there by now, so that every agent's counts.
void ServiceCore::Apply(SharedWrite& write) {
  const Busy guard(*this);
  SharedKeys& origin = *views[write.view];
  const std::span<const Value> indexes(write.values.data(), write.values.size() - 1);
  const auto refuse = [&](std::string cause) {
    Notify({{Problem::Kind::kFault, std::nullopt, "write refused: " + std::move(cause)},
            *roles[origin.role].runtime->domain,
            EntityId()});
  };
  std::optional<Value> value = write.values.back();
  if (write.assignment != model::Assignment::kSet) {
    const std::optional<Value> held = origin.Get(write.key, indexes);
    if (!held || TypeOf(*held) != TypeOf(*value)) return;  // A reload has dropped the key.
    value = write.assignment == model::Assignment::kAdd ? Add(*held, *value) : Subtract(*held, *value);
    if (!value) return refuse("Int overflow in the shared key '" + origin.schema().Find(write.key)->name + "'");
  }
  for (auto other = view_numbers.lower_bound({origin.group, 0});
       other != view_numbers.end() && other->first.first == origin.group; ++other) {
    SharedKeys& view = *views[other->second];
    const Schema& schema = view.schema();
    const KeyInfo* key = schema.Find(write.key);
    if (key == nullptr || !key->shared) continue;
    std::array<Word, kMaxIndexes> row;
    Entry entry{key, row.data(), {}};
    if (!schema.TryPack(indexes, *key, row.data()) || !schema.TryPack(*value, key->type, entry.value)) {
      refuse(std::string(view.Check(*key, indexes, *value).message()));
    } else if (view.Change(entry)) {
      views_with_news.push_back(&view);
    }
  }
}

void ServiceCore::DeliverShared(const Slot& slot) const {
  const SharedKeys& view = *views[slot.view];
  if (!view.has_news) return;
  AgentRecord& agent = *slot.record;
  agent.NoteSharedChange();
  const Word* changed = view.storage().words();
  if (!agent.ExpectsAnyOf(changed)) {
    for (std::uint32_t i = 0; i < agent.runtime().change_words; ++i) agent.words()[i] |= changed[i];
    return;
  }
  // Once a key is news, its other entries add nothing. A group may have changed as many as it has agents.
  const bool hears_all = agent.tapped || agent.journal() != nullptr;
  for (const auto& [id, entries] : view.changed_entries) {
    const KeyInfo& key = view.schema().keys()[id];
    for (std::size_t at = 0; at < entries.size(); at += key.indexes.size() + Cell().size()) {
      const Word* value = &entries[at + key.indexes.size()];
      const Entry heard{&key, &entries[at], {value[0], value[1]}};
      if (agent.tapped) agent.agent_tap()->HearsOf(heard);
      if (agent.Announce(heard, nullptr) && !hears_all) break;
    }
  }
}

void ServiceCore::ForgetSharedNews() {
  for (SharedKeys* view : views_with_news) view->ForgetNews();
  views_with_news.clear();
  if (shared_text_bytes > (slots.size() + views.size()) * sizeof(Word)) CollectSharedStrings();
}

// A step or a node may still hold a text that the key has lost. Finding those takes a pass over all agents, so the
// groups share one: if each waited until its own texts paid for that, they would pile up as groups times agents.
void ServiceCore::CollectSharedStrings() {
  shared_text_bytes = 0;
  absl::flat_hash_map<std::uint32_t, std::vector<Word>> held_by_view;
  absl::flat_hash_set<Word> unclaimed;
  for (const std::unique_ptr<SharedKeys>& view : views) {
    if (!view->storage().WorthCollectingStrings()) continue;
    held_by_view[view->number];
    view->storage().strings()->ForEach([&](Word text) { unclaimed.insert(text); });
  }
  if (held_by_view.empty()) return;
  std::vector<Word> words;
  for (const Slot& slot : slots) {
    const auto held = slot.record == nullptr ? held_by_view.end() : held_by_view.find(slot.view);
    if (held == held_by_view.end()) continue;
    words.clear();
    slot.record->AddStringRoots(words);
    std::ranges::copy_if(words, std::back_inserter(held->second), [&](Word word) { return unclaimed.contains(word); });
  }
  for (auto& [number, held] : held_by_view) {
    views[number]->storage().CollectStrings(std::move(held));
    views[number]->DropCopies();
  }
}

void ServiceCore::DeliverAllShared() {
  if (views_with_news.empty()) return;
  for (const Slot& slot : slots) {
    if (slot.record != nullptr) DeliverShared(slot);
  }
  ForgetSharedNews();
}

}  // namespace htn::engine
