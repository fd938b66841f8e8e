-- Stretches its entity, whose child is a unit long, to whatever hangs from it.
local Rope = { properties = { load = property.entity() } }

function Rope:update()
  local x, y, z = self.load:position()
  local from_x, from_y, from_z = self.entity:position()
  local length = math.sqrt((x - from_x) ^ 2 + (y - from_y) ^ 2 + (z - from_z) ^ 2)
  self.entity:look_at(x, y, z)
  self.entity:set("transform", "scale", { 1, 1, length })
end

return Rope
