// Hunts for a methuselah: a few cells that take long to settle. Give a number of tries.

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
    }
}

print("");
show(best);
print(best.at(0, 0).rle());
print(`The acorn lasts ${pattern("acorn").identify().lifespan}.`);
