local found = 0 ---@type integer
for number = 1, 2999999 do
    local rest, sum = number, 0 ---@type integer, integer
    while rest > 0 do sum = sum + rest % 10; rest = rest // 10 end
    if number % sum == 0 then found = found + 1 end
end
print(found)
