//! The grammar of an input: fields, and loops that earlier fields count.
//!
//! A field sees those before it that are not inside a finished loop, and the round of each loop that
//! it is in. These are its scope, and a place in the scope is a slot.

use std::borrow::Cow;
use std::ops::Range;

/// The token that ends each line.
pub const END: &str = "\n";
/// The number of a token that is none.
pub const NO_NUMBER: i128 = -(1 << 100);

#[derive(Clone, Debug)]
pub enum Node {
    Field(usize),
    End,
    Loop(Loop),
    /// The rest of a line depends on its first token, as with queries of several kinds.
    Choice(Vec<(String, Vec<Node>)>),
}

#[derive(Clone, Debug)]
pub struct Loop {
    /// Also the field that stands for its length, if nothing counts it.
    pub id: usize,
    pub count: Count,
    pub body: Vec<Node>,
}

#[derive(Clone, Debug)]
pub enum Count {
    Of(Term),
    /// Up to and with these tokens, or to the end of the input if there are none.
    Until(Vec<String>),
}

/// A formula over slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Fixed(i128),
    Plus(usize, i128),
    Times(usize, i128),
    Sum(usize, usize),
    /// The first less the second, and then plus a constant.
    Difference(usize, usize, i128),
    Product(usize, usize),
    PowerOfTwo(usize),
}

impl Term {
    pub fn of(self, scope: &[i128]) -> i128 {
        match self {
            Self::Fixed(value) => value,
            Self::Plus(x, plus) => scope[x] + plus,
            Self::Times(x, times) => scope[x].saturating_mul(times),
            Self::Sum(x, y) => scope[x] + scope[y],
            Self::Difference(x, y, plus) => scope[x] - scope[y] + plus,
            Self::Product(x, y) => scope[x].saturating_mul(scope[y]),
            Self::PowerOfTwo(x) if (0..100).contains(&scope[x]) => 1 << scope[x],
            Self::PowerOfTwo(_) => NO_NUMBER,
        }
    }

    pub fn slots(self) -> Vec<usize> {
        match self {
            Self::Fixed(_) => vec![],
            Self::Plus(x, _) | Self::Times(x, _) | Self::PowerOfTwo(x) => vec![x],
            Self::Sum(x, y) | Self::Difference(x, y, _) | Self::Product(x, y) => vec![x, y],
        }
    }

    /// Every formula over `slots`, with how far-fetched it is.
    pub fn all(slots: &[usize]) -> Vec<(Self, u32)> {
        let mut all = Vec::new();
        for &x in slots {
            all.extend([(Self::Plus(x, 0), 0), (Self::Plus(x, -1), 2), (Self::Plus(x, 1), 4)]);
            all.extend([(Self::Times(x, 2), 5), (Self::Times(x, 3), 9), (Self::PowerOfTwo(x), 9)]);
            for &y in slots.iter().filter(|&&y| y >= x) {
                all.push((Self::Product(x, y), 11));
                if y > x {
                    all.extend([(Self::Sum(x, y), 12), (Self::Difference(x, y, 0), 10)]);
                    all.push((Self::Difference(x, y, 1), 11));
                }
            }
        }
        all.sort_by_key(|(_, cost)| *cost);
        all
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Field(usize),
    /// The number of a loop's round, from 1. It has no text.
    Round,
    /// A token of the grammar's own, which has no slot.
    Literal,
}

#[derive(Clone)]
pub struct Cell<'a> {
    pub role: Role,
    /// How many slots it sees, and so its own slot.
    pub slot: usize,
    /// Of a word, its length.
    pub number: i128,
    pub text: Cow<'a, str>,
}

/// One pass through a loop. The whole input is one through the loop 0.
pub struct Run {
    pub id: usize,
    pub count: Option<Term>,
    /// The cell in each slot that it sees.
    pub scope: Vec<usize>,
    pub rounds: Vec<Range<usize>>,
}

