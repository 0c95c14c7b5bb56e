//! Compares a linear or mixed-integer model with a reference model of the same problem.
//!
//! `matching` finds which variables may stand for which, by `pairing` the models' graphs. Under each
//! matching, `frame` puts both models in the same variables and `trial` asks the `solver` for a plan
//! on which they differ, which `exact` then checks.

mod breach;
mod exact;
mod frame;
mod graph;
mod linearise;
mod lp;
mod matching;
mod pairing;
mod project;
mod roles;
mod solver;
mod symmetry;
#[cfg(test)]
mod tests;
mod trial;
mod words;

use self::frame::Frame;
use self::linearise::linearise;
use self::lp::Lp;
use self::matching::{Matching, are_namesakes, matchings};
use self::roles::{Roles, indicators, is_split};
use self::solver::{Decided, Solved, Solver};
use self::trial::{Halt, Trial};
use super::form::Model;
use crate::base::text::count;
use crate::base::{Audit, Plan};

/// How many matchings are tried before a model is wrong.
const MOST_TRIALS: usize = 6;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The reference takes on the candidate's choice of integer or continuous.
    pub free_integrality: bool,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub audit: Audit,
    pub findings: Vec<String>,
    /// The reference's objective is the candidate's times the first, plus the second.
    pub scale: Option<(f64, f64)>,
    /// The whole plan behind the first finding.
    pub plan: Option<Box<Plan>>,
}

impl Comparison {
    fn new(audit: Audit, findings: Vec<String>) -> Self {
        Self { audit, findings, scale: None, plan: None }
    }

    fn unchecked(why: impl std::fmt::Display) -> Self {
        Self::new(Audit::Inconclusive, vec![format!("the model is unchecked: {why}")])
    }

    fn passes(&self) -> bool {
        matches!(self.audit, Audit::Exact | Audit::OneSided | Audit::Restricts)
    }
}

/// The best value of a model, or why it has none. `relaxed` makes every variable continuous.
pub fn optimum(model: &Model, relaxed: bool) -> Result<f64, String> {
    let (solver, mut model) = (Solver::new(), model.clone());
    model.variables.iter_mut().for_each(|variable| variable.integer &= !relaxed);
    let lp = linearise(&model, &solver).map_err(|why| why.to_string())?;
    match solver.minimise(&lp.system, &lp.cost).map_err(|why| why.to_string())? {
        Solved::At(values) => Ok(lp.sense * exact::value(&lp.cost, &values) + 0.0),
        Solved::Infeasible => Err("it is infeasible".to_owned()),
        Solved::Unbounded => Err("it is unbounded".to_owned()),
    }
}

pub fn compare(reference: &Model, candidate: &Model, options: Options) -> Comparison {
    let solver = &Solver::new();
    let (ours, theirs) = match [reference, candidate].map(|model| linearise(model, solver)) {
        [Ok(ours), Ok(theirs)] => (ours, theirs),
        [Err(why), _] => return Comparison::unchecked(format!("as for the reference, {why}")),
        [_, Err(why)] => return Comparison::unchecked(why),
    };
    let audit = Auditor { models: [&ours, &theirs], roles: Roles::of(&ours), options, solver };
    let found = audit.under_all().unwrap_or_else(Comparison::unchecked);
    audit.hollow(&found).unwrap_or(found)
}

struct Auditor<'a> {
    /// The reference and the candidate.
    models: [&'a Lp; 2],
    roles: Roles,
    options: Options,
    solver: &'a Solver,
}

