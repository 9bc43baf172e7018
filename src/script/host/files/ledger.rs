//! [`Ledger`]: the files that one script has written on all its runs, and what it left in them.
//!
//! It is a file with a line for each save: the SHA-256 of the path, and that of the contents. Its name has
//! no extension, so no script can write it. If it cannot be kept, the next run merely has to ask.

use std::collections::HashMap;
use std::fs::{self, OpenOptions};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use sha2::{Digest, Sha256};

use super::exact;
use super::shard::Shard;
use crate::budget;
use crate::format::atomic::Destination;
use crate::format::stream_error;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Replace,
    Add,
}

pub(super) struct Ledger {
    path: PathBuf,
    /// A shard may add to what any run wrote, but replaces only what it wrote itself.
    shard: Option<Shard>,
    /// Read when it is first needed.
    entries: Option<HashMap<String, String>>,
    /// The files that are being added to, so that each is read only once.
    growing: HashMap<PathBuf, Reading>,
}

/// How many bytes of a file have been read, and their hash.
type Reading = (u64, Sha256);

impl Ledger {
    /// `script` tells this script from every other.
    pub fn new(folder: &Path, script: &Path, shard: Option<Shard>) -> Self {
        let hash = Sha256::digest(script.as_os_str().as_encoded_bytes());
        let name: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
        Self { path: folder.join(name), shard, entries: None, growing: HashMap::new() }
    }

    /// Whether the file is as the script left it, if the script has ever written it.
    pub fn is_unchanged(&mut self, real: &Path, change: Change) -> Option<bool> {
        // Another run may have added to it since the ledger was read.
        self.entries.take_if(|_| change == Change::Add);
        let key = self.key(real, change);
        let written = self.entries().get(&key)?;
        Some(hash_of_contents(real, &mut Reading::default()).as_ref() == Some(written))
    }

    fn key(&self, real: &Path, change: Change) -> String {
        let shard = self.shard.as_ref().filter(|_| change == Change::Replace);
        // No file is below a file, so this is no other's key.
        hash_of_path(&shard.map_or(real.into(), |shard| real.join(shard.own_path("shard".as_ref()))))
    }

    pub fn note(&mut self, real: &Path, change: Change) {
        let mut reading = self.growing.remove(real).filter(|_| change == Change::Add).unwrap_or_default();
        let Some(contents) = hash_of_contents(real, &mut reading) else { return };
        self.growing.extend((change == Change::Add).then(|| (real.into(), reading)));
        for key in [Change::Replace, Change::Add].map(|change| self.key(real, change)) {
            let line = format!("{key} {contents}\n");
            if self.entries().insert(key, contents.clone()).as_ref() != Some(&contents) {
                self.path.parent().into_iter().for_each(|folder| drop(fs::create_dir_all(folder)));
                // One write, so that the lines of runs that go on side by side do not mix.
                let file = OpenOptions::new().append(true).create(true).open(&self.path);
                file.and_then(|mut file| file.write_all(line.as_bytes())).ok();
            }
        }
    }

    fn entries(&mut self) -> &mut HashMap<String, String> {
        self.entries.get_or_insert_with(|| {
            let text = String::from_utf8_lossy(&fs::read(&self.path).unwrap_or_default()).into_owned();
            let pairs = text.lines().filter_map(|line| line.split_once(' '));
            let entries: HashMap<_, _> =
                pairs.map(|(path, contents)| (path.into(), contents.into())).collect();
            // Later lines replace earlier ones, which are dropped once they are most of the file.
            if text.lines().count() > 2 * entries.len() + 100 {
                let write = |out: &mut dyn Write| {
                    entries
                        .iter()
                        .try_for_each(|(path, contents)| writeln!(out, "{path} {contents}"))
                        .map_err(stream_error)
                };
                Destination::of(&self.path).and_then(|file| file.write(write)).ok();
            }
            entries
        })
    }
}

fn hash_of_path(real: &Path) -> String {
    BASE64_STANDARD_NO_PAD.encode(Sha256::digest(real.as_os_str().as_encoded_bytes()))
}

fn hash_of_contents(real: &Path, (read, hash): &mut Reading) -> Option<String> {
    let (mut file, mut buffer) = (exact::open_file(real).ok()?, vec![0; 64 << 10]);
    let is_large = file.metadata().ok()?.len().saturating_sub(*read) > 16 << 20;
    file.seek(SeekFrom::Start(*read)).ok()?;
    loop {
        match file.read(&mut buffer).ok()? {
            0 => return Some(BASE64_STANDARD_NO_PAD.encode(hash.clone().finalize())),
            length => {
                hash.update(&buffer[..length]);
                *read += length as u64;
            }
        }
        // A small file is noted even if the script was stopped just after saving it.
        if is_large {
            budget::check().ok()?;
        }
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;

    /// Released ledgers must go on being found and understood.
    #[test]
    fn the_format_stays() {
        let name = "84748da20962a4e950c648708041687f1043568b8552aca027ab6ef2dffc53f2";
        assert_eq!(
            Ledger::new("state".as_ref(), "a.rhai".as_ref(), None).path,
            Path::new("state").join(name)
        );

        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path().canonicalize().unwrap();
        let (mut ledger, file) = (Ledger::new(&folder, "a.rhai".as_ref(), None), folder.join("a.rle"));
        fs::write(&file, "o!").unwrap();
        ledger.note(&file, Change::Replace);
        let line = format!("{} hracf3X3t0yPxjRIb8vv6+PwTkcmmGAcIGjh6qN3nEE\n", hash_of_path(&file));
        assert_eq!(fs::read_to_string(ledger.path).unwrap(), line);
        assert_eq!(hash_of_path("/a.rle".as_ref()), "9c/JAlPc8Z5HEWDVePwAqmVo+XeF8o5Tm7sacgoN/1k");
    }

    #[test]
    fn a_ledger_stays_short_and_survives_damage() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path().canonicalize().unwrap();
        let (open, file) =
            (|| Ledger::new(&folder.join("state"), "a.rhai".as_ref(), None), folder.join("a.rle"));
        for run in 0..150 {
            fs::write(&file, run.to_string()).unwrap();
            assert_eq!(open().is_unchanged(&file, Change::Replace), (run > 0).then_some(false));
            open().note(&file, Change::Replace);
            assert_eq!(open().is_unchanged(&file, Change::Replace), Some(true));
        }
        assert!(fs::read_to_string(open().path).unwrap().lines().count() < 100);
        fs::write(open().path, b"\xff\n \n").unwrap();
        assert_eq!(open().is_unchanged(&file, Change::Replace), None);
    }
}
