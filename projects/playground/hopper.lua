-- Drops one shape after another down the slide, and takes the oldest away.
local Hopper = { properties = { every = 0.7, most = 14 } }

local colliders = {
  { shape = "sphere", radius = 0.3, restitution = 0.5, rolling_resistance = 0.05 },
  { shape = "capsule", radius = 0.18, height = 0.8, rolling_resistance = 0.05 },
  { shape = "hull", file = "models/gem.gltf", friction = 0.05 },
  { shape = "cylinder", radius = 0.3, height = 0.2, friction = 0.05 },
  { shape = "box", size = { 0.5, 0.3, 0.4 }, friction = 0.05 },
}
local models = {
  { shape = "sphere", size = { 0.6, 0.6, 0.6 }, color = { 0.95, 0.35, 0.5 } },
  { shape = "capsule", size = { 0.36, 0.8, 0.36 }, color = { 0.2, 0.8, 0.75 } },
  { file = "models/gem.gltf", color = { 0.7, 0.4, 1 } },
  { shape = "cylinder", size = { 0.6, 0.2, 0.6 }, color = { 1, 0.55, 0.15 } },
  { shape = "box", size = { 0.5, 0.3, 0.4 }, color = { 0.35, 0.6, 1 } },
}

function Hopper:start()
  self.dropped, self.count = {}, 0
  self:drop()
end

function Hopper:drop()
  local x, y, z = self.entity:position()
  self.count = self.count + 1
  table.insert(self.dropped, scene.spawn({
    transform = { position = { x - 1.6, y + 3.4, z + math.random() - 0.5 } },
    body = { angular_velocity = { math.random() * 4, 0, -2 } },
    collider = colliders[self.count % #colliders + 1],
    model = models[self.count % #models + 1],
  }))
  if #self.dropped > self.most then
    table.remove(self.dropped, 1):destroy()
  end
  self:after(self.every, "drop")
end

return Hopper
