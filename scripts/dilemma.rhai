// The prisoner's dilemma: one cheat starts a kaleidoscope.
//
// In Nowak and May's game each cell plays its neighbours and itself. From each cooperator that it
// meets, a cooperator earns 1 and a cheat earns the temptation. Then all copy the best near them.
// Try: below 1.8 cheats stay in thin lines, and above 2 they take nearly all. The least tremble,
// which is a chance of copying wrongly, breaks the symmetry.

live();
torus(view_size().width - 1, view_size().height - 1);
set_rule(#{
    name: "Dilemma",
    // Odd states cooperate. The last two have just changed sides.
    states: ["cheat", "cooperator", "new cheat", "new cooperator"],
    colors: ["#b3264f", "#14285a", "#ffcf56", "#3ddbc0"],
    fields: #{score: 0.0},
    params: #{temptation: [1.85, 1.0, 2.5], tremble: [0.0, 0.0, 0.01]},
    phases: [
        #{next: |c| {
            let met = c.count(1) + c.count(3) + c.state % 2;
            #{score: met * if c.state % 2 == 1 { 1.0 } else { c.temptation }}
        }},
        #{next: |c| {
            let best = c;
            for other in c.neighbors { if other.score > best.score { best = other; } }
            let side = if c.chance(c.tremble) { 1 - best.state % 2 } else { best.state % 2 };
            if side == c.state % 2 { side } else { side + 2 }
        }},
    ],
});
fill(1.0);
set_state(width() / 2, height() / 2, "cheat");

fn cooperators() { (population(1) + population(3)).to_float() / (width() * height()) }

monitor("cooperators", cooperators);
say("Cheats do better, yet cooperators live on in clusters");
speed(8);
autostart();
if screen() != () { return; }

// Without a terminal, measure from a random start.
fill(0.9);
step(400);
let share = monitored().extract(100).map(|row| row.cooperators).mean();
print(`At a temptation of ${param("temptation")}, the share of cooperators is ${share.to_fixed(3)}.`);
print("Nowak and May found 0.318, for any temptation between 1.8 and 2.");
