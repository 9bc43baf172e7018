//! The settings that a pattern's comments hold for LifeViewer, the forums' player: `[[ ZOOM 8 GPS 20 ]]`.

use crate::pattern::{About, Pattern};
use crate::program::tui::link::pace::Speed;
use crate::program::tui::link::{Command, Cue, Link};

/// What LifeViewer shows without `GPS`.
const STEPS_PER_SECOND: f64 = 60.0;

#[derive(Debug, Default, PartialEq)]
struct Settings {
    /// Pixels to a cell.
    zoom: Option<f64>,
    speed: Option<Speed>,
    starts: bool,
}

/// The words between `[[` and `]]`, without what is in quotes.
fn commands(about: &About) -> impl Iterator<Item = &str> {
    let (mut is_inside, mut is_quoted) = (false, false);
    about.remarks().flat_map(str::split_whitespace).filter(move |&word| {
        let was_quoted = is_quoted;
        match word {
            "[[" | "]]" if !is_quoted => is_inside = word == "[[",
            _ if is_inside => is_quoted ^= word.replace("\\\"", "").matches('"').count() % 2 == 1,
            _ => {}
        }
        is_inside && !was_quoted
    })
}

/// `4`, `0.5` or `1/8`.
fn number(word: &str) -> Option<f64> {
    let (above, below) = word.split_once('/').unwrap_or((word, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|number| number.is_normal())
}

impl Settings {
    /// Anything else, and anything that makes no sense, is ignored.
    fn read(about: &About) -> Self {
        let (mut settings, mut rate, mut step, mut is_later) = (Self::default(), None, None, false);
        let mut words = commands(about).peekable();
        while let Some(word) = words.next() {
            let next = words.peek().copied().unwrap_or_default();
            match (word.to_ascii_uppercase().as_str(), number(next)) {
                ("AUTOSTART", _) => settings.starts = !next.eq_ignore_ascii_case("OFF"),
                // What follows these is for a later moment of an animation, or for another place.
                ("T", Some(_)) | ("PAUSE" | "POI", _) => is_later = true,
                _ if is_later => {}
                ("ZOOM" | "Z", Some(zoom)) => {
                    settings.zoom = Some(if zoom < 0.0 { -1.0 / zoom } else { zoom })
                }
                ("GPS", Some(value @ 1.0..=1e3)) => rate = Some(value),
                ("STEP", Some(value @ 1.0..=1e6)) => step = Some(value),
                _ => {}
            }
        }
        settings.speed = rate.or(step).map(|_| Speed(rate.unwrap_or(STEPS_PER_SECOND) * step.unwrap_or(1.0)));
        settings
    }
}

impl Link {
    /// Takes up what a pattern's comments ask of LifeViewer.
    pub fn follow_settings(&self, pattern: &Pattern) {
        let Settings { zoom, speed, starts } = Settings::read(&pattern.about);
        zoom.into_iter().for_each(|zoom| self.cue(Cue::Zoom(zoom)));
        speed.into_iter().for_each(|speed| self.show(|scene| scene.speed = speed));
        if starts {
            // A key that was typed ahead may then stop the run.
            self.send_first(Command::Start);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_commands_are_taken_and_the_rest_ignored() {
        for (text, zoom, speed, starts) in [
            ("[[ THEME 4 ZOOM 8 GPS 20 STEP 3 AUTOSTART ]]", Some(8.0), Some(60.0), true),
            ("[[ Z -4\nSTEP 2 ]] GPS 5", Some(0.25), Some(120.0), false),
            ("ZOOM 3 [[ zoom 1/2 ]] and [[ AUTOSTART OFF ]]", Some(0.5), None, false),
            ("[[ LABEL 1 2 3 \"a ]] ZOOM 2 AUTOSTART \" GPS 5 ]]", None, Some(5.0), false),
            ("[[ ZOOM 4 T 100 ZOOM 1 GPS 2 AUTOSTART ]]", Some(4.0), None, true),
            ("[[ ZOOM 0 ZOOM nan ZOOM 1/0 GPS -1 STEP 1e99 STEP ]]", None, None, false),
        ] {
            let found = Settings::read(&About {
                comments: text.lines().map(String::from).collect(),
                ..About::default()
            });
            assert_eq!(found, Settings { zoom, speed: speed.map(Speed), starts }, "{text}");
        }
    }
}
