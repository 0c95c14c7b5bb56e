//! What programs and functions have in common where their row carries its tests.

use super::Bench;
use super::assumed::Assumed;
use crate::base::text::clip;
use crate::base::{Fault, Judgement, Verdict};
use crate::run::program::Source;
use crate::suite::carried::{Carried, Official};

/// `check` runs no more of a row's solutions than this: CodeContests has thousands for some.
const CHECKED: usize = 100;

/// Adds what the row and its benchmark have to say about a judgement.
pub fn remarked(
    mut judgement: Judgement,
    carried: &Carried,
    assumed: Option<&Assumed>,
) -> Judgement {
    let findings = judgement.findings.iter().filter(|_| judgement.verdict == Verdict::Crash);
    if let Some(package) = findings.filter_map(|finding| assumed?.lacking(finding)).next() {
        let lack = format!(
            "The code needs `{package}`, which answers may count on and python3 lacks here; run \
             `python3 -m pip install {package}`."
        );
        if !carried.custom.is_for_training {
            return Judgement::error(lack);
        }
        judgement.findings.push(lack);
    }
    if judgement.verdict == Verdict::Wrong && carried.has_many_answers {
        judgement.findings.push(
            "The problem has many right answers and each test holds one, so this answer may be \
             right all the same. The set's own grader also takes only that one."
                .to_owned(),
        );
    }
    let passes = judgement.cases.iter().take_while(|case| case.verdict == Verdict::Pass).count();
    let is_late = passes >= 10 && judgement.verdict != Verdict::Pass;
    if is_late && carried.custom.official == Official::FirstTen {
        judgement.findings.push(dissent(
            carried,
            "would pass",
            "it scores only the first ten tests",
        ));
    }
    judgement.findings.extend(carried.caveat.clone());
    judgement
}

/// The finding on a verdict that a benchmark's own grader would not give.
pub fn dissent(carried: &Carried, would: &str, because: &str) -> String {
    format!("{}'s own grader {would} it: {because}.", carried.custom.owner)
}

impl Bench {
    /// A fault for each of the row's own solutions that does not pass.
    pub(super) fn check_solutions(
        &self,
        carried: &Carried,
        judge: impl Fn(&Source) -> Judgement,
    ) -> Vec<Fault> {
        let fault = |(number, solution)| {
            let Judgement { verdict, findings, .. } = judge(solution);
            let why = clip(&findings.join(" "), 1000);
            (verdict != Verdict::Pass).then(|| {
                self.problem.fault(format!("its own solution {number} gets `{verdict}`: {why}"))
            })
        };
        (1..=CHECKED).zip(&carried.solutions).filter_map(fault).collect()
    }
}
