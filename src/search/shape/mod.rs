//! The shape of a program's input, learnt from its cases: what to grow new inputs in, and to shrink
//! within, where a problem has no generator.
//!
//! A rule that every example keeps is taken for a rule of the problem. That loses some bugs where it
//! holds by chance, and spares right programs where it does not.

mod column;
mod cut;
mod draw;
mod field;
mod infer;
mod law;
mod layout;
mod spelling;
mod stated;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use self::column::Column;
use self::draw::Draw;
use self::field::{Field, Sightings};
use self::layout::{Node, Reader, Sheet, as_integer, tokens};
use self::stated::Stated;
use super::hunt::hash_of;
use super::{FOR_TEXT, Lesson, Supply};
use crate::base::Rng;

/// The most bytes of examples that are learnt from, smallest first.
const LEARNT: usize = 400_000;
/// How many examples are tried before any new input, so that a plain failure is shown plainly.
const SHOWN: usize = 12;
/// One input in so many is large.
const LARGE: u64 = 40;

pub struct Clues<'a> {
    pub examples: Vec<&'a [u8]>,
    pub statement: &'a str,
    /// The oracle and the answers, whose numbers are worth trying.
    pub code: Vec<&'a str>,
    /// A validator will pass or refuse each input, so they need not keep to what the examples show.
    pub is_guarded: bool,
}

#[derive(Debug)]
pub struct Shape {
    layout: Vec<Node>,
    /// What the examples keep; and then, with a validator, as little as makes an input.
    rules: Vec<Rules>,
    examples: Vec<String>,
    constants: Vec<i128>,
    rng: Rng,
    drawn: u64,
    /// Hashes of the inputs that were grown.
    grown: HashSet<u64>,
    /// How many of the examples have been handed out as they are.
    shown: usize,
    /// The most bytes, and the largest number, that the oracle is thought to cope with.
    longest: usize,
    largest: u64,
}

#[derive(Debug)]
struct Rules {
    fields: Vec<Field>,
    columns: Vec<Column>,
}

impl Rules {
    fn learn(layout: &[Node], ids: usize, examples: &[Vec<&str>], stated: &Stated) -> Option<Self> {
        let read = |by: layout::Measure<'_>| -> Option<Vec<Sheet<'_>>> {
            examples.iter().map(|tokens| Reader::read(layout, tokens, by)).collect()
        };
        let plain = read(&as_integer)?;
        let spellings: Vec<_> =
            Sightings::of(&plain, ids).iter().map(Sightings::spelling).collect();
        let sheets = read(&|id, token| spellings[id].measure(token))?;
        let fields = field::learn(spellings, &sheets, stated);
        Some(Self { columns: column::learn(layout, &fields, &sheets, stated), fields })
    }

    /// The input taken apart, if it keeps every rule.
    fn read<'a>(&self, layout: &'a [Node], input: &'a str) -> Option<Sheet<'a>> {
        let measure = |id: usize, token: &str| self.fields[id].spelling.measure(token);
        let sheet = Reader::read(layout, &tokens(input), &measure)?;
        let mut is_kept = true;
        sheet.each(|id, at, _, scope| {
            is_kept &= self.fields[id].allows(sheet.cells[at].number, scope)
        });
        (is_kept && self.columns.iter().all(|column| column.holds(&sheet))).then_some(sheet)
    }
}

