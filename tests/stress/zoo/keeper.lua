-- Keeps some of every kind of state in use.
local Keeper = {properties = {friend = property.entity(), pace = property.number{default = 1}}}

local Animal = class("Animal")

function Keeper:start()
  local corners = {{-9, 0, -9}, {-9, 0, 9}, {9, 0, 9}, {9, 0, -9}}
  -- Physics in two dimensions refuses a mesh.
  local mesh = {shape = "mesh", points = corners, triangles = {0, 1, 2, 0, 2, 3}}
  pcall(scene.spawn, {collider = mesh})
  self.pet = Animal()
  self.pet.owner = self
  state.seen = {[self.friend] = 1.5, list = {1, "two", false}, kind = Animal}
  self:after(0.05, "feed", "hay", 2)
  audio.play_music("sounds/blaze.ogg")
  scene.find("sign"):tween("transform", "position", {4, 4, 0}, 2)
  tilemap.set(scene.find("map"), "ground", 1, 1, 2)
end

function Keeper:feed(food, amount)
  self.food = food .. amount
  scene.spawn{sprite = {}, particles = {burst = 2, rate = 0, destroy_when_done = true}}
  audio.play("sounds/coin.ogg")
  self:after(0.5, "feed", food, amount)
end

function Keeper:update(dt)
  local walker = scene.find("walker")
  if walker and walker:has("character") then
    walker:move_and_slide(input.value("move") * self.pace, -dt)
  end
end

return Keeper
