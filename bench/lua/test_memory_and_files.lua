for _, mode in ipairs { "generational", "incremental" } do
  collectgarbage(mode)
  local finalized, kept = 0, {}
  local weak = setmetatable({}, { __mode = "v" })
  local tracked = { __gc = function() finalized = finalized + 1 end }
  local function fill()
    for i = 1, 600 do
      local object = setmetatable({ ("x"):rep(i % 90) }, tracked)
      weak[i] = object
      if i % 10 == 0 then kept[i] = object end
    end
  end
  fill()
  collectgarbage()
  assert(finalized == 540)
  for i = 1, 600 do assert(weak[i] == kept[i]) end
end

local file <close> = assert(io.tmpfile())
for i = 1, 80 do file:write(i, " ", ("y"):rep(i), "\n") end
file:seek("set")
for i = 1, 80 do assert(file:read("n") == i and #file:read("l") == i + 1) end
assert(file:read("l") == nil)
assert(os.date("!%Y-%m-%d", 86400 * 365) == "1971-01-01")
