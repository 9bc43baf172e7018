// Floats.
let rounds = 0;
for row in 0..500 {
    for column in 0..500 {
        let x = 0.0;
        let y = 0.0;
        for round in 0..200 {
            if x * x + y * y > 4.1 { break; }
            let next = x * x - y * y + column / 200.0 - 2.0;
            y = 2.0 * x * y + row / 200.0 - 1.25;
            x = next;
            rounds += 1;
        }
    }
}
print(rounds);
