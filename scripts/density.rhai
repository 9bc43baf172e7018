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

// With --live, a few of the soups are watched.
if screen() != () {
    speed(40);
    for name in series.keys() {
        for density in [0.1, 0.4, 0.7] {
            clear();
            set_rule(name);
            fill(density);
            say(`${name}, from a density of ${density}`);
            sleep(0.5);
            step(100);
        }
    }
    say("L enlarges the chart");
}

let chart = #{x: densities, series: series, title: "What is left of a soup after 100 generations",
              x_label: "density at the start", y_label: "cells alive (%), mean of 20 soups"};
plot(chart);
plot(chart, "density.png");
plot(chart, "density.csv");
print(`Life keeps at most ${series.Life.max()}% alive. See density.png and density.csv.`);
