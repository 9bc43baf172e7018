// Nested arrays: heat spreads in place over a plate.
let plate = sequence(0, 101).map(|y| sequence(0, 101).map(|x| if y == 0 { 1000000 } else { 0 }));
for pass in 0..600 {
    for y in 1..=100 {
        for x in 1..=100 {
            plate[y][x] = (plate[y - 1][x] + plate[y + 1][x] + plate[y][x - 1] + plate[y][x + 1]) / 4;
        }
    }
}
print(plate[20][50]);
