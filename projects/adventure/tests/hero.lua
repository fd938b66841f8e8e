-- Run these with `tandem test projects/adventure`.

---@type table<string, fun(t: Test)|fun(t: Test)[]>
local tests = {}

local WOOD = "rooms/wood.scene.json"

---@return table
local function hero() return scene.find("hero"):script() end

function tests.a_cordial_is_drunk_only_when_hurt(t)
  t.start(WOOD)
  hero().bag.potion = 1
  t.press("drink")
  t.equal(hero().bag.potion, 1)
  hero().health = 1
  t.press("drink")
  t.equal({ hero().health, hero().bag.potion }, { 4, 0 })
end

function tests.a_level_brings_a_heart(t)
  t.start(WOOD)
  hero():learn(hero():next_level())
  t.equal({ hero().level, hero().hearts, hero().health }, { 2, 5, 5 })
end

function tests.she_stands_still_while_paused(t)
  t.start(WOOD)
  t.press("pause")
  local before = { hero().entity:position() }
  t.hold("move_x")
  t.step(20)
  t.near({ hero().entity:position() }, before)
  t.press("ui_cancel")
  t.wait_until(function() return hero().entity:position() > before[1] + 4 end, 60)
end

-- A load replaces all of the game's Lua, so the test goes on in a second function.
tests.a_save_keeps_the_bag = {
  function(t)
    t.start(WOOD)
    hero().bag.coin = 7
    saves.write("one")
    t.step(2)
    hero().bag.coin = 0
    saves.load("one")
    t.step()
  end,
  function(t) t.equal(hero().bag.coin, 7) end,
}

function tests.the_playthrough_reaches_the_ending(t)
  t.start { replay = "playthrough.jsonl" }
  t.equal(scene.current(), "ui/ending.scene.json")
end

return tests
