// Hunts for a methuselah: a few cells that take long to settle. Give a number of tries.

// With --live, runs a pattern for some seconds, in a view of where its ash will lie.
fn watch(p, lifespan, seconds, caption) {
    if screen() == () { return; }
    let ash = p.evolve(lifespan);
    for ship in ash.ships() { ash -= ship.pattern; }
    clear();
    plane();
    paste(p);
    fit(p);
    say(caption);
    sleep(0.7);
    fit(p + ash);
    speed(max(10, lifespan / seconds));
    step(lifespan);
}

let tries = if ARGS.len() > 0 { parse_int(ARGS[0]) } else { 1000 };
let best = pattern([]);
let record = 0;

for attempt in 0..tries {
    // Up to seven cells in a 7x4 box.
    let candidate = pattern(sequence(1, 7).map(|_cell| [random(0..7), random(0..4)]));

    let fate = candidate.identify(20000);
    if fate.kind == "settles" && fate.lifespan > record {
        best = candidate;
        record = fate.lifespan;
        print(`try ${attempt}: ${candidate.population} cells last ${record} generations`);
        watch(best, record, 2, "A new record");
        say("Looking for a longer life");
    }
}

watch(best, record, 10, `The best of ${tries} tries, again`);
speed(30);
print("");
show(best);
print(best.at(0, 0).rle());
print(`The acorn lasts ${pattern("acorn").identify().lifespan}.`);
