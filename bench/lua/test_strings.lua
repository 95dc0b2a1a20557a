math.randomseed(2)

local function word()
  local bytes = {}
  for i = 1, math.random(0, 50) do bytes[i] = math.random(97, 122) end
  return string.char(table.unpack(bytes))
end

for _ = 1, 150 do
  local a, b, n = word(), word(), math.random(-99999, 99999)
  local joined = a .. "=" .. b
  assert(#joined == #a + #b + 1 and joined:sub(1, #a) == a and joined:sub(#a + 2) == b)
  assert(joined:find("=", 1, true) == #a + 1)
  assert(select(2, joined:match("^(%l*)=(.-)$")) == b)
  assert(a:reverse():reverse() == a and a:upper():lower() == a)
  assert(#a:rep(3, ", ") == 3 * #a + 4)
  assert(select(2, joined:gsub("[a-z]", "%0%0")) == #a + #b)
  assert(tonumber(("%8d"):format(n)) == n and tonumber(("%a"):format(n / 7)) == n / 7)
  assert(load("return " .. ("%q"):format(joined .. "\n\0"))() == joined .. "\n\0")
  local x, s, f = string.unpack("<i4s2d", string.pack("<i4s2d", n, a, n / 3))
  assert(x == n and s == a and f == n / 3)
  local code = math.random(1 << math.random(20))
  assert(utf8.codepoint(utf8.char(code), 1, 1, true) == code)
end

local keys = {}
for key in ("one=1, two=2, three=3"):gmatch("(%a+)=%d") do keys[#keys + 1] = key end
assert(table.concat(keys, " ") == "one two three")
assert(("f(a(b)c) d"):match("%b()") == "(a(b)c)")
assert(("$x $y"):gsub("%$(%w)", { x = 1, y = "two" }) == "1 two")
assert(utf8.len("aé€") == 3 and utf8.len("\xff") == nil)
assert(not pcall(string.find, "a", "[a"))
