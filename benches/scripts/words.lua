local counts, random, most = {}, 1, 0 ---@type table<string, integer>, integer, integer
for _ = 1, 1000000 do
    random = random * 48271 % 2147483647
    local word = "w" .. random % 100 .. "x" .. random // 100 % 50 ---@type string
    counts[word] = (counts[word] or 0) + 1
end
for _, count in pairs(counts) do most = math.max(most, count) end
print(most)
