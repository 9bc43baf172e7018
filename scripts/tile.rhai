// F2 fills the selection with copies of the cells in it.

const GAP = 2;

on_key("f2", || {
    let area = selection();
    let unit = selected();
    if area == () || unit.population == 0 { throw "select some cells, and the room to fill with them" }
    let dx = unit.width + GAP;
    let dy = unit.height + GAP;
    clear_inside();
    place(unit.tile((area.width + GAP) / dx, (area.height + GAP) / dy, dx, dy), area.x, area.y);
});

if population() == 0 { place("glider", 22, 14); select(20, 12, 40, 25); }
say("M marks a selection, and F2 tiles it");
live();
