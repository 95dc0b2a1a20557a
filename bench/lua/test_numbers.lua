math.randomseed(4)

for _ = 1, 300 do
  local a, b = math.random(-1 << 40, 1 << 40), math.random(1, 1 << math.random(20))
  assert(a // b * b + a % b == a and math.abs(math.fmod(a, b)) < b)
  assert((a & b) + (a | b) == a + b and a ~ b ~ b == a and ~a == -a - 1 and b << 9 >> 9 == b)
  assert(math.floor(a / 4) <= math.ceil(a / 4) and math.tointeger(a + 0.0) == a)
  assert(math.min(a, b) + math.max(a, b) == a + b and tonumber(tostring(a)) == a)
  assert(math.abs(math.sin(b) ^ 2 + math.cos(b) ^ 2 - 1) < 1e-9)
  assert(math.abs(math.exp(math.log(b)) - math.sqrt(b) ^ 2) < 1e-6)
end

assert(math.maxinteger + 1 == math.mininteger and math.ult(1, -1) and 0 / 0 ~= 0 / 0)
assert(tonumber("zz", 36) == 1295 and tonumber("1e") == nil and "10" + 1 == 11)
assert(not pcall(function() return 1 // 0 end))
