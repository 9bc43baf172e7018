//! Golly's macrocell format: a quadtree with one line for each distinct node.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::lines::Lines;
use super::notes::Notes;
use super::output::{MAX_MACROCELL_LINE_BYTES, Out};
use super::tables::{self, IN_MACROCELL, Tables};
use crate::error::{Result, bail};
use crate::int::MAX_BITS;
use crate::pattern::Pattern;
use crate::text::excerpt;
use crate::tree::{Canvas, Interner, LEAF_LEVEL, Node, Planes, Rows, Tree, try_quarters};

/// The file's own leaves are 8×8 under two states, and otherwise 2×2.
const FILE_LEAF_LEVEL: u32 = 3;

/// One for each bit of the states.
type ByBit<T> = SmallVec<[T; 1]>;

struct Square {
    level: u32,
    /// Below the level of a tree's leaf, the rows of each bit, one bit after another.
    rows: Box<[u32]>,
    /// From that level on.
    nodes: ByBit<Node>,
}

impl Square {
    fn small(level: u32, rows: Box<[u32]>) -> Self {
        Self { level, rows, nodes: ByBit::new() }
    }

    fn bits(&self) -> usize {
        if self.level < LEAF_LEVEL { self.rows.len() >> self.level } else { self.nodes.len() }
    }

    fn small_rows(&self, bit: usize) -> &[u32] {
        self.rows.chunks(1 << self.level).nth(bit).unwrap_or_default()
    }

    fn tree(&self, bit: usize) -> Result<Tree> {
        let rows: Rows = match self.level {
            ..LEAF_LEVEL => std::array::from_fn(|y| self.small_rows(bit).get(y).copied().unwrap_or(0).into()),
            LEAF_LEVEL => *self.nodes[bit].rows(),
            level => return Ok(Tree::new(self.nodes[bit].clone(), level)),
        };
        let (mut canvas, corner) = (Canvas::default(), -1 << (self.level - 1));
        canvas.add_block((corner, corner), &rows);
        canvas.finish()
    }
}

pub(super) fn read(lines: &mut Lines<'_>, notes: &mut Notes<'_>, tables: &mut Tables) -> Result<Planes> {
    lines.next()?;
    let (mut squares, mut interner, mut used) = (Vec::new(), Interner::default(), FxHashSet::default());
    let mut has_frames = false;
    while let Some(line) = lines.next()? {
        notes.line = line.number;
        if tables::starts_table(&line.text) {
            lines.put_back([line].into_iter());
            break;
        }
        if let Some(text) = line.text.strip_prefix(IN_MACROCELL)
            && tables.offer(&line.part(text.trim_start()))?
        {
            continue;
        }
        match line.text.as_bytes().first() {
            None => {}
            // Golly's timeline: the roots of earlier generations.
            Some(b'#') if line.text.starts_with("#FRAMES ") => has_frames = true,
            Some(b'#') if line.text.starts_with("#FRAME ") => {}
            Some(b'#') => notes.read_comment(&line, true)?,
            Some(b'.' | b'*' | b'$') => squares.push(read_leaf(&line.text)?),
            Some(_) => squares.push(read_branch(&line.text, &squares, &mut interner, &mut used, notes)?),
        }
        if line.fenced {
            break;
        }
    }
    if used.len() + 1 < squares.len() && !has_frames {
        bail!("some of its nodes are no part of the last one; it may have been cut short");
    }
    // The root's south-east quarter starts at (0, 1).
    notes.position = Some((0.into(), 1.into()));
    let Some(root) = squares.pop() else { return Ok(Planes::default()) };
    Planes::from_bits((0..root.bits()).map(|bit| root.tree(bit)).collect::<Result<_>>()?)
}

fn read_leaf(text: &str) -> Result<Square> {
    let (mut rows, mut x, mut y) = ([0; 8], 0, 0);
    for symbol in text.chars() {
        match symbol {
            '$' => (x, y) = (0, y + 1),
            '.' => x += 1,
            '*' if x < 8 && y < 8 => (rows[y], x) = (rows[y] | 1 << x, x + 1),
            _ => bail!("`{}` is not an 8x8 leaf of `.`, `*` and `$`", excerpt(text)),
        }
    }
    Ok(Square::small(FILE_LEAF_LEVEL, rows.into()))
}

