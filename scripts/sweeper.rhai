// A game: steer a cannon, and shoot down the still lifes with spaceships.

set_grid("P38,20");                     // dead edges, so that nothing comes round again
let shot = pattern("lwss").rotate(90);  // it flies upwards

// Closures share the variables that they use.
let game = #{ column: 17, shots: 0, level: 0 };

let cannon = || shot.at(game.column, 15);

let next_level = || {
    game.level += 1;
    clear();
    for target in 0..min(game.level, 4) {
        place(["block", "beehive", "boat", "tub"][random(0..4)], 3 + target * 9 + random(0..3), random(2..6));
    }
    paste(cannon.call());
    say(`Level ${game.level}: Left and Right aim, Space fires. Leave no cell alive`);
};

let aim = |by| {
    erase(cannon.call());
    game.column = max(1, min(32, game.column + by));
    paste(cannon.call());
};

let fire = || {
    game.shots += 1;
    for frame in 0..70 {
        step();
        sleep(0.02);
    }
    // The bottom rows are swept clean for the next spaceship.
    erase(snapshot().crop(0, 13, 38, 7));
    if population() == 0 {
        next_level.call();
    } else {
        say(`Level ${game.level}, ${game.shots} shots fired, ${population()} cells to go. N starts afresh`);
        paste(cannon.call());
    }
};

on_key("left", || aim.call(-1));
on_key("right", || aim.call(1));
on_key("space", || fire.call());
on_key("n", || { game.level -= 1; next_level.call() });

next_level.call();
live();                                 // when a live script ends, the player takes over
