//! Reads a ledger: quickly as entries, or whole as records.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use rusqlite::{Connection, Result, Row};
use serde::de::DeserializeOwned;

use super::filter::{Filter, problems_meant, unknown};
use super::format::{self, damaged, explain};
use super::record::{Record, Ruling};
use super::{Time, blocks, keys};
use crate::base::{Conditions, Drift, Fault, Fingerprint, Verdict};

pub struct Ledger {
    db: Connection,
    path: PathBuf,
}

/// The judgement that counts for one trial in one benchmark, without the texts.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub problem: &'a str,
    pub benchmark: &'a str,
    /// The case that was answered, or `None` for the problem's program.
    pub task: Option<&'a str>,
    pub model: &'a str,
    /// The stated date, or else the day of first grading.
    pub date: Date,
    pub verdict: Verdict,
    pub suite: Fingerprint,
    pub partial: bool,
    /// The expected value is quoted from a source, not computed.
    pub cited: bool,
    pub repair_round: u32,
    /// Another suite decided otherwise whether this answer passes.
    pub flipped: bool,
    /// The same suite decided otherwise, under conditions that differ in this way.
    pub drift: Drift,
    /// Its index in `Ledger::conditions`.
    pub conditions: u32,
    /// The run that first graded it and its place there, which order the trials of one date.
    pub sequence: (i64, u32),
    /// What `Ledger::record` takes.
    pub trial: u32,
    /// A small number that stands for the problem, benchmark, task and suite together.
    pub suite_id: u32,
    /// A small number that stands for the model.
    pub model_id: u32,
}

struct SuiteRow {
    problem: String,
    benchmark: String,
    task: Option<String>,
    fingerprint: Fingerprint,
}

impl SuiteRow {
    /// From the first four columns.
    fn from_row(row: &Row<'_>) -> Result<Self> {
        Ok(Self {
            problem: row.get(0)?,
            benchmark: row.get(1)?,
            task: Some(row.get::<_, String>(2)?).filter(|task| !task.is_empty()),
            fingerprint: Fingerprint(row.get(3)?),
        })
    }
}

impl Ledger {
    /// Never creates a ledger.
    pub fn open(path: &Path) -> Result<Self, Fault> {
        Ok(Self { db: format::open_to_read(path)?, path: path.to_owned() })
    }

    fn explained<T>(&self, result: Result<T>) -> Result<T, Fault> {
        result.map_err(|error| explain(&self.path, &error))
    }

    fn rows<T>(&self, sql: &str, read: impl Fn(&Row<'_>) -> Result<T>) -> Result<Vec<T>, Fault> {
        self.explained(self.db.prepare(sql).and_then(|mut all| all.query_map([], read)?.collect()))
    }

    /// In alphabetical order.
    pub fn models(&self) -> Result<Vec<String>, Fault> {
        self.rows("SELECT name FROM models ORDER BY name", |row| row.get(0))
    }

    /// In alphabetical order.
    pub fn labels(&self) -> Result<Vec<String>, Fault> {
        self.rows("SELECT name FROM labels ORDER BY name", |row| row.get(0))
    }

    /// All that any judgement was made under. The list only grows, and ids count from 0.
    pub fn conditions(&self) -> Result<Vec<Conditions>, Fault> {
        self.rows("SELECT json FROM conditions ORDER BY id", |row| parse(row, 0))
    }

    /// Streams the entries that pass `filter`, in no particular order, from one moment's ledger.
    /// A problem, model or label that the ledger does not know is a fault.
    pub fn entries(&self, filter: &Filter, mut each: impl FnMut(&Entry<'_>)) -> Result<(), Fault> {
        let _moment = self.explained(self.db.unchecked_transaction())?;
        // Ids count up from 1 in both tables, so a row's index is its id less one.
        let sql = "SELECT problem, benchmark, task, fingerprint FROM suites ORDER BY id";
        let suites = self.rows(sql, SuiteRow::from_row)?;
        let models: Vec<String> = self.rows("SELECT name FROM models ORDER BY id", |r| r.get(0))?;
        let suites = wanted_suites(&suites, filter.problem.as_deref())?;
        let models = wanted_models(&models, &filter.models)?;
        let tagged = filter.label.as_deref().map(|label| self.tagged(label)).transpose()?;
        let mut tagged = tagged.map(|ids| ids.into_iter().peekable());
        let dates = filter.since.unwrap_or(Date::MIN)..=filter.until.unwrap_or(Date::MAX);
        self.explained(blocks::scan(&self.db, |id, facts| {
            let counts = tagged.as_mut().map_or(facts.counts, |ids| ids.next_if_eq(&id).is_some());
            let suite = suites.get((facts.suite as usize).wrapping_sub(1));
            let model = models.get((facts.model as usize).wrapping_sub(1));
            let named = suite.zip(model).ok_or_else(|| damaged("a suite or a model is missing"))?;
            if let (Some(suite), Some(model)) = named
                && counts
                && dates.contains(&facts.date)
            {
                each(&Entry {
                    problem: &suite.problem,
                    benchmark: &suite.benchmark,
                    task: suite.task.as_deref(),
                    model,
                    date: facts.date,
                    verdict: facts.verdict,
                    suite: suite.fingerprint,
                    partial: facts.partial,
                    cited: facts.cited,
                    repair_round: facts.round.into(),
                    flipped: facts.flipped,
                    drift: facts.drift,
                    conditions: facts.conditions,
                    sequence: (facts.graded, facts.position),
                    trial: facts.trial,
                    suite_id: facts.suite,
                    model_id: facts.model,
                });
            }
            Ok(())
        }))
    }

    /// The ids of the judgements that a label tags, in order.
    fn tagged(&self, label: &str) -> Result<Vec<i64>, Fault> {
        let labels = self.rows("SELECT name, id FROM labels", |row| row.try_into())?;
        let labels: HashMap<String, i64> = labels.into_iter().collect();
        let Some(id) = labels.get(label) else {
            return Err(unknown("label", label, self.labels()?.iter().map(String::as_str)));
        };
        let sql = format!("SELECT judgement FROM tags WHERE label = {id} ORDER BY judgement");
        self.rows(&sql, |row| row.get(0))
    }

    /// The trials that pass `filter`, run by run, each run in the order of its input.
    pub fn trials(&self, filter: &Filter) -> Result<Vec<u32>, Fault> {
        let mut found = Vec::new();
        self.entries(filter, |entry| {
            found.push((entry.sequence.0, entry.sequence.1, entry.trial))
        })?;
        found.sort_unstable();
        found.dedup();
        Ok(found.into_iter().map(|(_, _, trial)| trial).collect())
    }

    /// Streams whole records. It reads a few at a time and holds no lock in between, so that a slow
    /// consumer never keeps writers from trimming SQLite's log.
    pub fn records<'a>(
        &'a self,
        trials: &'a [u32],
    ) -> impl Iterator<Item = Result<Record, Fault>> + 'a {
        trials.chunks(32).flat_map(|trials| {
            let _moment = self.db.unchecked_transaction();
            trials.iter().map(|&trial| self.record(trial)).collect::<Vec<_>>()
        })
    }