/// An input, taken apart.
#[derive(Default)]
pub struct Sheet<'a> {
    pub cells: Vec<Cell<'a>>,
    pub runs: Vec<Run>,
}

impl Run {
    pub fn cells(&self) -> Range<usize> {
        self.rounds.first().zip(self.rounds.last()).map_or(0..0, |(a, z)| a.start..z.end)
    }
}

impl<'a> Sheet<'a> {
    /// Shows each field's cell to `visit`, with the cells and the numbers in its scope.
    pub fn each(&self, mut visit: impl FnMut(usize, usize, &[usize], &[i128])) {
        let (mut scope, mut numbers) = (Vec::new(), Vec::new());
        for (at, cell) in self.cells.iter().enumerate().filter(|(_, it)| it.role != Role::Literal) {
            scope.truncate(cell.slot);
            numbers.truncate(cell.slot);
            if let Role::Field(id) = cell.role {
                visit(id, at, &scope, &numbers);
            }
            scope.push(at);
            numbers.push(cell.number);
        }
    }

    pub fn numbers(&self, cells: &[usize]) -> Vec<i128> {
        cells.iter().map(|&at| self.cells[at].number).collect()
    }
}

/// The text of tokens, with one space between those of a line.
pub fn written<'a>(tokens: impl IntoIterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for token in tokens.into_iter().filter(|token| !token.is_empty()) {
        if token != END && !text.is_empty() && !text.ends_with(END) {
            text.push(' ');
        }
        text += token;
    }
    text
}

pub fn tokens(text: &str) -> Vec<&str> {
    text.trim_end().lines().flat_map(|line| line.split_whitespace().chain([END])).collect()
}

/// What fills a layout in: one who reads an input, or one who makes it up. `None` gives up.
pub trait Hand<'a> {
    fn field(&mut self, id: usize, scope: &[i128]) -> Option<(i128, Cow<'a, str>)>;
    fn literal(&mut self, token: &'a str) -> Option<()>;
    fn arm(&mut self, arms: &[(String, Vec<Node>)]) -> Option<usize>;
    /// How long a loop that nothing counts is to be, if that is known before its end.
    fn length(&mut self, id: usize, scope: &[i128]) -> Option<i128>;
    fn is_at(&self, until: &[String]) -> bool;
}

pub struct Walk<'a, H> {
    pub hand: H,
    pub sheet: Sheet<'a>,
    pub numbers: Vec<i128>,
    scope: Vec<usize>,
    /// The most cells that it may take.
    room: usize,
}

