//! What a model is told about a failed answer.

use super::Prompt;
use crate::base::text::clip;
use crate::base::{Judgement, Verdict};

/// Of each text that is quoted, in characters.
const MOST: usize = 4000;

/// Code is shown its smallest counterexample. For any other question the counterexample would be
/// the answer itself, so the model hears only that it was wrong.
pub fn feedback(task: &Prompt, judgement: &Judgement, cut_off: bool) -> String {
    let mut parts = Vec::new();
    if task.takes_code {
        parts.push(format!("Your code {}.", how_it_failed(judgement.verdict)));
        if let Some(failure) = &judgement.failure {
            parts.push(quoted("Input", &failure.input));
            parts.push(quoted("Expected", &failure.expected));
            parts.push(quoted("Your code gave", &failure.got));
        }
        parts.extend(judgement.findings.iter().map(|finding| clip(finding, MOST)));
    } else {
        parts.push(match (&judgement.stated, judgement.verdict) {
            (_, Verdict::NoAnswer) => "No final answer could be read from your reply.".to_owned(),
            (Some(stated), _) => format!("Your answer, {}, is wrong.", clip(stated, 200)),
            (None, _) => "Your answer is wrong.".to_owned(),
        });
        parts.extend(cut_off.then(|| "The reply was cut off by the token limit.".to_owned()));
    }
    parts.push(format!("Try again. {}", task.instruction).trim_end().to_owned());
    parts.join("\n\n")
}

fn how_it_failed(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::NoAnswer => "could not be found in your reply",
        Verdict::CompileError => "does not compile",
        Verdict::Crash => "crashes",
        Verdict::Timeout => "runs out of time",
        Verdict::Memory => "runs out of memory",
        Verdict::OutputLimit => "prints too much",
        Verdict::Format => "gets the white space wrong",
        Verdict::Unsound => "finds the right value with a wrong model",
        Verdict::Wrong | Verdict::Pass | Verdict::Error => "gives a wrong answer",
    }
}

/// In a fence that is longer than any run of backticks in the text.
fn quoted(label: &str, text: &str) -> String {
    let text = clip(text.strip_suffix('\n').unwrap_or(text), MOST);
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{label}:\n{fence}\n{text}\n{fence}")
}
