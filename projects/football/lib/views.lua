-- Where each kind of camera stands. A view is given a point that trails the play, and the way that
-- its person attacks. It returns the eye, the point looked at, and the field of view.
local Pitch = require("lib.pitch")

---@type table<string, fun(x: number, z: number, way: integer): ...number>
local Views = {}

---On a gantry in the stand, which pans and zooms.
function Views.Broadcast(x, z)
  x, z = Pitch.clamp(x, -42, 42), Pitch.clamp(z, -24, 26)
  return x * 0.55, 19, 60, x, 0, z - 3, 1500 / (63 - z + math.abs(x) * 0.15)
end

function Views.Side(x, z)
  x, z = Pitch.clamp(x, -45, 45), Pitch.clamp(z, -28, 27)
  return x * 0.93, 16, z * 0.8 + 31, x, 0, z - 1, 35
end

function Views.Behind(x, z, way)
  return x - 19 * way, 10.5, z * 0.9, x + 3 * way, 0, z * 0.93, 48
end

function Views.Close(x, z, way)
  return x - 9.5 * way, 3.8, z * 1.03, x + 4 * way, 0.9, z * 0.96, 50
end

---Low beside the nearer goal, for replays.
function Views.Goal(x, z)
  local eye = { x = 57 * Pitch.sign(x), z = 7.5 }
  local zoom = Pitch.clamp(640 / (Pitch.distance(eye, x, z) + 1), 14, 52)
  return eye.x, 3.4, eye.z, x, 0.9, z, zoom
end

---On the pitch, backing away toward the corner before whoever is at the point.
function Views.Portrait(x, z)
  return x + 2.5 * Pitch.sign(x), 1.1, z + 8 * Pitch.sign(z), x, 1.75, z, 36
end

---Round the bowl, between halves.
function Views.Tour()
  local angle = state.tick / 900 + 0.5
  return 60 * math.cos(angle), 15, 43 * math.sin(angle), 0, 12, 0, 58
end

return Views
