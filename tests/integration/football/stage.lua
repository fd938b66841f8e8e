-- Sets up situations in the football sample. The tests run it before each of their chunks.
local Stage = {}

local ball, red, blue = state.ball, state.teams[1], state.teams[2]
Stage.ball, Stage.red, Stage.blue = ball, red, blue

---Open play with the ball at rest, and everyone lying hurt along a touchline.
---@param x number
---@param z number
function Stage.clear(x, z)
  state.phase = "play"
  for i, player in ipairs(state.footballers) do
    player:place(i * 2 - 23, -36, 0, 1)
    player:act("fall")
    player.done = math.maxinteger
  end
  ball:place(x, z)
end

---@param team table
---@param x number
---@param z number
---@param velocity number[]
function Stage.kick(team, x, z, velocity)
  Stage.clear(x, z)
  ball:kick(team.players[9], velocity)
end

---Stands Red's number 9 over the ball, facing +X.
---@param x number
---@param z number
---@return table
function Stage.striker(x, z)
  Stage.clear(x, z)
  red.players[9]:place(x - 0.5, z, 1, 0)
  ball:give(red.players[9])
  return red.players[9]
end

---@return string
function Stage.call()
  local restart = state.restart
  return ("%s for %d at %.0f %.1f"):format(restart.kind, restart.team.index, restart.x, restart.z)
end

return Stage
