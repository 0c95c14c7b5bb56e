//! Looks for a plan that one system accepts and another refuses.

use super::frame::Side;
use super::lp::{Row, Stated, Sum, System};
use super::project::Projection;
use super::solver::{Decided, Solver, Undecided, margin};
use crate::task::model::form::distinct;

/// How many settings of one group of helper variables are tried.
const MOST_SETTINGS: usize = 150;

/// A plan, and why it is refused.
pub struct Breach {
    pub values: Vec<f64>,
    /// Rows that no setting of the helpers meets at once. Mostly one, without helpers.
    pub rows: Vec<Row>,
    /// Sums that are above 0, and must stay so if the plan is rounded.
    pub excesses: Vec<Sum>,
}

/// A search for a plan that breaks rows, and that breaks them plainly where it can.
#[derive(Clone)]
pub struct Hunt<'a> {
    solver: &'a Solver,
    system: System,
    /// A variable from 0, for breaking them by the margin, to 1.
    depth: usize,
}

impl<'a> Hunt<'a> {
    pub fn within(system: &System, solver: &'a Solver) -> Self {
        let mut system = system.clone();
        let depth = system.add_variable((0.0, 1.0), false);
        Self { solver, system, depth }
    }

    /// At most 0 where `half <= 0` is broken.
    fn broken(&self, half: &Sum) -> Sum {
        let plainly = half.unit().max(half.constant.abs() / 8.0);
        Sum::new([(self.depth, plainly)], margin(half)).plus(-1.0, half)
    }

    pub fn break_all(&mut self, halves: &[Sum]) {
        let rows: Vec<Row> = halves.iter().map(|h| Row::at_most_zero(self.broken(h))).collect();
        self.system.rows.extend(rows);
    }

    pub fn break_any(&mut self, halves: &[Sum]) -> Decided<()> {
        if halves.len() == 1 {
            self.break_all(halves);
            return Ok(());
        }
        let is_switch = |half: &Sum| half.terms.len() == 1 && self.system.integer[half.terms[0].0];
        let broken = |half: &Sum| match is_switch(half) {
            true => vec![half.times(-1.0).shifted(margin(half))],
            false => vec![self.broken(half)],
        };
        let alternatives: Vec<_> = halves.iter().map(broken).collect();
        self.solver.require_any(&mut self.system, &alternatives)
    }

    pub fn find(&self) -> Decided<Option<Vec<f64>>> {
        let found = self.solver.find(&self.system, &Sum::of(self.depth).times(-1.0))?;
        Ok(found.map(|values| values[..self.depth].to_vec()))
    }
}

/// The first that is found. A question without an answer counts only if no other has one.
pub fn first<T>(answers: impl IntoIterator<Item = Decided<Option<T>>>) -> Decided<Option<T>> {
    let mut outcome = Ok(None);
    for answer in answers {
        match answer {
            Ok(None) => {}
            Ok(Some(_)) => return answer,
            Err(_) => outcome = outcome.and(answer),
        }
    }
    outcome
}

/// A plan of `inner` that breaks all these halves, of which the first is one of `row`.
pub fn breaking(
    inner: &System,
    row: &Row,
    halves: Vec<Sum>,
    solver: &Solver,
) -> Decided<Option<Breach>> {
    solver.check_time()?;
    let mut hunt = Hunt::within(inner, solver);
    hunt.break_all(&halves);
    Ok(hunt.find()?.map(|values| Breach { values, rows: vec![row.clone()], excesses: halves }))
}

/// A plan of `inner` for which no setting of the helpers of `outer` meets these rows.
pub fn breach(
    inner: &System,
    rows: &[Row],
    outer: &Side,
    solver: &Solver,
) -> Decided<Option<Breach>> {
    let stated = Stated::by(inner);
    let hinted = |group: &[Row]| {
        let has_hints = helpers(group, outer).iter().all(|&v| outer.hints[v].is_some());
        has_hints.then(|| doubts(group, &stated, |v| outer.hints[v].clone()))
    };
    let open = groups(rows, outer).into_iter().filter(|g| hinted(g).is_none_or(|d| !d.is_empty()));
    let open: Vec<Vec<Row>> = open.collect();
    first(open.iter().map(|group| {
        let mut projection = Projection::of(&inner.integer, group, &Sum::default());
        let undefined = projection.substitute(helpers(group, outer));
        projection.eliminate(&undefined);
        let (short, _) = projection.finish();
        if !helpers(&short, outer).is_empty() {
            let found = among_settings(inner, &short, hinted(group), outer, solver)?;
            return Ok(found.map(|values| {
                let rows = fewest(group, |rows| setting(rows, outer, &values, solver) == Ok(None));
                Breach { values, rows, excesses: Vec::new() }
            }));
        }
        let doubts = stated.doubts(&short).into_iter();
        first(doubts.map(|(row, half)| breaking(inner, row, vec![half], solver)))
    }))
}

