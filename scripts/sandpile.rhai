// A sandpile grows a fractal, and has avalanches of every size.
//
// This is Bak, Tang and Wiesenfeld's pile. A cell with four grains topples, and gives one to each
// side, which may topple in turn. Grains that cross the edge are lost.
// Try: let some grains stray, and once the pile is full their avalanches flash white. Most are
// tiny, and a few are huge.

live();
let side = if screen() == () { 41 } else { min(view_size().width, view_size().height) - 1 };
set_grid(`P${side},${side}`);
set_rule(#{
    name: "Sandpile",
    states: ["sand", "spout", "avalanche"],
    colors: ["#101620", "white", "white"],
    neighborhood: "von neumann",
    fields: #{grains: 0, topples: 0},
    params: #{pour: [min(side / 7, 20), 1, 40], stray: [0.0, 0.0, 1.0]},
    show: #{field: "grains", colors: ["#101620", "#2a9d8f", "#f4c95d", "#b5366b"], range: [0.0, 3.0]},
    phases: [
        #{actors: ["avalanche"], act: |c| { c.state = 0; }},
        #{actors: ["spout"], act: |c| {
            c.topples = 0;
            for _grain in 0..c.pour {
                let strays = c.chance(c.stray);
                let first = if strays { c.at(c.random(0..side) - c.x, c.random(0..side) - c.y) } else { c };
                // Where grains are about to land, each as one number.
                let falling = [first.x + side * first.y];
                while !falling.is_empty() {
                    let place = falling.pop();
                    let cell = c.at(place % side - c.x, place / side - c.y);
                    cell.grains = (cell.grains + 1) % 4;
                    if cell.grains > 0 { continue; }
                    for other in cell.neighbors { falling.push(other.x + side * other.y); }
                    c.topples += 1;
                    if strays && cell.state == 0 { cell.state = 2; }
                }
            }
        }},
    ],
});
let middle = side / 2;
set_state(middle, middle, "spout");

monitor("topples", || field("topples", middle, middle));
say("Every grain lands in the middle. Let some stray");
speed(30);
autostart();
if screen() != () { return; }

// Without a terminal, rain on a full pile, and count the heights far from its edges.
each_cell(|c| { c.grains = 3; });
set_param("stray", 1.0);
set_param("pour", 40);
step(100);
let heights = [];
for _sample in 0..200 {
    step(4);
    for row in field("grains").extract(middle - 10, 21) { heights += row.extract(middle - 10, 21); }
}
let counts = heights.counts();
let published = [0.0736, 0.1739, 0.3063, 0.4462];
table(published.map(|share, grains| [grains, (counts[`${grains}`].to_float() / heights.len()).round(4), share]),
      ["grains", "share of cells", "Priezzhev"]);
