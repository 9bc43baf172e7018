// Finds where an eater changes a reaction and survives. Give a reaction.

// With --live, shows a reaction.
fn watch(scene, time, caption) {
    if screen() == () { return; }
    clear();
    plane();
    paste(scene);
    fit(scene.envelope(time));
    say(caption);
    sleep(1);
    speed(15);
    step(time);
    sleep(1);
}

let reaction = pattern(ARGS.get(0) ?? "b-heptomino");
let catalyst = pattern(ARGS.get(1) ?? "eater");
let time = 60;                                  // the catalyst must be whole again by then
let alone = reaction.evolve(time);

watch(reaction, time, "The reaction alone");
say("Trying the catalyst in every place");

// Each way to put one of its corners in the reaction's path, but clear of where it starts.
let path = reaction.envelope(time - 10);
let start = reaction + reaction.halo(2);
let places = [];
for turned in catalyst.orientations() {
    let corners = path.tile(2, 2, 1 - turned.width, 1 - turned.height);
    for cell in corners + corners.halo(2) {
        let placed = turned.at(cell.x, cell.y);
        if (placed & start).population == 0 { places.push(placed); }
    }
}

let results = parallel_map(places, |placed| {
    let after = (reaction + placed).evolve(time);
    let survives = after.contains(placed) && (after & placed.halo(1)).population == 0;
    if survives && after - placed != alone {
        #{scene: reaction + placed, left: (after - placed).population}
    }
}).filter(|result| result != ());

results.sort(|a, b| a.left - b.left);
let best = results.extract(0, 3);
for result in best { watch(result.scene, time, `The catalyst survives, and ${result.left} other cells`); }

print(`${results.len()} of ${places.len()} places work.`);
print(`Alone, it has ${alone.population} cells in generation ${time}.`);
for result in best {
    print(`With this, it has ${result.left}:`);
    print(result.scene.at(0, 0).rle());
}
