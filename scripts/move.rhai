// A click lifts the object under it, and the next puts it down.

on_click(|x, y| {
    if hand() != () { return put_down(x, y) }
    let cells = snapshot();
    if grid().starts_with("T") {
        // On a torus, an object may lie across an edge.
        let w = width();
        let h = height();
        cells = cells.tile(3, 3, w, h).shift(-w, -h).crop(x - w / 2, y - h / 2, w, h);
    }
    for object in cells.objects() {
        if (object + object.halo(1)).get(x, y) { return lift(object) }
    }
});

if population() == 0 { place("pulsar", 18, 18); place("lwss", 42, 22); place("beehive", 58, 23); }
say("Click an object, and then its new place. R turns it, and Esc puts it back");
live();
