-- One person's HUD: whom they control, their shot's power and a radar. The lobby sets `person`.
local Teams = require("lib.teams")

local Pane = {}

local COLORS = { { 1, 0.85, 0.15 }, { 1, 0.4, 0.8 }, { 0.3, 1, 0.85 }, { 1, 0.55, 0.15 } }
local RADAR_SCALE = 1.2 -- canvas units to a metre
local RADAR_EVERY = 8 -- ticks between a dot's moves

---@param color number[]
---@param size number
---@return Entity
function Pane:dot(color, size)
  local widget = { size = { size, size }, style = "dot" }
  local dot = scene.spawn({ widget = widget, panel = { color = color } })
  dot:set_parent(self.entity:find("radar"))
  return dot
end

function Pane:start()
  local color = COLORS[self.person.player]
  self.power, self.dots = 0, {}
  for i, footballer in ipairs(state.footballers) do
    self.dots[i] = self:dot(Teams[footballer.team.index].color, 5)
  end
  self.own_dot, self.ball_dot = self:dot(color, 7), self:dot({ 1, 1, 1 }, 5)
  self.marker = scene.spawn({
    model = { file = "models/marker.glb", cast_shadows = false },
    material = { color = color, unlit = true },
  })
  self.entity:find("name"):set("label", "color", color)
  self.entity:find("power"):set("image", "color", color)
  self:show_footballer()
end

function Pane:on_destroy()
  if self.marker:alive() then
    self.marker:destroy()
  end
end

function Pane:show_footballer()
  local person = self.person
  local own, team = person.footballer, person.team
  local name = team and Teams[team.index].name .. " " .. (own and own.number or "") or "Watching"
  self.shown = own
  self.entity:find("name"):set("label", "text", ("P%d  %s"):format(person.player, name))
  self.entity:find("power"):set("widget", "visible", team ~= nil)
  self.marker:set("model", "visible", own ~= nil)
  self.own_dot:set("widget", "visible", own ~= nil)
  if own then
    self.marker:set_parent(own.entity)
  end
end

Pane.people_changed = Pane.show_footballer

---@param dot Entity
---@param place Place
function Pane:plot(dot, place)
  local offset = cache.offset or {} -- one table for all, to make no garbage
  local x, z, ax, az = place.x, place.z, self.person.ahead_x, self.person.ahead_z
  offset[1], offset[2] = (z * ax - x * az) * RADAR_SCALE, -(x * ax + z * az) * RADAR_SCALE
  cache.offset = offset
  dot:set("widget", "offset", offset)
end

function Pane:update()
  local person = self.person
  if person.footballer ~= self.shown then
    self:show_footballer()
  end
  if person.power ~= self.power then
    self.power = person.power
    self.entity:find("power"):set("image", "filled", self.power)
  end
  local picture = person.ahead_x == 0 and "art/radar.png" or "art/radar_upright.png"
  if picture ~= self.picture then
    self.picture = picture
    self.entity:find("radar"):set("image", "file", picture)
  end
  for i = game.tick() % RADAR_EVERY + 1, #self.dots, RADAR_EVERY do
    self:plot(self.dots[i], state.footballers[i])
  end
  self:plot(self.ball_dot, state.ball)
  if self.shown then
    self:plot(self.own_dot, self.shown)
  end
end

return Pane
