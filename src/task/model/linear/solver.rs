//! The questions that are put to microlp.

use std::fmt;
use std::time::Duration;

use microlp::{
    ComparisonOp, Error, OptimizationDirection, Problem, SolutionStatus, SolveOptions,
    TerminationReason,
};

use super::lp::{Row, Sum, System};

/// CPU time for all the work on one pair of models, so that a busy machine changes no result.
const TIME: Duration = Duration::from_secs(20);
/// For one question, so that a hard one leaves time for the others.
const TURN: Duration = Duration::from_secs(8);
/// microlp watches the wall clock, so it is run in slices.
const SLICE: Duration = Duration::from_millis(500);

#[cfg(unix)]
fn clock() -> Duration {
    let spent = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    spent.try_into().unwrap_or_default()
}

#[cfg(not(unix))]
fn clock() -> Duration {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Undecided {
    Time,
    Numerics,
    Unbounded,
    Helpers,
    Symmetry,
    NotLinear(&'static str),
}

pub type Decided<T> = Result<T, Undecided>;

impl fmt::Display for Undecided {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Time => "the search did not end in time",
            Self::Numerics => "the solver's answer did not hold in exact arithmetic",
            Self::Unbounded => "a condition or helper variable acts on a sum that has no bound",
            Self::Helpers => "the helper variables differ, and have too many settings to try",
            Self::Symmetry => "it refuses plans, and whether only to break symmetry is not known",
            Self::NotLinear(what) => return write!(f, "it is not linear, since it has {what}"),
        })
    }
}

pub enum Solved {
    Infeasible,
    Unbounded,
    At(Vec<f64>),
}

pub struct Solver {
    deadline: Duration,
}

/// By how much `half <= 0` must be broken for that to be more than a solver's tolerance.
pub fn margin(half: &Sum) -> f64 {
    1e-5 * half.unit() + 1e-7 * half.constant.abs()
}

impl Solver {
    pub fn new() -> Self {
        Self { deadline: clock() + TIME }
    }

    pub fn check_time(&self) -> Decided<()> {
        if clock() < self.deadline { Ok(()) } else { Err(Undecided::Time) }
    }

    pub fn minimise(&self, system: &System, cost: &Sum) -> Decided<Solved> {
        self.solve(system, cost, true)
    }

    /// The first plan that the search meets. It is steered by `cost`, which must have a bound.
    pub fn find(&self, system: &System, cost: &Sum) -> Decided<Option<Vec<f64>>> {
        match self.solve(system, cost, false)? {
            Solved::At(values) => Ok(Some(values)),
            Solved::Infeasible => Ok(None),
            Solved::Unbounded => Err(Undecided::Numerics),
        }
    }

    /// A value that `sum` exceeds on no plan.
    pub fn ceiling(&self, system: &System, sum: &Sum) -> Decided<f64> {
        let plain = sum.most(&system.bounds());
        if plain <= 1e3 * sum.unit() {
            return Ok(plain);
        }
        let relaxed = System { integer: vec![false; system.integer.len()], ..system.clone() };
        match self.minimise(&relaxed, &sum.times(-1.0))? {
            Solved::At(values) => Ok(sum.value(&values) + sum.unit()),
            Solved::Infeasible => Ok(0.0),
            Solved::Unbounded => Err(Undecided::Unbounded),
        }
    }

    /// Demands that all the sums of at least one of the alternatives be at most 0.
    pub fn require_any(&self, system: &mut System, alternatives: &[Vec<Sum>]) -> Decided<()> {
        let (before, binaries) = (system.clone(), system.binaries());
        let bounds = system.bounds();
        let mut unmet = Sum::number(1.0);
        for sums in alternatives {
            // A demand on one binary variable is its own switch.
            if let [Sum { terms, constant }] = &sums[..]
                && let [(variable, coefficient)] = terms[..]
                && binaries[variable]
            {
                let (low, high) = bounds[variable];
                let switch = match [low, high].map(|end| coefficient * end + constant <= 0.0) {
                    [true, true] => return Ok(()),
                    [true, false] => Sum::new([(variable, -1.0)], high),
                    [false, true] => Sum::new([(variable, 1.0)], -low),
                    [false, false] => continue,
                };
                unmet = unmet.plus(-1.0, &switch);
                continue;
            }
            let switch = system.add_variable((0.0, 1.0), true);
            for sum in sums {
                let room = self.ceiling(&before, sum)?.max(0.0);
                let off = Sum::new([(switch, -1.0)], 1.0);
                system.rows.push(Row::at_most_zero(sum.plus(-room, &off)));
            }
            unmet = unmet.plus(-1.0, &Sum::of(switch));
        }
        system.rows.push(Row::at_most_zero(unmet));
        Ok(())
    }

    fn solve(&self, system: &System, cost: &Sum, prove: bool) -> Decided<Solved> {
        self.check_time()?;
        let Some(problem) = problem(system, cost) else { return Ok(Solved::Infeasible) };
        let mut options = SolveOptions::default();
        options.time_limit = Some(SLICE);
        options.int_tol = 1e-9;
        options.mip_gap = if prove { 0.0 } else { 1e9 };
        let end = self.deadline.min(clock() + TURN);
        let outcome = std::panic::catch_unwind(|| {
            let mut outcome = problem.solve_with(options)?;
            while outcome.termination_reason() == TerminationReason::TimeLimit && clock() < end {
                outcome = outcome.resume()?;
            }
            Ok(outcome)
        });
        let solution = match outcome.map_err(|_| Undecided::Numerics)? {
            Ok(outcome) => outcome.into_solution().map_err(|_| Undecided::Time)?,
            Err(Error::Infeasible) => return Ok(Solved::Infeasible),
            Err(Error::Unbounded) => return Ok(Solved::Unbounded),
            Err(_) => return Err(Undecided::Numerics),
        };
        if prove && solution.status() != SolutionStatus::Optimal {
            return Err(Undecided::Time);
        }
        let values = solution.iter().zip(&system.integer);
        Ok(Solved::At(values.map(|((_, x), &whole)| if whole { x.round() } else { x }).collect()))
    }
}

/// To 14 digits. Rows that would cancel but for their last bits are more than microlp can take.
fn tidy(value: f64) -> f64 {
    format!("{value:.13e}").parse().unwrap_or(value)
}

/// `None` if the bounds, or a row without variables, leave no plan.
fn problem(system: &System, cost: &Sum) -> Option<Problem> {
    const TOLERANCE: f64 = 1e-8;
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let (mut variables, largest) = (Vec::new(), cost.largest().clamp(f64::MIN_POSITIVE, 1.0));
    for (variable, (low, high)) in system.bounds().into_iter().enumerate() {
        if low - high > TOLERANCE * (1.0 + 0.1 * high.abs()) {
            return None;
        }
        let (cost, ends) = (cost.coefficient(variable) / largest, (low.min(high), high));
        variables.push(match system.integer[variable] {
            true => problem.add_integer_var(cost, ends),
            false => problem.add_var(cost, ends),
        });
    }
    for Row { sum, equal, .. } in system.rows.iter().filter(|row| row.sum.terms.len() != 1) {
        let sum = sum.times(1.0 / sum.unit());
        if !sum.terms.is_empty() {
            let terms = sum.terms.iter().map(|&(v, c)| (variables[v], tidy(c)));
            let sign = if *equal { ComparisonOp::Eq } else { ComparisonOp::Le };
            problem.add_constraint(terms, sign, tidy(-sum.constant));
        } else if sum.constant > TOLERANCE || *equal && sum.constant < -TOLERANCE {
            return None;
        }
    }
    Some(problem)
}
