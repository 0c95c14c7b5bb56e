//! What the text and Markdown formats keep of a run: all of a small one, a bounded part of any.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use super::explain::explain_under;
use super::scores::{Scores, cell};
use super::terminal::{BOLD, DIM, RED, YELLOW, one_line, paint, painted};
use super::{OutputArgs, TextTable, case_counts};
use crate::base::text::{clip, count};
use crate::base::{Standing, Trial, Verdict};
use crate::results::stats::percent;

/// Up to this many trials, each has a row and each failure is explained.
const SMALL_RUN: u64 = 150;
/// Of a larger run: the groups that are kept of each urgency, and those shown in all.
const GROUPS_KEPT: usize = 1000;
const GROUPS_SHOWN: usize = 10;
const NAMES_SHOWN: usize = 4;

#[derive(Default)]
pub struct Digest {
    args: OutputArgs,
    scores: Scores,
    rows: Vec<[String; 9]>,
    groups: Vec<Group>,
    group_of: HashMap<u64, usize>,
    kept: [usize; 4],
    /// Trials that have something to explain, whether or not their group was kept.
    remarkable: u64,
    known: u64,
    inferred: u64,
    reviewed: u64,
    missed: u64,
    as_expected: u64,
}

/// Candidates that fail alike, explained once.
pub struct Group {
    pub verdict: Verdict,
    /// The problem, and the question if it is one.
    pub task: String,
    names: Vec<String>,
    size: u64,
    urgency: Urgency,
    /// For the first of them.
    pub explanation: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Urgency {
    Error,
    MissedExpectation,
    Failure,
    NoteOnPass,
}

impl Group {
    /// A line for each of the first candidates, and one for the rest.
    pub fn members(&self) -> impl Iterator<Item = String> {
        let rest = self.size - self.names.len() as u64;
        self.names.iter().cloned().chain((rest > 0).then(|| format!("and {rest} more")))
    }

    pub fn size_remark(&self) -> String {
        if self.size > 1 {
            format!(" ({} alike, explained by the first)", self.size)
        } else {
            String::new()
        }
    }
}

impl Digest {
    pub fn new(args: &OutputArgs) -> Self {
        Self { args: args.clone(), ..Self::default() }
    }

    fn lists_all(&self) -> bool {
        self.args.show_all || self.scores.trials() <= SMALL_RUN
    }

    pub fn add(&mut self, trial: &Trial) {
        self.scores.add(trial);
        let (passed, missed) =
            (trial.judgement.verdict == Verdict::Pass, trial.missed_expectation());
        self.known += u64::from(trial.standing == Standing::Known);
        self.inferred += u64::from(trial.judgement.is_inferred());
        self.reviewed += u64::from(trial.review.is_some());
        self.missed += u64::from(missed);
        if self.lists_all() || self.args.every_row {
            self.rows.push(row(trial));
        }
        if trial.standing == Standing::Unplaced {
            return;
        }
        self.as_expected += u64::from(trial.candidate.expect.is_some() && !missed);
        let urgency = match () {
            () if trial.is_error() => Urgency::Error,
            () if missed => Urgency::MissedExpectation,
            () if !passed => Urgency::Failure,
            () if !trial.judgement.findings.is_empty() => Urgency::NoteOnPass,
            () => return,
        };
        self.group(trial, urgency);
    }

    fn group(&mut self, trial: &Trial, urgency: Urgency) {
        self.remarkable += 1;
        let key = likeness(trial, urgency);
        let at = match self.group_of.get(&key) {
            Some(&at) => at,
            None if self.kept[urgency as usize] >= GROUPS_KEPT && !self.args.show_all => return,
            None => {
                self.kept[urgency as usize] += 1;
                self.group_of.insert(key, self.groups.len());
                let case = trial.task.as_deref().map(|case| format!(" / {}", cell(case)));
                self.groups.push(Group {
                    verdict: trial.judgement.verdict,
                    task: cell(&trial.problem) + &case.unwrap_or_default(),
                    names: Vec::new(),
                    size: 0,
                    urgency,
                    explanation: explain_under(&trial.judgement, trial.task.as_deref()),
                });
                self.groups.len() - 1
            }
        };
        let group = &mut self.groups[at];
        group.size += 1;
        if group.names.len() < NAMES_SHOWN || self.args.show_all {
            group.names.push(member(trial));
        }
    }

    /// A row for each trial of a small run; `None` for a large one.
    pub fn trial_table(&self) -> Option<TextTable> {
        (self.lists_all() || self.args.every_row).then(|| {
            let headings = ["problem", "case", "model", "date", "candidate", "verdict", ">cases"];
            let mut table = TextTable::new(headings.into_iter().chain(["notes", "fields"]));
            self.rows.iter().for_each(|row| table.row(row.clone()));
            table
        })
    }

    /// The verdicts of each model, where there are too many trials to count by eye.
    pub fn model_table(&self) -> Option<TextTable> {
        (self.scores.trials() > SMALL_RUN).then(|| self.scores.verdict_table())
    }

    pub fn rates(&self) -> Option<(String, TextTable, String)> {
        let wanted = !self.args.k.is_empty() || self.scores.trials() > SMALL_RUN;
        let wanted = (wanted || self.scores.are_worth_rating()) && self.scores.trials() > 0;
        wanted.then(|| self.scores.rates(&self.args.k))
    }

