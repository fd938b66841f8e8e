-- Who gets the ball: traps, blocks, headers, tackles and fouls.
local Kicks = require("lib.kicks")
local Pitch = require("lib.pitch")
local Rules = require("lib.rules")

local Contests = {}
local scatter, random = Pitch.scatter, math.random

local REACH, STRETCH = 0.95, 0.65 -- metres: for a team-mate's pass, and for a rival's
local FOOT, HEAD = 1.3, 2.4 -- the highest balls that they play
local TRAPS_BELOW = 19 -- metres a second

---@param player Footballer
local function head(player)
  local team = player.team
  if Pitch.distance(player, Pitch.LENGTH * team.way, 0) < 16 then
    local shot = { z = scatter(6), y = 1.3 + scatter(2.2), speed = 13 + 5 * random(), curl = 0 }
    return Kicks.shoot(player, shot, "header")
  end
  player:act("header")
  state.ball:kick(player, { team.way * (3 + 10 * random()), 5, scatter(8) + player.z * 0.3 })
end

---@param player Footballer
---@param distance number
local function meet(player, distance)
  local ball = state.ball
  local own = ball.last.team == player.team
  if not own and distance > STRETCH and ball:speed() > 6 or own and ball.shot then
    return
  elseif ball.y > FOOT then
    -- With room to do so, he lets it drop and takes it down.
    local _, room = Pitch.nearest(player.team.rivals.players, player.x, player.z)
    if ball:speed() < 24 and (room < 3 or not own or math.abs(player.x) > 38) then
      head(player)
    elseif own and ball.y < 1.8 then
      ball:give(player)
    end
  elseif own or ball:speed() < TRAPS_BELOW then
    ball:give(player)
  elseif distance < 0.45 then
    local kept = 0.7 * random() - 0.25
    ball:kick(player, { ball.vx * kept, 2 + 4 * random(), ball.vz * kept + scatter(14) })
  end
end

---A standing tackle is likelier from the front, and when a person makes it.
---@param player Footballer
---@param owner Footballer
local function challenge(player, owner)
  local dx, dz = Pitch.toward(owner, player.x, player.z)
  local chance = (dx * owner.fx + dz * owner.fz > 0 and 0.07 or 0.02)
  chance = chance * (player.person and 3 or player.team.skill ^ 2)
  if state.tick - state.ball.since > 14 and random() < chance then
    owner.touch = state.tick + 40
    player:act("pass")
    if random() < 0.6 or player.person then
      state.ball:give(player)
    else
      state.ball:kick(player, { player.fx * 6 + scatter(6), 1.5, player.fz * 6 + scatter(6) })
    end
  end
end

---A slide trips whom it meets, and is a foul if it has not met the ball first.
---@param player Footballer
local function slide(player)
  local ball = state.ball
  local x, z = player.x + player.fx * 0.6, player.z + player.fz * 0.6
  if ball.y < 0.6 and not ball.held and player.touch <= state.tick then
    if Pitch.distance(ball, x, z) < 0.85 then
      ball:kick(player, { player.fx * 9 + scatter(3), 1.5, player.fz * 9 + scatter(3) })
      player.touch = player.done
    end
  end
  local rival, distance = Pitch.nearest(player.team.rivals.outfield, x, z)
  if distance < 0.6 and not rival.down then
    rival:act("fall")
    if ball.last ~= player then
      Rules.foul(rival)
    end
  end
end

function Contests.update()
  local ball, tick, footballers = state.ball, state.tick, state.footballers
  local x, z, owner = ball.x, ball.z, ball.owner
  local nearest, least = nil, REACH * REACH
  for i = 1, #footballers do
    local player = footballers[i]
    local dx, dz = player.x - x, player.z - z
    local square = dx * dx + dz * dz
    if player.down then
      if player.action == "slide" and tick < player.sliding and state.phase == "play" then
        slide(player)
      end
    elseif square < least and tick >= player.touch then
      local uses_hands = player.number == 1 and Pitch.in_box(player.team, x, z)
      if not (uses_hands or owner and owner.team == player.team) then
        nearest, least = player, square
      end
    end
  end
  if not nearest or ball.held or ball.y > HEAD or ball.owner ~= owner or state.phase ~= "play" then
    return
  elseif owner then
    challenge(nearest, owner)
  else
    meet(nearest, math.sqrt(least))
  end
end

return Contests
