//! Standard input: questions to the user, and what scripts read from it.

use std::cell::OnceCell;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::signals::while_waiting;
use super::{note, progress, system};
use crate::budget;
use crate::encoding::decode;
use crate::error::{Error, Result, bail};
use crate::program::tui::{View, terminal};
use crate::script::{Host, User, Viewer};
use crate::text::visible;

/// Whether somebody is there to see a question and answer it.
pub(crate) fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal() && terminal::is_foreground()
}

/// Asks for a yes.
pub(crate) fn confirm(question: &str) -> bool {
    if terminal::is_taken() || !terminal::is_foreground() {
        return false;
    }
    // A `y` that was typed earlier may have been meant for a question that the script printed.
    terminal::discard_input();
    let answer = ask(&format!("{question} [y/N] ")).ok().flatten().unwrap_or_default();
    ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())
}

fn ask(prompt: &str) -> Result<Option<String>> {
    progress::while_hidden(|| {
        write!(io::stderr(), "{}", visible(prompt)).ok();
        let answer = await_typing().and_then(|()| read_line());
        if !matches!(answer, Ok(Some(_))) {
            note("");
        }
        answer
    })
}

/// Heeds Ctrl-C and the timeout, which a read would not.
fn await_typing() -> Result<()> {
    while !system::has_input_within(Duration::from_millis(50)) {
        budget::check()?;
    }
    Ok(())
}

/// A line of the input without its end, unless there are no more.
pub(crate) fn read_line() -> Result<Option<String>> {
    let line = read_up_to_limit(|input, bytes| input.read_until(b'\n', bytes))?;
    let text = line.strip_suffix(b"\n").map_or(&line[..], |text| text.strip_suffix(b"\r").unwrap_or(text));
    Ok((!line.is_empty()).then(|| decode(text).into_owned()))
}

fn read_up_to_limit(read: fn(&mut dyn BufRead, &mut Vec<u8>) -> io::Result<usize>) -> Result<Vec<u8>> {
    let (mut bytes, most) = (Vec::new(), budget::max_memory() / 4);
    while_waiting(|| read(&mut io::stdin().lock().take(most), &mut bytes))
        .map_err(|error| Error::io("read", "the input".as_ref(), &error))?;
    if bytes.len() as u64 == most { Err(budget::exhausted()) } else { Ok(bytes) }
}

/// The user, as scripts reach them.
pub(super) struct Console {
    pub view: Option<Rc<View>>,
}

impl User for Console {
    fn with_terminal(&self, host: &Host, converse: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        let Some(view) = self.view.as_ref().filter(|view| view.is_open()) else { return converse() };
        if !view.is_pacing() {
            bail!("nothing can be typed for a script while the game has the keys");
        }
        view.close(host);
        converse().and_then(|()| view.open(host))
    }

    fn read_line(&self, host: &Host, prompt: &str) -> Result<Option<String>> {
        if !io::stdin().is_terminal() {
            return read_line();
        }
        if let Some(view) = self.view.as_ref().filter(|view| view.is_open() && !view.is_pacing()) {
            return view.ask(host, prompt);
        }
        let mut line = None;
        let gap = if prompt.ends_with(char::is_whitespace) || prompt.is_empty() { "" } else { " " };
        self.with_terminal(host, &mut || ask(&format!("{prompt}{gap}")).map(|typed| line = typed))?;
        Ok(line)
    }

    /// A pipe is read once, and gives the same to every call, also in a script that is run again.
    fn read_all(&self, host: &Host) -> Result<Arc<Vec<u8>>> {
        thread_local!(static PIPED: OnceCell<Result<Arc<Vec<u8>>>> = const { OnceCell::new() });
        if !io::stdin().is_terminal() {
            let read = || read_up_to_limit(|input, bytes| input.read_to_end(bytes)).map(Arc::new);
            return PIPED.with(|piped| piped.get_or_init(read).clone());
        }
        let mut text = String::new();
        self.with_terminal(host, &mut || {
            note("Paste a pattern, then press Ctrl-D on a new line.");
            while let Some(line) = ask("")? {
                text.extend([&line, "\n"]);
            }
            Ok(())
        })?;
        Ok(Arc::new(text.into()))
    }
}
