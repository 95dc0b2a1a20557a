"""Short Lua programs, each of which uses a few parts of the language and prints what came of it."""

import re
from random import Random

# <i> is a small integer, <n> a count, <I> a large integer, <f> a float, <s> a string, <l> a list of
# integers, <a> an arithmetic operator, <b> a bitwise one and <c> a comparison.
FRAGMENTS = (
    "local a, b = <i>, <I> print(a <a> b, b <a> <i>, <f> <a> a)",
    "local a, b = <I>, <i> print(a <b> b, a <b> <n>, ~a, -b)",
    "local a, b = <i>, <f> print(a <c> b, b <c> <i>, a <c> <i>, <s> <c> <s>)",
    "print(<i> <a> <i> <a> <f>, <I> <b> <n>, -<f>, not <i>)",
    "local a, b = <i> > 0, <i> > 0 print(a and <i> or <s>, a or b, not (a and b))",
    "local s = 0 for i = <i>, <i>, <i> do s = s + i end print(s)",
    "local s = 0 for x = <f>, <n>, 1.5 do s = s + x if s > 99 or x < -99 then "
    "break end end print(s)",
    "local n = <n> while n > 0 do n = n - 2 if n == 3 then break end end print(n)",
    "local n = 0 repeat local m = n + <n> + 1 n = m until m > 20 print(n)",
    "for i = 1, <n> do if i % 3 == 0 then goto on end io.write(i, ' ') ::on:: end print()",
    "local x = <i> if x < -3 then print(1) elseif x == 0 then print(2) else print(3) end",
    "local function f(n) if n < 2 then return n end return f(n - 1) + f(n - 2) "
    "end print(f(<n> % 6))",
    "local function f(n, s) if n == 0 then return s end return f(n - 1, s + n) "
    "end print(f(<n>, 0))",
    "local function f(...) return select('#', ...), select(<i>, ...) end print(f(<l>))",
    "local t = {} for i = 1, <n> do t[i] = function() i = i + 1 return i end "
    "end print(t[1](), t[1]())",
    "local a, b, c = <l> a, b = b, a print(a, b, c)",
    "local t = {<l>} table.sort(t) print(table.concat(t, ','))",
    "local t = {<l>} table.sort(t, function(a, b) return a > b end) print(table.unpack(t))",
    "local t = {<l>} table.insert(t, <n>, <i>) print(#t, table.unpack(t))",
    "local t = {<l>} print(table.remove(t), table.remove(t, <n>), #t, table.unpack(t))",
    "print(table.unpack(table.move({<l>}, 1, <n>, <n>)))",
    "local t = table.pack(<l>) print(t.n, table.concat(t, <s>, 1, <n>))",
    "local t, n = {[<s>] = 1, [<f>] = 2, [<I>] = 3, <l>}, 0 for _, v in "
    "pairs(t) do n = n + v end print(n)",
    "local t = {} for i = 1, <n> * 3 do t[i] = i end t[#t] = nil print(#t, next({}), t[<i>])",
    "for i, v in ipairs({<l>}) do io.write(i, '=', v, ' ') end print()",
    "local s = <s> print(#s, s:sub(<i>, <i>), s:upper(), s:reverse(), s:byte(<i>))",
    "print((<s>):rep(<n>, <s>), string.char(65 + <n>), (<s>):lower())",
    "print(<s> .. <i> .. <s> .. <f>, <s> == <s>)",
    "print((<s>):find(<s>, <i>, true)) print((<s>):find('%a+%s*(%d?)'))",
    "print((<s>):gsub('(%w)(%w)', '%2%1', <n>)) print((<s>):gsub('[^a-f]', {o = '0'}))",
    "print((<s>):match('^(.-)%p(.*)$')) print((<s>):match('%b()')) print((<s>):match('%f[%w]%w+'))",
    "for word in (<s>):gmatch('%S+') do io.write('<', word, '>') end print()",
    "print(string.format('%5d|%-8s|%.2f|%x|%q', <i>, <s>, <f>, <I>, <s>))",
    "print(string.unpack('<i2s1d', string.pack('<i2s1d', <i>, <s>, <f>)))",
    "print(utf8.len(<s>), utf8.codepoint(utf8.char(<n> * 977)), utf8.offset(<s>, <n>))",
    "print(tonumber(<s>), tonumber('<I>'), tonumber('<f>'), tonumber('1<n>', 2 + <n>), '<i>' + 1)",
    "print(math.floor(<f>), math.ceil(<f>), math.abs(<i>), math.max(<l>), math.min(<l>))",
    "print(math.fmod(<I>, <i>), math.tointeger(<f>), math.type(<f>), math.modf(<f>))",
    "local t = setmetatable({}, {__index = function(_, k) return k .. '!' end}) "
    "print(t[<s>], t[<i>])",
    "local m = {__add = function() return <i> end, __lt = function() return true end, __len = "
    "function() return <n> end} local t = setmetatable({}, m) print(t + 1, t < t, #t, rawlen(t))",
    "local C = {} C.__index = C function C:get() return self.v end "
    "print(setmetatable({v = <i>}, C):get())",
    "local t = setmetatable({}, {__newindex = function(t, k, v) rawset(t, k, v * 2) end, __call = "
    "function(_, x) return x end}) t.x = <i> print(t.x, t(<s>))",
    "print(pcall(error, <s>)) print(pcall(function() local t = <i> return t.x end))",
    "print(xpcall(function() return <s> <a> {} end, function(e) return #e end))",
    "local f = coroutine.wrap(function(a) for i = 1, <n> do a = a + "
    "coroutine.yield(i) end return a "
    "end) print(f(1), f(2))",
    "local c = coroutine.create(function(...) error(coroutine.yield(...)) end) "
    "print(coroutine.resume(c, <l>)) print(coroutine.resume(c, <i>)) print(coroutine.status(c))",
    "do local x <close> = setmetatable({}, {__close = function() print(<s>) end}) end",
    "print(load('return <i> <a> <i>')()) print(select(2, load(<s>)))",
    "print(load(string.dump(function() return <I>, <f>, <s> end))())",
    "local t = setmetatable({{}, <s>}, {__mode = 'v'}) collectgarbage() print(t[1], t[2])",
)
STRINGS = (
    '""', '"a"', '"hello world"', '"12"', '"0x1F"', '"f(a, b) = 3"', r'"tab\there\n"', '"été 42"',
    r'"\65\x42\u{43}"', "[[long 'one']]", '" 1e2 "', '"' + "longer than a short string " * 2 + '"',
)