impl<'a, H: Hand<'a>> Walk<'a, H> {
    pub fn new(hand: H, numbers: Vec<i128>, room: usize) -> Self {
        Self { hand, sheet: Sheet::default(), scope: vec![0; numbers.len()], numbers, room }
    }

    pub fn whole(&mut self, layout: &'a [Node]) -> Option<Sheet<'a>> {
        self.through(layout)?;
        let rounds = std::iter::once(0..self.sheet.cells.len()).collect();
        self.sheet.runs.push(Run { id: 0, count: None, scope: Vec::new(), rounds });
        Some(std::mem::take(&mut self.sheet))
    }

    pub fn through(&mut self, nodes: &'a [Node]) -> Option<()> {
        nodes.iter().try_for_each(|node| match node {
            Node::Field(id) => {
                let (number, text) = self.hand.field(*id, &self.numbers)?;
                self.push(Role::Field(*id), number, text)
            }
            Node::End => self.literal(END),
            Node::Loop(it) => self.repeat(it),
            Node::Choice(arms) => {
                let (tag, rest) = &arms[self.hand.arm(arms)?];
                self.literal(tag)?;
                self.through(rest)
            }
        })
    }

    fn push(&mut self, role: Role, number: i128, text: Cow<'a, str>) -> Option<()> {
        let slot = self.scope.len();
        if role != Role::Literal {
            self.scope.push(self.sheet.cells.len());
            self.numbers.push(number);
        }
        self.sheet.cells.push(Cell { role, slot, number, text });
        (self.sheet.cells.len() <= self.room).then_some(())
    }

    fn literal(&mut self, token: &'a str) -> Option<()> {
        self.hand.literal(token)?;
        self.push(Role::Literal, NO_NUMBER, token.into())
    }

    fn repeat(&mut self, Loop { id, count, body }: &'a Loop) -> Option<()> {
        let first = self.sheet.cells.len();
        let (term, length, until) = match count {
            Count::Of(term) => (Some(*term), Some(term.of(&self.numbers)), &[][..]),
            Count::Until(until) => {
                let length = self.hand.length(*id, &self.numbers);
                self.push(Role::Field(*id), length.unwrap_or(NO_NUMBER), "".into())?;
                (None, length, &until[..])
            }
        };
        if length.is_some_and(|length| !(0..=self.room as i128).contains(&length)) {
            return None;
        }
        let (slots, mut rounds) = (self.scope.len(), Vec::new());
        while length.map_or_else(|| !self.hand.is_at(until), |it| it > rounds.len() as i128) {
            let start = self.sheet.cells.len();
            self.push(Role::Round, rounds.len() as i128 + 1, "".into())?;
            self.through(body)?;
            self.scope.truncate(slots);
            self.numbers.truncate(slots);
            rounds.push(start..self.sheet.cells.len());
        }
        if term.is_none() {
            self.sheet.cells[first].number = rounds.len() as i128;
        }
        self.sheet.runs.push(Run { id: *id, count: term, scope: self.scope.clone(), rounds });
        until.iter().try_for_each(|token| self.literal(token))
    }
}

/// The number of a token in a field, if the field can hold it.
pub type Measure<'m> = &'m dyn Fn(usize, &str) -> Option<i128>;

/// Before anything is known of the fields.
pub fn as_integer(_: usize, token: &str) -> Option<i128> {
    Some(token.parse::<i64>().map_or(NO_NUMBER, i128::from))
}

pub struct Reader<'a, 'r> {
    pub tokens: &'r [&'a str],
    pub at: usize,
    pub measure: Measure<'r>,
}

impl<'a, 'r> Reader<'a, 'r> {
    pub fn walk(self, numbers: Vec<i128>) -> Walk<'a, Self> {
        let room = 4 * self.tokens.len() + 16;
        Walk::new(self, numbers, room)
    }

    /// `None` unless the layout takes all the tokens.
    pub fn read(layout: &'a [Node], tokens: &'r [&'a str], by: Measure<'r>) -> Option<Sheet<'a>> {
        let mut walk = Self { tokens, at: 0, measure: by }.walk(Vec::new());
        walk.whole(layout).filter(|_| walk.hand.at >= tokens.len())
    }
}

impl<'a> Hand<'a> for Reader<'a, '_> {
    fn field(&mut self, id: usize, _: &[i128]) -> Option<(i128, Cow<'a, str>)> {
        let token = *self.tokens.get(self.at).filter(|token| **token != END)?;
        self.at += 1;
        Some(((self.measure)(id, token)?, token.into()))
    }

    /// The line of an empty list may be missing at the end.
    fn literal(&mut self, token: &str) -> Option<()> {
        let next = self.tokens.get(self.at).copied();
        let next = next.or((self.at < self.tokens.len() + 2).then_some(END));
        self.at += 1;
        (next == Some(token)).then_some(())
    }

    fn arm(&mut self, arms: &[(String, Vec<Node>)]) -> Option<usize> {
        arms.iter().position(|(tag, _)| self.tokens.get(self.at) == Some(&tag.as_str()))
    }

    fn length(&mut self, _: usize, _: &[i128]) -> Option<i128> {
        None
    }

    fn is_at(&self, until: &[String]) -> bool {
        let rest = self.tokens.get(self.at..).unwrap_or_default();
        rest.is_empty() || !until.is_empty() && rest.iter().take(until.len()).eq(until)
    }
}
