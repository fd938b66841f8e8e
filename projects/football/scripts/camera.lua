-- A camera that follows the play, and cuts away for goals and between halves.
local Pitch = require("lib.pitch")
local Views = require("lib.views")

local Camera = {
  properties = { view = property.choice({ "Broadcast", "Side", "Behind", "Close", "Goal" }) },
}

-- How much a view cares for the person's footballer beside the ball, and how tightly it follows.
local LOYALTY = { Side = 0.3, Behind = 0.55, Close = 1 }
local TIGHTNESS = { Goal = 0.2, Portrait = 0.15, Close = 0.12, Broadcast = 0.04 }

---@return string view
---@return number x that it should follow
---@return number z
function Camera:subject()
  local ball, phase, person = state.ball, state.phase, self.person
  if self.view ~= "Goal" then
    if phase == "goal" and state.tick - state.phase_began > 50 then
      return "Portrait", state.scorer.x, state.scorer.z
    elseif phase == "half_time" or phase == "full_time" then
      return "Tour", 0, 0
    end
  end
  local lead = self.view == "Goal" and 0.05 or 0.25
  local x, z = ball.x + ball.vx * lead, ball.z + ball.vz * lead
  local own = person and person.footballer
  if own then
    local share = LOYALTY[self.view]
    x = x + Pitch.clamp((own.x - x) * share, -14, 14)
    z = z + Pitch.clamp((own.z - z) * share, -14, 14)
  end
  return self.view, Pitch.clamp(x, -53, 53), Pitch.clamp(z, -35, 35)
end

function Camera:update()
  local view, x, z = self:subject()
  local person, entity = self.person, self.entity
  local way = person and person.team and person.team.way or self.way or 1
  local cut = view ~= self.showing or view == "Goal" and Pitch.sign(x) ~= Pitch.sign(self.x)
  local share = cut and 1 or TIGHTNESS[view] or 0.07
  self.x, self.z = x + (1 - share) * ((self.x or x) - x), z + (1 - share) * ((self.z or z) - z)
  self.showing = view
  local eye_x, eye_y, eye_z, at_x, at_y, at_z, fov = Views[view](self.x, self.z, way)
  entity[cut and "teleport" or "set_position"](entity, eye_x, eye_y, eye_z)
  entity:look_at(at_x, at_y, at_z)
  if fov ~= self.fov then
    self.fov = fov
    entity:set("camera", "fov", fov)
  end
  if person then
    local sideways = self.view == "Side"
    person.ahead_x, person.ahead_z = sideways and 0 or way, sideways and -1 or 0
  end
end

function Camera:kick_off()
  self.showing = nil
end

return Camera
