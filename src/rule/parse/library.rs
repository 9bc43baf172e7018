//! [`Library`]: where rule tables are looked for.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};
use crate::rule::{Rule, file};

const EXTENSIONS: [&str; 6] = ["rule", "table", "tree", "RULE", "TABLE", "TREE"];

/// How much of a folder is listed to guess at a misspelt name.
const MAX_LISTED: usize = 5000;

#[derive(Clone, Default)]
pub(crate) struct Library {
    /// The tables in the pattern's own file or zip. See [`carry`](Self::carry).
    pub carried: Vec<CarriedTable>,
    /// The folder of the pattern's file.
    pub beside: Option<PathBuf>,
    /// More folders to look for tables in.
    pub folders: Vec<PathBuf>,
    /// Leaves out the user's data folder and Golly's, so that nothing depends on the machine.
    pub skips_installed: bool,
    /// A History or Super rule stands for the two-state rule that it annotates.
    pub flattens_marks: bool,
}

/// It is kept as text, so that a table which the pattern does not use costs nothing and cannot fail.
#[derive(Clone)]
pub(crate) struct CarriedTable {
    file_name: Option<PathBuf>,
    text: Arc<str>,
    first_line: usize,
}

impl CarriedTable {
    fn is_named(&self, name: &str) -> bool {
        let stem = self.file_name.as_deref().and_then(Path::file_stem);
        stem.is_some_and(|stem| stem == name) || file::name_in(&self.text) == Some(name)
    }
}

impl Library {
    /// Adds a table that follows a pattern's cells from `first_line` on, or has a name in its zip.
    pub fn carry(&mut self, file_name: Option<&str>, text: &str, first_line: usize) {
        self.carried.push(CarriedTable {
            file_name: file_name.map(PathBuf::from),
            text: text.into(),
            first_line,
        });
    }

    pub(crate) fn carried_table(&self, name: &str) -> Result<Option<Rule>> {
        let is_wanted = |table: &&CarriedTable| table.is_named(name) && !file::lacks_transitions(&table.text);
        let Some(table) = self.carried.iter().find(is_wanted) else { return Ok(None) };
        file::parse(name, &table.text, table.first_line).map(Some).map_err(|error| match &table.file_name {
            Some(path) => error.at(crate::text::one_line(&path.to_string_lossy())),
            None => error,
        })
    }

    /// Once no table of this name has been found, what there is of that name instead: a file of colours or the like.
    pub(crate) fn file_without_table(&self, name: &str, folders: &[PathBuf]) -> Option<String> {
        if self.carried.iter().any(|table| table.is_named(name)) {
            return Some("the @RULE that comes with the pattern".into());
        }
        let paths = |folder: &PathBuf| EXTENSIONS.map(|extension| folder.join(format!("{name}.{extension}")));
        let found = folders.iter().flat_map(paths).find(|path| is_plain_name(name) && path.is_file());
        found.map(|path| path.display().to_string())
    }

    /// The folders whose tables come before the built-in rules.
    pub(crate) fn own_folders(&self) -> Vec<PathBuf> {
        let data =
            data_folder().filter(|_| !self.skips_installed).map(|data| data.join("lifebox").join("rules"));
        let named = self.beside.iter().chain(&self.folders);
        named
            .map(|folder| if folder == Path::new("") { ".".into() } else { folder.clone() })
            .chain(data)
            .collect()
    }

    /// Where Golly keeps its user's tables, and where it is usually installed.
    pub(crate) fn golly_folders(&self) -> Vec<PathBuf> {
        if self.skips_installed {
            return Vec::new();
        }
        let home = std::env::home_dir();
        let (users, installed): (Option<PathBuf>, Vec<PathBuf>) = if cfg!(windows) {
            let programs = ["ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(folder_from);
            (folder_from("APPDATA").map(|data| data.join("Golly")), programs.flat_map(unpacked_in).collect())
        } else if cfg!(target_os = "macos") {
            let users = home.map(|home| home.join("Library/Application Support/Golly"));
            (users, unpacked_in("/Applications".into()))
        } else {
            (
                home.map(|home| home.join(".golly")),
                vec!["/usr/local/share/golly".into(), "/usr/share/golly".into()],
            )
        };
        users.into_iter().chain(installed).map(|folder| folder.join("Rules")).collect()
    }
}

fn folder_from(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute())
}

