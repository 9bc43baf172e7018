//! The keys for boards, and finding where two of them differ.

use super::View;
use crate::analysis::changes;
use crate::budget;
use crate::error::Result;
use crate::model::{Model, STATE};
use crate::program::tui::link::boards::BoardRequest;
use crate::program::tui::link::{Beside, ShownBoards, Snapshot};
use crate::script::Host;
use crate::session::{Boards, WorldSnapshot};
use crate::tree::{Canvas, Combine, Tree};

/// Floats that are closer than so many per cent of the scale count as equal, or soon every cell would differ.
const LEAST_DIFFERENCE: f64 = 2.0;

impl View {
    pub(super) fn arrange_boards(&self, request: BoardRequest, host: &Host) -> Result<()> {
        let (world, boards) = (&host.world, host.world.boards().map(|_| ()));
        let (name, new) = (boards.name(), boards.free_name());
        match (request, boards.beside(), boards.previous_name()) {
            (BoardRequest::Copy, ..) => {
                world.copy_board(&new)?;
                self.show_note(&format!(
                    "Board {new} is a copy of {name}; Tab changes board, and | shows both"
                ));
            }
            (BoardRequest::Next, _, None) => self.show_note("There is only one board; N makes another"),
            (BoardRequest::Next, ..) => world.go_to(boards.next_name())?,
            (BoardRequest::Compare, Some(_), _) => world.boards().set_beside(None)?,
            (BoardRequest::Compare, None, Some(previous)) => world.boards().set_beside(Some(previous))?,
            (BoardRequest::Compare, None, None) => {
                world.copy_board(&new)?;
                world.boards().set_beside(Some(name))?;
                self.show_note(&format!(
                    "Board {new} is a copy of {name}; Tab changes side, and | shows one"
                ));
            }
            (BoardRequest::Cross, beside, _) => beside.map_or(Ok(()), |(other, _)| world.go_to(other))?,
        }
        Ok(())
    }

    /// Whether the board on the screen is the current one.
    pub(super) fn shows_current_board(&self, host: &Host) -> bool {
        self.shown_board.borrow().as_deref().is_none_or(|name| name == host.world.boards().name())
    }

    /// Exchanges what the view keeps of a board for the current one's.
    pub(super) fn follow_board(&self, host: &Host) {
        let boards = host.world.boards();
        let Some(left) =
            self.shown_board.replace(Some(boards.name().into())).filter(|left| left != boards.name())
        else {
            return;
        };
        self.painted_scale.take();
        let mut graphs = self.other_graphs.borrow_mut();
        let own = graphs.remove(boards.name()).unwrap_or_default();
        graphs.insert(left, std::mem::replace(&mut self.link.lock().scene.populations, own));
        graphs.retain(|name, _| boards.has(name));
    }

    /// Two fields that are side by side share a scale, so the current board's snapshot may be made again.
    pub(super) fn shown_boards(boards: &Boards<WorldSnapshot>, own: &mut Snapshot) -> ShownBoards {
        let names: Vec<String> = boards.iter().map(|(name, _)| name.into()).collect();
        let current = names.iter().position(|name| name == boards.name()).unwrap_or(0);
        let beside = boards.beside().map(|(name, other)| {
            let snapshot = Snapshot::new(other.clone(), own.palette.scale.as_ref());
            if snapshot.palette.scale != own.palette.scale {
                *own = Snapshot::new(boards.current().clone(), snapshot.palette.scale.as_ref());
            }
            let (differences, summary) = compare(boards.current(), other, own)
                .unwrap_or_else(|_| (Tree::default(), "too large to compare".into()));
            let is_left = boards.pair().is_some_and(|[left, _]| left == name);
            Beside { name: name.into(), is_left, snapshot, differences, summary }
        });
        ShownBoards { names, current, beside }
    }
}

/// Compares what can be seen: the states, and the shown field if both have it.
fn compare(own: &WorldSnapshot, other: &WorldSnapshot, shown: &Snapshot) -> Result<(Tree, String)> {
    let [a, b] = [own, other].map(WorldSnapshot::pattern);
    let mut cells = match [&a, &b].map(|pattern| pattern.rule().is_some_and(|rule| rule.has_marks())) {
        [true, false] | [false, true] => a.tree.combine(Combine::Xor, &b.tree)?,
        _ => changes(&a.planes, &b.planes)?,
    };
    let has_fields =
        |world: &WorldSnapshot| matches!(world, WorldSnapshot::Model(model) if model.shape().layers() > 1);
    let mut how = String::from(if has_fields(own) || has_fields(other) { " in state" } else { "" });
    if let (WorldSnapshot::Model(own), WorldSnapshot::Model(other), Some(field)) = (own, other, &shown.field)
        && field.layer != STATE
        && let Some(layer) = other.shape().layer_named(&field.scale.name)
    {
        let is_whole = field.start.is_whole();
        let least = if is_whole {
            0.0
        } else {
            (field.scale.high - field.scale.low).abs() / 100.0 * LEAST_DIFFERENCE
        };
        cells = cells.union(&cells_apart([(own, field.layer), (other, layer)], least)?)?;
        how = format!(" in {}", field.scale.name);
        if !is_whole {
            how += &format!(" by over {LEAST_DIFFERENCE}%");
        }
    }
    let summary = match cells.population() {
        count if count.is_zero() => format!("no cells differ{how}"),
        count if count == 1 => format!("1 cell differs{how}"),
        count => format!("{} cells differ{how}", count.abridged()),
    };
    Ok((cells, summary))
}

/// Of the cells that both grids have, those whose values in two layers are further apart than `least`.
fn cells_apart(layers: [(&Model, usize); 2], least: f64) -> Result<Tree> {
    let [a, b] = layers.map(|(model, layer)| {
        let (values, kind, width) =
            (model.cells().field(layer), model.shape().start(layer), model.cells().area().width);
        values.chunks(width).map(move |row| row.iter().map(move |&bits| kind.with_bits(bits).to_f64()))
    });
    let mut canvas = Canvas::default();
    for (y, (a, b)) in (0..).zip(a.zip(b)) {
        budget::check()?;
        (0..)
            .zip(a.zip(b))
            .filter(|(_, (a, b))| (a - b).abs() > least)
            .try_for_each(|(x, _)| canvas.set(x, y))?;
    }
    canvas.finish()
}
