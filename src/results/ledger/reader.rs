//! Reads a ledger: quickly as entries, or whole as records.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::civil::Date;
use rusqlite::{Connection, Result, Row};
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::blocks::Facts;
use super::descriptions::{self, Description};
use super::filter::{Filter, Forgotten, benchmark_meant, problems_meant, unknown};
use super::format::{self, damaged, explain};
use super::record::{Filed, Ruling};
use super::{Correction, Rename, Time, blocks, corrections};
use crate::base::{Conditions, Fault, Fields, Fingerprint, Shelf, field_text};
use crate::input::MIB;

pub struct Ledger {
    pub(super) db: Connection,
    path: PathBuf,
    /// Oldest first, the undone ones too.
    pub renames: Vec<Rename>,
    own_tasks: Shelf<Arc<str>, { 32 * MIB }>,
}

/// The judgement that counts for one trial in one benchmark, without the texts, and as
/// corrected.
pub struct Brief<'a> {
    pub facts: &'a Facts,
    pub suite: &'a SuiteRow,
    pub model: &'a str,
}

pub struct SuiteRow {
    pub problem: String,
    pub benchmark: String,
    /// The case that was answered, or `None` for the problem's program.
    pub task: Option<String>,
    pub fingerprint: Fingerprint,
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
        let db = format::open_to_read(path)?;
        let renames = Rename::all(&db).map_err(|error| explain(path, &error))?;
        Ok(Self { db, path: path.to_owned(), renames, own_tasks: Shelf::default() })
    }

    pub(super) fn explained<T>(&self, result: Result<T>) -> Result<T, Fault> {
        result.map_err(|error| explain(&self.path, &error))
    }

    pub(super) fn rows<T>(
        &self,
        sql: &str,
        read: impl Fn(&Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>, Fault> {
        self.explained(self.db.prepare(sql).and_then(|mut all| all.query_map([], read)?.collect()))
    }

    /// What each row of `models` counts for.
    fn renamed(&self) -> Result<Vec<String>, Fault> {
        self.rows("SELECT name FROM models ORDER BY id", |row| {
            Ok(Rename::apply(&self.renames, row.get_ref(0)?.as_str()?).to_owned())
        })
    }

    /// In alphabetical order.
    pub fn models(&self) -> Result<Vec<String>, Fault> {
        Ok(BTreeSet::from_iter(self.renamed()?).into_iter().collect())
    }

    /// In alphabetical order. The empty name stands for problems that are in none.
    pub fn benchmarks(&self) -> Result<Vec<String>, Fault> {
        self.rows("SELECT DISTINCT benchmark FROM suites ORDER BY 1", |row| row.get(0))
    }

    /// Those that `filter` names, as the ledger spells them.
    pub fn benchmarks_meant(&self, filter: &Filter) -> Result<Vec<String>, Fault> {
        let known = self.benchmarks()?;
        filter.benchmarks.iter().map(|it| benchmark_meant(it, &known).map(String::from)).collect()
    }

    /// The fields of each task that has any, by [`Facts::suite`].
    pub fn task_fields(&self) -> Result<HashMap<u32, Fields>, Fault> {
        let sql = "SELECT suite, fields FROM descriptions WHERE fields != '{}'";
        Ok(self.rows(sql, |row| Ok((row.get(0)?, parse(row, 1)?)))?.into_iter().collect())
    }

    /// Visits what each record has to be grouped by, with its [`Facts::trial`].
    pub fn record_fields(&self, mut each: impl FnMut(u32, Fields)) -> Result<(), Fault> {
        let visit = |row: &Row<'_>| {
            let extra: HashMap<String, Box<RawValue>> = parse(row, 1)?;
            let text = |(name, value): (_, Box<RawValue>)| Some((name, field_text(value.get())?));
            let mut fields: Fields = extra.into_iter().filter_map(text).collect();
            for name in ["language", "finish_reason"] {
                fields.extend(row.get::<_, Option<_>>(name)?.map(|value| (name.into(), value)));
            }
            row.get(0).map(|trial| each(trial, fields))
        };
        let sql = "SELECT id, candidate -> 'extra' AS extra,
                          candidate ->> '$.answer.program.language' AS language,
                          candidate ->> '$.generation.finish_reason' AS finish_reason
                   FROM trials WHERE extra != '{}' OR coalesce(language, finish_reason) NOTNULL";
        self.explained(self.db.prepare(sql).and_then(|mut all| all.query_map([], visit)?.collect()))
    }

    pub(super) fn corrections(&self) -> Result<HashMap<Fingerprint, Vec<Correction>>, Fault> {
        self.explained(corrections::by_key(&self.db))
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
    /// A benchmark, problem, model or label that the ledger does not know is a fault.
    pub fn entries(&self, filter: &Filter, mut each: impl FnMut(&Brief<'_>)) -> Result<(), Fault> {
        let _moment = self.explained(self.db.unchecked_transaction())?;
        // Ids count up from 1 in both tables, so a row's index is its id less one.
        let sql = "SELECT problem, benchmark, task, fingerprint FROM suites ORDER BY id";
        let suites = self.rows(sql, SuiteRow::from_row)?;
        let mut suites = wanted_suites(&suites, filter.problem.as_deref())?;
        if !filter.benchmarks.is_empty() {
            let meant = self.benchmarks_meant(filter)?;
            suites.iter_mut().for_each(|it| _ = it.take_if(|it| !meant.contains(&it.benchmark)));
        }
        let models = self.renamed()?;
        let models = self.wanted_models(&models, &filter.models)?;
        let logs = self.explained(corrections::by_id(&self.db))?;
        let tagged = filter.label.as_deref().map(|label| self.tagged(label)).transpose()?;
        let mut tagged = tagged.map(|ids| ids.into_iter().peekable());
        let dates = filter.since.unwrap_or(Date::MIN)..=filter.until.unwrap_or(Date::MAX);
        self.explained(blocks::scan(&self.db, |id, facts| {
            let counts = tagged.as_mut().map_or(facts.counts, |ids| ids.next_if_eq(&id).is_some());
            let suite = suites.get((facts.suite as usize).wrapping_sub(1));
            let model = models.get((facts.model as usize).wrapping_sub(1));
            let named = suite.zip(model).ok_or_else(|| damaged("a suite or a model is missing"))?;
            let (&Some(suite), &Some((first_id, model))) = named else { return Ok(()) };
            let is_named = filter.trials.is_empty() || filter.trials.contains(&facts.trial);
            if !counts || !is_named || !dates.contains(&facts.date) {
                return Ok(());
            }
            facts.model = first_id;
            let mut is_forgotten = false;
            if let Some(log) = logs.get(&facts.trial) {
                is_forgotten = corrections::is_forgotten(log, &suite.benchmark);
                if let Some(review) = corrections::review(log, &suite.benchmark, facts.verdict) {
                    (facts.verdict, facts.reviewed) = (review.verdict, true);
                }
            }
            if filter.forgotten != if is_forgotten { Forgotten::LeftOut } else { Forgotten::Only } {
                each(&Brief { facts, suite, model });
            }
            Ok(())
        }))
    }

    /// Each of `models` with the id of the first that has its name, or `None` if it was not asked for.
    fn wanted_models<'a>(
        &self,
        models: &'a [String],
        asked: &[String],
    ) -> Result<Vec<Option<(u32, &'a str)>>, Fault> {
        if let Some(name) = asked.iter().find(|name| !models.contains(name)) {
            let fault = unknown("model", name, models.iter().map(String::as_str));
            let new = Rename::apply(&self.renames, name);
            return Err(if new == name {
                fault
            } else {
                fault.remedy(format!("it is now `{new}`"))
            });
        }
        let mut first_ids = HashMap::new();
        let wanted = |(model, id): (&'a String, u32)| {
            let first_id = *first_ids.entry(model).or_insert(id);
            (asked.is_empty() || asked.contains(model)).then_some((first_id, model.as_str()))
        };
        Ok(models.iter().zip(1..).map(wanted).collect())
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
        self.entries(filter, |Brief { facts, .. }| {
            found.push((facts.graded, facts.position, facts.trial))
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
    ) -> impl Iterator<Item = Result<Filed, Fault>> + 'a {
        trials.chunks(32).flat_map(|trials| {
            let _moment = self.db.unchecked_transaction();
            let any = Any::read(&self.db).unwrap_or(Any { labels: true, corrections: true });
            trials.iter().map(|&trial| self.explained(self.record(trial, any))).collect::<Vec<_>>()
        })
    }

    fn record(&self, trial: u32, any: Any) -> Result<Filed> {
        let mut record = read_record(&self.db, trial, any)?;
        record.renames = Rename::touching(&self.renames, &record.candidate.model);
        if let Some(task) = &mut record.candidate.task {
            let name = task.key.to_string();
            task.row = match self.own_tasks.get(&name) {
                Some(row) => Arc::clone(&*row),
                None => descriptions::own_task(&self.db, task.key)?,
            };
            self.own_tasks.put(&name, Arc::new(task.row.clone()), task.row.len());
        }
        Ok(record)
    }
}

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

/// Whether the ledger has these at all. Most have not, which spares each record a look-up.
#[derive(Clone, Copy)]
struct Any {
    labels: bool,
    corrections: bool,
}

impl Any {
    fn read(db: &Connection) -> Result<Self> {
        db.prepare_cached("SELECT EXISTS (SELECT 1 FROM tags), EXISTS (SELECT 1 FROM corrections)")?
            .query_row([], |row| Ok(Self { labels: row.get(0)?, corrections: row.get(1)? }))
    }
}

fn read_record(db: &Connection, trial: u32, any: Any) -> Result<Filed> {
    let mut tags = db.prepare_cached(
        "SELECT name, tagged FROM tags CROSS JOIN labels ON id = label WHERE judgement = ?",
    )?;
    let mut judgements = db.prepare_cached(
        "SELECT problem, benchmark, task, fingerprint, judge, judged, details, judgements.id, json,
                described, fields, question
         FROM judgements CROSS JOIN suites ON suites.id = judgements.suite
         CROSS JOIN conditions ON conditions.id = conditions LEFT JOIN descriptions USING (suite)
         WHERE trial = ?",
    )?;
    let mut descriptions = Vec::new();
    let rulings = judgements.query_map([trial], |row| {
        let SuiteRow { problem, benchmark, task, fingerprint: suite } = SuiteRow::from_row(row)?;
        let labels = match any.labels {
            false => BTreeMap::new(),
            true => tags
                .query_map([row.get::<_, i64>(7)?], |tag| Ok((tag.get(0)?, Time(tag.get(1)?))))?
                .collect::<Result<_>>()?,
        };
        let (judge, judged, result) = (row.get(4)?, Time(row.get(5)?), parse(row, 6)?);
        let conditions = parse(row, 8)?;
        if let Some(described) = row.get::<_, Option<_>>(9)?.map(Time) {
            let (benchmark, about) = (benchmark.clone(), descriptions::about(row, 10)?);
            descriptions.push(Description { benchmark, suite, described, about });
        }
        Ok(Ruling { problem, benchmark, task, suite, conditions, judge, judged, labels, result })
    })?;
    let mut rulings: Vec<Ruling> = rulings.collect::<Result<_>>()?;
    rulings.sort_by_cached_key(|r| {
        let conditions = serde_json::to_string(&r.conditions).ok();
        (r.judged, r.suite, r.result.verdict.name(), r.judge.clone(), conditions)
    });
    let corrections = if any.corrections { corrections::of_trial(db, trial)? } else { Vec::new() };
    descriptions.sort_by(|a, b| (&a.benchmark, a.suite).cmp(&(&b.benchmark, b.suite)));
    descriptions.dedup_by(|a, b| (&a.benchmark, a.suite) == (&b.benchmark, b.suite));
    db.prepare_cached("SELECT key, graded, position, candidate, amended FROM trials WHERE id = ?")?
        .query_row([trial], |row| {
            Ok(Filed {
                key: Fingerprint(row.get(0)?),
                graded: Time(row.get(1)?),
                position: row.get::<_, i64>(2)?.unsigned_abs(),
                candidate: parse(row, 3)?,
                rulings,
                amended: row.get::<_, Option<_>>(4)?.map(Time),
                descriptions,
                corrections,
                renames: Vec::new(),
            })
        })
}

pub(super) fn parse<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(damaged)
}
