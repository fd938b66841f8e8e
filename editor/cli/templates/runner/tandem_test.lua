-- What `tandem test` runs inside each test's game. A test is a coroutine, and each yield asks the
-- tool for something that a script cannot do: to run ticks, or to begin the game anew.

---What a test is given.
---@class Test
local t = {}

local thread, begun_as_asked, replayed, has_stepped, has_tested
local inputs = {}

local MOST_SHOWN, MOST_DEPTH = 8, 3

---@param value any
---@param depth? integer
---@return string
local function show(value, depth)
  if type(value) == "string" then return ("%q"):format(value) end
  if math.type(value) == "float" and tonumber(tostring(value)) ~= value then
    return value ~= value and "nan" or ("%.17g"):format(value)
  end
  if type(value) ~= "table" then return tostring(value) end
  depth = depth or 0
  local parts = {}
  for key, item in pairs(value) do
    if depth == MOST_DEPTH or #parts == MOST_SHOWN then
      parts[#parts + 1] = "..."
      break
    end
    local label = key == #parts + 1 and "" or tostring(key) .. " = "
    parts[#parts + 1] = label .. show(item, depth + 1)
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

---Says how two values first differ, or gives nil.
---@param actual any
---@param expected any
---@param tolerance number
---@param path string
---@param seen table<table, table>
---@return string?
local function difference(actual, expected, tolerance, path, seen)
  if actual == expected then return nil end
  if type(actual) == "table" and type(expected) == "table" then
    if seen[actual] == expected then return nil end
    seen[actual] = expected
    for _, keys in ipairs { expected, actual } do
      for key in pairs(keys) do
        local step = type(key) == "string" and "." .. key or "[" .. tostring(key) .. "]"
        local found = difference(actual[key], expected[key], tolerance, path .. step, seen)
        if found then return found end
      end
    end
    return nil
  end
  local numbers = type(actual) == "number" and type(expected) == "number"
  if numbers and math.abs(actual - expected) <= tolerance then return nil end
  local close = numbers and tolerance == 0 and math.abs(actual - expected) < 1e-4
  return ("%sexpected %s%s, found %s%s"):format(path == "" and "" or "at " .. path .. ": ",
    show(expected), numbers and tolerance > 0 and " within " .. tolerance or "", show(actual),
    close and " (t.near allows for rounding)" or "")
end

---Fails at the line that called the caller, and says how the test came there.
---@param problem string|false|nil
---@param note? string
local function fail_if(problem, note)
  if not problem then return end
  local message = note and tostring(note) .. ": " .. problem or problem
  for level = 5, 8 do
    local _, place = pcall(error, "", level)
    if place ~= "" then message = message .. "\n  called from " .. place:sub(1, -3) end
  end
  error(message, 3)
end

---With a colon, `t` would stand in for the first argument, and t:check(false) would pass.
---@param first any
---@return string|false
local function bad_call(first)
  return rawequal(first, t) and "call t's functions with a dot, as in t.step()"
end

---A yield from another coroutine would never reach the tool.
---@return string|false
local function bad_thread()
  return coroutine.running() ~= thread and "only the test itself can do this, not another coroutine"
end

---The tool's errors are given the place that called the caller.
---@param ticks integer
local function step(ticks)
  local lines, _, place = inputs, pcall(error, "", 4)
  inputs, has_stepped, has_tested = {}, true, true
  coroutine.yield("step", place, ticks, lines)
end

---@param ticks any
---@return string|false
local function bad_count(ticks)
  return bad_call(ticks) or bad_thread()
    or (type(ticks) ~= "number" or not math.tointeger(ticks) or ticks < 1)
    and "expected a whole number of ticks from 1, found " .. show(ticks)
end

---@param line table
---@return string?
local function give(line)
  if replayed then return "a replay is the only input of its game" end
  inputs[#inputs + 1] = line
end

---@param action any
---@param value number
---@param player? integer
---@return string?
local function give_action(action, value, player)
  if type(action) ~= "string" then
    return bad_call(action) or "expected an action's name, found " .. type(action)
  end
  return give { action = action, value = value, player = player }
end

---@class TestStart
---@field scene? string In place of the project's start scene.
---@field seed? integer In place of 0.
---@field settings? table<string, any> Such as `["physics.gravity"] = { 0, 0, 0 }`.
---@field replay? string A recording or an input log, which is played to its end.

---Begins the game otherwise than the project would. Call it before all else.
---@param how string|TestStart A scene, or more.
function t.start(how)
  fail_if(bad_call(how) or bad_thread() or has_stepped and "t.start must come first, and once")
  how = type(how) == "string" and { scene = how } or how
  fail_if(type(how) ~= "table" and "t.start takes a scene's path or a table")
  if not begun_as_asked then coroutine.yield("start", select(2, pcall(error, "", 3)), how) end
  has_stepped, has_tested, replayed = true, true, how.replay ~= nil
end

---Runs ticks, 60 to the second.
---@param ticks? integer 1 unless given.
function t.step(ticks)
  fail_if(bad_count(ticks or 1))
  step(math.tointeger(ticks or 1))
end

---Runs ticks until `condition` gives a true value, and returns that.
---@generic T
---@param condition fun(): T
---@param most_ticks? integer It fails after this many; 600 unless given.
---@return T
function t.wait_until(condition, most_ticks)
  most_ticks = most_ticks or 600
  fail_if(bad_call(condition) or type(condition) ~= "function" and "t.wait_until takes a function")
  fail_if(bad_count(most_ticks))
  has_tested = true
  local result = condition()
  for _ = 1, most_ticks do
    if result then break end
    step(1)
    result = condition()
  end
  fail_if(not result and ("still not so after %d ticks"):format(most_ticks))
  return result
end

---Gives an action a value from the next tick on.
---@param action string
---@param value? number From -1 to 1; 1 unless given.
---@param player? integer
function t.hold(action, value, player)
  fail_if(give_action(action, value or 1, player))
end

---@param action string
---@param player? integer
function t.release(action, player)
  fail_if(give_action(action, 0, player))
end

---Runs two ticks: one with the action held, and one with it released.
---@param action string
---@param player? integer
function t.press(action, player)
  for value = 1, 0, -1 do
    fail_if(bad_thread() or give_action(action, value, player))
    step(1)
  end
end

---Gives the next tick any line of an input log, such as `{ pointer = { 640, 360 } }`.
---@param line table
function t.input(line)
  fail_if(bad_call(line) or type(line) ~= "table" and "t.input takes a table" or give(line))
end

---Fails if the value is false or nil, and otherwise returns it.
---@generic T
---@param value T
---@param note? string
---@return T
function t.check(value, note)
  has_tested = true
  fail_if(bad_call(value))
  fail_if(not value and "expected a true value, found " .. show(value), note)
  return value
end

---Fails unless the two are equal. Tables are compared by what they hold.
---@param actual any
---@param expected any
---@param note? string
function t.equal(actual, expected, note)
  has_tested = true
  fail_if(bad_call(actual))
  fail_if(difference(actual, expected, 0, "", {}), note)
end

---The same, with each number allowed to be a little off.
---@param actual number|table
---@param expected number|table
---@param tolerance? number 0.001 unless given.
---@param note? string
function t.near(actual, expected, tolerance, note)
  has_tested, tolerance = true, tolerance or 0.001
  fail_if(bad_call(actual) or type(tolerance) ~= "number"
    and "expected a tolerance, found " .. show(tolerance) .. "; the note comes after it")
  fail_if(difference(actual, expected, tolerance, "", {}), note)
end

---Fails unless `action` raises an error, which holds the text `part` if that is given.
---@param action function
---@param part? string
function t.fails(action, part)
  has_tested = true
  fail_if(bad_call(action) or type(action) ~= "function" and "t.fails takes a function")
  local ok, message = pcall(action)
  fail_if(ok and "expected an error, but there was none")
  fail_if(part and not tostring(message):find(part, 1, true)
    and ("expected an error with %s, found %s"):format(show(part), show(message)))
end

---Ends the test, neither passed nor failed.
---@param reason? string
function t.skip(reason)
  fail_if(bad_call(reason) or bad_thread())
  coroutine.yield("skip", "", tostring(reason or ""))
end

setmetatable(t, {
  __index = function(_, wanted)
    local names = {}
    for name in pairs(t) do names[#names + 1] = name end
    error(("t has no %s; it has %s"):format(show(wanted), table.concat(names, ", ")), 2)
  end,
})

-- The tool's side.
local runner = {}

---@param module string
---@return string[] names
function runner.list(module)
  local tests, names = require(module), {}
  if type(tests) ~= "table" then error("a file of tests must return a table of them", 0) end
  for name, test in pairs(tests) do
    if type(name) ~= "string" or type(type(test) == "table" and test[1] or test) ~= "function" then
      error(show(name) .. " is no test: each is a function with a name, or a list of functions", 0)
    end
    names[#names + 1] = name
  end
  return names
end

---@param module string
---@param number integer In the list.
---@param part integer 1, and one more after each load.
---@param as_asked boolean Whether the game was begun as t.start asked.
function runner.begin(module, number, part, as_asked)
  local test = require(module)[runner.list(module)[number]]
  local parts = type(test) == "table" and test or { test }
  if not parts[part] then return "no part" end
  begun_as_asked, has_stepped, has_tested = as_asked, part > 1, part > 1
  thread = coroutine.create(function()
    if parts[part](t) == false then error("the test returned false", 0) end
    if parts[part + 1] then error("the test's next function waits for a load, but none came", 0) end
    if not has_tested then
      error("the test ran no tick and checked nothing; use t.step, t.check or t.equal", 0)
    end
    return "done"
  end)
  return runner.resume()
end

function runner.resume()
  if not thread then return "loaded" end
  local results = table.pack(coroutine.resume(thread))
  if not results[1] then error(results[2], 0) end
  return table.unpack(results, 2, results.n)
end

return runner
