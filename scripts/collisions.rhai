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

// With --live, runs a collision to its end.
fn watch(pair, caption) {
    if screen() == () { return; }
    let time = (pair.identify().lifespan ?? 24) + 8;
    clear();
    plane();
    paste(pair);
    fit(pair.envelope(time));
    say(caption);
    speed(max(20, time / 4));
    step(time);
    sleep(0.7);
}

let glider = pattern("glider");         // it flies south-east
let products = #{};                     // what each different collision makes
watch(glider, "One glider flies for ever. What can two make?");

// The other glider comes head on or from the side, in any phase, on any nearby lane.
for other in [glider.rotate(180), glider.flip_x()] {
    for phase in 0..4 {
        for place in 0..70 {
            let second = other.evolve(phase).at(12 + place % 2, place / 2 - 10);
            let pair = before_impact(glider, second);
            if pair == () { continue; }
            let product = describe(pair.census());
            if product !in products.values() { watch(glider + second, `Two gliders make ${product}`); }
            products[pair.canonical().rle()] = product;
        }
    }
}

let counts = products.values().counts();
let names = counts.keys();
names.sort(|a, b| counts[b] - counts[a]);
for name in names { print(`${counts[name]}  ${name}`); }
print(`${products.len()} different collisions`);
