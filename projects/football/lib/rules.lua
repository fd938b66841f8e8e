-- The referee. `state.phase` is one of play, stopped, restart, goal, half_time and full_time.
local Ball = require("lib.ball")
local Controls = require("lib.controls")
local Footballer = require("lib.footballer")
local Pitch = require("lib.pitch")
local Restarts = require("lib.restarts")

local Rules = {}
local abs, sign = math.abs, Pitch.sign

-- How many ticks each pause lasts.
local STOPPED, CELEBRATION, HALF_TIME, FULL_TIME = 60, 330, 240, 720

---Tells the scoreboard, the crowd and the cameras, which have a method for what interests them.
---@param event string
---@param ... any
function Rules.announce(event, ...)
  for _, listener in ipairs(state.show:children()) do
    listener:send(event, ...)
  end
end

---@param phase string
local function enter(phase)
  state.phase, state.phase_began = phase, state.tick
  if phase ~= "play" then
    for _, person in ipairs(state.people) do
      Controls.disarm(person)
    end
  end
end

local function let_go()
  local ball = state.ball
  ball.owner, ball.held, ball.receiver, state.plan = nil, false, nil, nil
  for _, player in ipairs(state.footballers) do
    player:go(player.x + player.vx * 0.5, player.z + player.vz * 0.5, Footballer.JOG)
    player:carry_on()
  end
end

---@param team Team
local function kick_off(team)
  state.restart = { kind = "kick_off", team = team, x = 0, z = 0 }
  enter("restart")
  Restarts.begin()
  Rules.announce("kick_off")
end

---@param restart Restart
local function award(restart)
  state.restart = restart
  let_go()
  enter("stopped")
  Rules.announce("awarded", restart)
end

---Starts a match from nil-nil.
function Rules.begin()
  for index, team in ipairs(state.teams) do
    team.score, team.shots, team.held, team.way = 0, 0, 0, 3 - 2 * index
  end
  state.half, state.clock, state.plan = 1, 0, nil
  Rules.announce("new_match")
  kick_off(state.teams[1])
end

---@param fouled Footballer
function Rules.foul(fouled)
  local team = fouled.team
  local x, z = Pitch.clamp(fouled.x, -51, 51), Pitch.clamp(fouled.z, -33, 33)
  local kind = "free_kick"
  if Pitch.in_box(team.rivals, x, z) then
    kind, x, z = "penalty", Pitch.PENALTY_SPOT * team.way, 0
  end
  award({ kind = kind, team = team, x = x, z = z, fouled = fouled })
end

---@param team Team
local function goal(team)
  local ball = state.ball
  local own = ball.last.team ~= team
  team.score = team.score + 1
  state.scorer = own and Pitch.nearest(team.outfield, ball.x, ball.z) or ball.last
  let_go()
  enter("goal")
  Rules.announce("goal", team, state.scorer)
end

---The whole of the ball must cross a line.
local function watch_lines()
  local ball = state.ball
  local rivals = ball.last.team.rivals
  if ball.held then
    return
  elseif abs(ball.x) > Pitch.LENGTH + Ball.RADIUS then
    local way, side = sign(ball.x), sign(ball.z)
    local attackers = rivals.way == way and rivals or rivals.rivals
    if abs(ball.z) < Pitch.GOAL_HALF and ball.y < Pitch.GOAL_HEIGHT then
      goal(attackers)
    elseif rivals == attackers then
      award({ kind = "corner", team = rivals, x = 52 * way, z = 33.5 * side })
    else
      award({ kind = "goal_kick", team = rivals, x = 47 * way, z = 5 * side })
    end
  elseif abs(ball.z) > Pitch.WIDTH + Ball.RADIUS then
    local x = Pitch.clamp(ball.x, -51, 51)
    award({ kind = "throw_in", team = rivals, x = x, z = 33.7 * sign(ball.z) })
  end
end

---Ends a half when its time is up, but lets an attack run for a while, and a shot arrive.
local function watch_clock()
  local over = state.clock - state.half * state.half_ticks
  if over < 0 or over < 600 and abs(state.ball.x) > 28 or state.ball.shot then
    return
  end
  let_go()
  enter(state.half == 1 and "half_time" or "full_time")
  if state.half == 2 then
    state.result = { state.teams[1].score, state.teams[2].score }
    for _, player in ipairs(state.footballers) do
      local lead = player.team.score - player.team.rivals.score
      player:carry_on(lead > 0 and "celebrate" or lead < 0 and "dismay" or nil)
    end
  end
  Rules.announce(state.phase)
end

---The scorer wheels away to the corner, and those who catch him up join in.
---@param waited integer
local function celebrate(waited)
  local scorer = state.scorer
  local side = sign(scorer.z)
  for _, player in ipairs(state.footballers) do
    local x, z = scorer.x + (player.number - 8.5) * 1.1, scorer.z - side * (1.5 + player.number % 2)
    local distance = Pitch.distance(player, x, z)
    if player.team ~= scorer.team then
      player:carry_on(player.number % 2 == 1 and player.speed < 0.5 and "dismay" or nil)
    elseif player == scorer and waited < 170 then
      player:go(44 * player.team.way, 27 * side, Footballer.RUN)
      player:carry_on(player.speed > 2 and "aeroplane" or nil)
    elseif player == scorer or distance < 1.2 and waited > 170 or distance > 34 then
      player:go(player.x, player.z, 0)
      player:carry_on(player.speed < 2 and "celebrate" or nil)
    else
      player:go(x, z, Footballer.SPRINT - 1)
      player:carry_on()
    end
  end
end

---What the referee does in a tick of each phase, given how many ticks it has lasted.
---@type table<string, fun(waited: integer)>
local PHASES = {}

function PHASES.play()
  local team = state.ball.last.team
  state.clock, team.held = state.clock + 1, team.held + 1
  watch_lines()
  if state.phase == "play" then
    watch_clock()
  end
end

function PHASES.stopped(waited)
  if waited > STOPPED * (state.restart.fouled and 2.5 or 1) then
    enter("restart")
    Restarts.begin()
  end
end

function PHASES.restart(waited)
  if Restarts.update(waited) then
    enter("play")
    Rules.announce("resumed", state.restart)
  end
end

function PHASES.goal(waited)
  if waited > CELEBRATION then
    kick_off(state.scorer.team.rivals)
  elseif waited % 10 == 1 then
    celebrate(waited)
  end
end

function PHASES.half_time(waited)
  if waited > HALF_TIME then
    for _, team in ipairs(state.teams) do
      team.way = -team.way
    end
    state.half, state.clock = 2, state.half_ticks
    kick_off(state.teams[2])
  end
end

function PHASES.full_time(waited)
  if waited > FULL_TIME and not state.contested then
    Rules.begin()
  end
end

function Rules.update()
  PHASES[state.phase](state.tick - state.phase_began)
end

return Rules
