// Builds a glider gun, by trying two queen bees against each other until they fire.

// The queen bee shuttle is a bee between two blocks. Half of it is the bee and the left block.
fn halves() {
    let shuttle = pattern("queen bee shuttle");
    let corner = shuttle.find("block").filter(|at| at.x > 0)[0];
    let right_block = pattern("block").at(corner.x, corner.y);
    let found = [];
    for phase in 0..30 {
        let whole = shuttle.evolve(phase);
        if whole.find("block").contains(corner) { found.push(whole - right_block); }
    }
    found
}

fn find_gun(halves) {
    for dy in 0..=4 {
        for right in halves.map(|half| half.flip_x()) {
            for left in halves {
                for width in 35..=37 {
                    let trial = (left + right.at(width - right.width, right.bounds.y + dy)).evolve(60);
                    // A gun has one glider more after each 30 generations.
                    if trial.evolve(30).population != trial.population + 5 { continue; }
                    if trial.identify(1000).kind == "grows" { return trial; }
                }
            }
        }
    }
}

// With --live, there is something to see during the search.
if screen() != () {
    plane();
    place("queen bee shuttle");
    fit();
    say("A queen bee shuttles between two blocks");
    speed(20);
    step(60);
    say("Trying two bees against each other, in every phase and at every distance");
}

let gun = find_gun(halves());
let it = gun.identify();
show(gun);
print(`It gains ${it.gain} cells every ${it.period} generations.`);

clear();
plane();
place(gun);
live();
fit();
say("A gun from two queen bees");
speed(30);
step(240);
