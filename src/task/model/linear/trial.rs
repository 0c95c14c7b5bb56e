//! Compares the models under one matching: their plans, their values, and what is an integer.

use super::breach::{Breach, breach, breaking, first, fractional};
use super::exact::{Reply, exceeds, reply, roundings, value};
use super::frame::{Frame, Side};
use super::lp::{Row, Stated, Sum, System};
use super::solver::{Decided, Solver, Undecided, margin};
use super::symmetry::{ENOUGH_PLANS, Refusal, Symmetries};
use super::{Comparison, words};
use crate::base::{Acceptor, Audit, Plan};

/// Something to say of the candidate, with the plan that shows it.
pub struct Finding {
    text: String,
    plan: Box<Plan>,
    /// The common variables on which it rests.
    pub variables: Vec<usize>,
}

/// What ends a trial early.
pub enum Halt {
    Defect(Finding),
    Undecided(Undecided),
}

impl From<Undecided> for Halt {
    fn from(why: Undecided) -> Self {
        Self::Undecided(why)
    }
}

pub struct Trial<'a> {
    pub frame: &'a Frame<'a>,
    pub solver: &'a Solver,
}

impl Trial<'_> {
    /// The result for a model without a defect. One check that is undecided stops no other.
    pub fn run(&self) -> Result<Comparison, Halt> {
        let mut doubt = None;
        let mut passed = Comparison::new(Audit::Exact, Vec::new());
        let mut plans = self.frame.reference.system.clone();
        for check in 0..4 {
            let outcome = match check {
                0 => self.accepts_no_more(),
                1 => self.accepts_no_fewer(&mut plans, &mut passed),
                2 => self.values_agree(&plans, &mut passed),
                _ => self.integers_agree(),
            };
            match outcome {
                Err(Halt::Undecided(why)) => doubt = doubt.or(Some(why)),
                other => other?,
            }
        }
        doubt.map_or(Ok(passed), |why| Err(why.into()))
    }

    pub fn failed(&self, finding: Finding) -> Comparison {
        let scale = Some(self.scale(self.frame.factor(), 0.0));
        Comparison {
            scale,
            plan: Some(finding.plan),
            ..Comparison::new(Audit::Wrong, vec![finding.text])
        }
    }

    /// From that between the costs to that between the objectives.
    fn scale(&self, factor: f64, offset: f64) -> (f64, f64) {
        let (ours, theirs) = (self.frame.reference.lp.sense, self.frame.candidate.lp.sense);
        (ours * theirs * factor, ours * offset + 0.0)
    }

    fn accepts_no_more(&self) -> Result<(), Halt> {
        let Frame { reference, candidate, .. } = self.frame;
        let found = breach(&candidate.system, &reference.system.rows, reference, self.solver)?;
        let Some(found) = found else { return Ok(()) };
        Err(self.defect(&found, Acceptor::Candidate, |plan, rows| {
            format!("the model accepts {plan}, which breaks {rows}")
        }))
    }

    /// Rows that only break symmetry are added to the reference's `plans`.
    fn accepts_no_fewer(&self, plans: &mut System, passed: &mut Comparison) -> Result<(), Halt> {
        let candidate = &self.frame.candidate;
        let (helped, plain): (Vec<Row>, Vec<Row>) =
            candidate.system.rows.iter().cloned().partition(|row| candidate.has_helper(&row.sum));
        // A row of the reference with one coefficient changed was not added to break symmetry.
        let dropped = Stated::by(&candidate.system).doubts(&self.frame.reference.system.rows);
        let is_miscopied = |half: &Sum| {
            dropped.iter().filter(|(_, ours)| ours.terms.len() > 2).any(|(_, ours)| {
                let mut ratios = ours.terms[..2].iter().map(|&(v, c)| half.coefficient(v) / c);
                ratios.any(|ratio| ratio > 0.0 && half.plus(-ratio, ours).terms.len() == 1)
            })
        };
        let (mut added, mut example, mut doubt) = (Vec::new(), None, None);
        for (row, half) in Stated::by(plans).doubts(&plain) {
            match breaking(plans, row, vec![half.clone()], self.solver) {
                Ok(None) => continue,
                Ok(Some(found)) if is_miscopied(&half) => return Err(self.lost(&found)),
                Ok(found) => example = example.or(found),
                Err(why) => doubt = Some(why),
            }
            added.push((row, half));
        }
        if let Some(example) = example {
            let proved = match Symmetries::of(self.frame, self.solver)?.judge(&added)? {
                Refusal::Loses(lost) => return Err(self.lost(&lost)),
                Refusal::Mirrored { proved } => proved,
            };
            let which = match proved {
                true => "every plan that it refuses".to_owned(),
                false => format!("each of {ENOUGH_PLANS} refused plans that were tried"),
            };
            let finding = self.shown(&example, Acceptor::Reference, |plan, rows| {
                format!(
                    "the model breaks symmetry: it refuses {plan}, by its {rows}, but accepts a \
                     mirror image of {which}"
                )
            })?;
            (passed.audit, passed.plan) = (Audit::Restricts, Some(finding.plan));
            passed.findings.push(finding.text);
            plans.rows.extend(added.into_iter().map(|(_, half)| Row::at_most_zero(half)));
        }
        match breach(plans, &helped, candidate, self.solver)? {
            Some(found) if Symmetries::of(self.frame, self.solver)?.is_lost(&found.values)? => {
                Err(self.lost(&found))
            }
            Some(_) => Err(Undecided::Symmetry.into()),
            None => doubt.map_or(Ok(()), |why| Err(why.into())),
        }
    }

    fn lost(&self, found: &Breach) -> Halt {
        let cost = &self.frame.candidate.cost;
        let bounds_cost = |row: &Row| {
            let ratio = row.sum.largest() / cost.largest();
            row.ties() && [ratio, -ratio].iter().any(|&r| row.sum.plus(r, cost).terms.is_empty())
        };
        let why =
            if found.rows.iter().all(bounds_cost) { ", a bound on its own objective" } else { "" };
        self.defect(found, Acceptor::Reference, |plan, rows| {
            format!("the model refuses {plan}, which the reference accepts, by its {rows}{why}")
        })
    }

    /// Objectives that differ by a multiple of an equation suggest a factor where there is none.
    fn values_agree(&self, plans: &System, passed: &mut Comparison) -> Result<(), Halt> {
        let factor = self.frame.factor().abs();
        match self.values_agree_by(factor, plans, passed) {
            Err(_) if factor != 1.0 && self.values_agree_by(1.0, plans, passed).is_ok() => Ok(()),
            outcome => outcome,
        }
    }

    /// A plan's value is the best that the helpers allow.
    fn values_agree_by(
        &self,
        factor: f64,
        plans: &System,
        passed: &mut Comparison,
    ) -> Result<(), Halt> {
        let Frame { reference, candidate, .. } = self.frame;
        let gap = reference.cost.plus(-factor, &candidate.cost);
        if gap.terms.is_empty() {
            passed.scale = Some(self.scale(factor, gap.constant));
            return Ok(());
        }
        let Some(start) = self.solver.find(&candidate.system, &Sum::default())? else {
            return Ok(());
        };
        let [ours, theirs] = self.costs(&start)?.0;
        let offset = Sum::number(ours).plus(-factor, &Sum::number(theirs)).constant;
        let offset = if offset.abs() <= margin(&gap) / 100.0 { 0.0 } else { offset };
        let gap = gap.shifted(-offset);
        // A plan of `inner` on which `outer` cannot bring `excess` down to 0.
        let beyond = |inner: &System, outer: &Side, excess: Sum| {
            let helped = outer.system.rows.iter().filter(|row| outer.has_helper(&row.sum));
            let helped = helped.filter(|_| outer.has_helper(&excess)).cloned();
            let rows: Vec<Row> = helped.chain([Row::at_most_zero(excess.clone())]).collect();
            breach(inner, &rows, outer, self.solver)
        };
        let searches = [(&candidate.system, reference, 1.0), (plans, candidate, -1.0)];
        let searches =
            searches.into_iter().map(|(inner, outer, sign)| beyond(inner, outer, gap.times(sign)));
        if let Some(found) = first(searches)? {
            return Err(self.misvalued(if offset == 0.0 { &found.values } else { &start }, &gap));
        }
        passed.scale = Some(self.scale(factor, offset));
        if candidate.has_helper(&gap)
            && !matches!(beyond(&candidate.system, reference, gap.times(-1.0)), Ok(None))
        {
            let verb = if candidate.lp.sense > 0.0 { "minimising" } else { "maximising" };
            let loose = gap.variables().filter(|&v| candidate.helper[v]);
            let names: Vec<_> =
                loose.map(|v| format!("`{}`", words::name(self.frame, v))).collect();
            passed.findings.push(format!(
                "the model is sound only for {verb}: nothing but the objective holds {} to the plan's true value",
                crate::base::text::some_of(&names, 3)
            ));
            if passed.audit == Audit::Exact {
                passed.audit = Audit::OneSided;
            }
        }
        Ok(())
    }

    /// What a plan that both accept costs in the reference and in the candidate.
    fn costs(&self, plan: &[f64]) -> Decided<([f64; 2], Box<Plan>)> {
        let (replies, sides) =
            (self.replies(plan)?, [&self.frame.reference, &self.frame.candidate]);
        let [Reply::Accepts(ours), Reply::Accepts(theirs)] = &replies else {
            return Err(Undecided::Numerics);
        };
        let costs = [value(&sides[0].lp.cost, ours), value(&sides[1].lp.cost, theirs)];
        Ok((costs, self.record(Acceptor::Both, replies)))
    }

    fn misvalued(&self, plan: &[f64], gap: &Sum) -> Halt {
        let (frame, factor) = (self.frame, self.frame.factor());
        let shown = roundings(plan).find_map(|values| {
            let ([ours, theirs], plan) = self.costs(&values).ok()?;
            let difference = (ours - factor.abs() * theirs).abs();
            let least = 1e-9 * ours.abs() + 1e-6 * gap.unit();
            (difference > least).then_some((values, ours, theirs, plan))
        });
        let Some((values, ours, theirs, plan)) = shown else { return Undecided::Numerics.into() };
        let variables: Vec<usize> = gap.variables().collect();
        let at = words::plan(frame, &values, &variables);
        let (scale, sense) = (self.scale(factor, 0.0).0, frame.reference.lp.sense);
        let (due, given) =
            (words::number(sense * ours), words::number(scale * frame.candidate.lp.sense * theirs));
        let text = match variables[..] {
            _ if factor < 0.0 => {
                let (does, asked) = if sense > 0.0 {
                    ("maximises", "minimises")
                } else {
                    ("minimises", "maximises")
                };
                format!("the model {does} what the reference {asked}")
            }
            [only] if !frame.reference.helper[only] && !frame.candidate.helper[only] => format!(
                "the model gives the value {given}, and the reference {due}, to {at}: a unit of `{}` counts {}, not {}",
                words::name(frame, only),
                words::number(sense * factor * frame.candidate.cost.coefficient(only)),
                words::number(sense * frame.reference.cost.coefficient(only)),
            ),
            _ => format!("the model gives the value {given}, and the reference {due}, to {at}"),
        };
        Halt::Defect(Finding { text, plan, variables })
    }

    /// A variable that cannot but be whole need not be declared an integer.
    fn integers_agree(&self) -> Result<(), Halt> {
        let Frame { reference, candidate, .. } = self.frame;
        let found = first(self.frame.half_integers().map(|variable| {
            let side = if reference.integer[variable] { candidate } else { reference };
            Ok(fractional(&side.whole(), variable, self.solver)?.map(|values| (variable, values)))
        }))?;
        let Some((variable, values)) = found else { return Ok(()) };
        let whole = Sum::of(variable).shifted(-values[variable].floor());
        let excesses = vec![whole.clone(), whole.times(-1.0).shifted(1.0)];
        let found = Breach { values, rows: vec![Row::at_most_zero(whole)], excesses };
        let name = words::name(self.frame, variable);
        Err(match reference.integer[variable] {
            true => self.defect(&found, Acceptor::Candidate, |plan, _| {
                format!("`{name}` is continuous in the model and integer in the reference, so the model accepts {plan}")
            }),
            false => self.defect(&found, Acceptor::Reference, |plan, _| {
                format!("`{name}` is integer in the model and continuous in the reference, so the model refuses {plan}")
            }),
        })
    }

    fn defect(&self, found: &Breach, by: Acceptor, text: impl Fn(&str, &str) -> String) -> Halt {
        self.shown(found, by, text).map_or_else(Halt::Undecided, Halt::Defect)
    }

    /// The roundest form of the plan that only one model accepts. `text` is given it and the rows.
    fn shown(
        &self,
        found: &Breach,
        by: Acceptor,
        text: impl Fn(&str, &str) -> String,
    ) -> Decided<Finding> {
        let variables: Vec<usize> = found.rows.iter().flat_map(|row| row.sum.variables()).collect();
        // Where no row says why, a plan that is moved may be refused for another reason.
        let coarse = if found.excesses.is_empty() { 5 } else { 0 };
        let mut plans = roundings(&found.values).skip(coarse);
        let shown = plans.find_map(|values| {
            let is_broken = found.excesses.iter().all(|half| exceeds(half, &values));
            let replies = is_broken.then(|| self.replies(&values).ok())??;
            let accepted = replies.each_ref().map(|reply| matches!(reply, Reply::Accepts(_)));
            let due = [by == Acceptor::Reference, by == Acceptor::Candidate];
            (accepted == due).then_some((values, replies))
        });
        let (values, replies) = shown.ok_or(Undecided::Numerics)?;
        let plan = words::plan(self.frame, &values, &variables);
        let text = text(&plan, &words::rows(self.frame, &found.rows));
        Ok(Finding { text, plan: self.record(by, replies), variables })
    }

    fn replies(&self, plan: &[f64]) -> Decided<[Reply; 2]> {
        let Frame { reference, candidate, .. } = self.frame;
        Ok([reply(reference, plan, self.solver)?, reply(candidate, plan, self.solver)?])
    }

    fn record(&self, accepted_by: Acceptor, [ours, theirs]: [Reply; 2]) -> Box<Plan> {
        let named = |side: &Side, reply: Reply| {
            let values = match reply {
                Reply::Accepts(values) => values.into_iter().map(Some).collect(),
                Reply::Refuses(values) => values,
            };
            let own = values.into_iter().enumerate().take(side.lp.names.len());
            own.filter_map(|(v, value)| Some((side.lp.name(v), value?))).collect()
        };
        let reference = named(&self.frame.reference, ours);
        Box::new(Plan { accepted_by, reference, candidate: named(&self.frame.candidate, theirs) })
    }
}
