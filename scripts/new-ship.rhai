// Discovers a c/3 spaceship from nothing, by trying wider and wider boxes.

let ship = ();
for width in 12..=20 {
    // It must be one cell further up after three generations.
    ship = solve(#{width: width, height: 6, period: 3, dy: -1});
    if ship != () { break }
    print(`There is none in a box of ${width}x6.`);
}
let facts = ship.identify();
print(`Here is one, of ${ship.population} cells. It flies at ${facts.speed}.`);
print(ship.rle());

plane();
live();
place(ship);
say("Nobody drew it: the solver was told only its speed");
speed(10);
step(60);
