// A click lifts the object under it, and the next puts it down.

on_click(|x, y| {
    if hand() != () { return put_down(x, y) }
    for object in snapshot().objects() {
        if (object + object.halo(1)).get(x, y) { return lift(object) }
    }
});

if population() == 0 { place("pulsar", 18, 18); place("lwss", 42, 22); place("beehive", 58, 23); }
say("Click an object, and then its new place. R turns it, and Esc puts it back");
live();
