-- What everyone sees: the score, the clock, banners, the summary, and a goal's replay.
local Rules = require("lib.rules")
local Teams = require("lib.teams")

local Scoreboard = {}

local CALLS = {
  throw_in = "Throw-in",
  corner = "Corner",
  goal_kick = "Goal kick",
  free_kick = "Free kick",
  penalty = "Penalty",
}
local REPLAY_TICKS, REPLAY_SPEED = 220, 0.6

---@param id string
---@param text string
function Scoreboard:write(id, text)
  self.entity:find(id):set("label", "text", text)
end

---@param id string
---@param visible boolean?
function Scoreboard:show(id, visible)
  self.entity:find(id):set("widget", "visible", visible or false)
end

---@param headline string
---@param detail string
---@param size number
---@param seconds number
function Scoreboard:banner(headline, detail, size, seconds)
  self:write("headline", headline)
  self:write("detail", detail)
  self:show("banner", true)
  self.entity:find("headline"):set("label", "size", size)
  local banner = self.entity:find("banner")
  banner:set("widget", "offset", { 0, 40 })
  banner:tween("widget", "offset", { 0, 78 }, 0.35, { ease = "back" })
  self:cancel_timers("hide_banner")
  self:after(seconds, "hide_banner")
end

function Scoreboard:hide_banner()
  self:show("banner", false)
end

function Scoreboard:write_score()
  self:write("score", ("%d – %d"):format(state.teams[1].score, state.teams[2].score))
end

---@return integer the minute of a match of ninety
local function minute()
  return math.min(state.clock * 45 // state.half_ticks + 1, 45 * state.half)
end

function Scoreboard:update()
  if minute() ~= self.minute then
    self.minute = minute()
    self:write("clock", self.minute .. "′")
  end
end

function Scoreboard:people_changed()
  self:show("invitation", #state.people == 0)
  -- Between the panes, the replay takes as little from each.
  local anchor = #state.people > 2 and "center" or #state.people == 2 and "bottom" or "top_right"
  self.entity:find("replay"):set("widget", "anchor", anchor)
end

function Scoreboard:new_match()
  self:cancel_timers()
  self:hide_banner()
  self:show("replay", false)
end

function Scoreboard:kick_off()
  self:write_score()
  self:show("summary", false)
end

---@param restart Restart
function Scoreboard:awarded(restart)
  self:banner(CALLS[restart.kind], Teams[restart.team.index].name, 30, 1.6)
end

---@param team Team
---@param scorer Footballer
function Scoreboard:goal(team, scorer)
  self:write_score()
  local who = state.ball.last.team == team and "number " .. scorer.number or "an own goal"
  self:banner("GOAL!", ("%s, %s  ·  %d′"):format(Teams[team.index].name, who, minute()), 64, 3)
  self:after(0.9, "replay")
end

---The host rewinds a second instance and draws it through the camera beside the goal.
function Scoreboard:replay()
  local picture = self.entity:find("picture")
  picture:remove("view")
  picture:add("view", {
    ticks = { -REPLAY_TICKS, 0 },
    speed = REPLAY_SPEED,
    camera = "match/replay_camera",
    loop = false,
  })
  self:show("replay", true)
  self:after(REPLAY_TICKS / 60 / REPLAY_SPEED, "show", "replay", false)
end

---@param verdict string
function Scoreboard:summarise(verdict)
  for index, team in ipairs(state.teams) do
    local share = 100 * team.held / math.max(team.held + team.rivals.held, 1)
    self:write("figures" .. index, ("%d\n%d\n%.0f%%"):format(team.score, team.shots, share))
  end
  self:write("verdict", verdict)
  self:show("rematch", false)
  self:show("summary", true)
end

function Scoreboard:half_time()
  self:summarise("Half time")
end

function Scoreboard:full_time()
  local lead = state.teams[1].score - state.teams[2].score
  self:summarise(lead == 0 and "A draw" or Teams[lead > 0 and 1 or 2].name .. " win")
  -- Not at once, or a last press for a pass would start it.
  self:after(1.5, "show", "rematch", true)
end

function Scoreboard:on_click()
  Rules.begin()
end

return Scoreboard
