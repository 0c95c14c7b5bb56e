//! The baseline file: JSON, sorted, with one line for each model on each task so that diffs read well.

use std::collections::BTreeMap;

use std::path::Path;
use std::{fs, iter};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::state::{Results, State, Tally, Task};
use crate::base::{Conditions, Fault, Fingerprint, draft};
use crate::results::stats::Counts;

const VERSION: u64 = 1;
const REMEDY: &str = "write one with `refgrade grade --save-baseline FILE`";

/// All that every version has in common.
#[derive(Deserialize)]
struct Header {
    refgrade_baseline: u64,
}

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    conditions: Conditions,
    tasks: Vec<StoredTask>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredTask {
    problem: String,
    case: Option<String>,
    suite: Fingerprint,
    #[serde(default)]
    cases: Vec<String>,
    models: Vec<StoredModel>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredModel {
    model: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<String>,
    passed: Fraction,
    /// The cases on which not every sample passed.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    except: BTreeMap<String, Fraction>,
    answers: Digits,
}

/// `3/5`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
struct Fraction(Counts);

impl From<Fraction> for String {
    fn from(fraction: Fraction) -> Self {
        fraction.0.to_string()
    }
}

impl TryFrom<String> for Fraction {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let number = |digits: &str| digits.parse::<u32>().ok().map(u64::from);
        let pair = text.split_once('/').and_then(|(a, b)| number(a).zip(number(b)));
        pair.filter(|(passed, samples)| passed <= samples)
            .map(|(passed, samples)| Self(Counts { passed, samples }))
            .ok_or_else(|| format!("`{text}` is not passes out of samples, such as 3/5"))
    }
}

/// Sixteen hex digits, since many JSON tools would round a number this large.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
struct Digits(u64);

impl From<Digits> for String {
    fn from(digits: Digits) -> Self {
        format!("{:016x}", digits.0)
    }
}

impl TryFrom<String> for Digits {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        u64::from_str_radix(&text, 16).map(Self).map_err(|_| format!("`{text}` is not hex digits"))
    }
}

pub fn read(path: &Path) -> Result<State, Fault> {
    let text = fs::read_to_string(path).map_err(|error| {
        Fault::in_file(path, format!("cannot read the baseline: {error}")).remedy(REMEDY)
    })?;
    check_version(path, &text)?;
    let file: File = parse(path, &text)?;
    let mut state = State { conditions: file.conditions, ..State::default() };
    for stored in file.tasks {
        let task = Task { problem: stored.problem, case: stored.case };
        let twice = || Fault::in_file(path, format!("{task} is listed twice")).remedy(REMEDY);
        let cases = stored.cases.iter().cloned().zip(0..).collect();
        let mut results = Results { suite: stored.suite, cases, models: BTreeMap::new() };
        for model in stored.models {
            let whole = model.passed.0;
            let all = Counts::new(whole.samples, whole.samples);
            let cases = stored.cases.iter().map(|case| model.except.get(case).map_or(all, |f| f.0));
            let (date, answers) = (model.date, model.answers.0);
            let slot = results.models.entry(model.model).or_default().slot(date.is_some());
            if slot
                .replace(Tally { date, whole, cases: cases.collect(), answers, ..Tally::default() })
                .is_some()
            {
                return Err(twice());
            }
        }
        if state.tasks.insert(task.clone(), results).is_some() {
            return Err(twice());
        }
    }
    Ok(state)
}

fn parse<'a, T: Deserialize<'a>>(path: &Path, text: &'a str) -> Result<T, Fault> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        Fault::in_file(path, format!("not a baseline: {cause}"))
            .at_line(error.line())
            .remedy(REMEDY)
    })
}

fn check_version(path: &Path, text: &str) -> Result<(), Fault> {
    match parse::<Header>(path, text)?.refgrade_baseline {
        VERSION => Ok(()),
        other => {
            let cause =
                format!("the baseline is version {other}, and this refgrade reads {VERSION}");
            Err(Fault::in_file(path, cause).remedy("upgrade refgrade, or delete the baseline"))
        }
    }
}

/// Refuses before the run what could not or should not be replaced after it. A mistyped
/// `--save-baseline samples.jsonl` must not cost anyone their samples.
pub fn check_replaceable(path: &Path) -> Result<(), Fault> {
    let Ok(metadata) = fs::metadata(path) else { return Ok(()) };
    let refusal =
        Fault::in_file(path, "--save-baseline would replace something that is no baseline")
            .remedy("give another file name, or delete this one first");
    if !metadata.is_file() {
        return Err(refusal);
    }
    let Ok(text) = fs::read_to_string(path) else { return Err(refusal) };
    match parse::<Header>(path, &text) {
        Ok(_) => check_version(path, &text),
        // A baseline with a merge conflict in it is mended by saving a new one.
        Err(_) if text.trim().is_empty() || text.contains("\"refgrade_baseline\"") => Ok(()),
        Err(_) => Err(refusal),
    }
}

/// Replaces the file in one step, so that it is never seen half written.
pub fn write(path: &Path, state: &State) -> Result<(), Fault> {
    draft::replace(path, render(state).as_bytes())
        .map_err(|error| Fault::in_file(path, format!("cannot save the baseline: {error}")))
}

fn render(state: &State) -> String {
    let tasks = state.tasks.iter().filter_map(|(task, results)| render_task(task, results));
    let tasks = tasks.collect::<Vec<_>>().join(",\n");
    let conditions = json!(state.conditions);
    format!(
        "{{\"refgrade_baseline\":{VERSION},\"tasks\":[\n{tasks}\n],\"conditions\":{conditions}}}\n"
    )
}

fn render_task(task: &Task, results: &Results) -> Option<String> {
    let tallies = results.models.iter().flat_map(|(name, it)| iter::repeat(name).zip(it.tallies()));
    let tallies: Vec<_> = tallies.filter(|(_, tally)| tally.whole.samples > 0).collect();
    // A case that nobody passes cannot regress.
    let is_passed = |at: usize| tallies.iter().any(|(_, tally)| tally.case(at).passed > 0);
    let cases: Vec<_> = results.cases.iter().filter(|&(_, &at)| is_passed(at)).collect();
    let models = tallies.iter().map(|&(model, tally)| {
        let all = Counts::new(tally.whole.samples, tally.whole.samples);
        let except = cases.iter().filter(|&&(_, &at)| tally.case(at) != all);
        let stored = StoredModel {
            model: model.clone(),
            date: tally.date.clone(),
            passed: Fraction(tally.whole),
            except: except.map(|&(case, &at)| (case.clone(), Fraction(tally.case(at)))).collect(),
            answers: Digits(tally.answers),
        };
        format!("    {}", json!(stored))
    });
    let models = models.collect::<Vec<_>>().join(",\n");
    let mut head = format!("\"problem\":{}", json!(task.problem));
    if let Some(case) = &task.case {
        head += &format!(",\"case\":{}", json!(case));
    }
    head += &format!(",\"suite\":\"{}\"", results.suite);
    if !cases.is_empty() {
        head += &format!(",\"cases\":{}", json!(cases.iter().map(|c| c.0).collect::<Vec<_>>()));
    }
    (!tallies.is_empty()).then(|| format!("  {{{head},\"models\":[\n{models}\n  ]}}"))
}
