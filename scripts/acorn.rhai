// Plots the acorn's population. Give a path ending in .png, .svg or .csv to save the chart.

let acorn = pattern("acorn");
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
