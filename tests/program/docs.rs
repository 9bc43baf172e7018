//! The examples in the documentation.

use crate::support::{Home, files_in, in_project};

#[test]
fn every_rhai_example_runs() {
    let pages =
        files_in("docs")
            .into_iter()
            .filter(|path| path.ends_with(".md"))
            .chain([in_project("README.md").display().to_string()]);
    let mut count = 0;
    for page in pages {
        let text = std::fs::read_to_string(&page).unwrap();
        // A page's examples share a folder, so one may read what another saved.
        let home = Home::new();
        for (language, command) in [("```rhai\n", &["run", "-"][..]), ("```repl\n", &[])] {
            for example in text.split(language).skip(1).filter_map(|rest| rest.split("```").next()) {
                let run = home.pipe(command, example);
                assert!(run.status == 0 && run.err.is_empty(), "{page}:\n{example}\n{}", run.err);
                count += 1;
            }
        }
    }
    assert!(count > 70, "{count}");
}
