// Lists the spaceships that soups make. Give a rule and a number of soups.

plane();
set_rule(ARGS.get(0) ?? "B3/S2-i34q");
let soups = [];
for number in 0..parse_int(ARGS.get(1) ?? "200") { soups.push(soup(`survey_${number}`).crop(0, 0, 8, 8)); }

// With --live, runs a pattern in a view of its whole path.
fn watch(p, time, caption) {
    if screen() == () { return; }
    clear();
    paste(p);
    fit(p.envelope(time));
    say(caption);
    speed(time / 4.0);
    step(time);
}

for first in soups.extract(0, 1) { watch(first, 100, `The first of ${soups.len()} soups`); }
let fleets = parallel_map(soups, |soup| {
    let ash = soup.evolve(200);
    if ash.population < 300 { ash.ships() } else { [] }     // a soup that explodes hides its ships
});

// Rules with more than two states have no apgcodes, so a kind is known by the least hash of its phases.
fn least_hash(ship) {
    let hashes = ship.phases().map(|phase| phase.canonical().hash());
    hashes.sort();
    hashes[0]
}

let kinds = #{};
for ship in fleets.reduce(|all, fleet| all + fleet, []) {
    let key = ship.apgcode ?? least_hash(ship.pattern);
    if key in kinds { kinds[key].count += 1; } else { kinds[key] = #{count: 1, pattern: ship.pattern}; }
}

let found = kinds.values();
found.sort(|a, b| b.count - a.count);
print(`${soups.len()} soups of ${rule()} made ${found.len()} kinds of spaceship`);
for kind in found {
    let it = kind.pattern.identify();
    let measures = kind.pattern.measure();
    watch(kind.pattern, max(48, 4 * it.period), `${it.speed}, period ${it.period}`);
    print("");
    print(`${kind.count} of ${it.name ?? it.apgcode ?? "these"}: ${it.speed}, period ${it.period}`);
    if "min_isotropic" in measures { print(`It works from ${measures.min_isotropic} to ${measures.max_isotropic}`); }
    print(kind.pattern.canonical().rle());
}
