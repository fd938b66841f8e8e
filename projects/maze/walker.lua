-- Walks to a random place, and then to another. Its way is plain data, so it forks and saves.
local Walker = { properties = { speed = 3 } }

local HALF_HEIGHT = 0.8

function Walker:start()
  self.way = {}
  state.arrivals = 0
end

function Walker:update(dt)
  local x, y, z = self.entity:position()
  if #self.way == 0 then
    self.way = navigation.path({ x, y - HALF_HEIGHT, z }, navigation.random_point())
  end

  local dx, dz = self.way[1][1] - x, self.way[1][3] - z
  local share = self.speed * dt / math.sqrt(dx * dx + dz * dz)
  if share >= 1 then
    share = 1
    table.remove(self.way, 1)
    if #self.way == 0 then state.arrivals = state.arrivals + 1 end
  end

  -- A way has only its corners, so the mesh gives the height in between.
  local ground = navigation.nearest({ x + dx * share, y - HALF_HEIGHT, z + dz * share })
  self.entity:set_position(ground[1], ground[2] + HALF_HEIGHT, ground[3])
end

return Walker
