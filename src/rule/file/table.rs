//! Reading a `@TABLE`: its three settings, its variables and its transitions.

use rustc_hash::FxHashMap;

use super::section::{Section, leading_number, number_of_states};
use super::transitions::{self, List, Symmetry, Term, Transition};
use crate::error::{Error, Result, bail};
use crate::rule::diagram::Diagram;
use crate::text::{excerpt, grouped};

const MAX_TRANSITIONS: usize = 500_000;
const MAX_VARIABLES: usize = 50_000;
/// In all the variables together, with repeats.
const MAX_VALUES: usize = 1 << 24;

struct Shape {
    name: &'static str,
    /// In the order of a transition's inputs.
    cells: &'static [usize],
    /// Besides `none` and `permute`.
    symmetries: &'static [(&'static str, Symmetry)],
}

const SHAPES: [Shape; 4] = {
    use Symmetry::Turns;
    [
        Shape {
            name: "Moore",
            cells: &[4, 1, 2, 5, 8, 7, 6, 3, 0],
            symmetries: &[
                ("rotate4", Turns(4, false)),
                ("rotate8", Turns(8, false)),
                ("reflect_horizontal", Turns(1, true)),
                ("rotate4reflect", Turns(4, true)),
                ("rotate8reflect", Turns(8, true)),
            ],
        },
        Shape {
            name: "vonNeumann",
            cells: &[4, 1, 5, 7, 3],
            symmetries: &[
                ("rotate4", Turns(4, false)),
                ("reflect_horizontal", Turns(1, true)),
                ("rotate4reflect", Turns(4, true)),
            ],
        },
        Shape {
            name: "hexagonal",
            cells: &[4, 1, 5, 8, 7, 3, 0],
            symmetries: &[
                ("rotate2", Turns(2, false)),
                ("rotate3", Turns(3, false)),
                ("rotate6", Turns(6, false)),
                ("rotate6reflect", Turns(6, true)),
            ],
        },
        Shape { name: "oneDimensional", cells: &[4, 3, 5], symmetries: &[("reflect", Turns(2, false))] },
    ]
};

impl Shape {
    fn symmetry(&self, name: &str) -> Result<(&'static str, Symmetry)> {
        let all =
            [&[("none", Symmetry::Turns(1, false))], self.symmetries, &[("permute", Symmetry::Permute)]];
        let all = all.concat();
        match all.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some(&found) => Ok(found),
            None => {
                let names: Vec<_> = all.iter().map(|(name, _)| *name).collect();
                bail!("`{}` is no symmetry of {}, which has {}", excerpt(name), self.name, names.join(", "))
            }
        }
    }
}

/// The rule, and the text below the heading in the one form that Golly reads, however it was typed.
pub(super) fn read(section: &Section) -> Result<(Diagram, String)> {
    let mut table = Reader::default();
    let lines = section.read(" ", |number, line| table.read_line(number, line))?;
    let (states, shape, (line, symmetry)) = table.settings().map_err(|error| error.at(section.end()))?;
    let (name, symmetry) = shape.symmetry(symmetry).map_err(|error| error.at(format_args!("line {line}")))?;
    let diagram = transitions::diagram(states, shape.cells, symmetry, &table.lists, &table.transitions)?;
    Ok((diagram, format!("n_states:{states}\nneighborhood:{}\nsymmetries:{name}\n{lines}", shape.name)))
}

#[derive(Default)]
struct Reader<'a> {
    states: Option<usize>,
    shape: Option<&'static Shape>,
    /// With its line. As in Golly, the last one holds for the whole table.
    symmetry: Option<(usize, &'a str)>,
    /// The values of each, and the number of their list.
    variables: FxHashMap<&'a str, (Vec<u8>, u16)>,
    /// Variables with equal values share a list, which lets `permute` treat them as one.
    list_numbers: FxHashMap<Vec<u8>, u16>,
    lists: Vec<List>,
    values_read: usize,
    transitions: Vec<Transition>,
}

