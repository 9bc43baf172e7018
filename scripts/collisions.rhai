// Every way that two gliders can collide, and what each one makes.

let glider = pattern("glider");         // it flies south-east
let seen = #{};
let products = #{};

// The other glider comes head on or from the side, in any phase and from any nearby place.
for other in [glider.rotate(180), glider.flip_x()] {
    for phase in 0..4 {
        for y in -10..=24 {
            for x in 12..=13 {
                let pair = glider + other.evolve(phase).at(x, y);

                // The last generation before they touch tells one collision from another.
                let time = (0..48).to_array().find(|t| pair.evolve(t + 1) != glider.evolve(t + 1) + (pair - glider).evolve(t + 1));
                if time == () { continue; }
                let key = pair.evolve(time).canonical().rle();
                if key in seen { continue; }
                seen[key] = true;

                let census = pair.census();
                let parts = census.keys().map(|code| `${census[code]} ${pattern(code).identify().name ?? code}`);
                let product = parts.reduce(|all, part| `${all ?? ""}${if all == () { "" } else { ", " }}${part}`) ?? "nothing";
                products[product] = (products[product] ?? 0) + 1;
            }
        }
    }
}

let names = products.keys();
names.sort(|a, b| products[b] - products[a]);
for name in names {
    print(`${products[name]}\t${name}`);
}
print(`${seen.len()} different collisions`);
