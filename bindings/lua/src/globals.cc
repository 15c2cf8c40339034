// The global functions. Bools, Ints and Floats of keys without indexes take a short way; all else takes the general
// one.
#include <absl/strings/str_cat.h>

#include "host.h"

namespace htn::lua {
namespace {

constexpr int kEntityAt = 1;
constexpr int kKeyAt = 2;
constexpr int kValueAt = 3;

// The script's place comes first, since no domain's place explains these.
void Warn(const Host& host, lua_State* state, const char* cause) {
  const EntityId entity{static_cast<Word>(lua_tointeger(state, kEntityAt))};
  luaL_where(state, 1);
  lua_pushstring(state, cause);
  lua_concat(state, 2);
  host.Notify(entity, Problem::Kind::kWarning, lua_tostring(state, -1));
}

// Warns if there is none.
engine::AgentRecord* NeedAgent(Host& host, lua_State* state) {
  int whole = 0;
  const lua_Integer entity = lua_tointegerx(state, kEntityAt, &whole);
  engine::AgentRecord* agent = whole != 0 ? host.FindAgent(entity) : nullptr;
  if (agent == nullptr)
    Warn(host, state, whole != 0 ? "the entity has no agent" : PushMismatch(state, kEntityAt, "an entity"));
  return agent;
}

[[gnu::always_inline]] inline engine::AgentRecord* PeekAgent(Host& host, lua_State* state) {
  int whole = 0;
  const lua_Integer entity = lua_tointegerx(state, kEntityAt, &whole);
  return whole != 0 ? host.FindAgent(entity) : nullptr;
}

KnownKey& PlaceFor(Host& host, const void* name, const Schema& schema) {
  const Word hash = (reinterpret_cast<std::uintptr_t>(name) ^ schema.fingerprint()) * 0x9e3779b97f4a7c15U;
  return host.known_keys[hash >> (64 - Host::kKnownKeyBits)];
}

// Null unless the key is known, and direct in this state.
[[gnu::always_inline]] inline const KnownKey* PeekKey(Host& host, lua_State* state, const WorldState& world) {
  const void* name = lua_topointer(state, kKeyAt);
  const KnownKey& known = PlaceFor(host, name, world.schema());
  return known.name == name && world.IsDirect(known.handle) ? &known : nullptr;
}

// Warns if there is none.
const KeyInfo* NeedKey(Host& host, lua_State* state, const Schema& schema) {
  if (lua_type(state, kKeyAt) != LUA_TSTRING) {
    Warn(host, state, PushMismatch(state, kKeyAt, "a key's name"));
    return nullptr;
  }
  const void* name = lua_topointer(state, kKeyAt);
  KnownKey& known = PlaceFor(host, name, schema);
  if (known.name == name && known.fingerprint == schema.fingerprint()) return &schema.keys()[known.handle.id];
  const KeyInfo* key = schema.Find(CheckText(state, kKeyAt));
  if (key == nullptr) {
    Warn(host, state, lua_pushfstring(state, "no key '%s' is declared", lua_tostring(state, kKeyAt)));
    return nullptr;
  }
  lua_rawgeti(state, LUA_REGISTRYINDEX, host.key_names);
  lua_pushvalue(state, kKeyAt);
  lua_rawseti(state, -2, &known - host.known_keys.data() + 1);
  lua_pop(state, 1);
  known = {name, schema.fingerprint(), schema.HandleOf(*key), key->type.value};
  if (key->indexed()) known.handle.fingerprint = 0;
  return key;
}

// Warns if they do not fit. Reading one runs no script.
bool NeedIndexes(Host& host, lua_State* state, const Schema& schema, const KeyInfo& key, int first, Word* packed) {
  const int wanted = static_cast<int>(key.indexes.size());
  if (const int given = lua_gettop(state) - first + 1; given != wanted) {
    Warn(host, state,
         lua_pushfstring(state, "the index count of key '%s' is %d, not %d", key.name.c_str(), wanted, given));
    return false;
  }
  for (int i = 0; i < wanted; ++i) {
    const Type type = key.indexes[i];
    Plain index;
    bool fits = ReadPlain(state, first + i, type.value, index);
    packed[i] =
        type.is_enum() ? schema.MemberNumber(type.enumeration, FromWords<Tag>(index.cell.data())) : index.cell[0];
    if (type.is_enum() && packed[i] == kNoId) fits = false;
    if (fits) continue;
    const char* cause = PushMismatch(state, first + i, schema.NameOf(type));
    Warn(host, state, lua_pushfstring(state, "index %d of key '%s': %s", i + 1, key.name.c_str(), cause));
    return false;
  }
  return true;
}

// Leaves the cause of a refusal in `host.refusal`.
bool Commit(Host& host, WorldState& world, const KeyInfo& key, const Word* indexes, const Plain& plain) {
  const Value value = plain.ToValue();
  Entry entry{&key, indexes, {}};
  const absl::Status status =
      world.schema().TryPack(value, key.type, entry.value) ? world.Write(entry) : world.schema().Check(value, key.type);
  if (!status.ok()) {
    host.refusal = absl::StrCat("write refused: key '", key.name, "': ", status.message());
    return false;
  }
  if (key.type == Type{ValueType::kTag} && !plain.text.empty() &&
      host.written_tags.Find(FromWords<Tag>(plain.cell.data())) == nullptr)
    host.written_tags.Add(plain.text);
  return true;
}

[[gnu::noinline]] bool SetAny(Host& host, lua_State* state) {
  // A vector's fields may run a script, which may despawn the agent, so they are read before it is looked up.
  if (lua_gettop(state) < kValueAt) lua_settop(state, kValueAt);
  Plain value;
  const bool is_vector =
      lua_type(state, kValueAt) > LUA_TSTRING && ReadPlain(state, kValueAt, ValueType::kVector3, value);
  engine::AgentRecord* agent = NeedAgent(host, state);
  const KeyInfo* key = agent != nullptr ? NeedKey(host, state, agent->schema()) : nullptr;
  std::array<Word, kMaxIndexes> indexes;
  if (key == nullptr || !NeedIndexes(host, state, agent->schema(), *key, kValueAt + 1, indexes.data())) return false;
  if (key->type.value == ValueType::kVector3 ? !is_vector : !ReadPlain(state, kValueAt, key->type.value, value)) {
    const char* cause = PushMismatch(state, kValueAt, agent->schema().NameOf(key->type));
    Warn(host, state, lua_pushfstring(state, "write refused: key '%s': %s", lua_tostring(state, kKeyAt), cause));
    return false;
  }
  if (Commit(host, *agent, *key, indexes.data(), value)) return true;
  Warn(host, state, lua_pushstring(state, host.refusal.c_str()));
  return false;
}

bool SetKnown(lua_State* state, WorldState& world, const KnownKey& key) {
  const int kind = lua_type(state, kValueAt);
  if (key.type == ValueType::kBool)
    return kind == LUA_TBOOLEAN && world.SetDirect(key.handle, lua_toboolean(state, kValueAt) != 0);
  if (kind != LUA_TNUMBER) return false;
  if (key.type == ValueType::kFloat) {
    const lua_Number number = lua_tonumber(state, kValueAt);
    return FitsFloat(number) && world.SetDirect(key.handle, static_cast<float>(number));
  }
  int whole = 0;
  const std::int64_t number = lua_tointegerx(state, kValueAt, &whole);
  // An EntityId is packed as an Int is.
  return whole != 0 && (key.type == ValueType::kInt || key.type == ValueType::kEntityId) &&
         world.SetDirect(key.handle, number);
}

int SetWorldState(Host& host, lua_State* state) {
  engine::AgentRecord* agent = PeekAgent(host, state);
  const KnownKey* key = agent != nullptr ? PeekKey(host, state, *agent) : nullptr;
  const bool done = key != nullptr && lua_gettop(state) == kValueAt && SetKnown(state, *agent, *key);
  return GiveBool(state, done || SetAny(host, state));
}

[[gnu::noinline]] int GetAny(Host& host, lua_State* state) {
  if (lua_gettop(state) < kKeyAt) lua_settop(state, kKeyAt);
  const bool asked = host.query != nullptr && lua_isinteger(state, kEntityAt) &&
                     host.query->entity.id == static_cast<Word>(lua_tointeger(state, kEntityAt));
  const WorldState* world = asked ? &host.query->state : NeedAgent(host, state);
  const KeyInfo* key = world != nullptr ? NeedKey(host, state, world->schema()) : nullptr;
  std::array<Word, kMaxIndexes> indexes;
  if (key == nullptr || !NeedIndexes(host, state, world->schema(), *key, kKeyAt + 1, indexes.data())) {
    lua_pushnil(state);
  } else {
    const Cell cell = world->storage().HolderOf(*key).Read(*key, indexes.data());
    PushPacked(state, cell.data(), key->type, host.SpellerOf(*world));
  }
  return 1;
}

int GetWorldState(Host& host, lua_State* state) {
  const engine::AgentRecord* agent = PeekAgent(host, state);
  const KnownKey* key = agent != nullptr ? PeekKey(host, state, *agent) : nullptr;
  if (key == nullptr || host.query != nullptr || lua_gettop(state) != kKeyAt) return GetAny(host, state);
  if (key->type == ValueType::kBool) return GiveBool(state, agent->GetDirect<bool>(key->handle));
  if (key->type == ValueType::kInt) {
    lua_pushinteger(state, agent->GetDirect<std::int64_t>(key->handle));
  } else if (key->type == ValueType::kFloat) {
    lua_pushnumber(state, agent->GetDirect<float>(key->handle));
  } else {
    return GetAny(host, state);
  }
  return 1;
}

int RequestReplan(Host& host, lua_State* state) {
  engine::AgentRecord* agent = NeedAgent(host, state);
  if (agent != nullptr) agent->RequestReplan();
  return GiveBool(state, agent != nullptr);
}

int CompleteCurrentOperator(Host& host, lua_State* state) {
  constexpr int kTokenAt = 2;
  constexpr int kSuccessAt = 3;
  engine::AgentRecord* agent = NeedAgent(host, state);
  if (agent == nullptr) return GiveBool(state, false);
  int whole = 0;
  const lua_Integer token = lua_tointegerx(state, kTokenAt, &whole);
  if (whole == 0 || token != static_cast<Token>(token)) {
    Warn(host, state, PushMismatch(state, kTokenAt, "a token"));
    return GiveBool(state, false);
  }
  if (!lua_isboolean(state, kSuccessAt)) {
    Warn(host, state, PushMismatch(state, kSuccessAt, "true or false for the success"));
    return GiveBool(state, false);
  }
  // The agent warns of a stale token when it takes the report.
  agent->Report(static_cast<Token>(token), lua_toboolean(state, kSuccessAt) != 0);
  return GiveBool(state, agent->Find(static_cast<Token>(token)) != nullptr);
}

}  // namespace

void AddGlobalFunctions(lua_State* state) {
  static constexpr luaL_Reg kFunctions[] = {{"HtnSetWorldState", Exported<SetWorldState>},
                                            {"HtnGetWorldState", Exported<GetWorldState>},
                                            {"HtnRequestReplan", Exported<RequestReplan>},
                                            {"HtnCompleteCurrentOperator", Exported<CompleteCurrentOperator>},
                                            {nullptr, nullptr}};
  AddFunctions(state, kFunctions);
}

}  // namespace htn::lua
