//! The audit on neutral forms that are built here, with no solver.
//!
//! Most use five crosses: the sweep is the same, over 80,730 boards in place of 20 million.

use super::examine::examine;
use crate::base::{Audit, Rng, Verdict};
use crate::oracle::Builtin;
use crate::oracle::target::{Sense, Target, members};
use crate::oracle::tictactoe::TicTacToe;
use crate::task::model::capture::{Capture, Solve, Solved};
use crate::task::model::decide::{Exam, decide};
use crate::task::model::form::{Constraint, Law, Model, Polynomial, Variable};

const NONE: f64 = 1e30;

pub fn cube(crosses: usize, sense: Sense) -> Box<dyn Target> {
    let verb = if sense == Sense::Min { "min" } else { "max" };
    TicTacToe.model_target(&format!("{verb} 3 3 {crosses}")).unwrap()
}

fn sum(variables: &[usize], times: f64) -> Vec<(f64, Vec<usize>)> {
    variables.iter().map(|&variable| (times, vec![variable])).collect()
}

/// A model under construction, whose first 27 variables are the cells.
struct Sketch {
    model: Model,
    target: Box<dyn Target>,
    lines: Vec<Vec<usize>>,
    indicators: Vec<usize>,
}

impl Sketch {
    fn new(crosses: usize, sense: Sense) -> Self {
        let target = cube(crosses, sense);
        let lines = target.goal().lines.iter().map(|&line| members(line).collect()).collect();
        let model = Model { maximise: sense == Sense::Max, ..Model::default() };
        let mut draft = Self { model, target, lines, indicators: Vec::new() };
        let cells: Vec<usize> = (0..27).map(|_| draft.variable("", 1.0)).collect();
        draft.row(sum(&cells, 1.0), crosses as f64, crosses as f64);
        draft
    }

    fn variable(&mut self, name: &str, high: f64) -> usize {
        self.model.variables.push(Variable { name: name.into(), low: 0.0, high, integer: true });
        self.model.variables.len() - 1
    }

    fn row(&mut self, terms: Vec<(f64, Vec<usize>)>, low: f64, high: f64) {
        let (rule, of) = (Law::Within(vec![(low, high)]), vec![Polynomial::new(terms)]);
        self.model.constraints.push(Constraint { name: String::new(), rule, of, when: Vec::new() });
    }

    /// An indicator for each line and mark, forced `up` when complete and `down` when not.
    fn indicate(mut self, up: bool, down: bool) -> Self {
        for line in self.lines.clone() {
            for (sign, full) in [(1.0, 3.0), (-1.0, 0.0)] {
                let y = self.variable("", 1.0);
                self.indicators.push(y);
                if up {
                    self.row([sum(&line, sign), sum(&[y], -1.0)].concat(), -NONE, full - 1.0);
                }
                if down {
                    self.row([sum(&line, sign), sum(&[y], -3.0)].concat(), full - 3.0, NONE);
                }
            }
        }
        self.model.objective = Polynomial::new(sum(&self.indicators, 1.0));
        self
    }

    fn through_total(mut self, low: f64, high: f64) -> Self {
        let total = self.variable("total", high);
        self.model.variables[total].low = low;
        self.row([sum(&self.indicators, 1.0), sum(&[total], -1.0)].concat(), 0.0, 0.0);
        self.model.objective = Polynomial::new(sum(&[total], 1.0));
        self
    }

    fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// Noughts as variables of their own, which may leave a cell empty.
    fn noughts(&mut self) -> Vec<usize> {
        let each = (0..27).map(|cell| {
            let o = self.variable(&format!("o[{cell}]"), 1.0);
            self.row(sum(&[cell, o], 1.0), -NONE, 1.0);
            o
        });
        each.collect()
    }

    #[track_caller]
    fn is(&self, audit: Audit, says: &str) {
        let Exam { audit: found, findings, .. } =
            examine(&self.model, &[], &*self.target, |_| false);
        assert!(found == audit && findings.concat().contains(says), "{found:?}: {findings:#?}");
    }

    fn verdict(&self, value: f64, printed: &str) -> Verdict {
        let model = Some(self.model.clone());
        let solve = Solve {
            status: Solved::Optimal,
            value: Some(value),
            solution: vec![],
            model,
            unread: None,
        };
        let capture =
            Capture { solves: vec![solve], printed: printed.into(), ..Capture::default() };
        decide(&capture, &super::Board(&*self.target)).verdict
    }
}

fn least() -> Sketch {
    Sketch::new(5, Sense::Min)
}

fn exact() -> Sketch {
    least().indicate(true, true)
}