    pub fn record(&self, trial: u32) -> Result<Record, Fault> {
        self.explained(read_record(&self.db, trial))
    }

    /// The trials that `name` may mean: a candidate's id or path, or else the start of a key.
    pub fn find(&self, name: &str) -> Result<Vec<u32>, Fault> {
        let named = self.db.prepare("SELECT id FROM trials WHERE name = ?");
        let named = named.and_then(|mut all| all.query_map([name], |row| row.get(0))?.collect());
        let named: Vec<u32> = self.explained(named)?;
        if !named.is_empty() || name.len() < SHORTEST_PREFIX {
            return Ok(named);
        }
        self.explained(keys::starting_with(&self.db, name))
    }
}

/// Anything shorter is more likely a mistaken id than the start of a key.
const SHORTEST_PREFIX: usize = 4;

/// `suites`, with `None` in place of those of other problems.
fn wanted_suites<'a>(
    suites: &'a [SuiteRow],
    problem: Option<&str>,
) -> Result<Vec<Option<&'a SuiteRow>>, Fault> {
    let Some(problem) = problem else { return Ok(suites.iter().map(Some).collect()) };
    let mut known: Vec<&str> = suites.iter().map(|suite| suite.problem.as_str()).collect();
    known.sort_unstable();
    known.dedup();
    let meant = problems_meant(problem, &known)?;
    Ok(suites.iter().map(|suite| meant.contains(&&*suite.problem).then_some(suite)).collect())
}

/// `models`, with `None` in place of those that were not asked for.
fn wanted_models<'a>(
    models: &'a [String],
    asked: &[String],
) -> Result<Vec<Option<&'a str>>, Fault> {
    if let Some(name) = asked.iter().find(|name| !models.contains(name)) {
        return Err(unknown("model", name, models.iter().map(String::as_str)));
    }
    let wanted = |model| asked.is_empty() || asked.contains(model);
    Ok(models.iter().map(|model| wanted(model).then_some(model.as_str())).collect())
}

fn read_record(db: &Connection, trial: u32) -> Result<Record> {
    let mut tags = db.prepare_cached(
        "SELECT name, tagged FROM tags CROSS JOIN labels ON id = label WHERE judgement = ?",
    )?;
    let mut judgements = db.prepare_cached(
        "SELECT problem, benchmark, task, fingerprint, judge, judged, details, judgements.id, json
         FROM judgements CROSS JOIN suites ON suites.id = suite
         CROSS JOIN conditions ON conditions.id = conditions WHERE trial = ?",
    )?;
    let rulings = judgements.query_map([trial], |row| {
        let SuiteRow { problem, benchmark, task, fingerprint: suite } = SuiteRow::from_row(row)?;
        let labels = tags
            .query_map([row.get::<_, i64>(7)?], |tag| Ok((tag.get(0)?, Time(tag.get(1)?))))?
            .collect::<Result<_>>()?;
        let (judge, judged, result) = (row.get(4)?, Time(row.get(5)?), parse(row, 6)?);
        let conditions = parse(row, 8)?;
        Ok(Ruling { problem, benchmark, task, suite, conditions, judge, judged, labels, result })
    })?;
    let mut rulings: Vec<Ruling> = rulings.collect::<Result<_>>()?;
    rulings.sort_by_cached_key(|r| {
        let conditions = serde_json::to_string(&r.conditions).ok();
        (r.judged, r.suite, r.result.verdict.name(), r.judge.clone(), conditions)
    });
    db.prepare_cached("SELECT key, graded, position, candidate FROM trials WHERE id = ?")?
        .query_row([trial], |row| {
            Ok(Record {
                key: Fingerprint(row.get(0)?),
                graded: Time(row.get(1)?),
                position: row.get::<_, i64>(2)?.unsigned_abs(),
                candidate: parse(row, 3)?,
                rulings,
            })
        })
}

fn parse<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(damaged)
}
