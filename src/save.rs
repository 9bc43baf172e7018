//! Saving a pattern or a board in whichever format a file's extension names.
//!
//! Scripts, the prompt, commands and the game all save through [`Target::write`], so they keep and refuse alike.

use std::fs::File;
use std::path::Path;

use crate::board::Board;
use crate::error::{Result, bail};
use crate::format::atomic::Destination;
use crate::format::{Format, holds_several, write_png_with};
use crate::pattern::Pattern;
use crate::render::{Drawable, ImageOptions, animation, image};
use crate::setting::Setting;

/// What a path's extension asks for.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    Text { format: Format, gzip: bool },
    Png,
    Svg,
}

/// In lower case, and empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Target {
    pub fn of(path: &Path) -> Result<Self> {
        let gzip = extension(path) == "gz";
        let extension = extension(&if gzip { path.with_extension("") } else { path.into() });
        Ok(match (extension.as_str(), Format::from_extension(&extension)) {
            (_, Some(format)) => Self::Text { format, gzip },
            ("png", _) if !gzip => Self::Png,
            ("svg", _) if !gzip => Self::Svg,
            ("boards", _) if !gzip => {
                bail!("cannot save {}: only save(path) and the game write .boards", path.display())
            }
            ("npz", _) if !gzip => {
                bail!("cannot save {}: only a script's save(path) and the program write .npz", path.display())
            }
            ("gif", _) => {
                bail!("cannot save {}: a GIF has frames, so it takes {}", path.display(), Setting::Gif)
            }
            _ => bail!(
                "cannot save {}: the name must end in .rle, .mc, .cells or .lif (with or without .gz), .npz, .png or .svg",
                path.display()
            ),
        })
    }

    /// Returns a warning if Golly would misread the file.
    pub fn save(self, pattern: &Pattern, path: &Path, options: &ImageOptions) -> Result<Option<String>> {
        self.write(pattern, &Destination::of(path)?, options)
    }

    /// Like [`save`](Self::save), to a place that is already settled.
    pub fn write(
        self,
        pattern: &Pattern,
        file: &Destination,
        options: &ImageOptions,
    ) -> Result<Option<String>> {
        if !self.is_picture() {
            check_not_of_model(pattern, file.path())?;
        }
        if let Self::Text { format: Format::Rle, .. } = self {
            check_not_a_collection(file.path())?;
        }
        file.write(|out| match self {
            Self::Text { format, gzip } => format.write(pattern, out, gzip),
            Self::Png => {
                let mut png = Vec::new();
                image::write_png(pattern, options, &mut png)?;
                write_png_with(pattern, &png, out)
            }
            Self::Svg => image::write_svg(pattern, options, out),
        })?;
        Ok(if let Self::Text { format, .. } = self { format.warning(pattern) } else { None })
    }

    pub fn is_picture(self) -> bool {
        matches!(self, Self::Png | Self::Svg)
    }

    /// Writes a [picture](Self::is_picture) that is only to be looked at. A pattern's PNG also holds the pattern.
    pub fn draw(self, cells: &dyn Drawable, file: &Destination, options: &ImageOptions) -> Result<()> {
        let write = if let Self::Svg = self { image::write_svg } else { image::write_png };
        file.write(|out| write(cells, options, out))
    }
}

/// The rule that stands for a model would come back as one that does nothing.
pub(crate) fn check_not_of_model(pattern: &Pattern, path: &Path) -> Result<()> {
    if pattern.rule().is_some_and(|rule| rule.label().is_of_model) {
        bail!(
            "cannot save {}: the pattern has only the states of a model; save(path) writes the whole board as .npz, \
             and with_rule gives the pattern a rule that .rle can hold",
            path.display()
        );
    }
    Ok(())
}

