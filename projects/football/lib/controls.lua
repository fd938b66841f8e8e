-- Turns a person's stick and buttons into what their footballer does.
local Footballer = require("lib.footballer")
local Kicks = require("lib.kicks")
local Pitch = require("lib.pitch")
local Restarts = require("lib.restarts")

local Controls = {}

---@class Person
---@field player integer 1 to 4
---@field team Team? none while they only watch
---@field footballer Footballer?
---@field view string which camera they chose
---@field ahead_x number the way that is up on their screen
---@field ahead_z number
---@field power number of the shot that they are charging, from 0 to 1
---@field disarmed boolean? whether their buttons wait to be let go
---@field switched integer the tick in which they took their footballer
---@field touch table? their last kick, while they can still bend it

local CHARGE_TICKS, AFTERTOUCH_TICKS = 42, 40
local CURL, MOST_CURL = 7, 110 -- radians a second: gained in a tick, and in all

---@param person Person
---@param footballer Footballer?
function Controls.take(person, footballer)
  if person.footballer then
    person.footballer.person = nil
  end
  person.footballer, person.switched, person.power = footballer, state.tick, 0
  if footballer then
    footballer.person = person
  end
end

---Drops a charge, and ignores the buttons until all are up: A and B also work the menus.
---@param person Person
function Controls.disarm(person)
  person.power, person.disarmed = 0, true
end

