//! Why a trial got its verdict, in a bounded number of lines.

use super::diff::{self, excerpt, labelled};
use super::terminal::{DIM, harmless, one_line, paint, painted};
use crate::base::Judgement;
use crate::base::text::{clip, count};

const FINDINGS: usize = 20;
const FINDING_LINES: usize = 40;
const LINE_WIDTH: usize = 600;

/// The findings, what was read and by which rule, the input and the diff. Painted, and harmless.
pub fn explain(judgement: &Judgement) -> String {
    explain_under(judgement, None)
}

/// For use under a heading that already names `case`.
pub(super) fn explain_under(judgement: &Judgement, case: Option<&str>) -> String {
    let mut shown = String::new();
    for finding in judgement.findings.iter().take(FINDINGS) {
        for (at, line) in finding.lines().take(FINDING_LINES).enumerate() {
            let margin = if at == 0 { "•" } else { " " };
            shown += &format!("{margin} {}\n", harmless(&clip(line, LINE_WIDTH)));
        }
        shown += &left_out(finding.lines().count(), FINDING_LINES, "more line");
    }
    shown += &left_out(judgement.findings.len(), FINDINGS, "more finding");
    shown += &reading(judgement);
    if let Some(audit) = judgement.audit {
        shown += &labelled("audit", audit.name());
    }
    if !judgement.parts.is_empty() {
        let parts = judgement.parts.iter().map(|p| format!("{} {}", p.name, painted(p.verdict)));
        shown += &labelled("parts", &parts.collect::<Vec<_>>().join(", "));
    }
    if let Some(failure) = &judgement.failure {
        if case != Some(&failure.case) {
            shown += &excerpt("case", &failure.case);
        }
        shown += &diff::failure(failure);
    }
    shown + &excerpt("cited", judgement.cited.as_deref().unwrap_or_default())
}

fn left_out(all: usize, shown: usize, noun: &str) -> String {
    match all.saturating_sub(shown) {
        0 => String::new(),
        rest => format!("  {}\n", paint(DIM, format!("… {}", count(rest, noun)))),
    }
}

fn reading(judgement: &Judgement) -> String {
    let short = |text: &str| one_line(&clip(text.trim(), 120)).into_owned();
    let Some(reading) = &judgement.reading else {
        return judgement
            .stated
            .as_deref()
            .map(|s| labelled("read", &short(s)))
            .unwrap_or_default();
    };
    let inferred = if judgement.is_inferred() { "; inferred" } else { "" };
    let rule = paint(DIM, format!("(rule: {}{inferred})", one_line(&reading.rule)));
    let span = reading.span.trim();
    let what = match (&judgement.stated, span.lines().count()) {
        (Some(stated), _) if stated == span => short(stated),
        (Some(stated), _) => format!("{} from “{}”", short(stated), short(span)),
        (None, 0 | 1) => format!("“{}”", short(span)),
        (None, lines) => {
            format!("{lines} lines, from “{}”", short(span.lines().next().unwrap_or_default()))
        }
    };
    labelled("read", &format!("{what} {rule}"))
}
