-- What bots do without the ball: keep the formation, press, mark and make runs.
local Footballer = require("lib.footballer")
local Pitch = require("lib.pitch")
local Teams = require("lib.teams")

local Tactics = {}
local clamp, toward, random = Pitch.clamp, Pitch.toward, math.random
local JOG, RUN, SPRINT = Footballer.JOG, Footballer.RUN, Footballer.SPRINT

---Picks who goes for the ball and who covers him, and finds the rivals' last line.
---@param team Team
function Tactics.organise(team)
  local ball, way = state.ball, team.way
  local first, second, soonest, next_soonest = nil, nil, math.huge, math.huge
  for _, player in ipairs(team.outfield) do
    local seconds
    if ball.owner then
      -- One who is already beaten has farther to go.
      seconds = Pitch.distance(player, ball.x - 2 * way, ball.z) / RUN
    else
      seconds = select(3, ball:meeting(player, SPRINT)) - (player == ball.receiver and 1 or 0)
    end
    seconds = seconds + ((player.down or player.touch > state.tick) and 2 or 0)
    if seconds < soonest then
      first, second, soonest, next_soonest = player, first, seconds, soonest
    elseif seconds < next_soonest then
      second, next_soonest = player, seconds
    end
  end
  team.chaser, team.cover, team.soonest, team.line = first, second, soonest, ball.x * way
  for _, rival in ipairs(team.rivals.outfield) do
    team.line = math.max(team.line, rival.x * way)
  end
end

---His place in a formation that moves with the ball, and opens out in attack.
---@param player Footballer
---@param attacking boolean
---@return number x
---@return number z
function Tactics.station(player, attacking)
  local ball, team = state.ball, player.team
  local slot, way = Teams.FORMATION[player.number], team.way
  local along = ball.x * way
  local back = clamp(along * 0.7 - (attacking and 17 or 21), -44, 8)
  local front = attacking and clamp(along * 0.7 + 27, -4, 46) or clamp(along * 0.6 + 9, -14, 30)
  local x = back + (front - back) * slot[1]
  local width = attacking and (x > 34 and 15 or 29) or (x < -34 and 14 or 21)
  return x * way, clamp(slot[2] * way * width + ball.z * 0.28, -31, 31)
end

---Finds space, stays level with the last defender, and now and then runs in behind.
---@param player Footballer
---@return number x
---@return number z
---@return number? pace
local function support(player)
  local team, tick = player.team, state.tick
  local x, z = Tactics.station(player, true)
  local forward = Teams.FORMATION[player.number][1] > 0.5
  if forward and state.ball.owner and state.phase == "play" and random() < 0.02 then
    player.dash = tick + 100
  end
  if tick < (player.dash or 0) then
    return math.min(team.line + 5, 47) * team.way, z * 0.7, SPRINT - 0.6
  end
  local rival, room = Pitch.nearest(team.rivals.outfield, x, z)
  if room < 5 then
    local dx, dz = toward(rival, x, z)
    x, z = x + dx * (5 - room), z + dz * (5 - room)
  end
  return math.min(x * team.way, math.max(team.line, 0)) * team.way, z
end

---Stands between the goal and the nearest rival in his zone.
---@param player Footballer
---@return number x
---@return number z
local function mark(player)
  local x, z = Tactics.station(player, false)
  local rival, distance = Pitch.nearest(player.team.rivals.outfield, x, z, state.ball.owner)
  if distance > 9 then
    return x, z
  end
  local dx, dz = toward(rival, -Pitch.LENGTH * player.team.way, 0)
  local tight = x * player.team.way < -25 and 0.8 or 0.45
  return x + (rival.x + dx * 1.8 - x) * tight, z + (rival.z + dz * 1.8 - z) * tight
end

---@param player Footballer
---@param owner Footballer
local function press(player, owner)
  local ball = state.ball
  local dx, dz, distance = toward(player, ball.x + owner.vx * 0.25, ball.z + owner.vz * 0.25)
  local lead = math.min(distance / 9, 0.7)
  local skill = player.team.skill
  local pace = (distance > 3 and 5.3 or 4.8) + 2 * skill
  player:go(ball.x + owner.vx * lead, ball.z + owner.vz * lead, pace)
  local careful = Pitch.in_box(player.team, ball.x, ball.z)
  if distance > 1.4 and distance < 3.2 and random() < (careful and 0.01 or 0.06) * skill then
    player:slide(dx, dz)
  end
end

---Keeps a place clear of a set piece.
---@param player Footballer
---@param x number
---@param z number
---@return number x
---@return number z
local function stand_off(player, x, z)
  local restart = state.restart
  if restart.kind == "penalty" or restart.kind == "goal_kick" and restart.team ~= player.team then
    x = clamp(x, -34, 34)
  end
  local dx, dz, distance = toward(restart, x, z)
  local least = (restart.team == player.team or restart.kind == "throw_in") and 5 or 9.15
  if distance < least then
    return restart.x + dx * least, restart.z + dz * least
  end
  return x, z
end

---@param player Footballer
function Tactics.think(player)
  local ball, team, playing = state.ball, player.team, state.phase == "play"
  local owner = ball.owner
  local attacking = (playing and ball.last.team or state.restart.team) == team
  -- A person may not go for the ball, so a bot goes too.
  local helping = player == team.cover and team.chaser.person and not attacking
  local chasing = player == team.chaser or helping
  if playing and not owner and chasing then
    local x, z = ball:meeting(player, SPRINT)
    return player:go(x, z, SPRINT - (attacking and 0 or 0.6))
  elseif playing and owner and not attacking and not ball.held then
    if chasing then
      return press(player, owner)
    elseif player == team.cover then
      local dx, dz = toward(owner, -Pitch.LENGTH * team.way, 0)
      return player:go(owner.x + dx * 6, owner.z + dz * 6, RUN)
    end
  end
  local x, z, pace = (attacking and support or mark)(player)
  if not playing then
    x, z = stand_off(player, x, z)
  end
  local distance = Pitch.distance(player, x, z)
  player:go(x, z, pace or distance > 9 and RUN + 0.6 or distance > 3 and JOG or distance * 1.2)
end

return Tactics
