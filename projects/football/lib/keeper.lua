-- A goalkeeper. He takes a shot to fly straight, so swerve can beat him.
local Footballer = require("lib.footballer")
local Pitch = require("lib.pitch")

local Keeper = {}
local clamp, abs = Pitch.clamp, math.abs

local REACTION = 9 -- ticks, at his best
local DIVE_SPEED = 7.5 -- metres a second
local REACH, ARMS, LEGS, HIGHEST = 0.7, 1.2, 0.7, 2.3 -- metres; arms and legs when he dives
local CATCHES_BELOW = 17 -- metres a second

---Narrows the angle, or comes for a ball that he can reach first.
---@param keeper Footballer
function Keeper.think(keeper)
  local ball, team = state.ball, keeper.team
  local goal = { x = -Pitch.LENGTH * team.way, z = 0 }
  local dx, dz, distance = Pitch.toward(goal, ball.x, ball.z)
  local out = clamp(distance * 0.12, 1.2, 7)
  local owner, playing = ball.owner, state.phase == "play"
  keeper:carry_on(distance < 32 and "keep" or nil)
  keeper:go(goal.x + team.way * math.max(abs(dx) * out, 0.6), dz * out * 1.1, Footballer.JOG)
  if playing and not owner and not ball.shot then
    local x, z, seconds = ball:meeting(keeper, Footballer.RUN)
    if Pitch.in_box(team, x, z) and seconds < math.min(team.rivals.soonest or 0, 1.6) then
      keeper:go(x, z, Footballer.SPRINT)
    end
  elseif playing and owner and owner.team ~= team and distance < 9 then
    keeper:go(ball.x, ball.z, Footballer.RUN)
  end
end

---@param keeper Footballer
---@param ball Ball
local function react(keeper, ball)
  local seconds = (keeper.x - ball.x) / ball.vx
  local at_line = ball.z + ball.vz * (-Pitch.LENGTH * keeper.team.way - ball.x) / ball.vx
  if seconds < 0 or abs(at_line) > Pitch.GOAL_HALF + 1.5 then
    return
  end
  local gap = ball.z + ball.vz * seconds - keeper.z
  if seconds > 0.45 or abs(gap) < REACH * 0.8 then
    return keeper:go(keeper.x, keeper.z + gap, Footballer.JOG)
  end
  local side, way = Pitch.sign(gap), keeper.team.way
  local speed = (abs(gap) - 0.5) / math.max(seconds, 0.05) * (1 + seconds)
  local spring = DIVE_SPEED * (0.3 + 0.27 * keeper.team.skill + 0.5 * math.random())
  keeper.vx, keeper.vz, keeper.side = 0, side * clamp(speed, 1, spring), side
  keeper.diving = state.tick + Footballer.DIVE_TICKS
  keeper.leap = clamp(ball.y + (ball.vy - 4.9 * seconds) * seconds - 1.1, 0, 0.8)
  keeper:face(math.atan(way, 0))
  keeper:act(side == way and "dive_right" or "dive_left")
end

---@param keeper Footballer
---@param ball Ball
---@return boolean
local function reaches(keeper, ball)
  if abs(ball.x - keeper.x) > REACH or ball.y > HIGHEST or state.tick < keeper.touch then
    return false
  elseif not keeper.down then
    return abs(ball.z - keeper.z) < REACH
  elseif state.tick < (keeper.diving or 0) then
    local along = (ball.z - keeper.z) * keeper.side
    return along > -LEGS and along < ARMS - math.max(0, ball.y - 1.6)
  end
  return false
end

---Reacts to the ball in every tick.
---@param keeper Footballer
---@return boolean saved whether he has just stopped a shot
function Keeper.guard(keeper)
  local ball, team = state.ball, keeper.team
  if ball.held or ball.x * team.way > -20 or ball.owner and ball.owner.team == team then
    return false
  end
  local reaction = REACTION + 10 * (1 - team.skill)
  local coming = not ball.owner and ball.vx * team.way < -7
  if coming and not keeper.action and state.tick - ball.since >= reaction then
    react(keeper, ball)
  end
  if not (reaches(keeper, ball) and Pitch.in_box(team, ball.x, ball.z)) then
    return false
  end
  local shot = ball.shot
  if ball:speed() < CATCHES_BELOW + (keeper.down and 0 or 8) then
    ball:give(keeper, true)
    if not keeper.down then
      keeper:act("catch")
    end
    keeper:go(keeper.x, keeper.z, 0)
    keeper:carry_on("hold")
  else
    -- He pushes it aside, and may only tip it round the post.
    local side = Pitch.sign(ball.z)
    local back = ball.vx * (0.55 * math.random() - 0.3)
    ball:kick(keeper, { back, 3 + 3 * math.random(), side * (9 + 5 * math.random()) })
  end
  return shot
end

return Keeper