impl<'a> Reader<'a> {
    fn settings(&self) -> Result<(usize, &'static Shape, (usize, &'a str))> {
        let missing = |key| Error::invalid(format!("the table must first have a line `{key}:`"));
        Ok((
            self.states.ok_or_else(|| missing("n_states"))?,
            self.shape.ok_or_else(|| missing("neighborhood"))?,
            self.symmetry.ok_or_else(|| missing("symmetries"))?,
        ))
    }

    /// Returns a variable or a transition in Golly's form, and nothing for a setting.
    fn read_line(&mut self, number: usize, line: &'a str) -> Result<String> {
        let (key, value) = line.split_once(':').unwrap_or_default();
        let value = value.split_whitespace().next().unwrap_or_default();
        let is = |name: &str| key.trim_end().eq_ignore_ascii_case(name);
        if is("n_states") {
            let states = number_of_states(value)?;
            if self.states.replace(states).is_some_and(|old| old != states) && self.has_begun() {
                bail!("the number of states cannot change within a table");
            }
        } else if is("neighborhood") {
            let Some(shape) = SHAPES.iter().find(|shape| shape.name.eq_ignore_ascii_case(value)) else {
                let names = SHAPES.map(|shape| shape.name).join(", ");
                bail!("the neighborhood `{}` is not supported; there are {names}", excerpt(value));
            };
            if self.shape.replace(shape).is_some_and(|old| old.name != shape.name) && self.has_begun() {
                bail!("the neighborhood cannot change within a table");
            }
        } else if is("symmetries") {
            self.symmetry = Some((number, value));
        } else {
            let (states, shape, _) = self.settings()?;
            return match line.split_once(char::is_whitespace) {
                Some((word, rest)) if word.eq_ignore_ascii_case("var") => self.read_variable(rest, states),
                _ => self.read_transition(line, states, shape.cells.len()),
            };
        }
        Ok(String::new())
    }

    fn has_begun(&self) -> bool {
        !self.variables.is_empty() || !self.transitions.is_empty()
    }

    fn read_variable(&mut self, text: &'a str, states: usize) -> Result<String> {
        let mut words =
            text.split(|c: char| c.is_whitespace() || "={,}".contains(c)).filter(|w| !w.is_empty());
        let name = words.next().unwrap_or_default();
        let (mut values, mut list): (Vec<u8>, List) = (Vec::new(), [None; 256]);
        for word in words.clone() {
            let more = match self.variables.get(word) {
                Some((values, _)) => &values[..],
                None => &[state(word, states)?],
            };
            self.values_read += more.len();
            if self.values_read > MAX_VALUES {
                bail!("the variables hold more than {} values, which is the limit", grouped(MAX_VALUES));
            }
            for &value in more {
                list[usize::from(value)].get_or_insert_with(|| {
                    values.push(value);
                    (values.len() - 1) as u8
                });
            }
        }
        if values.is_empty() {
            bail!("a variable needs a name and states, as in `var a={{0,1}}`");
        }
        if self.lists.len().max(self.variables.len()) == MAX_VARIABLES {
            bail!("the table has more than {} variables, which is the limit", grouped(MAX_VARIABLES));
        }
        let number = *self.list_numbers.entry(values.clone()).or_insert_with(|| {
            self.lists.push(list);
            (self.lists.len() - 1) as u16
        });
        let line = format!("var {name}={{{}}}", self.with_commas(words));
        self.variables.insert(name, (values, number));
        Ok(line)
    }

    /// The words are variables and states.
    fn with_commas<'b>(&self, words: impl Iterator<Item = &'b str>) -> String {
        let plain = |word: &str| match leading_number(word) {
            Some(state) if !self.variables.contains_key(word) => state.to_string(),
            _ => word.into(),
        };
        words.map(plain).collect::<Vec<_>>().join(",")
    }

    fn read_transition(&mut self, line: &str, states: usize, inputs: usize) -> Result<String> {
        if self.transitions.len() == MAX_TRANSITIONS {
            bail!("the table has more than {} transitions, which is the limit", grouped(MAX_TRANSITIONS));
        }
        // Whatever follows the output is a remark.
        let is_run_of_digits = line.bytes().take_while(u8::is_ascii_digit).count() > inputs;
        let mut words: Vec<&str> = if states <= 10 && is_run_of_digits {
            (0..=inputs).map(|at| &line[at..=at]).chain(line[inputs + 1..].split_whitespace()).collect()
        } else {
            let words = line.split(|c: char| c == ',' || c.is_whitespace());
            words.filter(|word| !word.is_empty()).collect()
        };
        if words.len() <= inputs {
            bail!("a transition needs {} entries, and `{}` has {}", inputs + 1, excerpt(line), words.len());
        }
        let remark = words.split_off(inputs + 1).join(" ");
        let is_repeated = |word: &str| words.iter().filter(|other| **other == word).count() > 1;
        let mut bound: Vec<(&str, u16)> = words
            .iter()
            .filter_map(|&word| Some((word, self.variables.get(word).filter(|_| is_repeated(word))?.1)))
            .collect();
        bound.sort_unstable();
        bound.dedup();
        let term = |word: &&str| match self.variables.get(word) {
            None => state(word, states).map(Term::State),
            Some((values, _)) if values.len() == 1 => Ok(Term::State(values[0])),
            Some(&(_, list)) => Ok(match bound.iter().position(|(name, _)| name == word) {
                Some(variable) => Term::Bound(variable as u8),
                None => Term::Any(list),
            }),
        };
        let output = term(&words[inputs])?;
        if let Term::Any(_) = output {
            bail!(
                "the output `{}` has no one value, since it is not among the inputs",
                excerpt(words[inputs])
            );
        }
        let inputs = words[..inputs].iter().map(term).collect::<Result<_>>()?;
        self.transitions.push(Transition {
            inputs,
            output,
            bound: bound.iter().map(|named| named.1).collect(),
        });
        Ok(self.with_commas(words.into_iter()) + if remark.is_empty() { "" } else { " # " } + remark.as_str())
    }
}

fn state(word: &str, states: usize) -> Result<u8> {
    match leading_number(word) {
        Some(state) if state < states => Ok(state as u8),
        Some(state) => bail!("there is no state {state}; the table's states are 0 to {}", states - 1),
        None => bail!("`{}` is neither a state nor a variable", excerpt(word)),
    }
}
