//! The part of a terminal that answers questions and shows pictures.

use std::collections::BTreeMap;

use base64::Engine;

use crate::terminal::Terminal;

pub type Rgb = [u8; 3];

pub const CHARACTER: [usize; 2] = [9, 17];
pub const BACKGROUND: Rgb = [255, 255, 255];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    Kitty,
    Sixel,
}

pub struct Image {
    pub corner: [usize; 2],
    pub width: usize,
    pub pixels: Vec<Rgb>,
}

pub struct Display {
    pub terminal: Terminal,
    protocol: Protocol,
    /// While this is set, it does not say that it has shown a frame.
    pub is_slow: bool,
    pub unanswered: usize,
    /// How many pixels it has been sent.
    pub received: usize,
    /// From the lowest, with their numbers.
    pub images: Vec<(Option<String>, Image)>,
    read: usize,
    cursor: [usize; 2],
    /// The keys and the data of a kitty image that has more chunks to come.
    started: Option<(BTreeMap<String, String>, String)>,
}

impl Display {
    pub fn new(mut terminal: Terminal, protocol: Protocol) -> Self {
        terminal.set_character_size(CHARACTER.map(|side| side as u16));
        let (images, cursor) = Default::default();
        Self {
            terminal,
            protocol,
            is_slow: false,
            unanswered: 0,
            received: 0,
            images,
            read: 0,
            cursor,
            started: None,
        }
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&mut Self) -> bool) -> &mut Self {
        let started = std::time::Instant::now();
        loop {
            self.catch_up();
            if holds(self) {
                return self;
            }
            assert!(
                started.elapsed().as_secs() < 30,
                "never saw {what}:\n{}",
                self.terminal.screen().contents()
            );
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        self.until(text, |display| display.terminal.screen().contents().contains(text))
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.terminal.press(keys);
        self
    }

    pub fn click(&mut self, pixel: [usize; 2]) {
        let [x, y] = pixel.map(|at| at + usize::from(self.protocol == Protocol::Sixel));
        self.press(&format!("\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m"));
    }

    pub fn pixel(&self, [x, y]: [usize; 2]) -> Option<Rgb> {
        self.images.iter().rev().find_map(|(_, image)| {
            let column = x.checked_sub(image.corner[0]).filter(|&column| column < image.width)?;
            image.pixels.get(y.checked_sub(image.corner[1])? * image.width + column).copied()
        })
    }

    /// Takes in every sequence that has arrived whole.
    fn catch_up(&mut self) {
        let raw = self.terminal.raw();
        while let Some(start) = raw.get(self.read..).and_then(|rest| rest.find('\x1b')) {
            let rest = &raw[self.read + start + 1..];
            let length = match rest.chars().next() {
                Some('[') => rest[1..].find(|letter: char| letter >= '@').map(|end| end + 2),
                Some('_' | 'P' | ']') => rest.find('\x1b'),
                other => other.map(|_| 0),
            };
            let Some(length) = length else { break };
            self.read += start + 1 + length;
            self.obey(&rest[..length]);
        }
        while !self.is_slow && self.unanswered > 0 {
            self.unanswered -= 1;
            self.press(if self.protocol == Protocol::Sixel { "\x1b[?62;4c" } else { "\x1b[?62c" });
        }
    }

    fn obey(&mut self, sequence: &str) {
        match sequence {
            "[c" => self.unanswered += 1,
            "[5n" => drop(self.press("\x1b[0n")),
            "[16t" => drop(self.press(&format!("\x1b[6;{};{}t", CHARACTER[1], CHARACTER[0]))),
            "[?1016$p" => drop(self.press("\x1b[?1016;2$y")),
            "]11;?" => drop(self.press("\x1b]11;rgb:ffff/ffff/ffff\x07")),
            _ if sequence.starts_with("_G") && self.protocol == Protocol::Kitty => self.kitty(&sequence[2..]),
            _ if sequence.starts_with('P') && self.protocol == Protocol::Sixel => {
                self.show(None, sixel(sequence))
            }
            _ if sequence.starts_with('[') && sequence.ends_with('H') => {
                let [row, column] = numbers(sequence)[..] else { panic!("{sequence}") };
                self.cursor = [(column - 1) * CHARACTER[0], (row - 1) * CHARACTER[1]];
            }
            _ => {}
        }
    }

    fn show(&mut self, id: Option<String>, (width, pixels): (usize, Vec<Rgb>)) {
        self.received += pixels.len();
        self.images.retain(|(old, _)| id.is_none() || *old != id);
        self.images.push((id, Image { corner: self.cursor, width, pixels }));
    }

    fn kitty(&mut self, command: &str) {
        let (keys, chunk) = command.split_once(';').unwrap_or((command, ""));
        assert!(chunk.len() <= 4096);
        let (mut all, mut data) = self.started.take().unwrap_or_default();
        all.extend(keys.split(',').map(|key| (key[..1].into(), key[2..].into())));
        data += chunk;
        let id = all.get("i").cloned();
        match all["a"].as_str() {
            "q" => drop(self.press(&format!("\x1b_Gi={};OK\x1b\\", all["i"]))),
            "d" => self.images.retain(|(old, _)| all["d"] == "I" && *old != id),
            _ if all["m"] == "1" => self.started = Some((all, data)),
            _ => self.show(id, png(&base64::engine::general_purpose::STANDARD.decode(data).unwrap())),
        }
    }
}

fn numbers(text: &str) -> Vec<usize> {
    text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect()
}

fn png(bytes: &[u8]) -> (usize, Vec<Rgb>) {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width;
    (width as usize, pixels.as_chunks().0.to_vec())
}

fn sixel(sequence: &str) -> (usize, Vec<Rgb>) {
    let mut rest = sequence.split_once('q').unwrap().1;
    let (mut width, mut pixels, mut palette) = (0, Vec::new(), BTreeMap::new());
    let (mut x, mut top, mut colour, mut repeats) = (0, 0, 0, 1);
    while let Some(command) = rest.bytes().next() {
        let end = rest[1..].find(|letter: char| !letter.is_ascii_digit() && letter != ';');
        let (own, after) = rest.split_at(end.map_or(rest.len(), |end| end + 1));
        match (command, &numbers(own)[..]) {
            (b'"', &[1, 1, across, down]) => (width, pixels) = (across, vec![None; across * down]),
            (b'#', &[index, 2, red, green, blue]) => {
                palette.insert(index, [red, green, blue].map(|percent| (percent * 255 / 100) as u8));
            }
            (b'#', &[index]) => colour = index,
            (b'!', &[count]) => repeats = count,
            (b'$', []) => x = 0,
            (b'-', []) => (x, top) = (0, top + 6),
            (b'?'..=b'~', []) => {
                for y in (0..6).filter(|y| (command - b'?') >> y & 1 == 1) {
                    pixels[(top + y) * width..][..width][x..x + repeats].fill(Some(palette[&colour]));
                }
                (x, repeats) = (x + repeats, 1);
            }
            _ => panic!("not sixel: {own}"),
        }
        rest = after;
    }
    (width, pixels.into_iter().map(|pixel| pixel.expect("every pixel is painted")).collect())
}
