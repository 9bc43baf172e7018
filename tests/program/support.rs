//! Running the program in a folder of its own.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_lifebox");

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A home folder, with the current folder inside it.
pub struct Home(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{self:?}");
        self.out.trim_end().into()
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub fn fails(self, status: i32, cause: &str) {
        assert!(self.status == status && self.err.contains(cause), "wanted {status} and {cause:?}: {self:?}");
    }
}

impl Home {
    pub fn new() -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(home.path("")).unwrap();
        home
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn environment(&self) -> [(&str, PathBuf); 4] {
        [
            ("HOME", self.0.path().into()),
            ("XDG_STATE_HOME", self.0.path().join("state")),
            ("LANG", "C.UTF-8".into()),
            ("TERM", "xterm-256color".into()),
        ]
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(args).current_dir(self.path("")).envs(self.environment());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn pipe(&self, args: &[&str], input: &str) -> Run {
        let mut child = self.command(args).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.pipe(args, "")
    }

    /// The arguments are the words of a line.
    pub fn shell(&self, line: &str) -> Run {
        self.run(&line.split(' ').collect::<Vec<_>>())
    }
}

pub fn eval(code: &str) -> Run {
    Home::new().run(&["eval", code])
}

/// Asserts that each piece of code gives a value that prints so.
pub fn assert_values(cases: &[(&str, &str)]) {
    cases.iter().for_each(|(code, value)| assert_eq!(eval(code).ok(), *value, "{code}"));
}

/// Asserts that each piece of code fails with these words in its message.
pub fn assert_errors(cases: &[(&str, &str)]) {
    for (run, (code, words)) in cases.iter().map(|case| (eval(case.0), case)) {
        assert!(run.status != 0 && run.err.contains(words), "{code}: {run:?}");
    }
}

/// The files of a folder of the project, in order.
pub fn files_in(folder: &str) -> Vec<String> {
    let mut paths: Vec<_> = std::fs::read_dir(in_project(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path().display().to_string())
        .collect();
    paths.sort();
    paths
}
