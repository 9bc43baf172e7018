// Whole numbers: how many are divisible by the sum of their digits.
let found = 0;
for number in 1..3000000 {
    let rest = number;
    let sum = 0;
    while rest > 0 { sum += rest % 10; rest /= 10; }
    if number % sum == 0 { found += 1; }
}
print(found);
