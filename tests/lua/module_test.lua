-- Gives the tests of the module by name. Each runs in a new Lua state.
local htn = require "htn"

local DOMAIN = [[
  domain Sample
  enum Post { gate, tower }
  key flag: Bool  key count: Int  key speed: Float  key place: Vector3  key friend: EntityId  key mood: Tag
  key id: Uuid  key motto: String  key post: Post  key range[EntityId, Post]: Float  key done: Int
  extern Clear(to: Post): Bool
  operator Walk(to: Post, pace: Float)
  operator Rest
  event Bark(line: Tag)
  root task Live {
    method go when flag and Clear(tower) while flag { Go, Shout }
    method idle { Idle }
  }
  action Go { effect done += 1  on failure done = -1  do Walk(tower, 0.5) }
  action Shout { effect flag = false  do Bark("Halt") }
  action Idle { do Rest }
]]

local notices, log = {}, {}

local function equal(got, wanted)
  if got ~= wanted then error(("got %s, wanted %s"):format(got, wanted), 2) end
end

-- Each notice since the last look must have its part.
local function heard(...)
  local all = table.concat(notices)
  if #notices ~= select("#", ...) then error("heard: " .. all, 2) end
  for i, part in ipairs { ... } do
    if not notices[i]:find(part) then error(("'%s' is not in: %s"):format(part, notices[i]), 2) end
  end
  notices = {}
end

local function note(...) table.insert(log, table.concat({ ... }, " ")) end

local function tick()
  log = {}
  htn.tick(0.1)
  return table.concat(log, ", ")
end

local function start(agents)
  htn.set_sink(function(text) table.insert(notices, text) end)
  htn.operator("Rest", function() while true do coroutine.yield() end end)
  htn.extern("Clear", function() return true end)
  local role = assert(htn.add_role("sample.htn", DOMAIN))
  for entity = 1, agents or 1 do assert(htn.spawn(role, entity)) end
  return role
end

local tests = {}

function tests.values_are_converted_by_the_declared_type()
  start()
  local uuid = "6ba7b810-9dad-11d1-80b4-00c04fd430c8"
  -- Twice, since a key's first use takes the general way.
  for _ = 1, 2 do
    for _, case in ipairs {
      { "flag", true }, { "count", math.mininteger }, { "count", 3.0, 3 }, { "speed", 2, 2.0 }, { "speed", 0.5 },
      { "friend", 0 }, { "friend", htn.none }, { "mood", "Jolly" }, { "mood", "HALT", "Halt" }, { "mood", "" },
      { "mood", "tag(0x00000001)" }, { "id", uuid }, { "motto", "Mixed\0Case" }, { "post", "Tower", "tower" },
    } do
      assert(HtnSetWorldState(1, case[1], case[2]), case[1])
      equal(tostring(HtnGetWorldState(1, case[1])), tostring(case[3] or case[2]))
    end
  end
  assert(HtnSetWorldState(1, "place", { 1, 2, 3 }) and HtnGetWorldState(1, "place").z == 3)
  assert(HtnSetWorldState(1, "place", { x = 4, y = 5, z = 6 }) and HtnGetWorldState(1, "place").x == 4)
  assert(HtnSetWorldState(1, "range", 8, 7, "gate") and HtnGetWorldState(1, "range", 7, "gate") == 8)
  equal(HtnGetWorldState(1, "range", 7, "tower"), 0)
  heard()
end

function tests.a_mismatch_warns_and_changes_nothing()
  start()
  for _ = 1, 2 do
    for _, case in ipairs {
      { "module_test.lua:%d+: write refused: key 'flag': expected Bool, got the string true", 1, "flag", "true" },
      { "expected Int, got the number 2.5", 1, "count", 2.5 }, { "got the string 3", 1, "count", "3" },
      { "got nil", 1, "count" }, { "NaN", 1, "speed", 0 / 0 }, { "expected Float", 1, "speed", 1e300 },
      { "expected Tag", 1, "mood", 5 }, { "expected String", 1, "motto", 5 }, { "expected Uuid", 1, "id", "6ba7" },
      { "got a table", 1, "place", { 1, 2 } }, { "not a member of Post", 1, "post", "moat" }, { "clock", 1, "now", 5 },
      { "no key 'Count'", 1, "Count", 1 }, { "a key's name", 1, 5, 1 }, { "#9.*has no agent", 9, "count", 1 },
      { "expected an entity", "me", "count", 1 }, { "is 0, not 1", 1, "count", 1, 1 }, { "is 2, not 0", 1, "range", 1 },
      { "index 2 of key 'range': expected Post", 1, "range", 1, 7, "moat" },
    } do
      equal(HtnSetWorldState(table.unpack(case, 2)), false)
      heard(case[1])
    end
  end
  assert(HtnGetWorldState(1, "flag") == false and HtnGetWorldState(1, "count") == 0)
  equal(HtnGetWorldState(1, "nothing"), nil)
  equal(HtnRequestReplan(9), false)
  heard("no key 'nothing'", "has no agent")
end

