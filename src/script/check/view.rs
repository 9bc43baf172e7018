//! Calls for the live view, in code that never opens it.

use super::file::{File, Finding, Severity};
use crate::script::errors::Mistake;
use crate::script::syntax::{self, text_at};

/// They do nothing while the view is closed.
const NEEDING_VIEW: [&str; 5] = ["speed", "say", "sleep", "look", "fit"];
/// Only the game calls what they are given.
const NEEDING_GAME: [&str; 2] = ["on_key", "on_click"];
/// Code that has one of these, even in a comment, opens the view or knows that something else may.
const SIGNS_OF_VIEW: [&str; 6] = ["live(", "--live", "play(", "lifebox play", "fullscreen(", "screen("];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Occasion {
    /// The file may be a library, or keys for the game.
    Check,
    /// No game comes afterwards.
    Run,
    /// The view closes before the next entry.
    Entry,
}

/// The first such call in the script.
pub(super) fn unopened(files: &[File], occasion: Occasion) -> Option<Finding> {
    let (script, code) = (&files[0], &files[0].source.text);
    let has =
        |words: &[&str]| files.iter().any(|file| words.iter().any(|word| file.source.text.contains(word)));
    if has(&SIGNS_OF_VIEW) || has(&NEEDING_GAME) && occasion != Occasion::Run {
        return None;
    }
    let pieces: Vec<_> = syntax::pieces(code).collect();
    let is_call = |&index: &usize| {
        let (name, start) = (pieces[index].text, pieces[index].start);
        (NEEDING_VIEW.contains(&name) || NEEDING_GAME.contains(&name))
            && text_at(&pieces, index + 1) == "("
            && ![".", ":"].contains(&text_at(&pieces, index.wrapping_sub(1)))
            && script.outline.functions().all(|own| own.name != name)
            // A library's function may be for a script that opens the view.
            && (occasion == Occasion::Run || script.outline.function_around(start).is_none())
    };
    let call = &pieces[(0..pieces.len()).find(is_call)?];
    let message = format!("`{}` has no effect while the live view is closed", call.text);
    let hint = match occasion {
        Occasion::Entry => "start the line with `live();`, or type it after `:` in the game",
        _ => "call live() first, to open it",
    };
    let mistake = Mistake::new(message, hint.to_owned());
    Some(Finding { severity: Severity::Warning, span: call.span(), mistake })
}
