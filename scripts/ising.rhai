// The Ising magnet: order wins below a temperature of 2.269.
//
// Each cell is a spin, which gains by agreeing with its four neighbours. Heat flips it anyway.
// Try: at 2.27 there are islands of every size, and at 3 only noise. At 1.5, push the field
// against the magnet, and see how long it holds out.

live();
torus(view_size().width, view_size().height);
set_rule(#{
    name: "Ising",
    states: ["down", "up"],
    colors: ["#16305c", "#ffc857"],
    neighborhood: "von neumann",
    params: #{temperature: [2.0, 0.5, 4.0], up_field: [0.0, -0.5, 0.5]},
    order: "random",
    // Metropolis's rule: a flip that costs energy needs luck.
    act: |c| {
        let cost = 4 * c.count(c.state) - 8 + c.up_field * (4 * c.state - 2);
        if cost <= 0.0 || c.chance(exp(-cost / c.temperature)) { c.state = 1 - c.state; }
    },
});
fill(0.5);

fn magnetisation() { 2.0 * population() / (width() * height()) - 1.0 }
fn energy() { sum_cells(|c| 2.0 - c.count(c.state)) / (width() * height()) }

monitor("magnetisation", magnetisation);
say("Warm it to 2.27 for islands of every size");
speed(30);
autostart();
if screen() != () { return; }

// Without a terminal, measure. It starts in order, since noise can freeze into stripes.
fill(1.0);
step(200);
let samples = sequence(1, 100).map(|_sample| { step(5); [magnetisation().abs(), energy()] });
let found = [0, 1].map(|i| samples.map(|sample| sample[i]).mean().to_fixed(3));
print(`At a temperature of ${param("temperature")}: magnetisation ${found[0]}, energy ${found[1]}.`);

// The exact values. The loop works out an elliptic integral.
let k = 2.0 / param("temperature");
let order = max(0.0, 1.0 - sinh(k) ** -4.0) ** 0.125;
let q = 2.0 * tanh(k) ** 2 - 1.0;
let means = [1.0, q.abs()];
for _round in 0..10 { means = [means.mean(), sqrt(means[0] * means[1])]; }
let heat = -(1.0 + q / means[0]) / tanh(k);
print(`Onsager and Yang, with no field: magnetisation ${order.to_fixed(4)}, energy ${heat.to_fixed(4)}.`);
