// Wandering particles stick where they touch, and grow a fractal.
//
// This is Witten and Sander's diffusion-limited aggregation. Tips catch the walkers before they
// can reach the hollows, as in frost, soot and lightning. The colours show the order of arrival.
// Try: with little stickiness the branches grow thick. In a wind they grow towards it.

live();
// A small screen shows four cells to a dot, since a fractal needs room.
let zoom = if view_size().height < 60 { 2 } else { 1 };
torus(zoom * view_size().width, zoom * view_size().height);
fit(rect(0, 0, width(), height()));
let middle = #{x: width() / 2, y: height() / 2};
set_rule(#{
    name: "DLA",
    states: ["space", "walker"],
    colors: ["#101620", "#6c7a96"],
    neighborhood: "von neumann",
    // The crystal is the cells that have a shade. Its first cell keeps its mass and its radius.
    fields: #{shade: 0.0, mass: 0, radius: 0.0},
    params: #{stickiness: [1.0, 0.02, 1.0], wind: [0.0, -0.3, 0.3]},
    show: #{field: "shade", colors: ["#101620", "#6a5cff", "#e64ba8", "#ffb347", "#fffbe0"], range: [0.0, 1.0]},
    actors: ["walker"],
    act: |c| {
        let core = c.at(middle.x - c.x, middle.y - c.y);
        let at = c;
        for _pace in 0..40 {
            let to = if c.chance(c.wind.abs()) { at.at(c.wind.sign(), 0) } else { at.neighbors[c.random(0..4)] };
            if to.shade == 0.0 && to.state == 0 { at = to; }
            let distance = hypot(0.0 + at.x - core.x, 0.0 + at.y - core.y);
            let sticks = at.shade == 0.0 && at.sum("shade") > 0.0 && c.chance(c.stickiness);
            if sticks {
                core.mass += 1;
                core.radius = max(core.radius, distance);
                at.shade = 0.25 + 1.1 * sqrt(core.mass.to_float()) / middle.y;
            }
            // To save time, one that has stuck or strayed starts afresh from a ring round the crystal.
            if sticks || distance > 2.0 * core.radius + 10.0 {
                let angle = 2.0 * PI() * c.random();
                let ring = core.radius + 4.0;
                at = core.at((ring * cos(angle)).to_int(), (ring * sin(angle)).to_int());
            }
        }
        if at.state == 0 { c.state = 0; at.state = 1; }
    },
});

let crystal = |name| field(name, middle.x, middle.y);
let is_grown = || crystal.call("radius") > middle.y - 4;
let sow = || { clear(); scatter(10); set_field("shade", middle.x, middle.y, 0.25); };
sow.call();

monitor("mass", || crystal.call("mass"));
say("Tips catch the walkers before the hollows can");
speed(height() ** 2 / 60);
autostart();
if screen() != () {
    on_step(|| if is_grown.call() { sleep(1); sow.call(); });
    return;
}

// Without a terminal, measure. The mass grows as the crystal's spread to the power of its dimension.
let logs = || {
    let places = [];
    for (row, y) in field("shade") { for (shade, x) in row { if shade > 0.0 { places.push([x, y]); } } }
    let spread = hypot(places.map(|place| place[0]).stdev(), places.map(|place| place[1]).stdev());
    [ln(places.len().to_float()), ln(spread)]
};
let dimensions = parallel_map(0..8, |_crystal| {
    sow.call();
    while crystal.call("mass") < 50 { step(); }
    let young = logs.call();
    while !is_grown.call() { step(5); }
    let old = logs.call();
    (old[0] - young[0]) / (old[1] - young[1])
});
let error = dimensions.stdev() / sqrt(dimensions.len().to_float());
print(`The dimension is ${dimensions.mean().to_fixed(2)} ± ${error.to_fixed(2)}. Large crystals have about 1.71.`);