---The outfielder nearest the ball whom nobody controls.
---@param team Team
---@return Footballer
local function nearest_free(team)
  local free = {}
  for _, player in ipairs(team.outfield) do
    free[#free + 1] = not (player.person or player.down) and player or nil
  end
  return (Pitch.nearest(free, state.ball.x - 2 * team.way, state.ball.z))
end

---Control follows the team's ball, and in defence goes to one who is much nearer to it.
---@param person Person
local function choose(person)
  local ball, team, own = state.ball, person.team, person.footballer
  local wanted = ball.owner or ball.receiver
  if not own then
    Controls.take(person, nearest_free(team))
  elseif wanted and wanted.team == team then
    -- Of two people on a team, the one who passed keeps his man, and the other receives.
    local passer = ball.last.person == person and ball.last ~= wanted
    if not wanted.person and wanted.number > 1 and not (passer and team.people > 1) then
      Controls.take(person, wanted)
    end
  elseif input.pressed("pass", person.player) and not person.disarmed then
    Controls.take(person, nearest_free(team) or own)
  elseif state.tick - person.switched > 50 and team.chaser and not team.chaser.person then
    local gain = Pitch.distance(own, ball.x, ball.z) - Pitch.distance(team.chaser, ball.x, ball.z)
    if gain > 7 and not person.touch then
      Controls.take(person, team.chaser)
    end
  end
end

---@param person Person
---@return number x on the pitch, of length 1 or 0
---@return number z
---@return number push from 0 to 1
local function stick(person)
  local right, up = input.value("move_x", person.player), input.value("move_y", person.player)
  local push = math.sqrt(right * right + up * up)
  if push == 0 then
    return 0, 0, 0
  end
  local ax, az = person.ahead_x / push, person.ahead_z / push
  return ax * up - az * right, az * up + ax * right, math.min(push, 1)
end

---Near the goal the stick picks a side and the charge a height; elsewhere it is a long kick.
---@param by Footballer
---@param dx number
---@param dz number
---@param power number
local function shoot(by, dx, dz, power)
  local gx, gz, distance = Pitch.toward(by, Pitch.LENGTH * by.team.way, 0)
  if distance > 42 or gx * dx + gz * dz < -0.3 or state.ball.held then
    local reach = (state.ball.held and 0.4 or 1) * (18 + 34 * power)
    return Kicks.lob_at(by, by.x + dx * reach, by.z + dz * reach)
  end
  local wide = distance * (0.03 + 0.06 * power * power)
  Kicks.shoot(by, {
    z = Pitch.clamp(dz * 4.2, -2.9, 2.9) + Pitch.scatter(wide),
    y = 0.2 + 2.1 * power ^ 3 + Pitch.scatter(wide * 0.4),
    speed = 18 + 14 * power,
    curl = 0,
  })
end

---@param person Person
---@param dx number
---@param dz number
local function attack(person, dx, dz)
  local by, player = person.footballer, person.player
  local lob = input.pressed("lob", player)
  if input.down("shoot", player) and person.power < 1 then
    person.power = math.min(person.power + 1 / CHARGE_TICKS, 1)
  elseif person.power > 0 then
    shoot(by, dx, dz, person.power)
    person.power, person.touch = 0, { tick = state.tick, x = dx, z = dz, curl = 0 }
  elseif lob or input.pressed("pass", player) then
    local range = lob and not state.ball.held and 28 or 12
    local mate = Kicks.mate_toward(by, dx, dz, range)
    if not mate and state.phase == "restart" then
      mate = Pitch.nearest(by.team.outfield, by.x + dx * 5, by.z + dz * 5, by)
    end
    if mate then
      Kicks[lob and "lob" or "pass"](by, mate)
    else
      Kicks[lob and "lob_at" or "pass_at"](by, by.x + dx * range, by.z + dz * range)
    end
  end
end

---Moving the stick to one side of a shot, just after it, spins the ball that way.
---@param person Person
---@param dx number
---@param dz number
local function aftertouch(person, dx, dz)
  local ball, touch = state.ball, person.touch
  if ball.since ~= touch.tick or state.tick - touch.tick > AFTERTOUCH_TICKS then
    person.touch = nil
  elseif dx ~= 0 or dz ~= 0 then
    local left = ((dx - touch.x) * ball.vz - (dz - touch.z) * ball.vx) / (ball:speed() + 1)
    touch.curl = Pitch.clamp(touch.curl + left * CURL, -MOST_CURL, MOST_CURL)
    ball.entity:set("body", "angular_velocity", { 0, touch.curl, 0 })
    ball.foreseen = state.tick % 10 > 0 and ball.foreseen or nil
  end
end

---Whether he is too near the other team's set piece.
---@param own Footballer
---@return boolean
local function encroaches(own)
  local restart = state.restart
  local least = restart.kind == "throw_in" and 3 or 8
  return restart.team ~= own.team and Pitch.distance(own, restart.x, restart.z) < least
end

---@param person Person
---@param dx number
---@param dz number
---@param push number
local function run(person, dx, dz, push)
  local own, ball = person.footballer, state.ball
  local pace = input.down("sprint", person.player) and Footballer.SPRINT or Footballer.RUN * push
  local loose = state.phase == "play" and not ball.owner
  if loose and (ball.receiver == own or push == 0 and own == own.team.chaser) then
    local x, z = ball:meeting(own, Footballer.SPRINT)
    own:go(x, z, Footballer.SPRINT)
  elseif state.phase == "restart" and encroaches(own) then
    dx, dz = Pitch.toward(state.restart, own.x, own.z)
    own:go(own.x + dx * 2, own.z + dz * 2, Footballer.RUN)
  else
    own:go(own.x + dx * 5, own.z + dz * 5, pace * (ball.owner == own and 0.92 or 1))
  end
end

---@param person Person
function Controls.update(person)
  choose(person)
  local own, ball = person.footballer, state.ball
  local dx, dz, push = stick(person)
  if person.touch then
    aftertouch(person, dx, dz)
  end
  if not own or own.down then
    person.power = 0
    return
  end
  local taking = state.phase == "restart" and state.restart.taker == own
  if not taking then
    run(person, dx, dz, push)
  elseif state.restart.ready and push > 0 and ball.owner == own and not own.action then
    own:turn(dx, dz)
    Restarts.aim(own.fx, own.fz)
  end
  if push == 0 then
    dx, dz = own.fx, own.fz
  end
  if person.disarmed then
    person.disarmed = input.down("pass", person.player) or input.down("shoot", person.player)
  elseif ball.owner == own then
    -- The press that took this footballer is not also a kick.
    return state.tick > person.switched and attack(person, dx, dz)
  elseif ball.last.team == own.team then
    -- He can charge while a pass is on its way, and hit it first time.
    local charging = ball.receiver == own and input.down("shoot", person.player)
    person.power = charging and math.min(person.power + 1 / CHARGE_TICKS, 0.8) or 0
  else
    person.power = 0
    if state.phase == "play" and input.pressed("shoot", person.player) then
      own:slide(dx, dz)
    end
  end
end

return Controls
