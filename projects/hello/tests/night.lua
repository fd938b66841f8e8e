-- Run these with `tandem test projects/hello`.

---@type table<string, fun(t: Test)>
local tests = {}

local TITLE, PLAY = "scenes/title.scene.json", "scenes/play.scene.json"

function tests.a_press_leaves_the_title(t)
  t.step(10)
  t.equal(scene.current(), TITLE)
  t.press("dash")
  t.equal(scene.current(), PLAY)
end

function tests.the_firefly_stops_at_the_edge(t)
  t.start(PLAY)
  t.hold("move_x", -1)
  t.step(150)
  t.near(state.firefly.x, -610)
end

function tests.a_dash_needs_a_second_of_rest(t)
  t.start(PLAY)
  local firefly = scene.find("firefly"):script()
  t.press("dash")
  t.check(firefly.dashing)
  t.step(30)
  t.press("dash")
  t.check(not firefly.dashing, "half a second later")
  t.step(30)
  t.press("dash")
  t.check(firefly.dashing, "a second later")
end

function tests.a_lost_night_keeps_its_score(t)
  t.start { scene = PLAY, seed = 3 }
  local night = scene.find("night")
  night:send("add_score", 12)
  for _ = 1, 3 do night:send("lose_heart") end
  t.wait_until(function() return scene.current() == TITLE end)
  t.equal(state.best, 12)
end

return tests