impl Shape {
    /// The error says why the examples show no shape.
    pub fn learn(clues: &Clues<'_>, seed: u64) -> Result<Self, &'static str> {
        let texts = clues.examples.iter().filter_map(|bytes| str::from_utf8(bytes).ok());
        let mut examples: Vec<String> =
            texts.filter(|text| !text.trim().is_empty()).map(String::from).collect();
        examples.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        examples.dedup();
        let all = examples.len();
        let is_spaced =
            |line: &str| line.trim_end().contains("  ") || line.trim_end().starts_with(' ');
        examples.retain(|text| !text.lines().any(is_spaced));
        if all == 0 {
            return Err("no case has an input of text");
        } else if 2 * examples.len() <= all {
            return Err("spaces are part of its data");
        }
        let mut bytes = 0;
        examples.retain(|text| {
            bytes += text.len();
            bytes <= LEARNT.max(text.len())
        });
        let tokens: Vec<Vec<&str>> = examples.iter().map(|text| tokens(text)).collect();
        let unread = "no layout of counts, lists and lines fits all its cases";
        let (layout, ids) = infer::layout(&tokens).ok_or(unread)?;
        let stances = [Stated::read(clues.statement)]
            .into_iter()
            .chain(clues.is_guarded.then(Stated::anything));
        let rules = stances.map(|stated| Rules::learn(&layout, ids, &tokens, &stated));
        let rules = rules.collect::<Option<_>>().ok_or(unread)?;
        let words = clues.code.iter().flat_map(|code| code.split(|c: char| !c.is_alphanumeric()));
        let mut constants: Vec<i128> =
            words.filter_map(|it| it.parse::<i64>().ok()).map(i128::from).collect();
        constants.sort_unstable();
        constants.dedup();
        Ok(Self {
            layout,
            rules,
            examples,
            constants,
            rng: Rng::new(seed),
            drawn: 0,
            grown: HashSet::new(),
            shown: 0,
            longest: usize::MAX,
            largest: u64::MAX,
        })
    }

    fn admits(&self, input: &str) -> bool {
        self.rules.iter().any(|rules| rules.read(&self.layout, input).is_some())
    }

    /// Small ones first, and now and then a large one. `None` once no new one turns up.
    fn grow(&mut self) -> Option<String> {
        self.drawn += 1;
        let is_large = self.drawn.is_multiple_of(LARGE);
        let mut reach = match is_large {
            true => 30 << (3 * ((self.drawn / LARGE - 1) % 4)),
            false => [1, 2, 3, 4, 6, 9, 14][self.rng.below(7.min(3 + self.drawn as usize / 8))],
        };
        for tries in 0..200 {
            let rules = &self.rules[self.rng.below(self.rules.len())];
            let example = &self.examples[self.rng.below(self.examples.len())];
            let is_varied = (!is_large && self.rng.below(5) == 0 || tries > 100 && tries % 2 == 0)
                && example.len() < 5000;
            let example = is_varied.then(|| rules.read(&self.layout, example)).flatten();
            let mut draw = Draw { rules, constants: &self.constants, rng: &mut self.rng };
            let input = match example {
                Some(example) => draw.varied(&self.layout, example),
                None => draw.fresh(&self.layout, reach, is_large),
            };
            let is_light =
                |input: &String| input.len() <= self.longest && largest(input) <= self.largest;
            if let Some(input) = input.filter(|input| is_light(input) && self.admits(input))
                && self.grown.insert(hash_of(&input))
            {
                return Some(input);
            }
            reach = if reach > 14 { reach / 4 } else { reach + i128::from(tries % 8 == 7) };
        }
        None
    }
}

fn largest(input: &str) -> u64 {
    let numbers = input.split_whitespace().filter_map(|token| token.parse::<i64>().ok());
    numbers.map(i64::unsigned_abs).max().unwrap_or(0)
}

impl Supply<String> for Shape {
    fn draw(&mut self) -> Option<String> {
        let example = self.examples.get(self.shown).filter(|_| self.shown < SHOWN).cloned();
        self.shown += 1;
        example.or_else(|| self.grow())
    }

    fn learn(&mut self, input: &String, lesson: Lesson) {
        /// Up to these, an input is not what makes an oracle slow.
        const HARMLESS: (usize, u64) = (80, 16);
        match lesson {
            Lesson::Heavy if input.len() > 2 * HARMLESS.0 => {
                self.longest = self.longest.min(input.len() / 2)
            }
            Lesson::Heavy => self.largest = self.largest.min(HARMLESS.1.max(largest(input) / 2)),
            Lesson::New => {}
        }
    }

    fn size(&self, input: &String) -> u64 {
        // A few bytes may ask for much work.
        (input.len() as u64).max(if input.len() < 40 { largest(input) } else { 0 })
    }

    fn simpler(&self, input: &String) -> Vec<String> {
        /// The most bytes that are looked at for one step.
        const EFFORT: usize = 4 << 20;
        let read = self.rules.iter().find_map(|it| Some((it.read(&self.layout, input)?, it)));
        let cut = read.iter().flat_map(|(sheet, rules)| {
            cut::smaller(sheet, &rules.fields).chain(cut::lower(sheet, &rules.fields))
        });
        let edited =
            FOR_TEXT.iter().rev().flat_map(|pass| pass(input)).map(|edit| edit.apply(input));
        let mut seen = HashSet::new();
        let all = cut.chain(edited).take(8.max(EFFORT / input.len().max(1000)));
        all.filter(|it| (it.len(), it.as_str()) < (input.len(), input.as_str()))
            .filter(|it| seen.insert(it.clone()) && self.admits(it))
            .collect()
    }
}
