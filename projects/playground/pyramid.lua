-- Builds a pyramid of crates, and builds it again every so often.
local Pyramid = { properties = { rows = 7, size = 0.6, every = 16 } }

function Pyramid:start()
  self.crates = {}
  self:build()
end

function Pyramid:build()
  for _, crate in ipairs(self.crates) do
    crate:destroy()
  end
  self.crates = {}
  local x, y, z = self.entity:position()
  local size = self.size
  for row = 1, self.rows do
    local across = self.rows - row
    for i = 0, across do
      local position = { x + (i - across / 2) * size * 1.04, y + (row - 0.5) * size, z }
      table.insert(self.crates, scene.spawn({
        transform = { position = position },
        model = { size = { size, size, size }, color = { 0.85, 0.5 + math.random() / 6, 0.3 } },
        body = { mass = 2 },
        collider = { size = { size, size, size } },
      }))
    end
  end
  local ball = scene.find("wrecking_ball")
  ball:teleport(-6, 7, z)
  ball:set_velocity(0, 0, 0)
  self:after(self.every, "build")
end

return Pyramid