fn helpers(rows: &[Row], side: &Side) -> Vec<usize> {
    distinct(rows.iter().flat_map(|row| row.sum.variables()).filter(|&v| side.helper[v]))
}

/// What is not plainly true of these rows under one setting of their helpers.
fn doubts(rows: &[Row], stated: &Stated, setting: impl Fn(usize) -> Option<Sum>) -> Vec<Sum> {
    let rows: Vec<Row> = rows.iter().map(|row| row.substituted(&setting)).collect();
    stated.doubts(&rows).into_iter().map(|(_, half)| half).collect()
}

/// The rows in groups that share no helper, the small ones first.
fn groups(rows: &[Row], side: &Side) -> Vec<Vec<Row>> {
    let mut groups: Vec<Vec<Row>> = Vec::new();
    let mut group_of: Vec<Option<usize>> = vec![None; side.helper.len()];
    for row in rows {
        let own = row.sum.variables().filter(|&v| side.helper[v]);
        let mut group = vec![row.clone()];
        for joined in distinct(own.filter_map(|v| group_of[v])) {
            group.splice(..0, std::mem::take(&mut groups[joined]));
        }
        helpers(&group, side).into_iter().for_each(|v| group_of[v] = Some(groups.len()));
        groups.push(group);
    }
    groups.retain(|group| !group.is_empty());
    groups.sort_by_key(Vec::len);
    groups
}

/// Values of the helpers of `side` with which the plan meets these rows.
pub fn setting(
    rows: &[Row],
    side: &Side,
    plan: &[f64],
    solver: &Solver,
) -> Decided<Option<Vec<f64>>> {
    let fixed = |v: usize| (!side.helper[v]).then(|| Sum::number(plan[v]));
    let rows = rows.iter().map(|row| row.substituted(fixed)).collect();
    solver.find(&System { integer: side.system.integer.clone(), rows }, &Sum::default())
}

/// Each plan that some setting fits rules out all that this setting fits, until none is left.
fn among_settings(
    inner: &System,
    group: &[Row],
    hinted: Option<Vec<Sum>>,
    outer: &Side,
    solver: &Solver,
) -> Decided<Option<Vec<f64>>> {
    let (stated, mut tried) = (Stated::by(inner), 0);
    let mut untried = Hunt::within(inner, solver);
    // Only a plan that the hinted setting does not fit can be refused.
    let leads = hinted.map_or(vec![None], |doubts| doubts.into_iter().map(Some).collect());
    for lead in leads {
        loop {
            let mut hunt = untried.clone();
            hunt.break_all(lead.as_slice());
            let Some(values) = hunt.find()? else { break };
            let Some(found) = setting(group, outer, &values, solver)? else {
                return Ok(Some(values));
            };
            tried += 1;
            if tried > MOST_SETTINGS {
                return Err(Undecided::Helpers);
            }
            let known = |v: usize| outer.helper[v].then(|| Sum::number(found[v]));
            untried.break_any(&doubts(group, &stated, known))?;
        }
    }
    Ok(None)
}

/// Some of the rows that still refuse, of which none can be spared.
fn fewest(rows: &[Row], refuse: impl Fn(&[Row]) -> bool) -> Vec<Row> {
    let mut rows = rows.to_vec();
    for at in (0..rows.len().min(500)).rev() {
        let row = rows.remove(at);
        if !refuse(&rows) {
            rows.insert(at, row);
        }
    }
    rows
}

/// A plan in which `variable` is not a whole number.
pub fn fractional(system: &System, variable: usize, solver: &Solver) -> Decided<Option<Vec<f64>>> {
    let mut system = system.clone();
    let below = system.add_variable((f64::NEG_INFINITY, f64::INFINITY), true);
    let distance = system.add_variable((1e-4, 0.5), false);
    let fraction = Sum::of(variable).plus(-1.0, &Sum::of(below));
    for gap in [fraction.clone(), fraction.times(-1.0).shifted(1.0)] {
        system.rows.push(Row::at_most_zero(Sum::of(distance).plus(-1.0, &gap)));
    }
    solver.find(&system, &Sum::of(distance).times(-1.0))
}

/// Whether any two plans that differ only in `free` variables agree on `sum`.
pub fn is_determined(system: &System, free: &[usize], sum: &Sum, solver: &Solver) -> Decided<bool> {
    let width = system.integer.len();
    let twin = |v: usize| free.contains(&v).then(|| Sum::of(width + v));
    let mut both = System { integer: system.integer.repeat(2), rows: system.rows.clone() };
    let touched = system.rows.iter().filter(|row| row.sum.variables().any(|v| free.contains(&v)));
    both.rows.extend(touched.map(|row| row.substituted(twin)));
    let mut hunt = Hunt::within(&both, solver);
    hunt.break_all(&[sum.plus(-1.0, &sum.substituted(twin))]);
    Ok(hunt.find()?.is_none())
}
