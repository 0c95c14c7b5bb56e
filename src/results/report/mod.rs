//! Renders trials for people and for programs. It decides nothing.

pub mod comparison;
mod coverage;
mod csv;
mod diff;
mod digest;
mod explain;
mod jsonl;
mod junit;
mod line;
mod markdown;
pub mod progress;
mod scores;
mod sheet;
mod table;
pub mod terminal;
mod text;

use std::io::{self, IsTerminal};

pub use coverage::Coverage;
pub use explain::explain;
pub use jsonl::json_line;
pub use sheet::{Reviewed, Sheet, SheetFormat};
pub use table::TextTable;
pub use terminal::{Stdout, complain, note, warn};

use self::digest::Digest;
use crate::base::{Fault, Fields, Trial, Verdict};

#[derive(clap::Args, Clone, Debug, Default)]
pub struct OutputArgs {
    /// How to print the trials
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Print pass@K and pass^K for each K, such as 1,10 [default: as far as the samples allow]
    #[arg(long, value_name = "K", value_delimiter = ',', value_parser = clap::value_parser!(u64).range(1..))]
    pub k: Vec<u64>,
    /// List every trial and explain every failure, however many there are
    #[arg(long)]
    pub show_all: bool,
    /// List every trial, but explain only as many as usual.
    #[arg(skip)]
    pub every_row: bool,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Text,
    Jsonl,
    Junit,
    Markdown,
    Csv,
    HumanEval,
}

/// What a format keeps until the end.
enum Kept {
    /// Nothing: this writes a trial's line as it comes.
    Lines(fn(&mut Vec<u8>, &Trial)),
    /// Its header waits for the first trial, whose fields get columns.
    Csv(Option<csv::Layout>),
    Text(Digest),
    Markdown(Digest),
    Junit(junit::Suites),
}

/// Standard output in the chosen format, and the progress bar.
pub struct Output {
    kept: Kept,
    stdout: Stdout,
    progress: indicatif::ProgressBar,
    line: Vec<u8>,
}

impl Output {
    pub fn open(args: &OutputArgs) -> Result<Self, Fault> {
        let kept = match args.format {
            Format::Text => Kept::Text(Digest::new(args)),
            Format::Markdown => Kept::Markdown(Digest::new(args)),
            Format::Junit => Kept::Junit(junit::Suites::default()),
            Format::Jsonl => Kept::Lines(jsonl::write_trial),
            Format::HumanEval => Kept::Lines(jsonl::write_human_eval),
            Format::Csv => Kept::Csv(None),
        };
        if !args.k.is_empty() && !matches!(kept, Kept::Text(_) | Kept::Markdown(_)) {
            warn("--k has no effect here: only the text and markdown formats print pass@k");
        }
        let stdout = Stdout::default();
        // Lines that scroll past show progress by themselves, and would tear a bar.
        let scrolls = matches!(kept, Kept::Lines(_) | Kept::Csv(_)) && io::stdout().is_terminal();
        Ok(Self { kept, stdout, progress: progress::start(!scrolls), line: Vec::new() })
    }

    /// How many trials there will be, once that is known.
    pub fn expect_total(&mut self, total: u64) {
        progress::expect_total(&self.progress, total);
    }

    /// Trials come in input order. A closed pipe is no fault: the rest is graded and not printed.
    pub fn trial(&mut self, trial: &Trial) -> Result<(), Fault> {
        self.progress.inc(1);
        self.line.clear();
        match &mut self.kept {
            Kept::Lines(write) => write(&mut self.line, trial),
            Kept::Csv(layout) => {
                let layout = layout
                    .get_or_insert_with(|| csv::Layout::begin(&mut self.line, trial.fields()));
                layout.write_trial(&mut self.line, trial);
            }
            Kept::Text(digest) | Kept::Markdown(digest) => digest.add(trial),
            Kept::Junit(suites) => suites.add(trial),
        }
        self.line.extend((!self.line.is_empty()).then_some(b'\n'));
        self.stdout.bytes(&self.line)
    }

    /// Called whenever the next trial is not ready, so that a pipe's reader never waits on a buffer.
    pub fn flush(&mut self) -> Result<(), Fault> {
        self.stdout.flush()
    }

    /// Prints whatever needs all the trials. `gates` has a sentence for each gate that failed.
    pub fn finish(mut self, gates: &[String]) -> Result<(), Fault> {
        drop(self.progress);
        let is_text = matches!(self.kept, Kept::Text(_));
        match self.kept {
            Kept::Csv(None) => {
                csv::Layout::begin(&mut self.line, Fields::new());
                self.stdout.bytes(&self.line)?;
            }
            Kept::Lines(_) | Kept::Csv(_) => {}
            Kept::Text(digest) => self.stdout.text(&text::render(&digest, gates))?,
            Kept::Markdown(digest) => {
                self.stdout.bytes(markdown::render(&digest, gates).as_bytes())?;
            }
            Kept::Junit(suites) => self.stdout.bytes(suites.render()?.as_bytes())?,
        }
        let flushed = self.stdout.flush();
        if !is_text || self.stdout.is_closed() {
            for sentence in gates {
                terminal::announce(terminal::RED, "gate failed", &terminal::one_line(sentence));
            }
        }
        flushed
    }
}

/// The cases passed and tried. A benchmark's judgement lists only some of its many calls, so a count
/// of that list would mislead.
fn case_counts(trial: &Trial) -> Option<(usize, usize)> {
    let cases = &trial.judgement.cases;
    let passed = || cases.iter().filter(|case| case.verdict == Verdict::Pass).count();
    (trial.benchmark.is_empty() || trial.task.is_some()).then(|| (passed(), cases.len()))
}