/// Opening a file of several patterns gives the first, so saving over it would lose the rest unseen.
fn check_not_a_collection(path: &Path) -> Result<()> {
    // Reading a pipe or a device might never end.
    match path.is_file().then(|| File::open(path).ok()).flatten().map(holds_several) {
        Some(Ok(true)) => bail!(
            "cannot write {}: it holds several patterns, which this one would replace; save it as another .rle or .mc",
            path.display()
        ),
        Some(Err(error)) if error.is_stop() => Err(error),
        _ => Ok(()),
    }
}

impl Pattern {
    /// Writes `.rle`, `.mc`, `.cells` or `.lif` (each also with `.gz`), `.png` or `.svg`, atomically.
    ///
    /// It fails if the format cannot hold the states or the rule, and over a file of several patterns. It returns
    /// a warning for the user if Golly would misread the file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Option<String>> {
        Target::of(path.as_ref())?.save(self, path.as_ref(), &ImageOptions::new())
    }

    /// Writes `.png` or `.svg`, atomically.
    pub fn save_image(&self, path: impl AsRef<Path>, options: &ImageOptions) -> Result<()> {
        match Target::of(path.as_ref())? {
            Target::Text { .. } => {
                bail!("cannot save {}: a picture's name ends in .png or .svg", path.as_ref().display())
            }
            picture => picture.save(self, path.as_ref(), options).map(drop),
        }
    }

    /// Writes a looping GIF of it on the plane, atomically.
    pub fn save_gif(&self, path: impl AsRef<Path>, frames: u64, options: &ImageOptions) -> Result<()> {
        self.on_plane().save_gif(path, frames, options)
    }
}

impl Board {
    /// Like [`Pattern::save_gif`], on the board's own grid. The board does not change.
    pub fn save_gif(&self, path: impl AsRef<Path>, frames: u64, options: &ImageOptions) -> Result<()> {
        write_gif(
            &Destination::of(path.as_ref())?,
            animation::frames_of(self.clone(), frames, options)?,
            options,
        )
    }
}

pub(crate) fn write_gif(
    file: &Destination,
    frames: impl Iterator<Item = animation::Frame> + Clone,
    options: &ImageOptions,
) -> Result<()> {
    if extension(file.path()) != "gif" {
        bail!("cannot save {}: a GIF's name ends in .gif", file.path().display());
    }
    file.write(|out| animation::write_gif(frames, options, out))
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};
    use std::io::BufReader;

    use super::*;

    #[test]
    fn a_png_has_the_cells_in_their_colours() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.PNG");
        let options = ImageOptions::new().with_scale(1).with_region(0, 0, 3, 3).with_alive_color([1, 2, 3]);
        "glider".parse::<Pattern>().unwrap().save_image(&path, &options).unwrap();
        let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
        let mut pixels = [0; 9];
        reader.next_frame(&mut pixels).unwrap();
        assert_eq!(pixels, [0, 1, 0, 0, 0, 1, 1, 1, 1]);
        assert_eq!(reader.info().palette.as_ref().unwrap()[3..6], [1, 2, 3]);
    }

    #[test]
    fn a_gif_that_follows_a_spaceship_repeats_with_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.gif");
        "lwss"
            .parse::<Pattern>()
            .unwrap()
            .save_gif(&path, 40, &ImageOptions::new().with_follow(true))
            .unwrap();
        let decoder = gif::DecodeOptions::new().read_info(File::open(path).unwrap()).unwrap();
        let frames: Vec<_> = decoder.into_iter().map(|frame| frame.unwrap().buffer).collect();
        assert_eq!(frames.len(), 40);
        assert!(frames[0] == frames[36] && frames[0] != frames[1] && frames[0].contains(&1));
    }

    #[test]
    fn saving_as_a_gif_points_to_the_library_call() {
        assert!(Pattern::default().save("a.gif").unwrap_err().to_string().contains("`save_gif`"));
    }

    #[test]
    fn a_name_stays_text_in_an_svg() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.svg");
        "#N </title><script>&\no!".parse::<Pattern>().unwrap().save(&path).unwrap();
        assert!(
            fs::read_to_string(path).unwrap().contains("<title>&lt;/title&gt;&lt;script&gt;&amp;</title>")
        );
    }
}
