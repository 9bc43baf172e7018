//! The program in a pseudo-terminal, with an emulator to read its screen.

use std::io::{Read, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};

use crate::support::{Home, PROGRAM};

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";
pub const BACKSPACE: &str = "\x7f";
pub const CTRL_C: &str = "\x03";

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// The emulator needs two rows and columns.
fn side(length: u16) -> std::num::NonZeroU16 {
    length.max(2).try_into().unwrap()
}

pub fn send_signal(name: &str, process: impl std::fmt::Display) {
    let command = format!("kill -{name} {process}");
    assert!(std::process::Command::new("sh").args(["-c", &command]).status().unwrap().success());
}

pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    /// The emulator, and every byte that it has been sent.
    seen: Arc<Mutex<(vt100::Parser, Vec<u8>)>>,
    is_reading: Arc<AtomicBool>,
}

impl Terminal {
    pub fn start(home: &Home, args: &[&str]) -> Self {
        Self::start_with(home, args, (80, 24), &[])
    }

    pub fn start_with(home: &Home, args: &[&str], size: (u16, u16), variables: &[(&str, &str)]) -> Self {
        Self::spawn(home, PROGRAM, args, size, variables)
    }

    /// A shell script, in which `$0` is the program.
    pub fn shell(home: &Home, script: &str) -> Self {
        Self::spawn(home, "/bin/sh", &["-c", script, PROGRAM], (80, 24), &[])
    }

    fn spawn(
        home: &Home,
        program: &str,
        args: &[&str],
        (cols, rows): (u16, u16),
        variables: &[(&str, &str)],
    ) -> Self {
        let pair =
            portable_pty::native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::new(program);
        command.args(args);
        command.cwd(home.path(""));
        command.env_clear();
        home.environment().into_iter().for_each(|(name, value)| command.env(name, value));
        variables.iter().for_each(|(name, value)| command.env(name, value));
        let child = pair.slave.spawn_command(command).unwrap();
        let seen = Arc::new(Mutex::new((vt100::Parser::new(side(rows), side(cols), 0), Vec::new())));
        let (mut reader, shared) = (pair.master.try_clone_reader().unwrap(), seen.clone());
        let is_reading = Arc::new(AtomicBool::new(true));
        let may_read = is_reading.clone();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                while !may_read.load(SeqCst) {
                    std::thread::sleep(Duration::from_millis(5));
                }
                let (parser, raw) = &mut *shared.lock().unwrap();
                parser.process(&bytes[..count]);
                raw.extend(&bytes[..count]);
            }
        });
        Self { keys: pair.master.take_writer().unwrap(), master: pair.master, child, seen, is_reading }
    }

    /// A terminal stops reading when its connection hangs.
    pub fn set_reading(&mut self, is_reading: bool) -> &mut Self {
        self.is_reading.store(is_reading, SeqCst);
        self
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.press(&format!("\x1b[200~{text}\x1b[201~"))
    }

    /// Reports a mouse button's press or drag (`M`) or release (`m`), at a column and row from 0.
    pub fn mouse(&mut self, code: u8, (column, row): (u16, u16), kind: char) -> &mut Self {
        self.press(&format!("\x1b[<{code};{};{}{kind}", column + 1, row + 1))
    }

    pub fn screen(&self) -> vt100::Screen {
        self.seen.lock().unwrap().0.screen().clone()
    }

    pub fn raw(&self) -> String {
        String::from_utf8_lossy(&self.seen.lock().unwrap().1).into()
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&mut Self) -> bool) -> &mut Self {
        let started = Instant::now();
        while !holds(self) {
            assert!(started.elapsed() < PATIENCE, "never saw {what}:\n{}", self.screen().contents());
            std::thread::sleep(Duration::from_millis(5));
        }
        self
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        self.until(text, |terminal| terminal.screen().contents().contains(text))
    }

    #[track_caller]
    pub fn hides(&mut self, text: &str) -> &mut Self {
        self.until(&format!("the end of {text}"), |terminal| !terminal.screen().contents().contains(text))
    }

    #[track_caller]
    pub fn status(&mut self, generation: u64, population: u64) -> &mut Self {
        self.shows(&format!("Generation {generation}  Population {population} "))
    }

    pub fn is_raw(&self) -> bool {
        self.master.get_termios().is_some_and(|modes| !format!("{:?}", modes.local_flags).contains("ICANON"))
    }

    /// Waits for the REPL's prompt.
    #[track_caller]
    pub fn ready(&mut self) -> &mut Self {
        self.until("a prompt", |terminal| {
            terminal.screen().contents().trim_end().ends_with('>') && terminal.is_raw()
        })
    }

    /// Types an entry, and waits for it to be taken.
    #[track_caller]
    pub fn enter(&mut self, entry: &str) -> &mut Self {
        let prompts = |terminal: &Self| terminal.raw().matches("\x1b[?2004l").count();
        let before = prompts(self.ready());
        self.press(entry).press("\r").until("the entry's end", |terminal| prompts(terminal) > before)
    }

    pub fn resize(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.seen.lock().unwrap().0.screen_mut().set_size(side(rows), side(cols));
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        self
    }

    pub fn set_character_size(&mut self, [width, height]: [u16; 2]) {
        let PtySize { rows, cols, .. } = self.master.get_size().unwrap();
        self.master
            .resize(PtySize { rows, cols, pixel_width: cols * width, pixel_height: rows * height })
            .unwrap();
    }

    pub fn signal(&mut self, name: &str) -> &mut Self {
        send_signal(name, self.child.process_id().unwrap());
        self
    }

    #[track_caller]
    pub fn has_ended(&mut self) -> &mut Self {
        self.until("the end", |terminal| terminal.child.try_wait().unwrap().is_some())
    }

    /// The program ends with this status, and the terminal is as it was. 130 is death by SIGINT.
    #[track_caller]
    pub fn ends(&mut self, status: u32) -> &mut Self {
        let ending = self.has_ended().child.wait().unwrap();
        let is_right = match ending.signal() {
            Some(signal) => status == 130 && signal.starts_with("Interrupt"),
            None => status != 130 && status == ending.exit_code(),
        };
        assert!(is_right, "wanted {status}: {ending}\n{}", self.screen().contents());
        self.set_reading(true).is_restored()
    }

    /// Like `ends`, for a status that no signal has brought.
    #[track_caller]
    pub fn exits(&mut self, status: u32) {
        let ending = self.has_ended().child.wait().unwrap();
        assert_eq!((ending.signal(), ending.exit_code()), (None, status));
        self.set_reading(true).is_restored();
    }

    #[track_caller]
    pub fn is_restored(&mut self) -> &mut Self {
        self.until("a restored terminal", |terminal| {
            let screen = terminal.screen();
            let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
            !(screen.alternate_screen()
                || screen.hide_cursor()
                || screen.bracketed_paste()
                || has_mouse
                || terminal.is_raw())
        })
    }

    #[track_caller]
    pub fn leave(&mut self) -> &mut Self {
        self.press("\x1b").ends(0)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.set_reading(true);
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            self.child.kill().ok();
        }
    }
}