fn data_folder() -> Option<PathBuf> {
    folder_from("XDG_DATA_HOME").or_else(|| match cfg!(windows) {
        true => folder_from("APPDATA"),
        false => std::env::home_dir().map(|home| home.join(".local/share")),
    })
}

/// Golly's own folders within this one. Their names hold a version, and the latest comes first.
fn unpacked_in(folder: PathBuf) -> Vec<PathBuf> {
    let is_golly = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("golly"))
    };
    let mut found: Vec<_> = entries(&folder).filter(is_golly).collect();
    found.sort_by(|a, b| b.cmp(a));
    found
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().take(MAX_LISTED).flatten().map(|entry| entry.path())
}

/// The names of the tables in these folders.
pub(crate) fn names_in(folders: &[PathBuf]) -> Vec<String> {
    let is_table = |path: &PathBuf| EXTENSIONS.iter().any(|known| path.extension() == Some(known.as_ref()));
    let tables = folders.iter().flat_map(|folder| entries(folder)).filter(is_table);
    tables.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned())).collect()
}

/// Whether a name, which may be a stranger's, can only mean a file directly within a folder.
pub(crate) fn is_plain_name(name: &str) -> bool {
    (1..=file::MAX_NAME_LENGTH).contains(&name.len())
        && !name.contains(|c: char| c.is_control() || "/\\:".contains(c))
}

/// The first table of this name in these folders.
pub(crate) fn table_in(folders: &[PathBuf], name: &str) -> Result<Option<Rule>> {
    if !is_plain_name(name) {
        return Ok(None);
    }
    for (folder, extension) in
        folders.iter().flat_map(|folder| EXTENSIONS.map(|extension| (folder, extension)))
    {
        let file_name = format!("{name}.{extension}");
        let Some(mut text) = read_within(folder, &file_name)?.filter(|text| !file::lacks_transitions(text))
        else {
            continue;
        };
        // Golly lets Worm-1 and Worm-2 take their colours from Worm-shared.
        if let Some((family, _)) = name.rsplit_once('-')
            && let Ok(Some(shared)) = read_within(folder, &format!("{family}-shared.rule"))
        {
            file::add_legend(&mut text, &shared);
        }
        return file::parse(name, &text, 1)
            .map(Some)
            .map_err(|error| error.at(folder.join(file_name).display()));
    }
    Ok(None)
}

/// The text of an ordinary file, if the folder has anything of this name.
fn read_within(folder: &Path, file_name: &str) -> Result<Option<String>> {
    let path = folder.join(file_name);
    let (Ok(real), Ok(real_folder)) = (path.canonicalize(), folder.canonicalize()) else { return Ok(None) };
    let refuse = |why| Err(Error::new(ErrorKind::Refused, format!("cannot read {}: {why}", path.display())));
    match real.strip_prefix(real_folder).map(crate::text::is_hidden) {
        Err(_) => return refuse("it is a link that leads out of its folder"),
        Ok(true) => return refuse("it is hidden, or a link to a hidden file"),
        Ok(false) => {}
    }
    if !real.is_file() {
        return refuse("it is not an ordinary file");
    }
    let mut options = File::options();
    // In case it has just become a link or a pipe.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NOFOLLOW | libc::O_NONBLOCK);
    let file = options.read(true).open(&real).map_err(|error| Error::io("read", &path, &error))?;
    file::read_text(file, &path).map(Some)
}
