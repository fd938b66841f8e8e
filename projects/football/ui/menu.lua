-- One person's menu, in their own pane. The lobby sets `person` and `lobby`.
local Rules = require("lib.rules")

local Menu = {}
local KEYS = "J pass, switch  ·  K shoot, slide\nL lob  ·  Shift sprint"

function Menu:start()
  local person, root = self.person, self.entity
  local view = root:find("view")
  root:find("title"):set("label", "text", "Player " .. person.player)
  root:find("side"):set("selector", "value", person.team and person.team.index or 3)
  for i, name in ipairs(view:get("selector", "items")) do
    if name == person.camera:script().view then
      view:set("selector", "value", i)
    end
  end
  if person.player == 1 then
    root:find("help"):set("label", "text", KEYS)
  end
end

---@param id string
---@param value integer
---@param widget Entity
function Menu:on_change(id, value, widget)
  if id == "side" then
    self.lobby:send("set_team", self.person, state.teams[value])
  elseif id == "level" then
    self.lobby:send("set_level", value)
  else
    self.person.camera:script().view = widget:get("selector", "items")[value]
  end
end

---@param id string
function Menu:on_click(id)
  if id == "leave" then
    return players.leave(self.person.player)
  elseif id == "restart" then
    Rules.begin()
  end
  self.lobby:send("close_menu", self.person)
end

return Menu
