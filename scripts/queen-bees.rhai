// Builds a glider gun, by trying two queen bees against each other until they fire.

// The queen bee shuttle is a bee between two blocks. Half of it is a bee and one block.
let shuttle = pattern("queen bee shuttle");
let right_block = pattern("block").at(shuttle.width - 2, shuttle.find("block").filter(|at| at.x > 0)[0].y);

fn halves(shuttle, right_block) {
    let found = [];
    for phase in 0..30 {
        let whole = shuttle.evolve(phase);
        if (whole & right_block) == right_block { found.push(whole - right_block); }
    }
    found
}

fn find_gun(halves) {
    for right in halves.map(|half| half.flip_x()) {
        for left in halves {
            for width in 34..=38 {
                for dy in -3..=3 {
                    let trial = left + right.at(width - right.width, right.bounds.y + dy);
                    // A gun is whole again after 30 generations, with one glider more.
                    let later = trial.evolve(30);
                    if later.population == trial.population + 5 && (later & trial) == trial { return trial; }
                }
            }
        }
    }
}

let gun = find_gun(halves(shuttle, right_block));
let it = gun.identify();
assert_eq(it.kind, "grows");
show(gun);
print(`It gains ${it.gain} cells every ${it.period} generations.`);

plane();
place(gun);
live();
say("A gun from two queen bees");
speed(30);
step(240);
