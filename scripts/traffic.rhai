// Traffic jams come from nowhere, and travel backwards.
//
// This is Nagel and Schreckenberg's ring road. It is the top row, where cars drive to the right,
// and the rows below are its past. Red cars stand still, and blue ones are at full speed.
// Try: without dawdling no new jam starts. Which density gives the greatest flow?

live();
torus(view_size().width, view_size().height);
set_rule(#{
    name: "Traffic",
    // A car's state is its speed plus one.
    states: ["road", "stopped", "crawl", "slow", "fair", "brisk", "fast"],
    colors: ["#101620", "#ff3b3b", "#ff8c2e", "#ffd23f", "#8fd16a", "#35b0a5", "#2f6fbf"],
    params: #{density: [0.2, 0.0, 1.0], dawdle: [0.25, 0.0, 1.0], limit: [5, 1, 5]},
    phases: [
        // Each driver speeds up, brakes for the car ahead, and may dawdle.
        #{next: |c| if c.y > 0 { c.n } else if c.state > 0 {
            let pace = min(c.state, c.limit);
            for ahead in 1..=5 { if c.at(ahead, 0).state > 0 { pace = min(pace, ahead - 1); } }
            if pace > 0 && c.chance(c.dawdle) { pace -= 1; }
            pace + 1
        }},
        // Then all move at once.
        #{next: |c| if c.y == 0 {
            let car = 0;
            for pace in 0..=5 { if c.at(-pace, 0).state == pace + 1 { car = pace + 1; } }
            car
        }},
    ],
});

// Cars join or leave until the road has its density.
fn match_density() {
    let places = sequence(0, width() - 1).shuffle();
    let extra = places.filter(|x| get(x, 0)).len() - (param("density") * width()).round().to_int();
    for x in places.filter(|x| get(x, 0) == (extra > 0)).extract(0, extra.abs()) { toggle(x, 0); }
}
on_step(match_density);

// The cars that pass a place in one step, averaged over the picture.
fn flow() { sum_cells(|c| max(c.state - 1, 0)).to_float() / (width() * height()) }

speed(0);
step(height());
monitor("flow", flow);
say("The road is the top row, and its past sinks down the screen");
speed(15);
autostart();
if screen() != () { return; }

// Without a terminal, measure. The flow is known exactly for a limit of 1.
fn mean_flow() { step(200); sequence(1, 10).map(|_sample| { step(height()); flow() }).mean().to_fixed(3) }
print(`With a limit of ${param("limit")}, ${mean_flow()} cars pass in each step.`);
set_param("limit", 1);
let density = population().to_float() / (width() * height());
let exact = (1.0 - sqrt(1.0 - 4.0 * (1.0 - param("dawdle")) * density * (1.0 - density))) / 2.0;
print(`With a limit of 1 it is ${mean_flow()}. Schreckenberg and others give ${exact.to_fixed(3)}.`);
