math.randomseed(3)

for size = 0, 120, 3 do
  local list, sum = {}, 0
  for i = 1, size do
    local value = math.random(-500, 500)
    table.insert(list, math.random(i), value)
    sum = sum + value
  end
  table.sort(list, size % 2 == 0 and function(a, b) return a < b end or nil)
  for i = 2, size do assert(list[i - 1] <= list[i]) end
  local copy = table.move(list, 1, size, 1, {})
  assert(table.pack(table.unpack(copy)).n == size)
  while #copy > 0 do sum = sum - table.remove(copy, math.random(#copy)) end
  assert(sum == 0)

  local mixed, count = {}, 0
  for i = 1, size do mixed[i * 7], mixed["k" .. i], mixed[i + 0.5], mixed[{}] = i, i, i, i end
  for key in pairs(mixed) do mixed[key], count = nil, count + 1 end
  assert(count == 4 * size and next(mixed) == nil)
end

local Vector = {}
Vector.__index = Vector
local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
function Vector.__unm(a) return vector(-a.x, -a.y) end
function Vector.__eq(a, b) return a.x == b.x and a.y == b.y end
function Vector.__lt(a, b) return a:norm() < b:norm() end
function Vector.__len() return 2 end
function Vector.__call(a, axis) return a[axis] end
function Vector.__tostring(a) return a.x .. "," .. a.y end
function Vector:norm() return self.x ^ 2 + self.y ^ 2 end

for i = 1, 60 do
  local v = vector(i, math.random(50))
  assert(v + -v == vector(0, 0) and v < v + v and #v == 2 and v("x") == i)
  assert(tostring(v) == i .. "," .. v.y)
end

local doubling = setmetatable({}, { __newindex = function(t, k, v) rawset(t, k, 2 * v) end })
doubling.a = 4
assert(doubling.a == 8)
