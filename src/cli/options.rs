//! Flags that mean the same in every command.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Exit;
use crate::base::Fault;
use crate::candidate::Flags;
use crate::grade::{Engine, Settings};
use crate::input::encoding;
use crate::results::ledger::Recorder;
use crate::search::Budget;
use crate::suite::Window;

const CASES: &str = "cases";

#[derive(clap::Args, Clone, Debug)]
pub struct EngineArgs {
    /// A folder of problems, one problem, or a dataset as it is published; may be given several times [default: cases]
    #[arg(long, value_name = "PATH")]
    pub cases: Vec<PathBuf>,
    /// Pass over the folder `cases`: each record has its own task or expected answer
    #[arg(long, conflicts_with = "cases")]
    pub no_cases: bool,
    /// What a question table calls its columns, such as question=prompt,expected=gold
    #[arg(long, value_name = "OURS=THEIRS", value_delimiter = ',', value_parser = column)]
    pub columns: Vec<(String, String)>,
    /// Take only the problems of contests on this day or later, and leave out answers to others
    #[arg(long, value_name = "DATE", value_parser = crate::input::parse_date)]
    pub contests_from: Option<String>,
    /// The same for contests on this day or earlier
    #[arg(long, value_name = "DATE", value_parser = crate::input::parse_date)]
    pub contests_to: Option<String>,
    /// How files that are not UTF-8 and have no byte-order mark are written, such as windows-1250
    #[arg(long, value_name = "LABEL", value_parser = encoding::named)]
    pub encoding: Option<&'static encoding_rs::Encoding>,
    /// How many programs to run at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub jobs: Option<u16>,
    /// How many smaller inputs to try on a failing program; 0 for none [default: 400; in fuzz, 4000]
    #[arg(long, value_name = "TRIES")]
    pub shrink: Option<u32>,
    /// For rewards: an answer inferred from prose, or a model that could not be checked, is no_answer
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub runner: RunnerArgs,
}

fn column(text: &str) -> Result<(String, String), Fault> {
    let (ours, theirs) =
        text.split_once('=').ok_or_else(|| Fault::new("write it like expected=gold"))?;
    Ok((ours.trim().to_owned(), theirs.trim().to_owned()))
}

impl EngineArgs {
    /// For commands whose answers may bring their tasks: the folder `cases` need not be there.
    pub fn allow_no_cases(&mut self) {
        self.no_cases |= self.cases.is_empty() && Path::new(CASES).symlink_metadata().is_err();
    }

    pub fn open(&self) -> Result<Engine, Fault> {
        self.open_with(self.settings())
    }

    /// `afresh`: a problem's own programs are run again, whatever the cache holds of them.
    pub fn open_afresh(&self, afresh: bool) -> Result<Engine, Fault> {
        self.open_with(Settings { afresh, ..self.settings() })
    }

    pub fn settings(&self) -> Settings {
        Settings {
            strict: self.strict,
            jobs: self.jobs.map(usize::from),
            sandboxed: !self.runner.no_sandbox,
            languages: self.runner.language_file(),
            columns: self.columns.clone(),
            window: Window { from: self.contests_from.clone(), to: self.contests_to.clone() },
            shrink: self.shrink.map_or(Budget::GRADE, Budget::of),
            ..Settings::default()
        }
    }

    pub fn open_with(&self, settings: Settings) -> Result<Engine, Fault> {
        self.encoding.into_iter().for_each(encoding::state);
        let usual = (self.cases.is_empty() && !self.no_cases).then(|| PathBuf::from(CASES));
        Engine::open(&[&self.cases, usual.as_slice()].concat(), &settings)
    }

    /// The flags again, for another refgrade process.
    pub fn words(&self) -> Vec<OsString> {
        let mut words = words([
            ("contests-from", self.contests_from.clone().map(Into::into)),
            ("contests-to", self.contests_to.clone().map(Into::into)),
            ("encoding", self.encoding.map(|encoding| encoding.name().into())),
            ("jobs", self.jobs.map(|jobs| jobs.to_string().into())),
            ("shrink", self.shrink.map(|tries| tries.to_string().into())),
            ("languages", self.runner.languages.clone().map(Into::into)),
        ]);
        let columns =
            self.columns.iter().map(|(ours, theirs)| format!("--columns={ours}={theirs}"));
        words.extend(columns.map(Into::into));
        words.extend(self::words(self.cases.iter().map(|path| ("cases", Some(path.into())))));
        words.extend(self.no_cases.then(|| "--no-cases".into()));
        words.extend(self.strict.then(|| "--strict".into()));
        words.extend(self.runner.no_sandbox.then(|| "--no-sandbox".into()));
        words
    }
}

