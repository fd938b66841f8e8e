std = "lua54"
max_line_length = 100
self = false -- a callback is a method whether or not it uses `self`

-- What the sandbox takes away, what scripts may write to, and what the systems declare.
not_globals = { "io", "os", "debug", "package", "dofile", "loadfile", "collectgarbage" }
globals = { "state", "cache" }
read_globals = {
  "animator", "audio", "class", "game", "input", "instance", "model", "navigation", "physics",
  "players", "profile", "property", "saves", "scene", "sports", "states", "text", "tilemap", "ui",
}

files["tests/bench/peers/love"] = { std = "luajit+love", read_globals = { "io", "os" } }
