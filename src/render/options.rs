//! [`ImageOptions`]: how a PNG, SVG or GIF looks.

use std::time::Duration;

use super::drawable::{DARK_GROUND, Palette, Rgb};
use crate::geometry::Bounds;

const GREEN: [u8; 3] = [0x5e, 0xe6, 0xa8];

/// How a picture looks. By default it shows the live cells, about 640 pixels across.
///
/// ```
/// use lifebox::{ImageOptions, Pattern};
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("glider.gif");
/// let options = ImageOptions::new().with_scale(20).with_follow(true);
/// "glider".parse::<Pattern>()?.save_gif(&path, 4, &options)?;
/// # Ok::<(), lifebox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ImageOptions {
    pub(super) scale: Option<u32>,
    pub(super) alive: Option<[u8; 3]>,
    pub(super) dead: Option<[u8; 3]>,
    pub(super) region: Option<Bounds>,
    pub(super) frame_time: Duration,
    pub(super) step: u64,
    pub(super) follow: bool,
}

impl Default for ImageOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl ImageOptions {
    /// The rule's colours, or else green cells on a dark ground, and for a GIF ten generations a second.
    pub fn new() -> Self {
        let frame_time = Duration::from_millis(100);
        Self { scale: None, alive: None, dead: None, region: None, frame_time, step: 1, follow: false }
    }

    /// Pixels along a cell's side. From 4 up, cells have lines between them.
    #[must_use]
    pub fn with_scale(self, pixels: u32) -> Self {
        Self { scale: Some(pixels), ..self }
    }

    /// The red, green and blue of live cells; under more than two states, of state 1.
    #[must_use]
    pub fn with_alive_color(self, alive: [u8; 3]) -> Self {
        Self { alive: Some(alive), ..self }
    }

    /// The red, green and blue of dead cells.
    #[must_use]
    pub fn with_dead_color(self, dead: [u8; 3]) -> Self {
        Self { dead: Some(dead), ..self }
    }

    /// The cells to show.
    #[must_use]
    pub fn with_region(self, x: i64, y: i64, width: i64, height: i64) -> Self {
        Self {
            region: Some(Bounds { x: x.into(), y: y.into(), width: width.into(), height: height.into() }),
            ..self
        }
    }

    /// How long a GIF shows each frame, in hundredths of a second and at least two of them.
    #[must_use]
    pub fn with_frame_time(self, frame_time: Duration) -> Self {
        Self { frame_time, ..self }
    }

    /// The generations from one frame of a GIF to the next.
    #[must_use]
    pub fn with_step(self, generations: u64) -> Self {
        Self { step: generations, ..self }
    }

    /// Whether a GIF travels with the cells. A whole number of a spaceship's periods loops smoothly.
    #[must_use]
    pub fn with_follow(self, follow: bool) -> Self {
        Self { follow, ..self }
    }

    pub(super) fn colours(&self, palette: &Palette) -> Colours {
        let colour = |(ink, own): (usize, &Option<Rgb>)| {
            let chosen = [self.dead, self.alive].get(ink).copied().flatten();
            chosen.or(*own).unwrap_or(if ink == 0 { DARK_GROUND } else { GREEN })
        };
        let mut all: Vec<_> = palette.colours.iter().enumerate().map(colour).collect();
        let line = u8::try_from(all.len()).ok().filter(|_| !palette.has_shades());
        let faint = std::array::from_fn(|i| ((7 * u16::from(all[0][i]) + u16::from(all[1][i])) / 8) as u8);
        all.extend(line.map(|_| faint));
        Colours { all, line }
    }
}

/// The colour of each ink, and then of the lines between cells, if a byte has room for one more.
pub(super) struct Colours {
    pub all: Vec<Rgb>,
    pub line: Option<u8>,
}