    /// The groups to explain, and a sentence on those left out. A large run shows the most urgent.
    pub fn groups(&self) -> (Vec<&Group>, Option<String>) {
        let mut groups: Vec<&Group> = self.groups.iter().collect();
        if !self.lists_all() {
            groups.sort_by_key(|group| (group.urgency, Reverse(group.size)));
            // Errors come first, but leave room for what the models got wrong.
            let errors = self.kept[Urgency::Error as usize];
            let room = GROUPS_SHOWN.saturating_sub(groups.len() - errors).max(GROUPS_SHOWN / 2);
            groups.drain(errors.min(room)..errors);
            groups.truncate(GROUPS_SHOWN);
        }
        let rest = self.remarkable - groups.iter().map(|group| group.size).sum::<u64>();
        let advice = "with findings not shown; --show-all explains every one.";
        (groups, (rest > 0).then(|| format!("{} {advice}", count(rest, "more trial"))))
    }

    /// `7 trials: 4 pass, 2 wrong, 1 crash`, and whatever else a glance should catch.
    pub fn summary(&self, gate_failed: bool) -> String {
        let verdicts = self.scores.verdicts.iter().map(|(&v, n)| format!("{n} {}", painted(v)));
        let mut line = paint(BOLD, count(self.scores.trials(), "trial"));
        if self.scores.trials() > 0 {
            line += &format!(": {}", verdicts.collect::<Vec<_>>().join(", "));
        }
        let remarks = [
            (self.as_expected > 0, DIM, format!("{} as expected", self.as_expected)),
            (self.inferred > 0, DIM, format!("{} inferred from prose", self.inferred)),
            (self.known > 0, DIM, format!("{} already in the ledger", self.known)),
            (
                self.reviewed > 0,
                YELLOW,
                format!("{} reviewed, but counted here as computed", self.reviewed),
            ),
            (self.missed > 0, RED, format!("{} not as expected", self.missed)),
            (gate_failed, RED.bold(), "gate failed".to_owned()),
        ];
        for (_, style, remark) in remarks.into_iter().filter(|(applies, ..)| *applies) {
            line += &format!("; {}", paint(style, remark));
        }
        line
    }
}

/// Equal for candidates that one explanation serves.
fn likeness(trial: &Trial, urgency: Urgency) -> u64 {
    let judgement = &trial.judgement;
    let mut hasher = DefaultHasher::new();
    (urgency, judgement.verdict).hash(&mut hasher);
    (&trial.problem, &trial.task, judgement.audit.map(|audit| audit.name())).hash(&mut hasher);
    if let Some(failure) = &judgement.failure {
        (&failure.case, &failure.input, &failure.expected, &failure.got).hash(&mut hasher);
    }
    // Where no wrong output tells them apart, as with two crashes, the findings do.
    let is_output_wrong = matches!(judgement.verdict, Verdict::Wrong | Verdict::Format);
    if !is_output_wrong || judgement.failure.is_none() || judgement.audit.is_some() {
        judgement.findings.hash(&mut hasher);
    }
    hasher.finish()
}

fn member(trial: &Trial) -> String {
    let candidate = &trial.candidate;
    let mut name = one_line(&clip(candidate.name(), 200)).into_owned();
    if candidate.model != crate::base::UNKNOWN_MODEL && !name.contains(&candidate.model) {
        name += &format!(" by {}", cell(&candidate.model));
    }
    if let Some(expect) = candidate.expect.as_ref().filter(|_| trial.missed_expectation()) {
        name += &format!(", expected {expect}");
    }
    name
}

fn row(trial: &Trial) -> [String; 9] {
    let (candidate, judgement) = (&trial.candidate, &trial.judgement);
    let date = candidate.date.as_deref().unwrap_or_default();
    // The rest of the row says what the folders and the date in a file's name do.
    let file = Path::new(&candidate.origin).file_name().and_then(|name| name.to_str());
    let file = file.unwrap_or(&candidate.origin);
    let undated = file.strip_prefix(date).and_then(|rest| rest.strip_prefix(['-', '_']));
    let name = candidate.id.as_deref().or(undated.filter(|_| !date.is_empty())).unwrap_or(file);
    let is_named = candidate.model != crate::base::UNKNOWN_MODEL;
    let cases = match case_counts(trial) {
        _ if judgement.cases.is_empty() || trial.task.is_some() => String::new(),
        Some((passed, tried)) => format!("{passed}/{tried}"),
        None => percent(judgement.score),
    };
    let round = candidate.generation.repair_round;
    let expect = candidate.expect.as_ref().filter(|_| trial.missed_expectation());
    let base = trial.part("base").filter(|&base| base != judgement.verdict);
    let notes = [
        expect.map(|expect| paint(RED.bold(), format!("expected {expect}"))),
        (trial.standing == Standing::Unplaced).then(|| paint(RED, "bad input")),
        trial
            .review
            .as_ref()
            .map(|it| paint(YELLOW, format!("reviewed as {}: {}", it.verdict, cell(&it.why)))),
        judgement.partial.then(|| paint(YELLOW, "partial")),
        judgement.is_inferred().then(|| paint(DIM, "inferred")),
        judgement.cited.as_ref().map(|_| paint(DIM, "cited")),
        judgement.audit.map(|audit| paint(DIM, format!("audit {}", audit.name()))),
        base.map(|base| paint(DIM, format!("base {base}"))),
        (round > 0).then(|| paint(DIM, format!("repair {round}"))),
        candidate.generation.was_cut_off().then(|| paint(YELLOW, "cut off")),
    ];
    let fields = trial.about.fields.iter().map(|(name, value)| format!("{name}={value}"));
    [
        cell(&trial.problem),
        cell(trial.task.as_deref().unwrap_or_default()),
        if is_named { cell(&candidate.model) } else { String::new() },
        cell(date),
        cell(name),
        painted(judgement.verdict),
        cases,
        notes.into_iter().flatten().collect::<Vec<_>>().join(", "),
        paint(DIM, cell(&fields.collect::<Vec<_>>().join(", "))),
    ]
}
