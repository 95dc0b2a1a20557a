-- Usage: lua sort.lua COUNT ROUNDS. Sorts COUNT random strings, ROUNDS times over.
local count, rounds = tonumber(arg[1]), tonumber(arg[2])
math.randomseed(1)
for _ = 1, rounds do
  local words = {}
  for i = 1, count do words[i] = string.format("%x-%d", math.random(1 << 40), i) end
  table.sort(words)
  for i = 2, count do assert(words[i - 1] < words[i]) end
  print(words[1], words[count])
  words = nil
  collectgarbage()
end
