// Every way that two gliders can collide, and what each one makes.

// The pair in the last generation in which each still flies as if alone, or () if they miss.
fn before_impact(a, b) {
    for time in 0..60 {
        if (a + b).evolve(1) != a.evolve(1) + b.evolve(1) { return a + b; }
        a = a.evolve(1);
        b = b.evolve(1);
    }
}

fn describe(census) {
    let codes = census.keys();
    let parts = codes.map(|code| `${census[code]} ${pattern(code).identify().name ?? code}`);
    if parts.is_empty() { "nothing" } else { parts.join(", ") }
}

let glider = pattern("glider");         // it flies south-east
let products = #{};                     // what each different collision makes

// The other glider comes head on or from the side, in any phase, on any nearby lane.
for other in [glider.rotate(180), glider.flip_x()] {
    for phase in 0..4 {
        for place in 0..70 {
            let pair = before_impact(glider, other.evolve(phase).at(12 + place % 2, place / 2 - 10));
            if pair != () { products[pair.canonical().rle()] = describe(pair.census()); }
        }
    }
}

let counts = products.values().counts();
let names = counts.keys();
names.sort(|a, b| counts[b] - counts[a]);
for name in names { print(`${counts[name]}  ${name}`); }
print(`${products.len()} different collisions`);
