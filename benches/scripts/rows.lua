local plate = {} ---@type integer[][]
for y = 1, 102 do
    plate[y] = {}
    for x = 1, 102 do plate[y][x] = y == 1 and 1000000 or 0 end
end
for _ = 1, 600 do
    for y = 2, 101 do
        for x = 2, 101 do
            plate[y][x] = (plate[y - 1][x] + plate[y + 1][x] + plate[y][x - 1] + plate[y][x + 1]) // 4
        end
    end
end
print(plate[21][51])
