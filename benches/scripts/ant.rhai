// The board, a cell at a time: Langton's ant. Lua has only a table, with no history to keep.
torus(300, 300);
let x = 0;
let y = 0;
let heading = 0;
for turn in 0..1000000 {
    heading = (heading + if get(x, y) { 3 } else { 1 }) % 4;
    toggle(x, y);
    x = (x + [0, 1, 0, 299][heading]) % 300;
    y = (y + [299, 0, 1, 0][heading]) % 300;
}
print(`${x} ${y}`);
