-- Passes, lobs and shots, and how good a pass would be. People and bots use the same ones.
local Ball = require("lib.ball")
local Pitch = require("lib.pitch")

local Kicks = {}
local clamp, scatter, toward = Pitch.clamp, Pitch.scatter, Pitch.toward

---@class Shot
---@field z number where it should cross the goal line
---@field y number
---@field speed number
---@field curl number radians a second about Y

---@param by Footballer
---@param velocity number[]
---@param action string
local function swing(by, velocity, action)
  by:face(math.atan(velocity[1], velocity[3]))
  if by.action ~= action then
    by:act(state.ball.held and "throw" or action)
  end
end

---Where a team-mate will be when the ball arrives.
---@param mate Footballer
---@param seconds number
---@return number x
---@return number z
local function ahead_of(mate, seconds)
  return clamp(mate.x + mate.vx * seconds, -50, 50), clamp(mate.z + mate.vz * seconds, -32, 32)
end

---Sends the ball through the air, to come down at a point.
---@param by Footballer
---@param x number
---@param z number
---@param height number? at which it gets there
function Kicks.lob_at(by, x, z, height)
  local ball = state.ball
  local dx, dz, distance = toward(ball, x, z)
  local spin, wide = { -dz * 12, 0, dx * 12 }, distance * 0.07
  local seconds = clamp(0.55 + distance / 30, 0.7, 2.4)
  local velocity = ball:aim(x + scatter(wide), height or 0.4, z + scatter(wide), seconds, spin)
  swing(by, velocity, distance > 22 and "shoot" or "pass")
  ball:kick(by, velocity, spin)
end

---@param by Footballer
---@param mate Footballer
function Kicks.lob(by, mate)
  local x, z = ahead_of(mate, 0.3 + Pitch.distance(by, mate.x, mate.z) / 40)
  Kicks.lob_at(by, x, z, Pitch.in_box(by.team.rivals, x, z) and 1.7 or nil)
  state.ball.receiver = mate
end

---Rolls the ball to a point, or throws it there from the hands.
---@param by Footballer
---@param x number
---@param z number
function Kicks.pass_at(by, x, z)
  local ball = state.ball
  if ball.held then
    return Kicks.lob_at(by, x, z)
  end
  local wide = Pitch.distance(ball, x, z) * (by.person and 0.04 or 0.33 - 0.2 * by.team.skill)
  local dx, dz, distance = toward(ball, x + scatter(wide), z + scatter(wide))
  local speed = math.min(10.5 + distance * 0.45, 25)
  local velocity = { dx * speed, 0, dz * speed }
  swing(by, velocity, "pass")
  ball:kick(by, velocity, { velocity[3] / Ball.RADIUS, 0, -velocity[1] / Ball.RADIUS })
end

---@param by Footballer
---@param mate Footballer
function Kicks.pass(by, mate)
  Kicks.pass_at(by, ahead_of(mate, 0.2 + Pitch.distance(by, mate.x, mate.z) / 24))
  state.ball.receiver = mate
end

---@param by Footballer
---@param shot Shot
---@param action string?
function Kicks.shoot(by, shot, action)
  local ball, x, spin = state.ball, Pitch.LENGTH * by.team.way, { 0, shot.curl, 0 }
  local seconds = math.max(Pitch.distance(ball, x, shot.z) / shot.speed, 0.1)
  local velocity = ball:aim(x, math.max(shot.y, 0.2), shot.z, seconds, spin)
  swing(by, velocity, action or "shoot")
  ball:kick(by, velocity, spin)
  ball.shot, by.team.shots = true, by.team.shots + 1
end

---How much room a rolled pass would have: the metres by which the nearest rival would miss it.
---@param by Footballer
---@param mate Footballer
---@return number
function Kicks.lane(by, mate)
  local dx, dz, length = toward(by, mate.x, mate.z)
  local room, rivals, x, z = 4, by.team.rivals.outfield, by.x, by.z
  for i = 1, #rivals do
    local rx, rz = rivals[i].x - x, rivals[i].z - z
    local along = rx * dx + rz * dz
    if along > 0 and along < length + 1 then
      local off = rx * dz - rz * dx
      off = (off < 0 and -off or off) - 0.6 - along * 0.14
      room = off < room and off or room
    end
  end
  return room
end

---The team-mate whom a person most likely means by a direction.
---@param by Footballer
---@param dx number
---@param dz number
---@param range number the distance that suits the kick best
---@return Footballer?
function Kicks.mate_toward(by, dx, dz, range)
  local best, most = nil, -math.huge
  for _, mate in ipairs(by.team.outfield) do
    local mx, mz, distance = toward(by, mate.x, mate.z)
    local facing = mx * dx + mz * dz
    local worth = facing * 60 - math.abs(distance - range) * 0.6 + Kicks.lane(by, mate) * 2
    if mate ~= by and not mate.down and facing > 0.55 and distance < range * 3 and worth > most then
      best, most = mate, worth
    end
  end
  return best
end

return Kicks
