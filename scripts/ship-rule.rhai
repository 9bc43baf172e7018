// Finds a rule in which the selection starts as it does now, but is a spaceship.

// How long it takes to come back in another place, or () if it does not soon.
fn period_of_ship(cells) {
    let later = cells;
    for period in 1..=8 {
        later = later.evolve(1);
        if later.at(0, 0) == cells.at(0, 0) { return if later != cells { period } }
    }
}

if population() == 0 { place("r-pentomino"); }
let cells = selected();
let range = cells.rule_range(1);

for attempt in 1..=5000 {
    let rule = random_rule(range.min, range.max);
    let period = period_of_ship(cells.with_rule(rule));
    if period != () {
        set_rule(rule);
        print(`Rule ${attempt} makes it a spaceship of period ${period}: ${rule}`);
        return;
    }
}
print("No rule that was tried makes it a spaceship.");