fn read_branch(
    text: &str,
    squares: &[Square],
    interner: &mut Interner,
    used: &mut FxHashSet<u32>,
    notes: &mut Notes<'_>,
) -> Result<Square> {
    let numbers: Result<Vec<u32>, _> = text.split_whitespace().take(6).map(str::parse).collect();
    let Ok(&[level @ 1..=u32::MAX, ref parts @ ..]) =
        numbers.as_deref().map_err(drop).and_then(|all| <&[u32; 5]>::try_from(all).map_err(drop))
    else {
        bail!("`{}` is not a node: a level and four numbers", excerpt(text));
    };
    if u64::from(level) > MAX_BITS {
        bail!("a node of level {level} is over the limit of {MAX_BITS}");
    }
    if level == 1 {
        let highest = parts.iter().fold(0, |highest, &state| state.max(highest));
        if highest > u8::MAX.into() {
            bail!("a cell has state {highest}, but the highest is 255");
        }
        let states = parts.map(|state| u32::from(notes.saw_state(state as u8)));
        let rows = |bit: u32| [0, 2].map(|left| states[left] >> bit & 1 | (states[left + 1] >> bit & 1) << 1);
        return Ok(Square::small(level, (0..u32::BITS - highest.leading_zeros()).flat_map(rows).collect()));
    }
    used.extend(parts.iter().filter(|&&part| part != 0));
    let quarters = try_quarters(|q| -> Result<_> {
        let Some(index) = (parts[q] as usize).checked_sub(1) else { return Ok(None) };
        match squares.get(index) {
            None => bail!("node {} is used before it is defined", parts[q]),
            Some(square) if square.level != level - 1 => {
                bail!("node {} has level {}, not {}", parts[q], square.level, level - 1)
            }
            square => Ok(square),
        }
    })?;
    let bits = 0..quarters.iter().flatten().map(|square| square.bits()).max().unwrap_or(0);
    let rows = |bit: usize| {
        let (half, mut rows) = (1 << (level - 1), [0; 64]);
        for (q, square) in quarters.iter().enumerate() {
            for (row, &cells) in
                rows[q / 2 * half..].iter_mut().zip(square.map_or(&[][..], |square| square.small_rows(bit)))
            {
                *row |= u64::from(cells) << (q % 2 * half);
            }
        }
        rows
    };
    let children = |bit: usize| {
        quarters.map(|square| square.and_then(|square| square.nodes.get(bit)).cloned().unwrap_or_default())
    };
    let nodes = match level {
        ..LEAF_LEVEL => {
            let rows = bits.flat_map(|bit| rows(bit).into_iter().take(1 << level));
            return Ok(Square::small(level, rows.map(|row| row as u32).collect()));
        }
        LEAF_LEVEL => bits.map(|bit| interner.leaf(rows(bit))).collect(),
        _ => bits.map(|bit| interner.branch(children(bit))).collect(),
    };
    Ok(Square { level, rows: Box::default(), nodes })
}

pub(super) fn write(pattern: &Pattern, out: &mut Out<'_>) -> Result<()> {
    out.max_line_bytes = MAX_MACROCELL_LINE_BYTES;
    out.put("[M2] (lifebox)\n")?;
    out.put_rule_and_generation(pattern)?;
    out.put_notes(pattern, pattern.about.remarks(), ["#N ", "#O ", "#C "])?;
    let (x, y) = pattern.about.grid_or_plane().centre();
    let cells = pattern.planes.shift_by((-x, -y - 1))?;
    let level = cells.occupied().level();
    let roots: Vec<Node> = cells.bits().iter().map(|plane| plane.root_at(level)).collect();
    // Golly runs a table in an engine for many states, even if it has only two.
    let has_states = pattern.rule().is_some_and(|rule| rule.states() > 2 || rule.needs_table());
    let mut writer =
        Writer { out, has_states, by_nodes: FxHashMap::default(), by_content: FxHashMap::default() };
    writer.node(&roots.iter().collect::<ByBit<_>>(), level)?;
    tables::write(pattern, &format!("{IN_MACROCELL} "), out)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Content {
    Leaf([u8; 8]),
    /// At level 1 the numbers are states.
    Branch(u32, [u32; 4]),
}

/// Each method writes what is new of a square, given for each bit of the states, and returns its number.
struct Writer<'a, 'b> {
    out: &'a mut Out<'b>,
    has_states: bool,
    by_nodes: FxHashMap<ByBit<usize>, u32>,
    by_content: FxHashMap<Content, u32>,
}

impl Writer<'_, '_> {
    fn node(&mut self, nodes: &[&Node], level: u32) -> Result<u32> {
        let ids: ByBit<usize> = nodes.iter().map(|node| node.id()).collect();
        if let Some(number) =
            self.by_nodes.get(&ids).copied().or(nodes.iter().all(|node| node.is_empty()).then_some(0))
        {
            return Ok(number);
        }
        let number = if level == LEAF_LEVEL {
            self.part(&nodes.iter().map(|node| node.rows()).collect::<ByBit<_>>(), (0, 0), level)?
        } else {
            let quarter = |q: usize| nodes.iter().map(|node| &node.children()[q]).collect::<ByBit<_>>();
            let children = try_quarters(|q| self.node(&quarter(q), level - 1))?;
            self.line(Content::Branch(level, children))?
        };
        self.by_nodes.insert(ids, number);
        Ok(number)
    }

    fn part(&mut self, leaves: &[&Rows], (left, top): (usize, usize), level: u32) -> Result<u32> {
        if level == 0 {
            return Ok(leaves
                .iter()
                .rev()
                .fold(0, |state, rows| state << 1 | (rows[top] >> left & 1) as u32));
        }
        if level == FILE_LEAF_LEVEL && !self.has_states {
            return self.line(Content::Leaf(std::array::from_fn(|y| (leaves[0][top + y] >> left) as u8)));
        }
        let half = 1 << (level - 1);
        let children =
            try_quarters(|q| self.part(leaves, (left + q % 2 * half, top + q / 2 * half), level - 1))?;
        self.line(Content::Branch(level, children))
    }

    fn line(&mut self, content: Content) -> Result<u32> {
        if matches!(content, Content::Leaf([0, 0, 0, 0, 0, 0, 0, 0]) | Content::Branch(_, [0, 0, 0, 0])) {
            return Ok(0);
        }
        let new = self.by_content.len() as u32 + 1;
        let number = *self.by_content.entry(content).or_insert(new);
        match content {
            _ if number != new => {}
            Content::Branch(level, [nw, ne, sw, se]) => {
                self.out.put(format!("{level} {nw} {ne} {sw} {se}\n"))?
            }
            Content::Leaf(rows) => {
                for row in &rows[..rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1)] {
                    (0..8 - row.leading_zeros())
                        .try_for_each(|x| self.out.put(if row >> x & 1 == 1 { "*" } else { "." }))?;
                    self.out.put("$")?;
                }
                self.out.put("\n")?;
            }
        }
        Ok(number)
    }
}
