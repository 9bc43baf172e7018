// Two chemicals react and spread, in spots that divide like cells.
//
// This is Gray and Scott's reaction. u is fed in, v turns u into more v, and v is drained away.
// Try: kill 0.060 for a maze; feed 0.055 and kill 0.062 for coral; feed 0.022 and kill 0.051
// for turmoil. If all dies, B sows more. The mouse paints too.

live();
torus(view_size().width, view_size().height);
set_rule(#{
    name: "Gray-Scott",
    fields: #{u: 1.0, v: 0.0},
    params: #{feed: [0.035, 0.0, 0.1], kill: [0.064, 0.03, 0.08]},
    show: #{field: "v", colors: "magma", range: [0.0, 0.4]},
    next: |c| {
        let made = c.u * c.v * c.v;
        #{
            u: c.u + 0.082 * c.laplacian("u") - made + c.feed * (1.0 - c.u),
            v: c.v + 0.041 * c.laplacian("v") + made - (c.feed + c.kill) * c.v,
        }
    },
});
each_cell(|c| if abs(c.x - width() / 2) < 5 && abs(c.y - height() / 2) < 5 {
    c.u = 0.5;
    c.v = 0.5 * c.random();
});

// A spot is a peak of v.
fn spots() {
    sum_cells(|c| {
        if c.v < 0.2 { return false; }
        for other in c.neighbors { if other.v > c.v { return false; } }
        true
    })
}

monitor("spots", spots);
say("Lower kill to 0.060, and the spots join into a maze");
speed(600);
autostart();
if screen() != () { return; }

// Without a terminal, measure.
step(4000);
print(`One patch has become ${spots()} spots in ${generation()} steps.`);
print("Pearson found spots that divide, as at feed 0.035 and kill 0.064.");
