// Plots the acorn's population. Give a path ending in .png, .svg or .csv to save the chart.

// With --live, runs it to its end.
fn watch(acorn) {
    if screen() == () { return; }
    plane();
    paste(acorn);
    fit(acorn.envelope(60));
    say("The acorn: seven cells");
    sleep(1);
    speed(20);
    step(60);

    let lifespan = acorn.identify().lifespan;
    let ash = acorn.evolve(lifespan);
    for ship in ash.ships() { ash -= ship.pattern; }
    fit(ash);
    say("It grows for thousands of generations, and gliders escape");
    speed(300);
    step(lifespan - generation());
    say("Settled. L enlarges the chart");
    speed(30);
}

let acorn = pattern("acorn");
watch(acorn);
let lifespan = acorn.identify().lifespan;
let populations = acorn.populations(lifespan);

show(acorn);
plot(populations);

let peak = populations.max();
print(`It peaks at ${peak} cells in generation ${populations.index_of(peak)},`);
print(`and settles at ${populations[-1]} in generation ${lifespan}.`);

if ARGS.len() > 0 {
    plot(populations, ARGS[0]);
}
