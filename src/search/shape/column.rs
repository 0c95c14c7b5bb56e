//! Which values of an input belong together, and the laws that they keep in every example.

use std::collections::BTreeSet;

use super::field::Field;
use super::law::{Law, Series};
use super::layout::{Count, Node, Role, Sheet, Term};
use super::spelling::Spelling;
use super::stated::{Stated, Topic};
use crate::base::Rng;

#[derive(Debug)]
pub struct Column {
    /// The loop that it runs through, or `None` for each cell by itself.
    through: Option<usize>,
    fields: Vec<usize>,
    form: Form,
    laws: Vec<Law>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Numbers,
    /// Two fields of a line, by turns.
    Pairs,
    /// Two lists, by turns.
    Zipped,
    /// The rows of a matrix, or two lists one after the other.
    Table,
    Letters,
    Words,
}

/// The columns that a layout has, with no law yet.
fn candidates(nodes: &[Node], loops: &[usize], fields: &[Field], all: &mut Vec<Column>) {
    let mut add = |through: Option<usize>, own: &[usize], form: Form| {
        all.push(Column { through, fields: own.into(), form, laws: Vec::new() });
    };
    let is_number = |id: &usize| fields[*id].decimals().is_some() && !fields[*id].is_size;
    let (inner, outer) = (loops.last().copied(), loops.iter().nth_back(1).copied());
    let list = |node: &Node| match node {
        Node::Loop(it) => match (&it.body[..], &it.count) {
            ([Node::Field(id)], Count::Of(term)) if is_number(id) => Some((*id, *term)),
            _ => None,
        },
        _ => None,
    };
    let lists: Vec<(usize, Term)> = nodes.iter().filter_map(list).collect();
    for two in lists.windows(2) {
        let ids = [two[0].0, two[1].0];
        add(inner.or(Some(0)), &ids, Form::Table);
        if two[0].1 == two[1].1 {
            add(inner.or(Some(0)), &ids, Form::Zipped);
        }
    }
    for (at, node) in nodes.iter().enumerate() {
        let Node::Field(id) = node else { continue };
        if matches!(fields[*id].spelling, Spelling::Word { .. }) {
            add(None, &[*id], Form::Letters);
            inner.inspect(|_| add(inner, &[*id], Form::Letters));
        }
        match nodes.get(at + 1) {
            _ if inner.is_none() || fields[*id].is_size && fields[*id].decimals().is_some() => {
                continue;
            }
            _ if !is_number(id) => add(inner, &[*id], Form::Words),
            Some(Node::Field(next)) if is_number(next) => add(inner, &[*id, *next], Form::Pairs),
            None if outer.is_some() => add(outer, &[*id], Form::Table),
            _ => {}
        }
        if is_number(id) {
            add(inner, &[*id], Form::Numbers);
        }
    }
    for node in nodes {
        match node {
            Node::Loop(it) => candidates(&it.body, &[loops, &[it.id]].concat(), fields, all),
            Node::Choice(arms) => {
                arms.iter().for_each(|(_, it)| candidates(it, loops, fields, all))
            }
            _ => {}
        }
    }
}

