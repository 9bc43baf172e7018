//! What the cell of a rule's closure has, for `help`, hints and editors.

/// Each with its forms.
pub(in crate::script) const MEMBERS: [(&[&str], &str); 14] = [
    (&["c.state"], "The cell's state, as a number."),
    (&["c.x", "c.y"], "Where the cell is."),
    (&["c.generation"], "The generation that is being stepped from."),
    (
        &["c.n", "c.ne", "c.e", "c.se", "c.s", "c.sw", "c.w", "c.nw"],
        "The state of the neighbour in that direction; in a block, of that corner.",
    ),
    (&["c.neighbors"], "An array of the neighbouring cells, row by row."),
    (&["c.count()", "c.count(state)"], "How many neighbours are alive, or in that state."),
    (&["c.chance(p)"], "True with this probability, from 0 to 1."),
    (
        &["c.random()", "c.random(range)"],
        "A fraction below 1, or a whole number in the range, fixed by the seed.",
    ),
    (&["c.at(dx, dy)"], "The cell that lies so far to the right and down."),
    (
        &["c.sum(field)", "c.sum(field, weights)"],
        "The neighbours' total of a field. Weights are rows of numbers with odd sides, centred on the cell.",
    ),
    (&["c.laplacian(field)"], "A field on the four sides, less four times the cell's own."),
    (
        &["c.pick(state)", "c.anywhere(state)"],
        "A random neighbour (`pick`) or any cell of the grid (`anywhere`) in that state; `()` if there is none.",
    ),
    (&["c.swap(other)"], "In `act`: exchanges state and fields with another cell."),
    (&["c.clear()"], "In `act`: gives the cell state 0 and the fields' starting values."),
];

pub(in crate::script) fn all_forms() -> impl Iterator<Item = &'static str> {
    MEMBERS.iter().flat_map(|(forms, _)| forms.iter().copied())
}

fn name_in(form: &str) -> &str {
    form["c.".len()..].split('(').next().unwrap_or_default()
}

pub(in crate::script) fn names() -> impl Iterator<Item = &'static str> {
    all_forms().map(name_in)
}

/// The ways to write a member, such as `c.pick(state)` for `pick`.
pub(in crate::script) fn forms(name: &str) -> Vec<&'static str> {
    all_forms().filter(|form| name_in(form) == name).collect()
}
