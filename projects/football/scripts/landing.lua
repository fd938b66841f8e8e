-- A ring that shows people where a high ball will come down.
local Landing = {}

function Landing:update()
  local ball = state.ball
  local spot = state.contested and state.phase == "play" and not ball.owner and ball.landing or nil
  if spot and state.tick > spot.tick then
    spot = nil
  end
  if spot ~= self.spot then
    self.spot = spot
    self.entity:set("model", "visible", spot ~= nil)
    if spot then
      self.entity:teleport(spot.x, 0, spot.z)
    end
  end
end

return Landing
