//! Golly's macrocell format: a quadtree with one line for each distinct node.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Out;
use super::lines::Lines;
use super::notes::{self, Notes};
use crate::error::{Result, bail};
use crate::int::MAX_BITS;
use crate::pattern::Pattern;
use crate::text::excerpt;
use crate::tree::{Canvas, Interner, LEAF_LEVEL, Node, Rows, Tree, try_quarters};

/// The file's own leaves are 8×8.
const FILE_LEAF_LEVEL: u32 = 3;

enum Square {
    /// The rows of a square that is smaller than a tree's leaf.
    Small(Box<[u32]>),
    Large(Node, u32),
}

impl Square {
    fn level(&self) -> u32 {
        match self {
            Self::Small(rows) => rows.len().ilog2(),
            Self::Large(_, level) => *level,
        }
    }

    fn rows(&self) -> Rows {
        match self {
            Self::Small(rows) => std::array::from_fn(|y| rows.get(y).copied().unwrap_or(0).into()),
            Self::Large(node, _) => *node.rows(),
        }
    }
}

pub(super) fn read(lines: &mut Lines<'_>, notes: &mut Notes) -> Result<Tree> {
    lines.next()?;
    let (mut squares, mut interner, mut used) = (Vec::new(), Interner::default(), FxHashSet::default());
    while let Some(line) = lines.next()? {
        match line.text.as_bytes().first() {
            None => {}
            Some(b'#') => notes.read_comment(&line.text, true)?,
            Some(b'.' | b'*' | b'$') => squares.push(read_leaf(&line.text)?),
            Some(_) => squares.push(read_branch(&line.text, &squares, &mut interner, &mut used, notes)?),
        }
        if line.fenced {
            break;
        }
    }
    if used.len() + 1 < squares.len() {
        notes.warn(
            "some of its nodes are no part of the last one, which was read; it may have been cut short",
        );
    }
    // The root's south-east quarter starts at (0, 1).
    notes.position = Some((0.into(), 1.into()));
    match squares.pop() {
        None => Ok(Tree::default()),
        Some(Square::Large(root, level)) if level > LEAF_LEVEL => Ok(Tree::new(root, level)),
        Some(root) => {
            let (mut canvas, corner) = (Canvas::default(), -1 << (root.level() - 1));
            canvas.add_block((corner, corner), &root.rows());
            canvas.finish()
        }
    }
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
    Ok(Square::Small(rows.into()))
}

fn read_branch(
    text: &str,
    squares: &[Square],
    interner: &mut Interner,
    used: &mut FxHashSet<u32>,
    notes: &mut Notes,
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
        let cells = try_quarters(|q| notes.is_alive(parts[q].try_into().unwrap_or(u8::MAX)).map(u32::from))?;
        return Ok(Square::Small([cells[0] | cells[1] << 1, cells[2] | cells[3] << 1].into()));
    }
    used.extend(parts.iter().filter(|&&part| part != 0));
    let quarters = try_quarters(|q| -> Result<_> {
        let Some(index) = (parts[q] as usize).checked_sub(1) else { return Ok(None) };
        match squares.get(index) {
            None => bail!("node {} is used before it is defined", parts[q]),
            Some(square) if square.level() != level - 1 => {
                bail!("node {} has level {}, not {}", parts[q], square.level(), level - 1)
            }
            square => Ok(square),
        }
    })?;
    if level > LEAF_LEVEL {
        let children = quarters.map(|square| {
            if let Some(Square::Large(node, _)) = square { node.clone() } else { Node::default() }
        });
        return Ok(Square::Large(interner.branch(children), level));
    }
    let (half, mut rows) = (1 << (level - 1), [0; 64]);
    for (q, square) in quarters.into_iter().enumerate() {
        if let Some(Square::Small(part)) = square {
            for (row, &cells) in rows[q / 2 * half..].iter_mut().zip(part) {
                *row |= u64::from(cells) << (q % 2 * half);
            }
        }
    }
    Ok(match level {
        LEAF_LEVEL => Square::Large(interner.leaf(rows), level),
        _ => Square::Small(rows[..2 * half].iter().map(|&row| row as u32).collect()),
    })
}

pub(super) fn write(pattern: &Pattern, out: &mut Out<'_>) -> Result<()> {
    out.put(format!("[M2] (lifebox)\n#R {}\n", notes::spell_rule(pattern)))?;
    if !pattern.about.generation.is_zero() {
        out.put(format!("#G {}\n", pattern.about.generation))?;
    }
    notes::write(pattern, ["#N ", "#O ", "#C "], out)?;
    let (x, y) = pattern.about.grid_or_plane().centre();
    let tree = pattern.tree.shift_by((-x, -y - 1))?;
    let mut writer = Writer { out, by_node: FxHashMap::default(), by_content: FxHashMap::default() };
    writer.node(tree.root(), tree.level()).map(drop)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Content {
    Leaf([u8; 8]),
    Branch(u32, [u32; 4]),
}

/// Each method writes what is new of a square, and returns its number.
struct Writer<'a, 'b> {
    out: &'a mut Out<'b>,
    by_node: FxHashMap<usize, u32>,
    by_content: FxHashMap<Content, u32>,
}

impl Writer<'_, '_> {
    fn node(&mut self, node: &Node, level: u32) -> Result<u32> {
        if let Some(number) = self.by_node.get(&node.id()).copied().or(node.is_empty().then_some(0)) {
            return Ok(number);
        }
        let number = if level == LEAF_LEVEL {
            self.part(node.rows(), 0, level)?
        } else {
            let children = try_quarters(|q| self.node(&node.children()[q], level - 1))?;
            self.line(Content::Branch(level, children))?
        };
        self.by_node.insert(node.id(), number);
        Ok(number)
    }

    fn part(&mut self, rows: &[u64], left: usize, level: u32) -> Result<u32> {
        if level == FILE_LEAF_LEVEL {
            return self.line(Content::Leaf(std::array::from_fn(|y| (rows[y] >> left) as u8)));
        }
        let half = 1 << (level - 1);
        let children = try_quarters(|q| self.part(&rows[q / 2 * half..], left + q % 2 * half, level - 1))?;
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
