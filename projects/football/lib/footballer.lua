-- How a footballer runs, turns and is animated. A bot or a person only says where he wants to go.
local Pitch = require("lib.pitch")

---@class Footballer : Place
---@field entity Entity
---@field team Team
---@field number integer 1 is the keeper
---@field vx number
---@field vz number
---@field fx number the way he faces
---@field fz number
---@field goal_x number where he wants to be
---@field goal_z number
---@field pace number how fast he goes there
---@field action string? what he is busy with, until the tick `done`
---@field down boolean whether that has him off his feet
---@field touch integer the first tick in which he may play the ball again
---@field diving integer? the tick in which a keeper lands
---@field leap number? how much higher than usual he dives
---@field person Person?
local Footballer = class("Footballer")

Footballer.WALK, Footballer.JOG, Footballer.RUN, Footballer.SPRINT = 2.4, 4.4, 6.2, 8.0
Footballer.DIVE_TICKS = 40 -- in the air

-- How long each lasts in ticks. Those with `drag` take him off his feet, and he keeps that share of
-- his speed in each tick.
local ACTIONS = {
  pass = { ticks = 18 },
  shoot = { ticks = 30 },
  header = { ticks = 26, drag = 0.95 },
  throw = { ticks = 30, drag = 0.5 },
  catch = { ticks = 28, drag = 0.8 },
  slide = { ticks = 56, drag = 0.955 },
  fall = { ticks = 170, drag = 0.94, next = "get_up" },
  get_up = { ticks = 44, drag = 0.5 },
  dive_left = { ticks = 80, drag = 0.955 },
  dive_right = { ticks = 80, drag = 0.955 },
}
local STEP, ACCELERATION, TURN, ELBOW_ROOM = 1 / 60, 19 / 60, 0.2, 0.75
local sqrt, atan, sin, cos, pi = math.sqrt, math.atan, math.sin, math.cos, math.pi

---@param entity Entity
---@param team Team
---@param number integer
function Footballer:init(entity, team, number)
  self.entity, self.team, self.number = entity, team, number
  self.touch, self.done, self.neighbour = 0, 0, false
  self:place(0, 0, team.way, 0)
  animator.seek(entity, math.random())
end

---@param yaw number
function Footballer:face(yaw)
  self.yaw, self.fx, self.fz = yaw, sin(yaw), cos(yaw)
  self.entity:set_yaw(yaw)
end

---Stands him somewhere at once, facing along fx and fz.
---@param x number
---@param z number
---@param fx number
---@param fz number
function Footballer:place(x, z, fx, fz)
  self.x, self.z, self.vx, self.vz, self.speed = x, z, 0.0, 0.0, 0.0
  self.action, self.down = nil, false
  self.entity:teleport(x, 0, z)
  animator.set(self.entity, "speed", 0)
  self:go(x, z, 0)
  self:face(atan(fx, fz))
  self:carry_on()
end

---@param x number
---@param z number
---@param pace number
function Footballer:go(x, z, pace)
  self.goal_x, self.goal_z, self.pace = x, z, pace
end

---Shows a looping state of the animator whenever he is not busy, or else his usual one.
---@param mood string?
function Footballer:carry_on(mood)
  self.mood = mood
  if not self.action then
    animator.play(self.entity, mood or "move")
  end
end

---@param action string
function Footballer:act(action)
  local kind = ACTIONS[action]
  self.action, self.done, self.down = action, state.tick + kind.ticks, kind.drag ~= nil
  animator.play(self.entity, action, 0.07, true)
end

---@param dx number
---@param dz number
function Footballer:slide(dx, dz)
  local speed = math.max(self.speed, 5) + 4
  self.vx, self.vz, self.sliding = dx * speed, dz * speed, state.tick + 26
  self:face(atan(dx, dz))
  self:act("slide")
  audio.play("sounds/slide.wav", { entity = self.entity, range = 120, volume = 0.6 })
end

function Footballer:finish()
  local following = ACTIONS[self.action].next
  self.action, self.down = nil, false
  if following then
    self:act(following)
  else
    self:carry_on(self.mood)
  end
end

---@param dx number
---@param dz number
function Footballer:turn(dx, dz)
  -- Within two degrees is near enough, and spares the trigonometry.
  local along = dx * self.fx + dz * self.fz
  if along < 0 or along * along < 0.999 * (dx * dx + dz * dz) then
    local change = (atan(dx, dz) - self.yaw + pi) % (2 * pi) - pi
    self:face(self.yaw + Pitch.clamp(change * 0.35, -TURN, TURN))
  end
end

---@param ball Ball
function Footballer:run(ball)
  local dx, dz, vx, vz = self.goal_x - self.x, self.goal_z - self.z, self.vx, self.vz
  local distance, pace = sqrt(dx * dx + dz * dz), self.pace
  local scale = distance < 0.15 and 0 or distance * 4 < pace and 4 or pace / distance
  local ax, az = dx * scale - vx, dz * scale - vz
  local push = sqrt(ax * ax + az * az)
  scale = push > ACCELERATION and ACCELERATION / push or 1
  vx, vz = vx + ax * scale, vz + az * scale
  local speed = sqrt(vx * vx + vz * vz)
  if speed ~= self.speed then
    animator.set(self.entity, "speed", speed)
  end
  self.vx, self.vz, self.speed = vx, vz, speed
  if speed > (self.mood == "keep" and 4.5 or 0.9) then
    self:turn(vx, vz)
  elseif ball.owner ~= self and state.phase ~= "goal" then
    self:turn(ball.x - self.x, ball.z - self.z)
  end
end

---@param tick integer
---@param ball Ball
function Footballer:update(tick, ball)
  if self.action and tick >= self.done then
    self:finish()
  end
  if self.down then
    local drag = ACTIONS[self.action].drag
    self.vx, self.vz = self.vx * drag, self.vz * drag
  else
    self:run(ball)
  end
  local x, z, other = self.x + self.vx * STEP, self.z + self.vz * STEP, self.neighbour
  if other and not self.down and ball.owner ~= self then
    local dx, dz, distance = Pitch.toward(other, x, z)
    if distance < ELBOW_ROOM then
      x, z = x + dx * (ELBOW_ROOM - distance) * 0.3, z + dz * (ELBOW_ROOM - distance) * 0.3
    end
  end
  if x * x > 55 * 55 or z * z > 37 * 37 then -- the boards
    x, z = Pitch.clamp(x, -55, 55), Pitch.clamp(z, -37, 37)
  end
  self.x, self.z = x, z
  local flight = self.down and self.diving and (self.diving - tick) / Footballer.DIVE_TICKS or 0
  self.entity:set_position(x, flight > 0 and self.leap * sin(flight * pi) or 0, z)
end

return Footballer
