-- Run these with `tandem test .`. Each gets a game of its own, and sees it as a script does.

---@type table<string, fun(t: Test)>
local tests = {}

function tests.stands_still_without_input(t)
  t.step(60)
  t.near({ scene.find("player"):position() }, { 0, 0, 0 })
end

function tests.scores_on_reaching_the_coin(t)
  t.hold("move_x", 1)
  t.hold("move_y", 0.5)
  t.wait_until(function() return state.score > 0 end)
  t.equal(state.score, 1)
end

return tests
