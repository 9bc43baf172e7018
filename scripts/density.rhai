// Sweeps a soup's density on every core, and writes density.png and density.csv.

let densities = sequence(0.05, 0.95, 0.05);
let series = #{};
for name in ["Life", "HighLife", "Maze"] {
    set_rule(name);
    series[name] = parallel_map(densities, |density| {
        let alive = sequence(1, 20).map(|_soup| { fill(density); step(100); population() });
        (100 * alive.mean() / (width() * height())).round(2)
    });
}

let chart = #{x: densities, series: series, title: "What is left of a soup after 100 generations",
              x_label: "density at the start", y_label: "cells alive (%), mean of 20 soups"};
plot(chart);
plot(chart, "density.png");
plot(chart, "density.csv");
print(`Life keeps at most ${series.Life.max()}% alive. See density.png and density.csv.`);
