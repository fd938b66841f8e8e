-- Runs the match: one update for the referee, the people, the bots and the ball.
local Ball = require("lib.ball")
local Carrier = require("lib.carrier")
local Contests = require("lib.contests")
local Controls = require("lib.controls")
local Keeper = require("lib.keeper")
local Pitch = require("lib.pitch")
local Rules = require("lib.rules")
local Shots = require("lib.shots")
local Tactics = require("lib.tactics")
local Teams = require("lib.teams")

local Match = {
  properties = {
    half_seconds = property.number({ default = 120, min = 1, max = 2700, doc = "Of play." }),
  },
}

local THINKS_EVERY = 8 -- ticks; the bots take turns, so that each tick costs about the same

function Match:start()
  state.tick, state.forks, state.people = 0, 0, {}
  state.half_ticks = math.floor(self.half_seconds * 60)
  state.show = self.entity:find("show")
  Teams.spawn(self.entity)
  state.ball = Ball(self.entity:find("ball"), state.footballers[9])
  Rules.begin()
end

---@param player Footballer
local function think(player)
  local neighbour, distance = Pitch.nearest(state.footballers, player.x, player.z, player)
  player.neighbour = distance < 2.5 and neighbour
  local restart = state.phase == "restart" and state.restart
  if player.person or restart and (restart.taker == player or restart.kind == "kick_off") then
    return
  elseif state.ball.owner == player then
    Carrier.think(player)
  elseif player.number == 1 then
    Keeper.think(player)
  elseif not player.down then
    Tactics.think(player)
  end
end

---@param tick integer
local function decide(tick)
  local turn, footballers = tick % THINKS_EVERY, state.footballers
  if turn >= THINKS_EVERY - 2 then
    Tactics.organise(state.teams[THINKS_EVERY - turn])
  end
  for i = turn + 1, #footballers, THINKS_EVERY do
    think(footballers[i])
  end
  Shots.update()
  for _, person in ipairs(state.people) do
    if person.team then
      Controls.update(person)
    end
  end
end

local function contest()
  local ball = state.ball
  ball.shot = ball.shot and ball.vx * ball.last.team.way > 4 -- or it is anyone's again
  for _, team in ipairs(state.teams) do
    if Keeper.guard(team.players[1]) then
      Rules.announce("saved")
    end
  end
  Contests.update()
end

function Match:update()
  local tick, ball, footballers = state.tick + 1, state.ball, state.footballers
  state.tick = tick
  ball:read()
  if state.trial then
    return Shots.rehearse()
  end
  Rules.update()
  if state.phase == "play" or state.phase == "restart" then
    decide(tick)
  end
  for i = 1, #footballers do
    footballers[i]:update(tick, ball)
  end
  if state.phase == "play" then
    contest()
  end
  if ball.owner then
    ball:follow()
  end
end

function Match:plan()
  Shots.plan()
end

return Match
