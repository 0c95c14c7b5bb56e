//! Finds the trials that a person names, renames or has reviewed.

use std::collections::BTreeSet;

use super::{Filter, Ledger, Rename, keys, short_key};
use crate::base::Fault;
use crate::base::text::count;
use crate::results::report::Reviewed;

/// Anything shorter is more likely a mistaken id than the start of a key.
const SHORTEST_PREFIX: usize = 4;

/// A name that fits several trials is refused, with this many of them.
const LISTED: usize = 8;

impl Ledger {
    /// The trials that `name` may mean: a candidate's id or path, or else the start of a key.
    fn named(&self, name: &str) -> Result<Vec<u32>, Fault> {
        let named = self.db.prepare("SELECT id FROM trials WHERE name = ?");
        let named = named.and_then(|mut all| all.query_map([name], |row| row.get(0))?.collect());
        let named: Vec<u32> = self.explained(named)?;
        if !named.is_empty() || name.len() < SHORTEST_PREFIX {
            return Ok(named);
        }
        self.explained(keys::starting_with(&self.db, name))
    }

    /// The one trial that `name` means. Where it fits several, `filter` may tell them apart.
    pub fn find(&self, name: &str, filter: &Filter) -> Result<u32, Fault> {
        let mut found = self.named(name)?;
        if found.len() > 1 {
            let left =
                self.trials(&Filter { trials: found.iter().copied().collect(), ..filter.clone() })?;
            found = if left.is_empty() { found } else { left };
        }
        match found[..] {
            [] => Err(fault!("the ledger has no trial `{name}`")
                .remedy("`refgrade history --trials` lists them")),
            [trial] => Ok(trial),
            _ => {
                let mut listed = String::new();
                for record in self.records(&found[..found.len().min(LISTED)]) {
                    let record = record?;
                    let (key, problem) = (short_key(record.key), &record.candidate.problem);
                    listed +=
                        &format!("\n  {key}  {}  {problem}  {}", record.date(), record.model());
                }
                Err(fault!("`{name}` fits {}", count(found.len(), "trial"))
                    .remedy(format!("name one by its id, such as:{listed}")))
            }
        }
    }

    /// The trials that would count for another model under these renames than they do now.
    pub fn renamed_otherwise(&self, renames: &[Rename]) -> Result<BTreeSet<u32>, Fault> {
        let models = self.rows("SELECT id, name FROM models", |row| row.try_into())?;
        let moves = |(_, name): &(i64, String)| {
            Rename::apply(renames, name) != Rename::apply(&self.renames, name)
        };
        let ids: Vec<String> =
            models.into_iter().filter(moves).map(|it| it.0.to_string()).collect();
        let sql = format!("SELECT id FROM trials WHERE model IN ({})", ids.join(", "));
        Ok(self.rows(&sql, |row| row.get(0))?.into_iter().collect())
    }

    /// How many answers in history were read from the same place for both models.
    pub fn graded_under_both(&self, models: [&str; 2]) -> Result<usize, Fault> {
        let answers = |model: &str| -> Result<BTreeSet<(String, Vec<u8>)>, Fault> {
            let trials =
                self.trials(&Filter { models: vec![model.into()], ..Filter::default() })?;
            let sql = "SELECT candidate ->> 'origin', answer FROM trials WHERE id = ?";
            let read = |id| self.db.prepare_cached(sql)?.query_row([id], |row| row.try_into());
            self.explained(trials.into_iter().map(read).collect())
        };
        Ok(answers(models[0])?.intersection(&answers(models[1])?).count())
    }

    /// The reviews that stand on these trials in one benchmark.
    pub fn reviews(
        &self,
        trials: &[u32],
        benchmark: &str,
        label: Option<&str>,
    ) -> Result<Vec<Reviewed>, Fault> {
        let mut reviews = Vec::new();
        for record in self.records(trials) {
            let record = record?;
            reviews.extend(record.counted(benchmark, label).and_then(|ruling| {
                let (problem, model) = (ruling.problem.clone(), record.model().to_owned());
                Some(Reviewed { trial: record.key, problem, model, review: record.review(ruling)? })
            }));
        }
        Ok(reviews)
    }
}