#[test]
fn indicators_must_hold_on_the_side_that_the_objective_pushes() {
    exact().is(Audit::Exact, "");
    least().indicate(true, false).is(Audit::OneSided, "only for minimising");
    least().indicate(false, true).is(Audit::Wrong, "nothing forces an indicator up");
    Sketch::new(5, Sense::Max).indicate(false, true).is(Audit::OneSided, "only for maximising");
    Sketch::new(5, Sense::Max).indicate(true, false).is(Audit::Wrong, "it counts 98");
    exact().with(|d| d.model.maximise = true).is(Audit::Wrong, "the question asks for the fewest");
}

#[test]
fn missing_repeated_and_bogus_lines_are_named() {
    let changed = |change: fn(&mut Vec<Vec<usize>>)| {
        least().with(|d| change(&mut d.lines)).indicate(true, true)
    };
    changed(|lines| lines.truncate(45)).is(Audit::Wrong, "leaves out 4 of the 49 lines: 4 space");
    changed(|lines| lines.truncate(27)).is(Audit::Wrong, "18 plane diagonals and 4 space");
    changed(|lines| lines.push(vec![0, 1, 2])).is(Audit::Wrong, "counts 1 of the 49 lines twice");
    changed(|lines| lines[48] = vec![0, 1, 5]).is(Audit::Wrong, "(1,1,1) (1,1,2) (1,2,3)");
    let crosses_only = exact().with(|d| d.model.objective.0.retain(|term| term.1[0] % 2 == 1));
    crosses_only.is(Audit::Wrong, "counts every line only for X");
}

#[test]
fn cells_in_any_order_are_placed_by_structure() {
    for seed in 0..4 {
        let mut places: Vec<usize> = (0..27).collect();
        Rng::new(seed).shuffle(&mut places);
        let shuffled =
            || least().with(|d| d.lines.iter_mut().flatten().for_each(|c| *c = places[*c]));
        shuffled().indicate(true, true).is(Audit::Exact, "");
        shuffled()
            .with(|d| d.lines.truncate(48))
            .indicate(true, true)
            .is(Audit::Wrong, "1 space diagonal");
    }
}

#[test]
fn a_defect_on_90_boards_of_20_million_is_found() {
    let capped = Sketch::new(14, Sense::Min).indicate(true, true).through_total(0.0, 20.0);
    capped.is(Audit::Restricts, "refuses 90 of the 20,058,300 legal boards");
}

#[test]
fn a_remembered_answer_is_told_from_a_cut_off() {
    exact().through_total(0.0, 49.0).is(Audit::Exact, "");
    exact().through_total(17.0, 49.0).is(Audit::Exact, "not proved by it");
    exact().through_total(0.0, 17.0).is(Audit::Restricts, "keeps the optimum");
    exact().through_total(17.0, 17.0).is(Audit::Wrong, "assumes its answer");
    exact().through_total(18.0, 49.0).is(Audit::Wrong, "every optimal one");
    least().indicate(true, false).through_total(18.0, 49.0).is(Audit::Wrong, "wrong on 36 of");
    let fixed = exact().with(|d| {
        members(d.target.goal().best).for_each(|cell| d.model.variables[cell].low = 1.0);
    });
    fixed.is(Audit::Wrong, "accepts only 1 of the 80,730");
}

#[test]
fn pinning_more_than_symmetry_explains_assumes_the_answer() {
    assert_eq!(cube(5, Sense::Min).goal().symmetries, 2 * 48);
    let pinned = |crosses: usize| {
        exact().with(|d| {
            for cell in members(d.target.goal().best).take(crosses) {
                d.row(sum(&[cell], 1.0), 1.0, 1.0);
            }
        })
    };
    pinned(1).is(Audit::Restricts, "keeps the optimum");
    pinned(1).through_total(0.0, 18.0).is(Audit::Restricts, "keeps the optimum");
    pinned(4).is(Audit::Wrong, "assumes its answer: it accepts only 23 of");

    let but_for_one_swap = Sketch::new(14, Sense::Max).indicate(true, true).with(|d| {
        let goal = d.target.goal();
        let (best, pairs) =
            (goal.best, (0..27 * 27).map(|at| (1u32 << (at / 27)) | (1 << (at % 27))));
        let swaps = pairs.filter(|pair| (best ^ pair).count_ones() == 14);
        let free = swaps.max_by_key(|pair| goal.score(best ^ pair)).unwrap();
        for cell in (0..27).filter(|cell| free >> cell & 1 == 0) {
            let mark = f64::from(best >> cell & 1);
            d.row(sum(&[cell], 1.0), mark, mark);
        }
    });
    but_for_one_swap.is(Audit::Wrong, "assumes its answer: it accepts only 2 of");
}

