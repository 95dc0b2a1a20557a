-- Compiles random expressions, and compares each with the value of its parts.
math.randomseed(5)

local operators = {
  { "+", function(a, b) return a + b end },
  { "-", function(a, b) return a - b end },
  { "*", function(a, b) return a * b end },
  { "&", function(a, b) return a & b end },
  { "and", function(a, b) return a and b end },
  { "or", function(a, b) return a or b end },
}

local function expression(depth)
  if depth == 0 then
    local n = math.random(1 << math.random(30))
    local leaves = { { "x", 7 }, { "t.y", -3 }, { "#'abc'", 3 }, { tostring(n), n } }
    return table.unpack(leaves[math.random(#leaves)])
  end
  local operator = operators[math.random(#operators)]
  local left, a = expression(depth - 1)
  local right, b = expression(math.random(0, depth - 1))
  return ("(%s %s %s)"):format(left, operator[1], right), operator[2](a, b)
end

local frames = {
  "return %s",
  "local r; repeat r = %s until true; return r",
  "if x > 0 then return (function() return %s end)() else return nil end",
  "while true do for _, v in ipairs{ %s, --[[ unused ]] 0x10 } do return v end end",
}

for i = 1, 120 do
  local source, value = expression(math.random(0, 4))
  local chunk = assert(load("local x, t = ...; " .. frames[math.random(#frames)]:format(source)))
  assert(chunk(7, { y = -3 }) == value)
  assert(load(string.dump(chunk, i % 2 == 0))(7, { y = -3 }) == value)
  assert(load("return " .. source .. ")") == nil)
end
