---@type fun(across: integer, down: integer): integer
local function paths(across, down)
    if across == 0 or down == 0 then return 1 end
    return paths(across - 1, down) + paths(across, down - 1)
end
print(paths(12, 13))
