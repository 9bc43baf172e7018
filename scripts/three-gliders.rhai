// Finds the collisions of three gliders that make an object. Give its name.

let target = pattern(ARGS.get(0) ?? "pond");
let reach = parse_int(ARGS.get(1) ?? "2");      // how far lanes and delays vary

// Every way that the object can look, to know it by one lookup.
let looks = #{};
for phase in target.phases() {
    for look in phase.orientations() { looks[look.at(0, 0).hash()] = true; }
}

// Gliders that fly at (0, 0) from afar, each turned by one of these matrices.
fn gliders(turns, reach) {
    let all = [];
    for lane in -reach..=reach {
        for delay in -reach..=reach {
            let glider = pattern("glider").shift(lane - 1, -1).rewind(60 + 3 * delay);
            for t in turns { all.push(glider.transform(t[0], t[1], t[2], t[3])); }
        }
    }
    all
}

// With --live, shows a pattern, and runs it until it has settled.
fn watch(scene, caption) {
    if screen() == () { return; }
    let time = scene.identify().lifespan ?? 0;
    clear();
    plane();
    paste(scene);
    fit(scene.envelope(time));
    say(caption);
    sleep(1);
    speed(max(12, time / 5));
    step(time);
    sleep(1);
}

watch(target, "Which collisions of three gliders make this?");
let first = pattern("glider").shift(-1, -1).rewind(60);
let seconds = gliders([[0, -1, 1, 0], [-1, 0, 0, -1]], reach);
let thirds = gliders([[0, -1, 1, 0], [-1, 0, 0, -1], [0, 1, -1, 0]], reach);

let hits = parallel_map(seconds, |second| {
    let pair = first + second;
    thirds.map(|third| pair + third).filter(|scene| scene.evolve(300).at(0, 0).hash() in looks)
});

// One collision may come turned, or at another time, so each is known by how it looks on impact.
let found = #{};
for scene in hits.reduce(|all, some| all + some, []) {
    try { scene.rewind(100); } catch { continue; }      // two would have met on the way
    let impact = scene.populations(300).index_of(|cells| cells != 15);
    if impact > 12 { found[scene.evolve(impact).canonical().hash()] = scene.evolve(impact - 12); }
}

let scenes = found.values();
for (scene, index) in scenes.extract(0, 8) { watch(scene, `Collision ${index + 1} of ${scenes.len()}`); }
for scene in scenes.extract(0, 3) { print(scene.at(0, 0).rle()); }
print(`${found.len()} of ${seconds.len() * thirds.len()} collisions make the ${target.name ?? "object"}`);
