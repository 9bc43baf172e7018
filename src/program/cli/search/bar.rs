//! A search's progress bar. It has a thread, so that a terminal which has stopped reading holds up no save.

use std::sync::mpsc::{self, SyncSender};
use std::thread::JoinHandle;
use std::time::Instant;

use crate::program::console::progress;
use crate::text::grouped;

pub(super) struct Bar {
    soups_left: SyncSender<u64>,
    thread: Option<JoinHandle<()>>,
}

impl Bar {
    pub fn start(to_do: u64) -> Self {
        let ((soups_left, counts), started) = (mpsc::sync_channel(1), Instant::now());
        let draw = move || {
            let bar = progress::bar(to_do, "{wide_bar} {human_pos}/{human_len} soups  {msg}/s  {eta} left");
            for left in counts {
                let done = to_do.saturating_sub(left);
                bar.set_message(grouped((done as f64 / started.elapsed().as_secs_f64()) as u64));
                bar.set_position(done);
            }
            bar.finish_and_clear();
        };
        Self { soups_left, thread: std::thread::Builder::new().spawn(draw).ok() }
    }

    /// Never waits.
    pub fn show(&self, soups_left: u64) {
        self.soups_left.try_send(soups_left).ok();
    }

    /// Waits for the terminal.
    pub fn clear(self) {
        drop(self.soups_left);
        self.thread.into_iter().for_each(|thread| drop(thread.join()));
    }
}