impl Auditor<'_> {
    /// The report on a candidate that is too small to hold the problem.
    fn hollow(&self, found: &Comparison) -> Option<Comparison> {
        let (theirs, decisions) = (self.models[1], self.roles.decisions);
        let (live, ties) =
            (theirs.live().len(), theirs.system.rows.iter().filter(|r| r.ties()).count());
        let is_hollow = match found.passes() {
            true => ties == 0 && 2 * live < decisions,
            false if found.audit == Audit::Wrong && theirs.width() >= decisions => false,
            false => {
                4 * live <= decisions
                    || ties <= 1 && 2 * live <= decisions
                    || ties == 0 && live < decisions
            }
        };
        let (has, needs) = (count(live, "variable"), count(decisions, "decision"));
        let finding = format!("the model uses {has}, and does not hold the reference's {needs}");
        is_hollow.then(|| Comparison::new(Audit::NoModel, vec![finding]))
    }

    /// A pass under any plausible matching, or else the result under the likeliest.
    fn under_all(&self) -> Decided<Comparison> {
        let all = matchings(self.models, self.options, self.solver)?;
        let least = all.first().map_or(0, |best| best.misfit);
        let plausible = all.iter().filter(|it| it.is_listed || it.misfit <= least + 2);
        let mut kept: Option<Comparison> = None;
        for matching in plausible.take(MOST_TRIALS) {
            let found = self.under(matching);
            let is_in_doubt = found.is_err() && matching.misfit == least;
            let found = found.unwrap_or_else(Comparison::unchecked);
            if found.passes() {
                return Ok(found);
            } else if kept.is_none() || is_in_doubt {
                kept = Some(found);
            }
        }
        Ok(kept.unwrap_or_else(|| Comparison::unchecked("it has no variables to match")))
    }

    /// First with every matched variable as a decision, then with the doubtful ones as helpers.
    fn under(&self, matching: &Matching) -> Decided<Comparison> {
        let frame = Frame::new(self.models, &matching.links, &[], self.options);
        let strict = Trial { frame: &frame, solver: self.solver }.run();
        if strict.is_ok() {
            return self.concluded(&frame, strict, matching, &[]);
        }
        let doubtful = self.roles.doubtful(&frame, matching);
        let excused = indicators(&frame, self.solver)?;
        let loose = [&doubtful[..], &excused].concat();
        let stands_without = |variables: &[usize]| match &strict {
            Err(Halt::Defect(finding)) => finding.variables.iter().all(|v| !variables.contains(v)),
            _ => variables.is_empty(),
        };
        if stands_without(&loose) {
            return self.concluded(&frame, strict, matching, &[]);
        }
        let loosened = Frame::new(self.models, &matching.links, &loose, self.options);
        match ((Trial { frame: &loosened, solver: self.solver }).run(), &strict) {
            (Err(Halt::Defect(_)), Err(Halt::Defect(_))) if stands_without(&doubtful) => {
                self.concluded(&frame, strict, matching, &[])
            }
            (lenient, _) => self.concluded(&loosened, lenient, matching, &excused),
        }
    }

    /// A pass needs a variable for each decision, and a defect needs a matching that is sure.
    fn concluded(
        &self,
        frame: &Frame,
        outcome: Result<Comparison, Halt>,
        matching: &Matching,
        excused: &[usize],
    ) -> Decided<Comparison> {
        let is_sure = matching.is_sure && !frame.links.is_empty();
        match outcome {
            Ok(mut passed) if !frame.links.is_empty() => {
                match self.roles.lacking(frame, excused, self.solver)? {
                    Some(v) => Ok(Comparison::unchecked(format!(
                        "none of its variables was recognised as the reference's `{}`",
                        words::name(frame, v)
                    ))),
                    None => {
                        passed.findings.extend(self.crossed_names(frame));
                        Ok(passed)
                    }
                }
            }
            Err(Halt::Undecided(why)) if is_sure => Err(why),
            Err(Halt::Defect(finding))
                if is_sure && !is_split(&frame.reference) && !is_split(&frame.candidate) =>
            {
                let mut failed = Trial { frame, solver: self.solver }.failed(finding);
                let lacking = self.roles.lacking(frame, excused, self.solver).ok().flatten();
                let lacking = lacking.filter(|&v| matching.links.iter().all(|l| l.reference != v));
                failed.findings.extend(lacking.map(|v| {
                    format!("none of its variables stands for `{}`", words::name(frame, v))
                }));
                Ok(failed)
            }
            _ => Ok(Comparison::unchecked(
                "its variables could not be matched with the reference's, so it may be another formulation",
            )),
        }
    }

    /// A remark on a model that has the reference's names, but is right only with others.
    fn crossed_names(&self, frame: &Frame) -> Option<String> {
        let [ours, theirs] = self.models;
        let is_known = |link: &matching::Link| ours.names.contains(&theirs.name(link.candidate));
        let crossed = frame.links.iter().find(|link| !are_namesakes(self.models, link))?;
        let (used, meant) = (theirs.name(crossed.candidate), ours.name(crossed.reference));
        let remark = format!("the model's `{used}` is read as the reference's `{meant}`");
        frame.links.iter().all(is_known).then_some(remark)
    }
}
