-- Who is playing. Each person who joins gets a camera, a marker, a HUD and a menu.
local Controls = require("lib.controls")
local Rules = require("lib.rules")

local Lobby = {
  properties = {
    watchers = property.number({ default = 0, min = 0, max = 4, doc = "Panes to start with." }),
  },
}

local SKILLS = { 0.1, 0.5, 1 } -- of a team of bots that plays against people, by level
local WATCHERS_VIEWS = { "Side", "Behind", "Close", "Behind" }

function Lobby:start()
  self.level = 2
  players.open("ui_accept")
  for player = 1, self.watchers do
    players.join(player)
  end
end

---Counts each team's people, and stops the match while any menu is open.
function Lobby:take_stock()
  local paused = false
  state.contested = false
  for _, team in ipairs(state.teams) do
    team.people = 0
  end
  for _, person in ipairs(state.people) do
    paused = paused or person.menu ~= nil
    if person.team then
      person.team.people, state.contested = person.team.people + 1, true
    end
  end
  for _, team in ipairs(state.teams) do
    team.skill = team.people == 0 and state.contested and SKILLS[self.level] or 1
  end
  self.entity:parent():set_paused(paused)
  self.entity:set_paused(false)
  state.show:set_paused(false)
  Rules.announce("people_changed")
end

---@param person Person
function Lobby:open_menu(person)
  person.menu = scene.spawn("ui/menu.scene.json", { widget = { player = person.player } })
  person.menu:script().person, person.menu:script().lobby = person, self.entity
  self:set_level(self.level)
end

---@param person Person
function Lobby:close_menu(person)
  person.menu:destroy()
  person.menu = nil
  Controls.disarm(person)
  self:take_stock()
end

---@param person Person
---@param team Team?
function Lobby:set_team(person, team)
  Controls.take(person, nil)
  person.team = team
  self:take_stock()
end

---@param level integer
function Lobby:set_level(level)
  self.level = level
  for _, person in ipairs(state.people) do
    if person.menu then
      person.menu:find("level"):set("selector", "value", level)
    end
  end
  self:take_stock()
end

---@param player integer
function Lobby:on_join(player)
  local watching = player <= self.watchers
  local person = { player = player, power = 0, switched = 0, ahead_x = 0, ahead_z = -1 }
  local view = watching and WATCHERS_VIEWS[player] or #state.people == 0 and "Side" or "Behind"
  person.camera = scene.spawn({
    camera = { projection = "perspective", near_clip = 0.5, far_clip = 500, player = player },
    script = { file = "scripts/camera.lua", properties = { view = view } },
  })
  person.hud = scene.spawn("ui/pane.scene.json", { widget = { player = player } })
  for _, part in ipairs({ person.camera, person.hud }) do
    part:set_parent(state.show)
    part:script().person = person
  end
  person.camera:script().way = player == 4 and -1 or 1
  table.insert(state.people, person)
  if watching then
    return self:take_stock()
  elseif not state.contested then
    Rules.begin()
  end
  local red, blue = table.unpack(state.teams)
  person.team = state.contested and red.people > blue.people and blue or red
  self:open_menu(person)
end

---@param player integer
function Lobby:on_leave(player)
  for i, person in ipairs(state.people) do
    if person.player == player then
      table.remove(state.people, i)
      Controls.take(person, nil)
      for _, part in ipairs({ person.camera, person.hud, person.menu }) do
        part:destroy()
      end
      return self:take_stock()
    end
  end
end

function Lobby:update()
  for _, person in ipairs(state.people) do
    local cancels = person.menu and input.pressed("ui_cancel", person.player)
    if cancels or input.pressed("pause", person.player) then
      self[person.menu and "close_menu" or "open_menu"](self, person)
    end
  end
end

return Lobby
