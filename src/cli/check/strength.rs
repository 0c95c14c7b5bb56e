//! `refgrade check --strength`: its flags, and what it says.

use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anstyle::Style;
use serde_json::{Value, json};

use crate::base::text::{clip, count, some_of};
use crate::base::{Fault, Verdict};
use crate::cli::workspace;
use crate::grade::Engine;
use crate::results::report::terminal::{DIM, YELLOW, one_line, paint};
use crate::search::Budget;
use crate::suite::Problem;
use crate::task::strength::{Effort, Strength, Survivor, Witness};

/// Of each kind of survivor, text shows this many for a problem.
const SHOWN: usize = 10;

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Strength")]
pub struct StrengthArgs {
    /// Mutate each oracle, and report the share of the mutants that the cases catch
    #[arg(long)]
    strength: bool,
    /// Add a few cases that catch the mutants which are missed
    #[arg(long, requires = "strength")]
    save: bool,
    /// The most mutants of one oracle [default: 400 in Python, 40 in other languages]
    #[arg(long, value_name = "N", requires = "strength", value_parser = clap::value_parser!(u32).range(1..))]
    mutants: Option<u32>,
    /// How many inputs to try on the survivors [default: 1000 for a function, 200 for a program]
    #[arg(long, short = 'n', value_name = "N", requires = "strength", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// The same seed gives the same mutants and inputs
    #[arg(long, default_value_t = 1, requires = "strength")]
    seed: u64,
}

pub enum Measured {
    /// With the file of each case that was saved.
    As(Box<Strength>, Vec<PathBuf>),
    /// Why not.
    Not(String),
}

impl StrengthArgs {
    /// `None` without `--strength`.
    pub fn effort(&self, shrink: Option<u32>) -> Option<Effort> {
        self.strength.then(|| Effort {
            mutants: self.mutants.map(|most| most as usize),
            inputs: self.count,
            seed: self.seed,
            shrink: shrink.map_or(Budget::GRADE, Budget::of),
        })
    }

    /// Also any trouble that kept it from measuring, or from saving.
    pub fn measure(
        &self,
        engine: &Engine,
        cases: &[PathBuf],
        problem: &Arc<Problem>,
        is_broken: bool,
        effort: Effort,
    ) -> (Measured, Option<Fault>) {
        if is_broken {
            return (Measured::Not("its faults must be mended first".into()), None);
        }
        let strength = match engine.with_tasks(problem, |tasks| tasks.strength(effort)) {
            Ok(Ok(strength)) => Box::new(strength),
            Ok(Err(why)) => return (Measured::Not(why.to_string()), None),
            Err(fault) => return (Measured::Not(fault.cause.clone()), Some(fault)),
        };
        let saved = match self.save && !strength.cover.is_empty() {
            true => workspace::save_cases(engine, cases, problem, &strength.cover),
            false => Ok(Vec::new()),
        };
        (Measured::As(strength, saved.clone().unwrap_or_default()), saved.err())
    }
}

impl Measured {
    fn strength(&self) -> Option<&Strength> {
        if let Self::As(strength, _) = self { Some(strength) } else { None }
    }

    pub fn is_weak(&self) -> bool {
        self.strength().is_some_and(|strength| !strength.missed.is_empty())
    }

    pub fn add_to(&self, row: &mut Value) {
        let (strength, saved) = match self {
            Self::As(strength, saved) => (strength, saved),
            Self::Not(why) => {
                return (row["strength"], row["unmeasured"]) = (Value::Null, json!(why));
            }
        };
        let text = |input: &[u8]| String::from_utf8_lossy(input).into_owned();
        let survivor = |Survivor { change, line, before, after, witness }: &Survivor| {
            let mut row =
                json!({"change": change.name(), "line": line, "before": before, "after": after});
            if let Some(it @ Witness { verdict, input, failure }) = witness {
                row["witness"] = json!({
                    "input": text(input),
                    "verdict": verdict,
                    "expected": failure.expected,
                    "got": failure.got,
                    "known_legal": is_known_legal(it),
                });
            }
            row
        };
        row["strength"] = json!({
            "share": strength.share(),
            "possible": strength.possible,
            "drawn": strength.drawn,
            "unbuilt": strength.unbuilt,
            "unjudged": strength.unjudged.len(),
            "caught": strength.caught,
            "timeouts": strength.timeouts,
            "time_limit": strength.time.as_secs_f64(),
            "missed": strength.missed.iter().map(survivor).collect::<Vec<_>>(),
            "alike": strength.alike.iter().map(survivor).collect::<Vec<_>>(),
            "unsearched": strength.unsearched.as_ref().map(Fault::to_string),
            "cover": strength.cover.iter().map(|input| text(input)).collect::<Vec<_>>(),
            "saved": files(saved),
        });
    }

