-- The atmosphere: the whistle, a crowd that reacts, and confetti.
local Pitch = require("lib.pitch")
local Teams = require("lib.teams")

local Crowd = {}

function Crowd:start()
  self.murmur = audio.play("sounds/crowd.wav", { loop = true, volume = 0.3, fade_in = 1 })
  self.joy = { 0, 0 }
end

---Each end rises as its team nears the goal, and calms down slowly.
function Crowd:update()
  if state.tick % 15 > 0 then
    return
  end
  local loudest = 0
  for index, team in ipairs(state.teams) do
    local hope = Pitch.clamp((state.ball.x * team.way - 22) / 90, 0.04, 0.3)
    self.joy[index] = math.max(self.joy[index] - 0.04, state.phase == "goal" and 0 or hope)
    self.entity:find(Teams[index].name):set("crowd", "excitement", math.min(self.joy[index], 1))
    loudest = math.max(loudest, hope)
  end
  audio.set_sound_volume(self.murmur, 0.3 + 1.2 * loudest)
end

---@param file string?
local function whistle(file)
  local options = { entity = state.ball.entity, range = 300, volume = 0.3 }
  audio.play(file or "sounds/whistle.wav", options)
end

---@param team Team
---@param x number
---@param z number
local function confetti(team, x, z)
  local color = Teams[team.index].color
  scene.spawn("prefabs/confetti.scene.json", {
    transform = { position = { x, 7, z } },
    particles = { palette = { color, color, { 1, 1, 1 }, { 1, 0.82, 0.2 } } },
  })
end

---@param team Team
---@param scorer Footballer
function Crowd:goal(team, scorer)
  self.joy[team.index], self.joy[team.rivals.index] = 1.8, 0
  audio.play("sounds/roar.wav", { volume = 1.3 })
  confetti(team, 42 * team.way, 20 * Pitch.sign(scorer.z))
end

function Crowd:new_match()
  self.joy = { 0, 0 }
  for _, shower in ipairs(scene.with("particles")) do
    shower:destroy()
  end
end

function Crowd:saved()
  audio.play("sounds/groan.wav", { volume = 0.9 })
end

---@param restart Restart
function Crowd:awarded(restart)
  whistle()
  if restart.fouled or state.ball.shot then
    self:saved()
  end
end

---@param restart Restart
function Crowd:resumed(restart)
  if restart.kind == "kick_off" then
    self.joy = { 0.7, 0.7 }
    whistle()
  end
end

function Crowd:half_time()
  whistle("sounds/full_time.wav")
end

function Crowd:full_time()
  self:half_time()
  for index, team in ipairs(state.teams) do
    if team.score > team.rivals.score then
      self.joy[index] = 3
      audio.play("sounds/roar.wav", { volume = 1.1 })
      confetti(team, 0, 0)
    end
  end
end

return Crowd
