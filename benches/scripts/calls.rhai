// Recursion: the shortest paths across a square of streets.
fn paths(across, down) {
    if across == 0 || down == 0 { 1 } else { paths(across - 1, down) + paths(across, down - 1) }
}
print(paths(12, 13));
