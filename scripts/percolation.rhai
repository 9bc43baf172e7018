// Percolation: water crosses a rock once 59% of it is pores.
//
// Water enters from the left, and seeps from pore to pore. Each cell has a random hardness, and is
// a pore if that is below the porosity, so the slider opens and shuts the pores of one rock.
// Try: go slowly from 0.55 to 0.63, and find the one pore that lets the water through.

live();
let side = if screen() == () { 40 } else { min(view_size().width, view_size().height) };
set_grid(`P${side},${side}`);
let lifetime = 5 * side;        // generations, and then there is a new rock
set_rule(#{
    name: "Percolation",
    states: ["rock", "pore", "water"],
    colors: ["#5c4b3c", "#101620", "#38c6ff"],
    neighborhood: "von neumann",
    // `needs` is the least porosity at which the water has come this far.
    fields: #{hardness: 1.0, needs: 1.0},
    params: #{porosity: [0.6, 0.3, 0.8]},
    next: |c| {
        if c.generation % lifetime == 0 { return #{hardness: c.random(), needs: 1.0}; }
        let needs = if c.x == 0 { 0.0 } else { c.needs };
        for other in c.neighbors { needs = min(needs, other.needs); }
        needs = max(needs, c.hardness);
        #{needs: needs, state: if needs < c.porosity { 2 } else if c.hardness < c.porosity { 1 } else { 0 }}
    },
});

monitor("wet pores", || population("water").to_float() / max(population(), 1));
say("Will the water get across? Near 0.593 it is a toss-up");
speed(25);
autostart();
if screen() != () { return; }

// Without a terminal, find the porosity at which each of many rocks first lets water through.
let thresholds = parallel_map(0..80, |_rock| {
    step(lifetime);
    field("needs").map(|row| row[-1]).min()
});
let crossed = thresholds.filter(|least| least < param("porosity")).len();
let error = thresholds.stdev() / sqrt(thresholds.len().to_float());
print(`At a porosity of ${param("porosity")}, water crossed ${crossed} of ${thresholds.len()} rocks.`);
print(`The threshold is ${thresholds.mean().to_fixed(3)} ± ${error.to_fixed(3)}. Newman and Ziff give 0.592746.`);