function tests.a_handler_hears_the_bridge_and_stale_tokens_are_ignored()
  htn.bind("Walk", "Script.SendOperatorEvent", "Stroll")
  start()
  local latest
  htn.set_handler(1, {
    OnOperatorBegin = function(_, name, token, args) latest = token; note("begin", name, args.to, args[2]) end,
    OnOperatorTick = function(_, name, token) note("tick", name, tostring(token == latest)) end,
    OnOperatorAborted = function(_, name) note("abort", name) end,
    OnHtnEvent = function(_, name, args) note("event", name, args.line) end,
  })
  HtnSetWorldState(1, "flag", true)
  equal(tick(), "begin Stroll tower 0.5")
  equal(tick(), "tick Stroll true")
  local stale = latest
  HtnSetWorldState(1, "flag", false)
  equal(tick(), "abort Stroll")
  HtnSetWorldState(1, "flag", true)
  tick()
  equal(HtnCompleteCurrentOperator(1, stale, false), false)
  equal(tick(), "tick Stroll true")
  equal(HtnCompleteCurrentOperator(1, latest), false)
  heard("stale", "true or false")
  equal(HtnCompleteCurrentOperator(1, latest, true), true)
  equal(tick(), "event Bark Halt")
  equal(HtnGetWorldState(1, "done"), 1)
end

function tests.a_coroutine_runs_until_it_returns_and_an_abort_closes_it()
  local succeeds = true
  htn.operator("Walk", function(entity, to, pace)
    local _ <close> = setmetatable({}, { __close = function() note("closed") end })
    note("begin", entity, to, pace)
    coroutine.yield()
    return succeeds
  end)
  start()
  HtnSetWorldState(1, "flag", true)
  equal(tick(), "begin 1 tower 0.5")
  HtnSetWorldState(1, "flag", false)
  equal(tick(), "closed")
  for _, done in ipairs { 1, -1 } do
    HtnSetWorldState(1, "flag", true)
    tick()
    equal(tick(), "closed")
    equal(HtnGetWorldState(1, "done"), done)
    succeeds = false
  end
  heard()
end

function tests.an_error_fails_one_operator_and_has_a_traceback()
  local function stumble() error("tripped") end
  htn.operator("Walk", function(entity) if entity == 2 then stumble() end end)
  start(3)
  for entity = 1, 3 do HtnSetWorldState(entity, "flag", true) end
  tick()
  heard("agent #2: 'Walk': .*tripped\nstack traceback:.*stumble")
  for entity, done in ipairs { 1, -1, 1 } do equal(HtnGetWorldState(entity, "done"), done) end
end

function tests.a_handler_that_raises_yields_or_is_missing_fails_its_operator()
  start(4)
  htn.set_handler(1, { OnOperatorBegin = function() error({}) end })
  htn.set_handler(2, { OnOperatorBegin = function() coroutine.yield() end })
  htn.set_handler(3, { OnOperatorBegin = function() htn.tick(0) end })
  for entity = 1, 4 do HtnSetWorldState(entity, "flag", true) end
  coroutine.wrap(tick)()
  heard("#1.*stack traceback", "#2.*yield", "#3.*a callback may not", "#4.*no handler")
  for entity = 1, 4 do equal(HtnGetWorldState(entity, "done"), -1) end
end

function tests.sensors_and_externs()
  start()
  htn.sensor(0.5, function(entity) HtnSetWorldState(entity, "flag", true) end)
  htn.extern("Clear", function(entity, to) return HtnGetWorldState(entity, "flag") and to == "gate" end)
  tick()
  assert(htn.label(1):find("Idle"))
  htn.extern("Clear", function() return "yes" end)
  htn.sensor(0, function() error("blind") end)
  HtnRequestReplan(1)
  tick()
  heard("a sensor failed: .*blind", "expected Bool, got the string yes")
end

function tests.saving_loading_and_reloading()
  local role = start()
  HtnSetWorldState(1, "count", 5)
  tick()
  local snapshot = htn.save()
  assert(htn.despawn(1) and not htn.despawn(1) and not htn.load(snapshot:sub(2)) and htn.load(snapshot))
  assert(select(2, htn.reload(role, "sample.htn", "key")):find("sample.htn:1:"))
  local changed = DOMAIN:gsub("key mood: Tag", ""):gsub("key flag", "key first: Int  key flag")
  equal(assert(htn.reload(role, "sample.htn", changed))[1].name, "mood")
  equal(HtnGetWorldState(1, "count"), 5)
  assert(htn.set_mode(1, "disabled") and htn.reset(1) and htn.change_role(1, role))
  equal(HtnGetWorldState(1, "count"), 0)
  assert(not htn.spawn(role, 1) and not pcall(htn.spawn, role + 1, 2) and not pcall(htn.tick, -1))
  heard()
end

function tests.a_month_old_clock_is_exact_also_through_a_snapshot()
  htn.set_sink(function(text) table.insert(notices, text) end)
  local role = assert(htn.add_role("clock.htn", [[
    key go: Bool  key rang_at: Int
    action Ring { effect rang_at = now }
    always sequence { wait until go, wait 3us, Ring }
  ]]))
  assert(htn.spawn(role, 1))
  local month = 30 * 86400
  htn.tick(month)
  HtnSetWorldState(1, "go", true)
  for _ = 1, 6 do
    htn.tick(1e-6)
    assert(htn.load(htn.save()))
  end
  equal(math.type(HtnGetWorldState(1, "now")), "integer")
  equal(HtnGetWorldState(1, "now"), month * 1000000 + 6)
  equal(HtnGetWorldState(1, "rang_at"), month * 1000000 + 4)
  assert(pcall(htn.tick, 0.999e12) and select(2, pcall(htn.tick, 1e12)):find("up to 1e12"))
  heard()
end

function tests.a_collected_name_is_not_mistaken_for_another()
  start()
  local keys = {}
  for i = 1, 300 do keys[i] = ("key k%d: Int = %d"):format(i, i) end
  htn.spawn(htn.add_role("keys.htn", table.concat(keys, "\n"), "keys"), 2)
  for i = 1, 300 do
    equal(HtnGetWorldState(2, "k" .. i), i)
    if i % 10 == 0 then collectgarbage() end
  end
end

return tests
