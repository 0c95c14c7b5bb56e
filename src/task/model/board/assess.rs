//! Decides from a survey what a model is, and shows each defect on a board.

use super::survey::{Seen, Survey};
use crate::base::Audit;
use crate::base::text::count;
use crate::oracle::target::{Sense, Target};
use crate::task::model::form::{FAR, close, shown};
use crate::task::model::scale::Scale;

pub struct Assessor<'a> {
    pub target: &'a dyn Target,
    pub maximise: bool,
    pub survey: &'a Survey,
    /// Whether the survey covers every board.
    pub complete: bool,
}

/// "20,058,300".
pub fn with_commas(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}

impl Assessor<'_> {
    /// The boards that the model accepts, with the best and worst objective that it allows.
    fn accepted(&self) -> impl Iterator<Item = (&Seen, f64, f64)> {
        self.survey
            .legal
            .iter()
            .filter_map(|seen| seen.value.map(|(best, worst)| (seen, best, worst)))
    }

    fn boards(&self, which: impl Fn(&Seen) -> bool) -> u64 {
        self.survey.legal.iter().filter(|seen| which(seen)).map(|seen| seen.boards).sum()
    }

    /// "90 of the 20,058,300 legal boards".
    fn share(&self, boards: u64) -> String {
        let all = self.boards(|_| true);
        let legal = if self.complete { "legal boards" } else { "legal boards sampled" };
        let some = if boards == all { "all".into() } else { with_commas(boards) + " of the" };
        format!("{some} {} {legal}", with_commas(all))
    }

    fn misvalued(&self, scale: Scale) -> u64 {
        self.boards(|seen| seen.value.is_some_and(|(best, _)| !scale.gives(best, seen.score)))
    }

    /// The scale that fits the model best. An unusual one must fit exactly, and be `undone` by the
    /// script before it prints: otherwise twice the right count would pass.
    pub fn scale(&self, undone: impl Fn(Scale) -> bool) -> Scale {
        let points = || self.accepted().map(|(seen, best, _)| (seen.score, best));
        let fitted = points().min_by_key(|p| p.0).zip(points().max_by_key(|p| p.0));
        let fitted = fitted.and_then(|(a, b)| Scale::through(a, b));
        let fitted = fitted.filter(|&scale| self.misvalued(scale) == 0 && undone(scale));
        let accepted = self.boards(|seen| seen.value.is_some());
        let usual = Scale::usual(self.target.goal()).into_iter();
        let likely = usual.filter(|&s| s == Scale::SAME || 3 * self.misvalued(s) < 2 * accepted);
        likely.chain(fitted).min_by_key(|&scale| self.misvalued(scale)).unwrap_or(Scale::SAME)
    }

    /// Shows the board on which the objective is wrong and that the solver would like best.
    pub fn wrong_values(&self, scale: Scale) -> Option<String> {
        let sign = if self.maximise { -1.0 } else { 1.0 };
        let wrong = self.accepted().filter(|(seen, best, _)| !scale.gives(*best, seen.score));
        let (seen, best, _) = wrong.min_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)))?;
        let counted = match scale.score(best) {
            lines if lines.abs() >= FAR / 2.0 => "has no bound".to_owned(),
            lines => format!("counts {}", shown(lines)),
        };
        Some(format!(
            "the objective is wrong on {}; on this one, which has {}, it {counted}:\n{}",
            self.share(self.misvalued(scale)),
            count(seen.score, "completed line"),
            self.target.draw(seen.board, 0)
        ))
    }

    /// Every defect but wrong values.
    pub fn defects(&self, scale: Scale) -> Vec<String> {
        let goal = self.target.goal();
        let mut defects = Vec::new();
        if let Some(board) = self.survey.miscounted {
            defects.push(format!(
                "the model accepts boards that do not have {}, such as this one with {}:\n{}",
                goal.counts(goal.firsts),
                goal.counts(board.count_ones() as usize),
                self.target.draw(board, 0)
            ));
        }
        let best = || self.target.draw(goal.best, 0);
        if scale.sense(self.maximise) != goal.sense {
            let (does, asked) = match goal.sense {
                Sense::Min => ("maximises", "fewest"),
                Sense::Max => ("minimises", "most"),
            };
            defects.push(format!(
                "the model {does} the completed lines, but the question asks for the {asked}, as \
                 on this board:\n{}",
                best()
            ));
        }
        if !self.complete {
            return defects;
        }
        if !self.accepted().any(|(seen, ..)| seen.score == goal.optimum) {
            defects.push(format!(
                "the model refuses {}, among them every optimal one, such as this:\n{}",
                self.share(self.boards(|seen| seen.value.is_none())),
                best()
            ));
        } else if let Some(other) = self.assumes_its_answer(scale) {
            defects.push(format!(
                "the model assumes its answer: it accepts only {}, which leaves the solver next to \
                 nothing to optimise; it refuses this one:\n{}",
                self.share(self.boards(|seen| seen.value.is_some())),
                self.target.draw(other.board, 0)
            ));
        }
        defects
    }

    /// Whether the model's own bounds stop the objective at the optimum: from getting better,
    /// and from getting worse.
    fn bounded_at_optimum(&self, scale: Scale) -> (bool, bool) {
        let at = |end: f64| scale.gives(end, self.target.goal().optimum);
        self.survey.outlook.map_or((false, false), |(best, worst)| (at(best), at(worst)))
    }

    /// A refused board, if the model is fixed to optimal ones, or keeps fewer boards than breaking
    /// every symmetry would. Boards worse than all that it accepts are not held against it: under
    /// a cut-off the solver must still prove that there is no better one.
    fn assumes_its_answer(&self, scale: Scale) -> Option<&Seen> {
        let goal = self.target.goal();
        let gap = |seen: &Seen| seen.score.abs_diff(goal.optimum);
        let (worst, ..) = self.accepted().max_by_key(|(seen, ..)| gap(seen))?;
        let widest = gap(worst);
        // The best scores have few boards, so a cut-off that is not seen is put one score further.
        let is_cut_off = self.survey.outlook.is_some_and(|(_, end)| scale.gives(end, worst.score));
        let is_fixed = widest == 0 && self.bounded_at_optimum(scale) != (false, true);
        let is_pinned = self.boards(|seen| seen.value.is_some()) * goal.symmetries
            < self.boards(|seen| gap(seen) <= widest + usize::from(!is_cut_off));
        let shows = |seen: &&Seen| is_fixed && gap(seen) > 0 || is_pinned && seen.value.is_none();
        self.survey.legal.iter().find(shows)
    }

    /// The result for a model without defects, and what there is to remark.
    pub fn soundness(&self, scale: Scale) -> (Audit, Vec<String>) {
        let goal = self.target.goal();
        let (mut audit, mut remarks) = (Audit::Exact, Vec::new());
        let loose = self.accepted().filter(|&(_, best, worst)| !close(best, worst));
        if let Some((seen, _, worst)) = loose.min_by_key(|(s, ..)| s.score.abs_diff(goal.optimum)) {
            let verb = if goal.sense == Sense::Min { "minimising" } else { "maximising" };
            let counted = match scale.score(worst) {
                lines if lines.abs() >= FAR / 2.0 => "any number".to_owned(),
                lines => shown(lines),
            };
            audit = Audit::OneSided;
            remarks.push(format!(
                "the model is sound only for {verb}: its indicators are bounded on one side, so on \
                 this board with {} it could also count {counted}:\n{}",
                count(seen.score, "completed line"),
                self.target.draw(seen.board, 0)
            ));
        }
        if let Some(refused) = self.survey.legal.iter().find(|seen| seen.value.is_none()) {
            audit = Audit::Restricts;
            let remark = format!(
                "the model keeps the optimum but refuses {}, such as this one:\n{}",
                self.share(self.boards(|seen| seen.value.is_none())),
                self.target.draw(refused.board, 0)
            );
            remarks.insert(0, remark);
        }
        if self.bounded_at_optimum(scale).0 && (1..goal.lines.len()).contains(&goal.optimum) {
            remarks.push(format!(
                "the model bounds its objective by {}: that is the optimum, but it is given to the \
                 solver and not proved by it",
                goal.optimum
            ));
        }
        (audit, remarks)
    }
}