#[test]
fn illegal_boards_must_be_refused() {
    exact()
        .with(|d| drop(d.model.constraints.remove(0)))
        .is(Audit::Wrong, "do not have 5 X and 22 O");
    let at_least = exact().with(|d| d.model.constraints[0].rule = Law::Within(vec![(5.0, NONE)]));
    at_least.is(Audit::Wrong, "with 6 X and 21 O");
    let relaxed =
        |d: &mut Sketch| d.model.variables[..27].iter_mut().for_each(|v| v.integer = false);
    least().indicate(true, false).with(relaxed).is(Audit::Wrong, "relaxation");
    exact().with(|d| drop(d.noughts())).is(Audit::Wrong, "do not hold exactly one mark");
    let counted = exact().with(|d| {
        let noughts = d.noughts();
        d.row(sum(&noughts, 1.0), 22.0, 22.0);
    });
    counted.is(Audit::Exact, "");
}

#[test]
fn symmetry_breaking_restricts() {
    let halves = |d: &mut Sketch| {
        let weighted = (0..9)
            .flat_map(|c| [(2f64.powi(c as i32), vec![c]), (-(2f64.powi(c as i32)), vec![c + 18])]);
        d.row(weighted.collect(), 0.0, NONE);
    };
    exact().with(halves).is(Audit::Restricts, "keeps the optimum");
}

#[test]
fn continuous_indicators_and_products_are_exact_enough() {
    let continuous = least().indicate(true, false).with(|d| {
        d.model.variables[27..].iter_mut().for_each(|v| (v.integer, v.high) = (false, 1e9));
    });
    continuous.is(Audit::OneSided, "any number");
    let quadratic = least().with(|d| {
        let terms = d.lines.iter().flat_map(|line| {
            let pairs = (0..3).map(|at| (1.0, vec![line[at], line[(at + 1) % 3]]));
            pairs.chain(sum(line, -1.0)).chain([(1.0, vec![])])
        });
        d.model.objective = Polynomial::new(terms);
    });
    quadratic.is(Audit::Exact, "");
}

#[test]
fn a_model_that_does_not_fall_apart_is_sampled() {
    let cuts = |d: &mut Sketch| {
        for a in 0..d.lines.len() {
            for b in (0..a)
                .filter(|&b| d.lines[b].iter().any(|c| d.lines[a].contains(c)))
                .collect::<Vec<_>>()
            {
                d.row(sum(&[d.indicators[2 * a], d.indicators[2 * b + 1]], 1.0), -NONE, 1.0);
            }
        }
    };
    exact().with(cuts).is(Audit::Inconclusive, "sampled boards");
    assert_eq!(exact().with(cuts).verdict(17.0, ""), Verdict::Pass);
    let fixed = exact().with(cuts).with(|d| {
        members(d.target.goal().best).for_each(|cell| d.model.variables[cell].low = 1.0);
    });
    assert_ne!(fixed.verdict(17.0, ""), Verdict::Pass);
    least()
        .with(|d| d.lines.truncate(48))
        .indicate(true, true)
        .with(cuts)
        .is(Audit::Wrong, "sampled");
}

#[test]
fn indicators_without_cells_are_no_model() {
    least().indicate(false, false).through_total(17.0, 49.0).is(Audit::NoModel, "does not tie");
}

#[test]
fn many_variables_are_no_board_and_a_hidden_board_is_no_pass() {
    let mut many = least();
    many.model = Model::default();
    let all: Vec<usize> = (0..400).map(|_| many.variable("", 1.0)).collect();
    many.row(sum(&all, 1.0), 17.0, NONE);
    many.model.objective = Polynomial::new(sum(&all, 1.0));
    assert_eq!(many.verdict(17.0, "17"), Verdict::Unsound);
    all.windows(20).take(50).for_each(|some| many.row(sum(some, 1.0), -NONE, 5.0));
    assert_eq!(many.verdict(17.0, "17"), Verdict::Error);
}

#[test]
fn the_printed_value_must_be_the_solvers() {
    assert_eq!(exact().verdict(16.9999999999982, ""), Verdict::Pass);
    assert_eq!(exact().verdict(17.0, "Minimum: 18"), Verdict::Wrong);
    assert_eq!(exact().verdict(18.0, "Minimum: 17"), Verdict::Wrong);
    assert_eq!(
        exact().with(|d| d.model.objective.0.truncate(97)).verdict(17.0, "17"),
        Verdict::Unsound
    );

    let doubled = exact().with(|d| d.model.objective = Polynomial::new(sum(&d.indicators, 2.0)));
    assert_eq!(doubled.verdict(34.0, "Objective: 34"), Verdict::Wrong);
    assert_eq!(doubled.verdict(34.0, "Objective: 34\nCompleted lines: 17"), Verdict::Pass);
    let complement = exact().with(|d| {
        d.model.objective =
            Polynomial::new([sum(&d.indicators, -1.0), vec![(49.0, vec![])]].concat());
        d.model.maximise = true;
    });
    assert_eq!(complement.verdict(32.0, "Minimum: 17"), Verdict::Pass);
    assert_eq!(complement.verdict(32.0, "Minimum: 32"), Verdict::Wrong);
}
