//! `--format junit`: a test suite for each problem and a test case for each trial.

use std::collections::HashMap;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::explain;
use super::terminal::{one_line, plain};
use crate::base::text::clip;
use crate::base::{Fault, Trial, Verdict};

/// The totals open the document, so it is built whole and written last.
#[derive(Default)]
pub struct Suites {
    suites: Vec<TestSuite>,
    suite_of: HashMap<String, usize>,
    /// Readers of JUnit merge test cases of one name, so later namesakes get a number.
    namesakes: HashMap<(String, String), u64>,
}

impl Suites {
    pub fn add(&mut self, trial: &Trial) {
        let problem = one_line(&trial.problem);
        let class = format!("{problem}.{}", one_line(&trial.candidate.model));
        let mut name = one_line(trial.candidate.name()).into_owned();
        if let Some(case) = &trial.task {
            name = format!("{}: {name}", one_line(case));
        }
        let seen = self.namesakes.entry((class.clone(), name.clone())).or_default();
        *seen += 1;
        if *seen > 1 {
            name += &format!(" ({seen})");
        }
        let mut case = TestCase::new(name, status(trial));
        case.set_classname(class);
        let review =
            trial.review.iter().map(|it| ("review".into(), format!("{}: {}", it.verdict, it.why)));
        for (name, value) in trial.fields().into_iter().chain(review) {
            case.add_property((&*one_line(&name), &*one_line(&clip(&value, 300))));
        }
        let at = *self.suite_of.entry(trial.problem.clone()).or_insert_with(|| {
            self.suites.push(TestSuite::new(&*problem));
            self.suites.len() - 1
        });
        self.suites[at].add_test_case(case);
    }

    pub fn render(self) -> Result<String, Fault> {
        let mut report = Report::new("refgrade");
        report.add_test_suites(self.suites);
        report.to_string().map_err(|error| fault!("cannot write JUnit XML: {error}"))
    }
}

/// A candidate with an `expect` succeeds by meeting it, whatever the verdict.
fn status(trial: &Trial) -> TestCaseStatus {
    let (judgement, expect) = (&trial.judgement, &trial.candidate.expect);
    let kind = match judgement.verdict {
        Verdict::Error => NonSuccessKind::Error,
        _ if trial.missed_expectation() => NonSuccessKind::Failure,
        verdict if verdict == Verdict::Pass || expect.is_some() => {
            return TestCaseStatus::success();
        }
        _ => NonSuccessKind::Failure,
    };
    let mut message = judgement.verdict.to_string();
    if let Some(expect) = expect {
        message += &format!(" (expected {expect})");
    }
    if let Some(finding) = judgement.findings.first().and_then(|finding| finding.lines().next()) {
        message += &format!(": {}", one_line(&clip(finding, 300)));
    }
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(judgement.verdict.name()).set_message(message);
    status.set_description(plain(&explain(judgement)));
    status
}
