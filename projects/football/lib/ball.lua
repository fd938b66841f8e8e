-- The ball, as `state.ball`. The sports plugin flies it; this dribbles, holds, aims and kicks it.
local Pitch = require("lib.pitch")

---@class Ball : Place
---@field entity Entity
---@field y number
---@field vx number
---@field vy number
---@field vz number
---@field owner Footballer? who has it at his feet or in his hands
---@field held boolean whether it is in his hands
---@field last Footballer who touched it last
---@field since integer the tick of that touch
---@field receiver Footballer? whom it was passed to
---@field shot boolean whether it is a shot on its way
---@field path number[] where it is going: x, y and z for every few ticks after `foreseen`
---@field landing table? the x, z and tick at which a high ball will come down
local Ball = class("Ball")

Ball.RADIUS = 0.15
local PATH_SECONDS, PATH_STEP = 2.5, 6
local EMPTY_LAYER = 1 << 8 -- a prediction on it meets nothing

---@param entity Entity
---@param last Footballer
function Ball:init(entity, last)
  self.entity, self.last, self.path = entity, last, {}
  self:place(0, 0)
end

function Ball:read()
  self.x, self.y, self.z = self.entity:position()
  self.vx, self.vy, self.vz = self.entity:velocity()
end

---@return number
function Ball:speed()
  return math.sqrt(self.vx * self.vx + self.vy * self.vy + self.vz * self.vz)
end

---@param velocity number[]
---@param spin number[]?
function Ball:launch(velocity, spin)
  self.entity:set_velocity(velocity[1], velocity[2], velocity[3])
  self.entity:set("body", "angular_velocity", spin or { 0, 0, 0 })
  self.owner, self.held, self.receiver, self.shot = nil, false, nil, false
  self.since, self.foreseen, self.landing = state.tick, nil, nil
  self:read()
end

---@param x number
---@param z number
function Ball:place(x, z)
  self.entity:teleport(x, Ball.RADIUS, z)
  self:launch({ 0, 0, 0 })
end

---@param by Footballer
---@param velocity number[]
---@param spin number[]?
function Ball:kick(by, velocity, spin)
  local thrown = self.held and by.action == "throw"
  self:launch(velocity, spin)
  self.last, by.touch = by, state.tick + 22
  if not thrown then
    local power = self:speed() / 30
    local sound = { entity = self.entity, range = 220, volume = 0.25 + 0.75 * power }
    sound.pitch = 1.2 - 0.3 * power
    audio.play("sounds/kick.wav", sound)
  end
end

---@param to Footballer
---@param held boolean?
function Ball:give(to, held)
  self.owner, self.last, self.held = to, to, held or false
  self.since, self.receiver, self.shot = state.tick, nil, false
end

---The velocity that brings it to a point in so many seconds, through drag and swerve.
---@param x number
---@param y number
---@param z number
---@param seconds number
---@param spin number[]
---@return number[]
function Ball:aim(x, y, z, seconds, spin)
  local target, from = { x, y, z }, { self.x, self.y, self.z }
  local velocity = { 0, 4.9 * seconds, 0 }
  for round = 1, 4 do
    if round > 1 then
      local kick = { velocity = velocity, spin = spin, mask = EMPTY_LAYER }
      local points = sports.predict(self.entity, seconds, kick).points
      from = points[#points]
    end
    for axis = 1, 3 do
      -- The air takes back some of each correction.
      local gain = round > 1 and 1 + 0.2 * seconds or 1
      velocity[axis] = velocity[axis] + (target[axis] - from[axis]) / seconds * gain
    end
  end
  return velocity
end

function Ball:foresee()
  local prediction = sports.predict(self.entity, PATH_SECONDS)
  local points, bounce, path = prediction.points, prediction.bounces[1], self.path
  if bounce and bounce.time > 0.7 and not self.shot then
    local x, _, z = table.unpack(bounce.point)
    self.landing = { x = x, z = z, tick = state.tick + bounce.time * 60 }
  end
  for i = 1, #points // PATH_STEP do
    path[3 * i - 2], path[3 * i - 1], path[3 * i] = table.unpack(points[i * PATH_STEP])
  end
  self.foreseen = state.tick
end

---Where and in how many seconds someone who runs at this pace can first play a loose ball.
---@param who Place
---@param pace number
---@return number x
---@return number z
---@return number seconds
function Ball:meeting(who, pace)
  if not self.foreseen or state.tick - self.foreseen > 60 then
    self:foresee()
  end
  local path, age, x, z = self.path, state.tick - self.foreseen, who.x, who.z
  for i = age // PATH_STEP + 1, #path // 3 do
    local seconds = (i * PATH_STEP - age) / 60
    local dx, dz, reach = path[3 * i - 2] - x, path[3 * i] - z, 0.3 + pace * seconds * 0.85
    if dx * dx + dz * dz < reach * reach and path[3 * i - 1] < 2.1 then
      return x + dx, z + dz, seconds
    end
  end
  x, z = path[#path - 2], path[#path]
  return x, z, PATH_SECONDS + Pitch.distance(who, x, z) / pace
end

---Keeps it with its owner: in his hands, or pushed ahead of his feet once in each stride.
function Ball:follow()
  local owner = self.owner
  if self.held then
    local lx, ly, lz = animator.bone(owner.entity, "hand_l")
    local rx, ry, rz = animator.bone(owner.entity, "hand_r")
    self.entity:set_position((lx + rx) / 2, math.max((ly + ry) / 2, Ball.RADIUS), (lz + rz) / 2)
    self.entity:set_velocity(0, 0, 0)
  elseif state.phase == "play" then
    local stride = (state.tick - self.since) % 36 / 36
    local lead = 0.45 + owner.speed * (0.03 + 0.36 * stride * (1 - stride))
    local x, z = owner.x + owner.fx * lead, owner.z + owner.fz * lead
    local vx, vz = owner.vx + (x - self.x) * 11, owner.vz + (z - self.z) * 11
    self.entity:set_velocity(vx, math.min(self.vy, 0), vz)
  end
end

return Ball
