// A click flips the cell, and all like it that can be reached from there.

on_click(|x, y| {
    // On the plane, the flood must end somewhere.
    let area = selection() ?? bounds() ?? #{x: x, y: y, width: 1, height: 1};
    let old = state(x, y);
    let waiting = [[x, y]];
    while !waiting.is_empty() {
        let cell = waiting.pop();
        let x = cell[0];
        let y = cell[1];
        if x !in area.x..area.x + area.width || y !in area.y..area.y + area.height || state(x, y) != old { continue }
        set(x, y, old == 0);
        waiting += [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]];
    }
});

if population() == 0 { paste(circle(30, 24, 12) + circle(48, 24, 12)); }
say("Click to flood, within the selection or the cells' bounds");
live();
