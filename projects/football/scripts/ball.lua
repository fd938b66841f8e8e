-- What the ball sounds like, and how a net takes the pace off it.
local Rules = require("lib.rules")

local BallContacts = {}
local SOUNDS = { post = "sounds/post.wav", net = "sounds/net.wav" }

---@param contact table
function BallContacts:on_contact(_, contact)
  local tag = contact.other_tag
  if tag == "net" then
    local x, y, z = self.entity:velocity()
    self.entity:set_velocity(x * 0.12, y * 0.12, z * 0.12)
    self.entity:set("body", "angular_velocity", { 0, 0, 0 })
  elseif tag == "post" and state.phase == "play" and not state.trial then
    state.ball.foreseen = nil
    Rules.announce("saved")
  end
  if contact.speed > 2 and not state.ball.owner then
    local sound = { entity = self.entity, range = 220, volume = math.min(contact.speed / 16, 1) }
    audio.play(SOUNDS[tag] or "sounds/bounce.wav", sound)
  end
end

return BallContacts
