-- Bends the ball into the goal. It aims by prediction, and marks the path that it expects.
local FreeKick = { properties = { every = 4, flight_time = 0.8 } }

function FreeKick:start()
  state.goals = 0
  self.spot, self.marks = { self.entity:position() }, {}
  for i = 1, 24 do
    self.marks[i] = scene.spawn({
      model = { shape = "sphere", size = { 0.07, 0.07, 0.07 }, cast_shadows = false },
      material = { unlit = true, color = { 1, 1, 1, 0.7 } },
    })
  end
  self:keep_kicking()
end

---Corrects a kick by how far its prediction misses, a few times over.
---@param target number[]
---@param spin number[]
---@return number[] velocity
---@return table path
function FreeKick:aim(target, spin)
  local velocity, path = { 0, 5, -15 }, nil
  for _ = 1, 6 do
    local arrival = path and path.points[#path.points] or target
    for axis = 1, 3 do
      velocity[axis] = velocity[axis] + (target[axis] - arrival[axis]) / self.flight_time
    end
    local kick = { position = self.spot, velocity = velocity, spin = spin }
    path = sports.predict(self.entity, self.flight_time, kick)
  end
  return velocity, path
end

function FreeKick:kick()
  local x, y, z = scene.find("goal"):position()
  local side = math.random(0, 1) * 2 - 1
  local spin = { 0, 70 * side, 0 }
  local velocity, path = self:aim({ x - 1.3 * side, y + 0.6 + math.random(), z }, spin)
  for i, mark in ipairs(self.marks) do
    mark:teleport(table.unpack(path.points[i * #path.points // #self.marks]))
  end
  self.entity:teleport(table.unpack(self.spot))
  self.entity:set("body", "velocity", velocity)
  self.entity:set("body", "angular_velocity", spin)
  self.scored = false
end

function FreeKick:keep_kicking()
  self:kick()
  self:after(self.every, "keep_kicking")
end

function FreeKick:update()
  if input.pressed("kick") then
    self:kick()
  end
end

function FreeKick:on_enter()
  state.goals = state.goals + (self.scored and 0 or 1)
  self.scored = true
end

return FreeKick
