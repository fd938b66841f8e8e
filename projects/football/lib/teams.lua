-- The two teams: their names, kits and formation.
local Footballer = require("lib.footballer")

---@class Team
---@field index integer
---@field way integer 1 if it attacks toward +X, else -1
---@field players Footballer[]
---@field outfield Footballer[] all but the keeper
---@field rivals Team
---@field score integer
---@field shots integer
---@field held integer the ticks for which it has had the ball
---@field people integer how many play for it
---@field skill number of its bots, up to 1
---@field soonest number? the seconds in which it can get to the ball
---@field chaser Footballer? who goes for the ball
---@field cover Footballer? who backs him up
---@field line number how far up the pitch its attackers may wait

local WHITE, NAVY, BLACK = { 0.96, 0.96, 0.94 }, { 0.07, 0.13, 0.32 }, { 0.1, 0.1, 0.12 }
local RED, SKY = { 0.88, 0.11, 0.15 }, { 0.25, 0.66, 0.97 }
local YELLOW, VIOLET = { 1, 0.8, 0.1 }, { 0.62, 0.25, 0.85 }

local Teams = {
  {
    name = "Red",
    color = RED,
    kit = { shirt = RED, stripe = RED, trim = WHITE, shorts = WHITE, socks = RED, number = WHITE },
    keeper = YELLOW,
  },
  {
    name = "Blue",
    color = SKY,
    kit = { shirt = SKY, stripe = WHITE, trim = NAVY, shorts = NAVY, socks = SKY, number = NAVY },
    keeper = VIOLET,
  },
  -- 4-3-3, by shirt number: from the back line (0) to the front (1), and from side to side.
  FORMATION = {
    { 0, 0 },
    { 0.08, 0.85 },
    { 0.08, -0.85 },
    { 0, 0.28 },
    { 0, -0.28 },
    { 0.36, 0 },
    { 0.92, 0.8 },
    { 0.6, 0.42 },
    { 1, 0 },
    { 0.64, -0.42 },
    { 0.92, -0.8 },
  },
}

-- Skin, with a colour of hair to go with it.
local LOOKS = {
  { { 0.95, 0.77, 0.64 }, { 0.8, 0.62, 0.3 } },
  { { 0.45, 0.29, 0.2 }, { 0.08, 0.07, 0.07 } },
  { { 0.88, 0.66, 0.5 }, { 0.26, 0.16, 0.1 } },
  { { 0.62, 0.42, 0.28 }, { 0.1, 0.08, 0.07 } },
  { { 0.96, 0.78, 0.68 }, { 0.62, 0.28, 0.12 } },
  { { 0.78, 0.56, 0.4 }, { 0.13, 0.1, 0.08 } },
}
local HIDDEN_HAIR = {
  { "curls", "bun" },
  { "quiff", "bun" },
  { "curls", "bun" },
  { "quiff", "curls" },
  { "curls", "bun" },
}
local BOOTS = { BLACK, { 1, 0.45, 0.1 }, WHITE, { 0.8, 1, 0.2 } }

---The `material` components that dress one footballer.
---@param index integer of the team
---@param number integer
---@return table[]
local function dress(index, number)
  local skin, hair = table.unpack(LOOKS[(number + 3 * index) % #LOOKS + 1])
  local colors = { skin = skin, hands = skin, hair = hair, boots = BOOTS[number % #BOOTS + 1] }
  for part, color in pairs(Teams[index].kit) do
    local dark = part == "trim" or part == "shorts" or part == "number"
    colors[part] = number > 1 and color or dark and BLACK or Teams[index].keeper
  end
  colors.hands = number == 1 and WHITE or skin
  local materials = {}
  for name, color in pairs(colors) do
    local offset = name == "number" and { (number - 1) / #Teams.FORMATION, 0 } or nil
    materials[#materials + 1] = { name = name, color = color, offset = offset }
  end
  return materials
end

---Spawns both teams into `state.teams` and `state.footballers`.
---@param parent Entity
function Teams.spawn(parent)
  state.teams, state.footballers = {}, {}
  for index = 1, 2 do
    local team = { index = index, way = 3 - 2 * index, line = 0, people = 0, skill = 1 }
    team.players, team.outfield = {}, {}
    for number = 1, #Teams.FORMATION do
      local entity = scene.spawn("prefabs/footballer.scene.json", {
        model = { hide = HIDDEN_HAIR[(number + index) % #HIDDEN_HAIR + 1] },
        material = dress(index, number),
      })
      entity:set_parent(parent)
      team.players[number] = Footballer(entity, team, number)
      table.insert(state.footballers, team.players[number])
    end
    table.move(team.players, 2, #team.players, 1, team.outfield)
    state.teams[index] = team
  end
  state.teams[1].rivals, state.teams[2].rivals = state.teams[2], state.teams[1]
end

return Teams
