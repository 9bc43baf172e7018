// Lenia is Life made smooth, and Orbium is its glider.
//
// In Bert Chan's world a ring of weights stands for the eight neighbours, a bell curve for "two or
// three", and a small change of mass for birth and death. Here four blots grow into an Orbium.
// Try: N starts from random blots, of which one set in twenty lives. How far can the sliders go
// before it fades or runs wild? Widen it to 0.025, and it grows into a colony.

const R = 13;
let ring = sequence(-R, R).map(|y| sequence(-R, R).map(|x| {
    let d = sqrt((x * x + y * y).to_float()) / R;
    if d > 0.0 && d < 1.0 { exp(4.0 - 1.0 / (d * (1.0 - d))) } else { 0.0 }
}));
let total = ring.map(|row| row.sum()).sum();

live();
torus(view_size().width, view_size().height);
set_rule(#{
    name: "Lenia",
    fields: #{mass: 0.0},
    params: #{centre: [0.15, 0.1, 0.3], width: [0.015, 0.005, 0.045]},
    show: #{field: "mass", colors: ["#070b1a", "#1d4fa3", "#2ad4c8", "#ffe66d", "#ff5d73"], range: [0.0, 1.0]},
    next: |c| {
        let off = (c.sum("mass", ring) / total - c.centre) / c.width;
        #{mass: (c.mass + 0.1 * (2.0 * exp(-0.5 * off * off) - 1.0)).clamp(0.0, 1.0)}
    },
});

// Each blot is [x, y, radius, tenths of mass], from the middle.
fn sow(blots) {
    clear();
    each_cell(|c| for blot in blots {
        let away = (c.x - width() / 2 - blot[0]) ** 2 + (c.y - height() / 2 - blot[1]) ** 2;
        c.mass = min(1.0, c.mass + 0.1 * blot[3] * exp(-away.to_float() / blot[2] ** 2));
    });
}
fn random_blot() { [random(-7..8), random(-7..8), random(3..7), random(3..10)] }
sow([[5, -3, 6, 7], [4, 1, 3, 7], [-4, 7, 5, 8], [3, -6, 4, 6]]);
on_key("n", || sow(sequence(1, 4).map(|_blot| random_blot())));

fn mass() { sum_cells(|c| c.mass) }
monitor("mass", mass);
say("Four blots grow into an Orbium. N tries others");
speed(25);
autostart();
if screen() != () { return; }

// Without a terminal, measure. On a torus, the centre of mass is a mean of angles.
fn centre(axis) {
    let turn = 2.0 * PI() / [width(), height()][axis];
    let up = sum_cells(|c| c.mass * sin(turn * if axis == 0 { c.x } else { c.y }));
    let across = sum_cells(|c| c.mass * cos(turn * if axis == 0 { c.x } else { c.y }));
    atan(up, across) / turn
}
step(300);
let before = [centre(0), centre(1)];
let masses = sequence(1, 50).map(|_step| { step(); mass() });
let moved = [width(), height()].map(|side, axis| (centre(axis) - before[axis] + 1.5 * side) % side - 0.5 * side);
let pace = hypot(moved[0], moved[1]) / masses.len();
print(`Its mass is ${masses.mean().to_fixed(1)}, and it moves ${pace.to_fixed(3)} cells a step.`);
print("Chan's Orbium lives at centre 0.15 and width 0.015.");
