-- What a bot does with the ball: shoot, cross, pass or run.
local Footballer = require("lib.footballer")
local Kicks = require("lib.kicks")
local Pitch = require("lib.pitch")
local Shots = require("lib.shots")

local Carrier = {}
local abs, min, random = math.abs, math.min, math.random

---How well placed someone is to score, in metres gained: nearer the goal is better.
---@param who Footballer
---@return number
local function threat(who)
  local distance = Pitch.distance(who, Pitch.LENGTH * who.team.way, who.z * 0.3)
  return -distance - min(distance, 25) * 0.5
end

---@param by Footballer
---@param range number the farthest that he can send it
---@return Footballer mate the best to pass to
---@return number worth above 0 if that is better than keeping it
---@return boolean lofted
function Carrier.best_pass(by, range)
  local best, most, best_lofted, own = nil, -math.huge, false, threat(by)
  for _, mate in ipairs(by.team.outfield) do
    if mate ~= by then
      local distance = Pitch.distance(by, mate.x, mate.z)
      local worth, lofted = -100 - distance, false
      if distance > 5 and distance < range and not mate.down then
        local _, space = Pitch.nearest(by.team.rivals.players, mate.x, mate.z)
        local lane = Kicks.lane(by, mate)
        lofted = distance > 32 or lane < 0 and distance > 17
        worth = (threat(mate) - own) * 0.45 + min(space, 8) * 1.3 - abs(distance - 15) * 0.25 - 9
        worth = worth + (lofted and -7 or lane < 0 and -16 or min(lane, 2)) + random() * 4
        worth = worth + (mate.person and 3 or 0) + mate.vx * by.team.way * 0.4
      end
      if worth > most then
        best, most, best_lofted = mate, worth, lofted
      end
    end
  end
  return best, most, best_lofted
end

---@param by Footballer
---@param range number
function Carrier.release(by, range)
  local mate, _, lofted = Carrier.best_pass(by, range)
  Kicks[lofted and "lob" or "pass"](by, mate)
end

---Lobs it to whoever is nearest the penalty spot.
---@param by Footballer
function Carrier.cross(by)
  local x = (Pitch.PENALTY_SPOT + 2) * by.team.way
  Kicks.lob(by, (Pitch.nearest(by.team.outfield, x, Pitch.scatter(7), by)))
end

---Runs at the goal, and round the nearest rival.
---@param by Footballer
---@param rival Footballer
---@param room number
local function dribble(by, rival, room)
  local way = by.team.way
  local dx, dz = Pitch.toward(by, Pitch.LENGTH * way, by.x * way < 28 and by.z * 0.9 or 0)
  local rx, rz = Pitch.toward(by, rival.x, rival.z)
  if room < 6 and rx * dx + rz * dz > 0 then
    local swerve = Pitch.sign(rx * dz - rz * dx) * (6 - room) / 4
    dx, dz = dx - dz * swerve, dz + dx * swerve
  end
  local x, z = Pitch.clamp(by.x + dx * 6, -50, 50), Pitch.clamp(by.z + dz * 6, -31, 31)
  by:go(x, z, Footballer.RUN + (room > 3 and 0.6 or 0) - 2 * (1 - by.team.skill))
end

---@param by Footballer
function Carrier.think(by)
  local ball, way = state.ball, by.team.way
  local had = state.tick - ball.since
  if ball.held then
    by:face(math.atan(way, 0))
    return had > 100 and not by.action and Carrier.release(by, 42)
  end
  local rival, room = Pitch.nearest(by.team.rivals.players, by.x, by.z)
  dribble(by, rival, room)
  if by.action or had < 14 then
    return
  end
  local dx, _, distance = Pitch.toward(by, Pitch.LENGTH * way, 0)
  local chance = distance < 14 and 1 or distance < 20 and 0.3 or distance < 28 and 0.06 or 0
  if dx * way > 0.45 and random() < chance then
    return Shots.begin(by)
  elseif by.x * way > 39 and abs(by.z) > 12 and random() < 0.3 then
    return Carrier.cross(by)
  end
  local mate, worth, lofted = Carrier.best_pass(by, 40)
  local needed = room < 2.5 and -5 or room < 5 and 1 or had < 40 and 9 or 5
  if worth > needed and random() < 0.2 + 0.3 * by.team.skill then -- he may not see it at once
    Kicks[lofted and "lob" or "pass"](by, mate)
  elseif room < 3 and by.x * way < -28 and random() < 0.4 then
    Kicks.lob_at(by, by.x + 35 * way, Pitch.sign(by.z) * (26 + 14 * random()))
  end
end

return Carrier