    pub fn render(&self) -> String {
        let (strength, saved) = match self {
            Self::As(strength, saved) => (strength, saved),
            Self::Not(why) => return format!("strength not measured: {}", one_line(why)),
        };
        let Strength { original, caught, missed, alike, .. } = &**strength;
        let mut lines = vec![format!(
            "strength: the cases catch {} of {}",
            share(*caught, missed.len()),
            one_line(original)
        )];
        lines.extend(remarks(strength).iter().map(|remark| paint(DIM, one_line(remark))));
        lines.extend(listed(missed, "missed", YELLOW));
        if !alike.is_empty() {
            lines.push(format!(
                "counted apart: {} that a search of up to {} could not tell from the oracle",
                count(alike.len(), "mutant"),
                count(strength.searched, "input"),
            ));
            lines.extend(listed(alike, "alike", DIM));
        }
        let witnesses: Vec<_> = missed.iter().flat_map(|it| &it.witness).collect();
        let (cases, them) =
            (count(strength.cover.len(), "case"), count(witnesses.len(), "missed mutant"));
        if !saved.is_empty() {
            lines.push(format!("saved {cases} to catch {them}: {}", some_of(&files(saved), 4)));
        } else if !witnesses.is_empty() {
            lines.push(format!("--save adds {cases} to catch {them}"));
        }
        if !witnesses.into_iter().all(is_known_legal) {
            lines.push(
                "no validator vouches for these inputs: they are not known to be legal".into(),
            );
        }
        lines.join("\n")
    }
}

/// A line for all the problems together, where there are several.
pub fn total(all: &[&Measured]) -> String {
    if all.len() < 2 {
        return String::new();
    }
    let measured: Vec<&Strength> = all.iter().filter_map(|it| it.strength()).collect();
    let sum = |of: fn(&Strength) -> usize| measured.iter().map(|it| of(it)).sum::<usize>();
    let mut text = format!(
        "strength of {}: the cases catch {}, with {} counted apart",
        count(measured.len(), "problem"),
        share(sum(|it| it.caught), sum(|it| it.missed.len())),
        sum(|it| it.alike.len()),
    );
    let mut unmeasured =
        all.iter().filter_map(|it| if let Measured::Not(why) = it { Some(why) } else { None });
    if let Some(why) = unmeasured.next() {
        let number = count(1 + unmeasured.count(), "problem");
        write!(text, "\n{number} not measured, the first because {}", one_line(why)).ok();
    }
    text + "\n"
}

/// "41 of 47 mutants (87%)". Only all of them are 100%.
fn share(caught: usize, missed: usize) -> String {
    let percent = (100 * caught).checked_div(caught + missed);
    let percent = percent.map(|percent| format!(" ({percent}%)")).unwrap_or_default();
    format!("{caught} of {}{percent}", count(caught + missed, "mutant"))
}

/// What the share leaves out, or rests on.
fn remarks(strength: &Strength) -> Vec<String> {
    let Strength { possible, drawn, unbuilt, unjudged, timeouts, time, unsearched, .. } = strength;
    let seconds = time.as_secs_f64();
    let all = [
        (drawn < possible)
            .then(|| format!("{drawn} of {possible} were drawn; --mutants takes more")),
        (*unbuilt > 0).then(|| format!("not counted: {unbuilt} that did not build")),
        unjudged
            .first()
            .map(|why| format!("not counted: {} that could not be judged: {why}", unjudged.len())),
        (*timeouts > 0)
            .then(|| format!("{timeouts} of those caught ran for more than {seconds} s")),
        unsearched.as_ref().map(|why| {
            format!("survivors with no input may be right, since the search failed: {why}")
        }),
    ];
    all.into_iter().flatten().collect()
}

fn listed(survivors: &[Survivor], label: &str, style: Style) -> Vec<String> {
    let brief = |text: &str| one_line(&clip(text.trim_end_matches('\n'), 160)).into_owned();
    let mut lines = Vec::new();
    for Survivor { line, before, after, witness, .. } in survivors.iter().take(SHOWN) {
        let after = if after.is_empty() { "(dropped)" } else { after };
        let place = format!("{label}, line {line}:");
        lines.push(format!("  {} {}", paint(style, &place), brief(before)));
        lines.push(format!("  {:>1$} {2}", "->", place.len(), brief(after)));
        if let Some(Witness { verdict, failure, .. }) = witness {
            let [input, expected, got] =
                [&failure.input, &failure.expected, &failure.got].map(|it| brief(it));
            lines.push(match verdict {
                Verdict::Wrong | Verdict::Format => {
                    format!("    on `{input}` it gives `{got}`, not `{expected}`")
                }
                Verdict::Timeout => format!("    on `{input}` it is far slower than the oracle"),
                _ => format!("    on `{input}` it gets `{verdict}`"),
            });
        }
    }
    let more = survivors.len().saturating_sub(SHOWN);
    lines.extend((more > 0).then(|| format!("  and {more} more, which --format jsonl lists")));
    lines
}

fn is_known_legal(witness: &Witness) -> bool {
    witness.failure.known_legal != Some(false)
}

/// A benchmark's cases all go to one file.
fn files(saved: &[PathBuf]) -> Vec<String> {
    let mut files: Vec<String> = saved.iter().map(|path| path.display().to_string()).collect();
    files.dedup();
    files
}
