// A gas rushes into a vacuum, and goes back if time is reversed.
//
// In Hardy, Pomeau and de Pazzis's gas, particles fly along diagonals, and two that meet head on
// leave at right angles. Nothing is random, so nothing is forgotten.
// Try: R reverses every particle. Then try it with the least noise, or after drawing one more.

const WALL = 2;

live();
torus(view_size().width, view_size().height);
let middle = width() / 2;
let centre = height() / 2;
set_rule(#{
    name: "Gas",
    states: ["vacuum", "gas", "wall"],
    colors: ["#101620", "#ffb347", "slategray"],
    params: #{hole: [6, 0, 40], noise: [0.0, 0.0, 0.01]},
    phases: [
        #{block: |b| {
            // Staying put in a block turns a particle round, since the next blocks lie across these.
            if b.nw == WALL || b.ne == WALL || b.sw == WALL || b.se == WALL { return [b.nw, b.ne, b.sw, b.se]; }
            let head_on = b.nw == b.se && b.ne == b.sw;
            if head_on || b.chance(b.noise) { [b.sw, b.nw, b.se, b.ne] } else { [b.se, b.sw, b.ne, b.nw] }
        }},
        // The wall down the middle follows the slider, but crushes no gas.
        #{next: |c| if c.x == middle && c.y > 0 && c.state != 1 {
            if 2 * abs(c.y - centre) < c.hole { 0 } else { WALL }
        }},
    ],
});
each_cell(|c| {
    let is_wall = c.x == 0 || c.y == 0 || c.x == middle;
    c.state = if is_wall { WALL } else if c.x < middle && c.chance(0.4) { 1 } else { 0 };
});

// The rule undoes itself on the same blocks, so to miss a generation is to reverse time.
fn reverse_time() {
    let cells = field("state");
    step();
    set_field("state", 0, 0, cells);
}
on_key("r", reverse_time);

let escaped = || sum_cells(|c| c.state == 1 && c.x >= middle).to_float() / max(population("gas"), 1);
monitor("escaped", escaped);
say("R reverses every particle");
speed(30);
autostart();
if screen() != () { return; }

// Without a terminal, measure.
step(1000);
print(`After 1000 steps, ${escaped.call().to_fixed(2)} of the gas has escaped. An even spread would be a half.`);
reverse_time();
step(1000);
print(`After 1000 more with time reversed, ${escaped.call().to_fixed(2)} of it is outside.`);
