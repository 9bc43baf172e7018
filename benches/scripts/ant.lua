local cells, across, down = {}, { 0, 1, 0, 299 }, { 299, 0, 1, 0 } ---@type boolean[], integer[], integer[]
local x, y, heading = 0, 0, 0 ---@type integer, integer, integer
for _ = 1, 1000000 do
    local at = y * 300 + x ---@type integer
    heading = (heading + (cells[at] and 3 or 1)) % 4
    cells[at] = not cells[at]
    x, y = (x + across[heading + 1]) % 300, (y + down[heading + 1]) % 300
end
print(x .. " " .. y)
