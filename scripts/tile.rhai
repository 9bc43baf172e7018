// F2 fills the selection with copies of the cells in it.

const GAP = 2;

on_key("f2", || {
    let area = selection();
    let unit = selected();
    if area == () || unit.population == 0 { throw "select some cells, and the room to fill with them" }
    select(unit);       // to measure it with its marks
    let own = selection();
    select(area);
    let dx = own.width + GAP;
    let dy = own.height + GAP;
    let copies = unit.tile((area.width + GAP) / dx, (area.height + GAP) / dy, dx, dy);
    clear_inside();
    paste(copies.shift(area.x - own.x, area.y - own.y));
});

if population() == 0 { place("glider", 22, 14); select(20, 12, 40, 25); }
say("M marks a selection, and F2 tiles it");
live();
