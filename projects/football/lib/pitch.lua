-- The pitch, in metres from the centre spot: X runs from goal to goal and Z from side to side.
local Pitch = {
  LENGTH = 52.5,
  WIDTH = 34.0,
  GOAL_HALF = 3.66,
  GOAL_HEIGHT = 2.44,
  BOX_DEPTH = 16.5,
  BOX_HALF = 20.16,
  PENALTY_SPOT = 41.5,
}

local sqrt = math.sqrt

---@class Place
---@field x number
---@field z number

---@param value number
---@param least number
---@param most number
---@return number
function Pitch.clamp(value, least, most)
  return value < least and least or value > most and most or value
end

---@param value number
---@return integer
function Pitch.sign(value)
  return value < 0 and -1 or 1
end

---@param from Place
---@param x number
---@param z number
---@return number
function Pitch.distance(from, x, z)
  x, z = x - from.x, z - from.z
  return sqrt(x * x + z * z)
end

---@param from Place
---@param x number
---@param z number
---@return number x of a direction of length 1
---@return number z
---@return number distance
function Pitch.toward(from, x, z)
  x, z = x - from.x, z - from.z
  local distance = sqrt(x * x + z * z)
  if distance < 1e-6 then
    return 1, 0, 0
  end
  return x / distance, z / distance, distance
end

---@generic T : Place
---@param places T[]
---@param x number
---@param z number
---@param except T?
---@return T
---@return number distance
function Pitch.nearest(places, x, z, except)
  local best, least = nil, math.huge
  for i = 1, #places do
    local place = places[i]
    local dx, dz = place.x - x, place.z - z
    local square = dx * dx + dz * dz
    if square < least and place ~= except then
      best, least = place, square
    end
  end
  return best, sqrt(least)
end

---Whether a point is in the penalty area that a team defends.
---@param team Team
---@param x number
---@param z number
---@return boolean
function Pitch.in_box(team, x, z)
  return -x * team.way > Pitch.LENGTH - Pitch.BOX_DEPTH and math.abs(z) < Pitch.BOX_HALF
end

---A random error from -size to size, more often small than large.
---@param size number
---@return number
function Pitch.scatter(size)
  return (math.random() - math.random()) * size
end

return Pitch
