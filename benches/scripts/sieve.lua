local is_crossed, primes = {}, 0 ---@type boolean[], integer
for number = 1, 4999999 do is_crossed[number] = false end
for number = 2, 4999999 do
    if not is_crossed[number] then
        primes = primes + 1
        for multiple = number * number, 4999999, number do is_crossed[multiple] = true end
    end
end
print(primes)
