// A game: aim spaceships at still lifes, and sweep the field in as few shots as you can.

set_grid("P38,19");
let ship = pattern("lwss").rotate(90);  // it flies upwards

// Closures share the variables that they use. `field` is everything but the waiting ship.
let game = #{ field: pattern([]), column: 17, level: 0, shots: 0 };

// The game is played on the plane, and the board shows a part of it.
fn draw(p) {
    clear();
    paste(p.crop(0, 0, width(), height()));
}

let redraw = || {
    draw(game.field + ship.at(game.column, 14));
    say(`Level ${game.level}, shots ${game.shots}. Left and Right aim, Space fires, N deals again`);
};

let deal = || {
    game.field = pattern([]);
    for target in 0..min(game.level, 4) {
        let shape = pattern(["block", "beehive", "boat", "tub"].choose());
        game.field += shape.at(3 + target * 9 + random(0..3), random(2..6));
    }
    redraw.call();
};

let aim = |by| {
    game.column = (game.column + by).clamp(0, 34);
    redraw.call();
};

let fire = || {
    let flying = game.field + ship.at(game.column, 14);
    for frame in 0..80 {
        flying = flying.evolve(1);
        draw(flying);
        sleep(0.015);
    }
    game.shots += 1;
    game.field = flying.crop(0, 0, width(), 12);    // what leaves the field is gone
    if game.field.population > 0 { return redraw.call(); }
    game.level += 1;
    deal.call();
};

on_key("left", || aim.call(-1));
on_key("right", || aim.call(1));
on_key("space", fire);
on_key("n", deal);

game.level = 1;
deal.call();
live();                                 // when a live script ends, the player takes over
