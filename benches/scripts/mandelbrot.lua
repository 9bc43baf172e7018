local rounds = 0 ---@type integer
for row = 0, 499 do
    for column = 0, 499 do
        local x, y = 0.0, 0.0 ---@type number, number
        for _ = 1, 200 do
            if x * x + y * y > 4.1 then break end
            x, y = x * x - y * y + column / 200.0 - 2.0, 2.0 * x * y + row / 200.0 - 1.25
            rounds = rounds + 1
        end
    end
end
print(rounds)