pub fn learn(
    layout: &[Node],
    fields: &[Field],
    sheets: &[Sheet<'_>],
    stated: &Stated,
) -> Vec<Column> {
    let mut all = Vec::new();
    candidates(layout, &[], fields, &mut all);
    for column in &mut all {
        let of = |sheet| column.series(sheet).into_iter().map(|(_, series)| series);
        let seen: Vec<Series> =
            sheets.iter().flat_map(of).filter(|it| !it.values.is_empty()).collect();
        let mut laws = column.likely(&seen, fields, stated);
        laws.retain(|law| seen.iter().all(|series| law.holds(series)));
        column.laws = laws;
    }
    all.retain(|column| !column.laws.is_empty());
    all
}

impl Column {
    /// The laws that would be believed if they held. One that is common in problems is believed
    /// unless the statement never speaks of it; a rare one needs the statement, or much evidence.
    fn likely(&self, seen: &[Series], fields: &[Field], stated: &Stated) -> Vec<Law> {
        let Some(first) = seen.iter().max_by_key(|series| series.values.len()) else {
            return vec![];
        };
        let steps: usize = seen.iter().map(|series| series.values.len() - 1).sum();
        let (common, field) = (|topic| !stated.rules_out(topic), &fields[self.fields[0]]);
        let values: BTreeSet<i128> = seen.iter().flat_map(|it| &it.values).copied().collect();
        let mut laws = Vec::new();
        let mut add =
            |is_likely: bool, more: &[Law]| laws.extend(more.iter().filter(|_| is_likely));
        let is_ordered = values.len() > 1 && steps > if common(Topic::Sorted) { 1 } else { 12 };
        let are_distinct = steps > 0 && common(Topic::Distinct);
        let sizes = || (0..first.scope.len().min(6)).map(|slot| Term::Plus(slot, 0));
        let is_square = seen.iter().any(|series| series.rows > 2);
        match self.form {
            Form::Numbers => {
                add(are_distinct, &[Law::Distinct]);
                add(is_ordered, &[Law::Rising, Law::Falling]);
                add(stated.speaks_of(Topic::Neighbours), &[Law::NeighboursDiffer]);
                let fixed = Term::Fixed(first.values.iter().sum());
                let totals = sizes().chain((seen.len() > 2).then_some(fixed)).map(Law::Total);
                add(steps > 1 && common(Topic::Total), &totals.collect::<Vec<_>>());
                let ends = [
                    Law::Starts(first.values[0]),
                    Law::Ends(Term::Fixed(first.values[first.values.len() - 1])),
                ];
                add(seen.len() > 3 && values.len() > 3, &ends);
                let ends: Vec<Law> = sizes().map(Law::Ends).collect();
                add(seen.len() > 1 && seen.iter().all(|it| Law::Rising.holds(it)), &ends);
            }
            Form::Pairs => {
                if let Some(slot) = field.index_into.filter(|slot| *slot < first.scope.len()) {
                    add(common(Topic::Graph), &[Law::Connected(Term::Plus(slot, 0)), Law::Forest]);
                }
                add(are_distinct, &[Law::PairsDistinct]);
                add(are_distinct && steps > 5, &[Law::Distinct]);
                add(is_ordered && steps > 5, &[Law::Rising]);
            }
            Form::Zipped => add(steps > 6 && common(Topic::Relation), &[Law::PairsRise]),
            Form::Table => {
                add(are_distinct, &[Law::Distinct]);
                add(
                    is_square && self.fields.len() == 1,
                    &[Law::Symmetric, Law::Diagonal(first.values[0])],
                );
            }
            Form::Words => add(are_distinct, &[Law::Distinct]),
            Form::Letters => {
                let is_grid = self.through.is_some();
                let is_mark = |letter: &&i128| {
                    values.len() <= 8
                        || u8::try_from(**letter).is_ok_and(|it| it.is_ascii_punctuation())
                };
                for &letter in values.iter().filter(is_mark) {
                    let times = first.values.iter().filter(|it| **it == letter).count();
                    let is_rare = steps > 8 && times <= 2 && 4 * times < first.values.len();
                    add(is_rare && (is_grid || seen.len() > 1), &[Law::Has(letter, times)]);
                    add(stated.speaks_of(Topic::Presence), &[Law::Includes(letter)]);
                }
                if is_grid {
                    add(is_square, &[Law::Symmetric, Law::Diagonal(first.values[0])]);
                    add(is_square, &[Law::Border(first.values[0])]);
                } else {
                    add(
                        are_distinct && (steps > 3 || stated.speaks_of(Topic::Distinct)),
                        &[Law::Distinct],
                    );
                    add(is_ordered && steps > 8, &[Law::Rising]);
                    for [open, close] in [[b'(', b')'], [b'[', b']']].map(|it| it.map(i128::from)) {
                        add(values.contains(&open), &[Law::Balanced(open, close)]);
                    }
                }
            }
        }
        laws
    }

    /// Its values in each place where it occurs, with the cells that they come from.
    fn series(&self, sheet: &Sheet<'_>) -> Vec<(Vec<usize>, Series)> {
        let is_own = |at: &usize| matches!(sheet.cells[*at].role, Role::Field(id) if self.fields.contains(&id));
        let of = |mut cells: Vec<usize>, rows: usize, scope: &[usize]| {
            if self.form == Form::Zipped {
                let (first, second) = cells.split_at(cells.len() / 2);
                cells = first.iter().zip(second).flat_map(|(a, b)| [*a, *b]).collect();
            }
            let texts = cells.iter().map(|&at| &*sheet.cells[at].text);
            let values = match self.form {
                Form::Letters => texts.flat_map(str::chars).map(|c| u32::from(c).into()).collect(),
                Form::Words => {
                    let hash =
                        |all: i128, byte| all.wrapping_mul(257).wrapping_add(i128::from(byte));
                    texts.map(|text| text.bytes().fold(0, hash)).collect()
                }
                _ => sheet.numbers(&cells),
            };
            (cells, Series { values, rows, scope: sheet.numbers(scope) })
        };
        let Some(through) = self.through else {
            return (0..sheet.cells.len()).filter(is_own).map(|at| of(vec![at], 1, &[])).collect();
        };
        let runs = sheet.runs.iter().filter(|run| run.id == through);
        if self.fields.len() == 2 && self.form != Form::Pairs {
            let rounds = runs.flat_map(|run| run.rounds.iter().cloned());
            return rounds.map(|round| of(round.filter(is_own).collect(), 2, &[])).collect();
        }
        runs.map(|run| of(run.cells().filter(is_own).collect(), run.rounds.len(), &run.scope))
            .collect()
    }

    pub fn holds(&self, sheet: &Sheet<'_>) -> bool {
        let kept = |it: &Series| it.values.is_empty() || self.laws.iter().all(|law| law.holds(it));
        self.series(sheet).iter().all(|(_, series)| kept(series))
    }

    /// Changes the texts of cells towards keeping its laws. An empty text is to be drawn again.
    pub fn impose(&self, sheet: &mut Sheet<'_>, fields: &[Field], rng: &mut Rng) {
        let mut limits = vec![(0, 0); sheet.cells.len()];
        sheet.each(|id, at, _, scope| limits[at] = fields[id].limits(scope));
        for (cells, mut series) in self.series(sheet) {
            let before = series.values.clone();
            let spelling = &fields[self.fields[0]].spelling;
            let alphabet = spelling.alphabet(1, 3);
            let letter = |at: Option<&char>| at.map_or(0, |c| i128::from(u32::from(*c)));
            let limits = |at: usize| match self.form {
                Form::Letters => (letter(alphabet.first()), letter(alphabet.last())),
                _ => limits[cells[at]],
            };
            for law in self.laws.iter().filter(|_| self.form != Form::Words) {
                if !law.holds(&series) {
                    law.impose(&mut series, &limits, rng);
                }
            }
            let (mut values, mut taken) = (series.values.iter().zip(before), BTreeSet::new());
            for &at in &cells {
                let cell = &mut sheet.cells[at];
                if self.form == Form::Letters {
                    let own = values.by_ref().take(cell.number as usize);
                    cell.text = own.filter_map(|(it, _)| char::from_u32(*it as u32)).collect();
                } else if let (Some((&now, was)), Role::Field(id)) = (values.next(), cell.role) {
                    if self.form == Form::Words && !taken.insert(now) {
                        cell.text = "".into();
                    } else if now != was {
                        (cell.number, cell.text) =
                            (now, fields[id].spelling.write(now, 0, rng).into());
                    }
                }
            }
        }
    }
}
