//! Steps a board from Rust, with no scripting: `cargo run --example step`.

use lifebox::{Board, Grid, Pattern};

fn main() -> lifebox::Result<()> {
    let acorn: Pattern = "acorn".parse()?;
    println!("The acorn {}.", acorn.identify()?);

    let mut board = Board::with_grid(Grid::plane())?;
    board.place(&acorn)?;
    for _ in 0..4 {
        board.step(1000)?;
        println!("generation {}: {} cells", board.generation(), board.population());
    }

    // Distance is no obstacle once the pattern is regular.
    board.step(1_000_000_000_000u64)?;
    if let Some(bounds) = board.bounds() {
        println!("Its gliders are now {} cells apart.", bounds.width);
    }
    Ok(())
}
