// One large array.
let is_crossed = [];
is_crossed.pad(5000000, false);
let primes = 0;
for number in 2..is_crossed.len() {
    if is_crossed[number] { continue; }
    primes += 1;
    let multiple = number * number;
    while multiple < is_crossed.len() { is_crossed[multiple] = true; multiple += number; }
}
print(primes);