def filler(kind: str, random: Random) -> str:
    choices = {
        "i": [str(random.randint(-9, 12))],
        "n": [str(random.randint(0, 9))],
        "I": [str(random.randint(-(1 << bits), 1 << bits)) for bits in (8, 17, 33, 62)],
        "f": [str(random.randint(-80, 80) / 8), "0.1", "1e3", "2.0"],
        "s": list(STRINGS),
        "l": [", ".join(str(random.randint(-5, 30)) for _ in range(random.randint(1, 9)))],
        "a": ["+", "-", "*", "/", "//", "%"],
        "b": ["&", "|", "~", "<<", ">>"],
        "c": ["<", "<=", ">", ">=", "==", "~="],
    }
    return random.choice(choices[kind])


def small(seed: str) -> bytes:
    """An error ends only its own fragment, and is printed."""
    random = Random(seed)
    lines = []
    for fragment in random.sample(FRAGMENTS, random.randint(1, 3)):
        code = re.sub(r"(-?)<([inIfslabc])>", lambda it: spaced(it, random), fragment)
        lines.append(f"print(pcall(function()\n  {code}\nend))\n")
    return "".join(lines).encode()


def spaced(blank: re.Match[str], random: Random) -> str:
    """Two minus signs in a row would start a comment."""
    return ("- " if blank[1] else "") + filler(blank[2], random)
