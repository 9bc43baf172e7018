// Finds a rule in which the selection starts as it does now, but is a spaceship.

if population() == 0 { place("t-tetromino"); }
let cells = selected();
let range = cells.rule_range(2);

for attempt in 1..=20000 {
    let rule = random_rule(range.min, range.max);
    let it = cells.with_rule(rule).identify(24);
    if it.kind == "spaceship" {
        set_rule(rule);
        print(`Rule ${attempt} makes it a spaceship of period ${it.period}: ${rule}`);
        return;
    }
}
print("No rule that was tried makes it a spaceship.");
