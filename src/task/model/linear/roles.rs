//! Tells the reference's decisions from the variables that only help to state them.

use super::breach::is_determined;
use super::frame::{Frame, Side};
use super::lp::{Lp, Row, Stated, Sum, same};
use super::matching::{Matching, are_namesakes};
use super::project::{without_slack, without_totals};
use super::solver::{Decided, Solver};
use crate::task::model::form::distinct;

pub struct Roles {
    /// The switch of a big-M row, or a counter of order or load that such rows drive.
    is_auxiliary: Vec<bool>,
    /// A cost that the objective presses against its rows, as for a maximum or an absolute value.
    is_envelope: Vec<bool>,
    /// How many variables are neither, nor slack, nor totals.
    pub decisions: usize,
}

impl Roles {
    pub fn of(reference: &Lp) -> Self {
        let lp = without_slack(reference);
        let short = without_totals(&lp);
        let (ties, binaries) = (lp.system.ties(), lp.system.binaries());
        let is_priced =
            |v: usize| lp.cost.coefficient(v) != 0.0 || short.cost.coefficient(v) != 0.0;
        let kinds = |row: &Row| -> (Vec<usize>, Vec<usize>) {
            row.sum.variables().partition(|&v| binaries[v])
        };
        let is_switch = |v: usize| {
            ties[v].iter().any(|row| !row.equal && kinds(row).0.len() == 1)
                && !ties[v].iter().any(|row| row.equal && row.sum.terms.len() > 2)
        };
        let is_counter = |v: usize| {
            let mut rows = ties[v].iter().map(|row| kinds(row));
            rows.clone().all(|(_, others)| others.len() <= 2 && !others.into_iter().any(is_priced))
                && rows.any(|(steps, others)| others.len() == 2 && steps.into_iter().any(is_priced))
        };
        let is_auxiliary =
            |v: usize| !is_priced(v) && if binaries[v] { is_switch(v) } else { is_counter(v) };
        let is_pressed = |v: usize| {
            let against = |row: &&Row| row.sum.coefficient(v) * lp.cost.coefficient(v) < 0.0;
            !binaries[v] && !ties[v].is_empty() && ties[v].iter().all(|r| !r.equal && against(r))
        };
        let is_pressed: Vec<bool> = (0..lp.width()).map(is_pressed).collect();
        let is_alone = |row: &&Row| row.sum.variables().filter(|&v| is_pressed[v]).count() == 1;
        let is_envelope = (0..lp.width()).map(|v| is_pressed[v] && ties[v].iter().all(is_alone));
        let is_auxiliary = (0..lp.width()).map(is_auxiliary).collect();
        let mut roles = Self { is_auxiliary, is_envelope: is_envelope.collect(), decisions: 0 };
        let live = short.live().into_iter();
        roles.decisions = live.filter(|&v| !roles.is_auxiliary[v]).count();
        roles
    }

    /// The matched variables that may as well be helpers, which each model may set in its own way.
    pub fn doubtful(&self, frame: &Frame, matching: &Matching) -> Vec<usize> {
        let (ours, theirs) = (&frame.reference, &frame.candidate);
        let (ties, stated) = (ours.system.ties(), Stated::by(&theirs.system));
        let doubtful = frame.links.iter().filter(|link| {
            let v = link.reference;
            let is_kept = |row: &&Row| row.halves().any(|half| stated.has(&half));
            let is_plain = matching.is_listed || are_namesakes([ours.lp, theirs.lp], link);
            match ours.cost.coefficient(v) == 0.0 {
                true => self.is_auxiliary[v] || !is_plain && !ties[v].iter().any(is_kept),
                false => self.is_envelope[v] && !matching.is_listed && !ties[v].iter().all(is_kept),
            }
        });
        doubtful.map(|link| link.reference).collect()
    }

    /// A decision of the reference for which the candidate has no variable.
    pub fn lacking(
        &self,
        frame: &Frame,
        excused: &[usize],
        solver: &Solver,
    ) -> Decided<Option<usize>> {
        let (unmatched, whole) = (frame.unmatched(), frame.reference.whole());
        let helpers: Vec<_> =
            (0..whole.integer.len()).filter(|&v| frame.reference.helper[v]).collect();
        for v in unmatched {
            let is_helper = self.is_auxiliary[v] || self.is_envelope[v] || excused.contains(&v);
            if !is_helper && !is_determined(&whole, &helpers, &frame.reference.own[v], solver)? {
                return Ok(Some(v));
            }
        }
        Ok(None)
    }
}

/// Variables of the objective that one model ties to the plan from both sides, where the other
/// leaves one side to the objective.
pub fn indicators(frame: &Frame, solver: &Solver) -> Decided<Vec<usize>> {
    let mut found = Vec::new();
    let (ours, theirs) = (&frame.reference, &frame.candidate);
    for (tight, other) in [(ours, theirs), (theirs, ours)] {
        let doubts = Stated::by(&other.system).doubts(&tight.system.rows);
        let (ties, binaries) = (other.system.ties(), other.system.binaries());
        let held = doubts.iter().filter(|(row, _)| row.ties()).filter_map(|(_, half)| {
            let mut held = half.terms.iter().filter(|&&(v, c)| c * tight.cost.coefficient(v) > 0.0);
            let only = held.next().filter(|_| held.next().is_none())?.0;
            // A ratio of two amounts is a rule of the problem, not the definition of either.
            (binaries[only] || half.terms.len() > 2).then_some(only)
        });
        let held = distinct(held.filter(|&v| !tight.helper[v] && ties[v].iter().all(|r| !r.equal)));
        // Their own rows must determine them, and not the luck that few plans are feasible.
        let mut own = tight.system.clone();
        own.rows.retain(|row| !row.ties() || row.sum.variables().any(|v| held.contains(&v)));
        if held.is_empty() || !is_determined(&own, &held, &tight.cost, solver)? {
            continue;
        }
        // Rows that leave one a single value, whatever the plan, forbid something and define nothing.
        let all = Vec::from_iter(0..own.integer.len());
        for v in held {
            if !is_determined(&own, &all, &Sum::of(v), solver)? {
                found.push(v);
            }
        }
    }
    Ok(found)
}

/// Whether a variable without a partner could share a decision with one that has a partner, as the
/// two parts of a free variable do. Plans cannot then be compared variable by variable.
pub fn is_split(side: &Side) -> bool {
    let ties = side.system.ties();
    let price = |v: usize| side.cost.coefficient(v).abs();
    (0..ties.len()).filter(|&v| side.helper[v] && price(v) > 0.0).any(|v| {
        let mut others = ties[v].iter().flat_map(|row| row.sum.variables());
        others.any(|other| {
            let is_alike =
                |row: &&&Row| same(row.sum.coefficient(other).abs(), row.sum.coefficient(v).abs());
            let alike = ties[v].iter().filter(is_alike).count();
            !side.helper[other] && same(price(other), price(v)) && 2 * alike >= ties[v].len()
        })
    })
}
