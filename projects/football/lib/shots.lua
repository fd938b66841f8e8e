-- A bot picks its shot by trying several, each in a fork of the whole game. It tries one in each
-- tick of its backswing, so that no frame pays for more than one.
local Keeper = require("lib.keeper")
local Kicks = require("lib.kicks")
local Pitch = require("lib.pitch")

local Shots = {}

---@class Plan
---@field by Footballer
---@field options Shot[]
---@field worths number[] of the options that have been tried
---@field due integer the tick of the kick

local TRIES = 5

---Begins the backswing.
---@param by Footballer
function Shots.begin(by)
  local options = {}
  for i = 1, TRIES do
    local side = i % 2 * 2 - 1
    options[i] = {
      z = side * (1.8 + 1.3 * math.random()),
      y = 0.3 + 1.6 * math.random(),
      speed = 21 + 7 * math.random(),
      curl = Pitch.scatter(90),
    }
  end
  state.plan = { by = by, options = options, worths = {}, due = state.tick + TRIES }
  by:act("shoot")
end

---Runs in a fork: takes one of the shots, and makes the fork a trial of it.
---@param number integer
---@return integer ticks that the trial needs
function Shots.try(number)
  local by, shot = state.plan.by, state.plan.options[number]
  state.show:destroy() -- nobody watches a fork
  Kicks.shoot(by, shot)
  state.trial = { keeper = by.team.rivals.players[1], clearance = math.huge, worth = 0 }
  return math.ceil(Pitch.distance(by, Pitch.LENGTH * by.team.way, shot.z) / shot.speed * 60) + 3
end

---A tick of a trial, in which only the ball and the keeper move. A goal is worth 1, and more the
---farther it stays from the keeper and from those in the way.
function Shots.rehearse()
  local trial, ball = state.trial, state.ball
  local keeper = trial.keeper
  Keeper.guard(keeper)
  keeper:update(state.tick, ball)
  if ball.shot and ball.y < 2.1 then
    local _, distance = Pitch.nearest(keeper.team.players, ball.x, ball.z)
    trial.clearance = math.min(trial.clearance, distance)
  end
  local inside = math.abs(ball.z) < Pitch.GOAL_HALF and ball.y < Pitch.GOAL_HEIGHT
  trial.scored = trial.scored or inside and math.abs(ball.x) > Pitch.LENGTH
  trial.worth = (trial.scored and 1 or 0) + math.min(trial.clearance, 3) / 4
end

---For `plan`: tries the next shot, if a bot is swinging.
function Shots.plan()
  local plan = state.plan
  if plan and #plan.worths < TRIES then
    local future = instance.fork()
    future:step(future:eval(("return require('lib.shots').try(%d)"):format(#plan.worths + 1)))
    table.insert(plan.worths, future:eval("return state.trial.worth"))
    future:destroy()
    state.forks = state.forks + 1
  end
end

---Takes the best shot when all are tried. The foot is less exact than the thought.
function Shots.update()
  local plan = state.plan
  if not plan then
    return
  elseif state.ball.owner ~= plan.by or plan.by.action ~= "shoot" then
    state.plan = nil
  elseif state.tick >= plan.due then
    local best = 1
    for i, worth in ipairs(plan.worths) do
      best = worth > plan.worths[best] and i or best
    end
    local shot, by = plan.options[best], plan.by
    local wide = 2.6 - 2 * by.team.skill + Pitch.distance(by, Pitch.LENGTH * by.team.way, 0) * 0.1
    shot.z, shot.y = shot.z + Pitch.scatter(wide), shot.y + Pitch.scatter(wide * 0.6)
    Kicks.shoot(by, shot)
    state.plan = nil
  end
end

return Shots
