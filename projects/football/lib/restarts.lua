-- Set pieces: the ball is put down, its taker goes to it, and play goes on when he has kicked it.
local Carrier = require("lib.carrier")
local Footballer = require("lib.footballer")
local Kicks = require("lib.kicks")
local Pitch = require("lib.pitch")
local Shots = require("lib.shots")
local Teams = require("lib.teams")

local Restarts = {}

---@class Restart : Place
---@field kind "kick_off"|"throw_in"|"corner"|"goal_kick"|"free_kick"|"penalty"
---@field team Team
---@field taker Footballer?
---@field ready integer? the tick in which he got to the ball

local LONGEST_WALK, BOT_WAITS, PERSON_WAITS = 200, 60, 480 -- ticks

---Stands the taker behind the ball, to send it along dx and dz.
---@param dx number
---@param dz number
function Restarts.aim(dx, dz)
  local restart = state.restart
  local back = restart.kind == "throw_in" and 0 or 0.7
  restart.taker:place(restart.x - dx * back, restart.z - dz * back, dx, dz)
  restart.taker:carry_on(restart.kind == "throw_in" and "overhead" or nil)
end

local function line_up()
  for _, player in ipairs(state.footballers) do
    local slot, way = Teams.FORMATION[player.number], player.team.way
    local x = player.number == 1 and -49 or -32 + slot[1] * (slot[2] == 0 and 22 or 30)
    player:place(x * way, slot[2] * 25 * way, way, 0)
  end
end

local function get_ready()
  local restart = state.restart
  local way = restart.team.way
  local x = restart.kind == "corner" and Pitch.PENALTY_SPOT * way or Pitch.LENGTH * way
  x = restart.kind == "throw_in" and restart.x + 12 * way or x
  local dx, dz = Pitch.toward(restart, restart.kind == "kick_off" and -way or x, 0)
  Restarts.aim(dx, dz)
  state.ball:give(restart.taker, restart.kind == "throw_in")
  restart.ready = state.tick
end

---Sets up `state.restart`.
function Restarts.begin()
  local restart = state.restart
  local team = restart.team
  state.ball:place(restart.x, restart.z)
  if restart.kind == "kick_off" then
    line_up()
    restart.taker = team.players[9]
    return get_ready()
  end
  restart.taker = restart.kind == "goal_kick" and team.players[1]
    or Pitch.nearest(team.outfield, restart.x, restart.z, restart.fouled)
  restart.taker:carry_on()
  restart.taker:go(restart.x, restart.z, Footballer.SPRINT)
end

---@param restart Restart
local function take(restart)
  local taker = restart.taker
  local range = Pitch.distance(restart, Pitch.LENGTH * restart.team.way, 0)
  if restart.kind == "corner" then
    Carrier.cross(taker)
  elseif restart.kind == "kick_off" then
    Kicks.pass(taker, restart.team.players[math.random(2) == 1 and 8 or 10])
  elseif restart.kind ~= "throw_in" and range < 27 then
    Shots.begin(taker)
  else
    Carrier.release(taker, restart.kind == "throw_in" and 22 or 45)
  end
end

---@param waited integer the ticks since it began
---@return boolean taken
function Restarts.update(waited)
  local restart = state.restart
  local taker = restart.taker
  if not restart.ready then
    if waited > LONGEST_WALK or Pitch.distance(taker, restart.x, restart.z) < 0.8 then
      get_ready()
    end
  elseif state.ball.owner ~= taker then
    taker:carry_on()
    return true
  elseif not taker.action then
    local gathering = restart.kind ~= "throw_in" and restart.kind ~= "goal_kick"
    local wait = taker.person and PERSON_WAITS or BOT_WAITS * (gathering and 2.5 or 1)
    if state.tick - restart.ready > wait then
      take(restart)
    end
  end
  return false
end

return Restarts
