local function counter(step)
  local total = 0
  return function() total = total + step; return total end
end

local function countDown(n, ...)
  if n == 0 then return select("#", ...) end
  return countDown(n - 1, n, ...)
end

local function upTo(n)
  return coroutine.wrap(function() for i = 1, n do coroutine.yield(i) end end)
end

for n = 1, 50 do
  local tick = counter(n)
  assert(tick() == n and tick() == 2 * n and countDown(n) == n)

  local sum = 0
  for i in upTo(n) do
    if i % 2 == 0 then goto continue end
    sum = sum + i
    ::continue::
  end
  assert(sum == ((n + 1) // 2) ^ 2)

  local closed = false
  local ok, failure = pcall(function()
    local _ <close> = setmetatable({}, { __close = function() closed = true end })
    error({ code = n })
  end)
  assert(not ok and failure.code == n and closed)

  local worker = coroutine.create(function(a) error("got " .. a + coroutine.yield(a), 0) end)
  assert(select(2, coroutine.resume(worker, n)) == n)
  assert(select(2, coroutine.resume(worker, 1)) == "got " .. n + 1)
  assert(coroutine.status(worker) == "dead")
end

local _, trace = xpcall(function() local t; return t.field end, debug.traceback)
assert(trace:find("attempt to index") and trace:find("stack traceback"))