fn words(flags: impl IntoIterator<Item = (&'static str, Option<OsString>)>) -> Vec<OsString> {
    let given = flags.into_iter().filter_map(|(name, value)| {
        let mut word = OsString::from(format!("--{name}="));
        word.push(value?);
        Some(word)
    });
    given.collect()
}

/// Reports the problems that could not be read. The others are still of use.
pub fn report_suite_faults(engine: &Engine) -> Exit {
    engine.suite.faults().iter().for_each(crate::results::report::complain);
    if engine.suite.faults().is_empty() { Exit::Done } else { Exit::Trouble }
}

#[derive(clap::Args, Clone, Debug)]
pub struct CandidateArgs {
    /// The problem of candidates that name none; in a folder of problems, the one to take
    #[arg(long, value_name = "ID")]
    pub problem: Option<String>,
    /// The case that replies and outputs answer if they name none; programs run on it alone
    #[arg(long, value_name = "ID")]
    pub case: Option<String>,
    /// The model of candidates that name none; in a folder of models, the one to take
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// The date of candidates that state none, such as 2025-03-14
    #[arg(long, value_name = "DATE", value_parser = crate::input::parse_date)]
    pub date: Option<String>,
}

impl CandidateArgs {
    pub fn flags(&self) -> Flags {
        let Self { problem, case, model, date } = self.clone();
        Flags { problem, case, model, date }
    }

    /// The flags again, for another refgrade process.
    pub fn words(&self) -> Vec<OsString> {
        let Self { problem, case, model, date } = self.clone();
        words(
            [("problem", problem), ("case", case), ("model", model), ("date", date)]
                .map(|(name, value)| (name, value.map(Into::into))),
        )
    }
}

#[derive(clap::Args, Clone, Debug)]
pub struct RunnerArgs {
    /// Add to or change the language table [default: languages.yaml, if there is one]
    #[arg(long, value_name = "FILE")]
    pub languages: Option<PathBuf>,
    /// Run programs with limits but without isolation; only for code that you trust
    #[arg(long)]
    pub no_sandbox: bool,
}

impl RunnerArgs {
    pub fn language_file(&self) -> Option<PathBuf> {
        self.languages
            .clone()
            .or_else(|| Some(PathBuf::from("languages.yaml")).filter(|path| path.is_file()))
    }
}

#[derive(clap::Args, Clone, Debug)]
pub struct LedgerArgs {
    /// The file that keeps the trials
    #[arg(long, value_name = "FILE", default_value = ".refgrade/ledger.db")]
    pub ledger: PathBuf,
}

#[derive(clap::Args, Clone, Debug)]
pub struct PreviewArgs {
    /// Only show what it would touch
    #[arg(long)]
    pub dry_run: bool,
    /// As `forget` takes it; here it is the default.
    #[arg(long, short, hide = true, conflicts_with = "dry_run")]
    yes: bool,
}

#[derive(clap::Args, Clone, Debug)]
pub struct RecordArgs {
    #[command(flatten)]
    pub ledger: LedgerArgs,
    /// Neither read nor write the ledger
    #[arg(long)]
    pub no_record: bool,
    /// Tag the trials; may be given several times
    #[arg(long, value_name = "NAME")]
    pub label: Vec<String>,
}

impl RecordArgs {
    pub fn open(&self) -> Result<Option<Recorder>, Fault> {
        (!self.no_record).then(|| Recorder::open(&self.ledger.ledger, &self.label)).transpose()
    }
}

impl LedgerArgs {
    /// The ledger holds expected answers and other candidates, and may lie among installed software.
    pub fn hide_from(&self, engine: &Engine) {
        for ending in ["", "-wal"] {
            let mut file = self.ledger.clone().into_os_string();
            file.push(ending);
            engine.runner.hide(file.as_ref());
        }
    }
}
