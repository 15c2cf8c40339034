#include "stage.h"

#include <lua.hpp>

#include "crowd.h"
#include "htn/compiler/compiler.h"
#include "htn/lua/lua.h"

namespace htn::bench {
namespace {

float RangeOf(std::uint64_t entity) { return static_cast<float>(entity % 1000); }

const char* RangeInC(htn_context*, const htn_call* call, htn_value* result, void*) {
  result->as.real = RangeOf(call->arguments[0].as.entity);
  return nullptr;
}

}  // namespace

std::shared_ptr<const Domain> CompileOrAbandon(const std::string& source) {
  const Compilation compilation = Compile(source);
  if (!compilation.ok()) Abandon(compilation.Report());
  return compilation.domain;
}

Stage::Stage(const std::shared_ptr<const Domain>& domain) : service(MakeStrictService(BindAct(begins))) {
  service->registry().BindExtern("Range", [](EntityId entity) { return RangeOf(entity.id); });
  OrAbandon(service->AddDomain(domain));
}

Stage::~Stage() {
  if (lua_ != nullptr) lua_close(lua_);
}

void Stage::Spawn(std::size_t count) {
  for (std::size_t i = 0; i < count; ++i)
    agents.push_back(*service->Get(OrAbandon(service->Spawn({}, {.entity = {i}, .seed = {}}))));
}

void Stage::Assign(const WorldState& state) {
  for (const KeyInfo& key : state.schema().keys()) {
    for (const Row& row : state.Rows(key.name)) {
      for (const AgentRef agent : std::span(agents).first(key.shared ? 1 : agents.size())) {
        if (!agent.state().TrySet(key, row.indexes, row.value).ok()) Abandon("cannot write " + key.name);
      }
    }
  }
}

void Stage::RunLua(const std::string& script) {
  if (lua_ == nullptr) {
    luaL_openlibs(lua_ = luaL_newstate());
    lua::Open(lua_, service);
  }
  if (luaL_dostring(lua_, script.c_str())) Abandon(lua_tostring(lua_, -1));
}

StageInC::StageInC(const std::string& source, Stage& original) {
  htn_role role = 0;
  Check(htn_create(nullptr, &htn));
  Check(htn_compile(htn, "wide.htn", source.data(), source.size(), &domain_));
  Check(htn_bind_operator(htn, "Act", ActInC, 1, &begins));
  Check(htn_bind_extern(htn, "Range", RangeInC, nullptr));
  Check(htn_add_role(htn, domain_, nullptr, &role));
  const std::string snapshot = OrAbandon(original.service->Save());
  Check(htn_load(htn, snapshot.data(), snapshot.size(), nullptr, nullptr));
  for (const AgentRef agent : original.agents) Check(htn_find_agent(htn, agent.entity().id, &agents.emplace_back()));
}

htn_key StageInC::Key(const std::string& name) const {
  htn_key key = 0;
  Check(htn_find_key(htn, domain_, name.c_str(), &key));
  return key;
}

}  // namespace htn::bench
