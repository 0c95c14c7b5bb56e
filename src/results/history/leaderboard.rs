//! Models ranked within each benchmark, as rows for programs and as tables for people.

use serde_json::{Map, Value, json};

use super::grouping::Grouping;
use super::slices::{Entries, Slice, Slices};
use crate::base::text::{count, some_of};
use crate::base::{Fault, Verdict};
use crate::results::ledger::{Filter, Ledger, benchmark_title};
use crate::results::report::terminal::one_line;
use crate::results::report::{Reviewed, Sheet, TextTable, note};
use crate::results::stats::{League, OnTasks, Place, Rate, ks_to_show, pass_at_k};

pub struct Leaderboard {
    field: Option<String>,
    /// What the filters took, in words.
    span: String,
    has_asked_ks: bool,
    /// By benchmark, then by group.
    pub standings: Vec<Standings>,
}

/// One benchmark, or one group in it.
pub struct Standings {
    benchmark: String,
    group: Option<String>,
    ks: Vec<u64>,
    entrants: Vec<Entrant>,
    leagues: Vec<League>,
}

struct Entrant {
    model: String,
    results: OnTasks,
    errors: usize,
    undated: u64,
    left_out: u64,
    reviews: Vec<Reviewed>,
}

impl Entrant {
    fn pass_at(&self, k: u64) -> Option<Rate> {
        pass_at_k(self.results.counts(), k)
    }

    fn tasks(&self) -> usize {
        self.results.counts().count()
    }

    /// The fewest samples that it has of any task.
    fn depth(&self) -> Option<u64> {
        self.results.counts().map(|task| task.samples).min()
    }

    fn samples(&self) -> u64 {
        self.results.counts().map(|task| task.samples).sum()
    }
}

impl Leaderboard {
    pub fn read(
        ledger: &Ledger,
        filter: &Filter,
        by: Option<&str>,
        ks: &[u64],
    ) -> Result<Self, Fault> {
        let mut slices = Slices::read(ledger, filter, &Grouping::read(ledger, by)?)?;
        if let Some(field) = by {
            let without = slices.drop_ungrouped();
            let without: Vec<&str> = without.iter().map(|name| benchmark_title(name)).collect();
            if !without.is_empty() {
                note(&format!("left out for want of `{field}`: {}", some_of(&without, 8)));
            }
        }
        let entrant = |benchmark: &str, (model, entries): (&String, &Entries)| {
            let (mut results, mut errors) = (OnTasks::default(), 0);
            for sample in &entries.samples {
                let suite = &slices.suites[sample.suite as usize];
                match sample.verdict {
                    Verdict::Error => errors += 1,
                    verdict => results.on(suite.task, suite.fingerprint).add(verdict),
                }
            }
            let reviews = ledger.reviews(&entries.reviewed, benchmark, filter.label.as_deref())?;
            let &Entries { undated, left_out, .. } = entries;
            Ok(Entrant { model: model.clone(), results, errors, undated, left_out, reviews })
        };
        let standings = |Slice { benchmark, group, models }: &Slice| {
            let entrants = models.iter().map(|one| entrant(benchmark, one));
            let entrants: Vec<Entrant> = entrants.collect::<Result<_, Fault>>()?;
            let leagues = League::all(&Vec::from_iter(entrants.iter().map(|it| &it.results)));
            let ks = ks_to_show(ks, entrants.iter().filter_map(Entrant::depth).max().unwrap_or(1));
            Ok(Standings {
                benchmark: benchmark.clone(),
                group: group.clone(),
                ks,
                entrants,
                leagues,
            })
        };
        let standings = slices.all.iter().map(standings).collect::<Result<_, Fault>>()?;
        Ok(Self {
            field: by.map(String::from),
            span: filter.describe(),
            has_asked_ks: !ks.is_empty(),
            standings,
        })
    }

    pub fn rows(&self) -> Vec<Value> {
        let mut rows = Vec::new();
        for standings in &self.standings {
            for (number, league) in (1..).zip(&standings.leagues) {
                rows.extend(league.places.iter().map(|place| standings.row(number, league, place)));
            }
        }
        rows
    }

    /// A table for each benchmark, and one more for each further league in it.
    pub fn sheets(&self) -> Vec<Sheet> {
        let mut sheets = Vec::new();
        for groups in self.standings.chunk_by(|a, b| a.benchmark == b.benchmark) {
            for number in 0..groups.iter().map(|it| it.leagues.len()).max().unwrap_or(0) {
                let leagues = groups.iter().filter_map(|it| Some((it, it.leagues.get(number)?)));
                sheets.push(self.sheet(&leagues.collect::<Vec<_>>(), number));
            }
        }
        sheets
    }

    fn sheet(&self, leagues: &[(&Standings, &League)], number: usize) -> Sheet {
        let mut ks = ks_to_show(&Vec::from_iter(leagues.iter().flat_map(|it| it.0.ks.clone())), 0);
        let members = leagues.iter().flat_map(|(standings, league)| {
            league.places.iter().map(|place| &standings.entrants[place.entrant])
        });
        ks.retain(|&k| self.has_asked_ks || members.clone().any(|it| it.depth() >= Some(k)));
        let field = one_line(self.field.as_deref().unwrap_or_default());
        let headings =
            [&field, ">rank", "model", ">tasks", ">samples", ">errors"].map(String::from);
        let rated = ks.iter().map(|k| format!(">pass@{k}"));
        let last = [">shared", ">pass@1 on shared", "alike"].map(String::from);
        let mut table = TextTable::new(headings.into_iter().chain(rated).chain(last));
        let (mut entrants, mut is_uneven, mut has_dash) = (Vec::new(), false, false);
        for (standings, league) in leagues {
            let entrant = |place: &Place| &standings.entrants[place.entrant];
            let differ = league.places.iter().any(|place| entrant(place).tasks() != league.shared);
            is_uneven |= differ;
            for place in &league.places {
                let (it, only) =
                    (entrant(place), |shown: bool, text| if shown { text } else { String::new() });
                let group = one_line(standings.group.as_deref().unwrap_or("(none)"));
                let mut row = vec![
                    only(self.field.is_some(), group.into_owned()),
                    place.rank.map(|rank| rank.to_string()).unwrap_or_default(),
                    one_line(&it.model).into_owned()
                        + if it.reviews.is_empty() { "" } else { " †" },
                    it.tasks().to_string(),
                    it.samples().to_string(),
                    only(it.errors > 0, it.errors.to_string()),
                ];
                for rate in ks.iter().map(|&k| it.pass_at(k)) {
                    has_dash |= rate.is_none();
                    row.push(rate.map_or("–".into(), |rate| rate.to_string()));
                }
                row.push(only(differ, league.shared.to_string()));
                row.push(only(differ, place.rate.map(|rate| rate.to_string()).unwrap_or_default()));
                row.push(only(place.rank.is_some(), place.letters.iter().map(letter).collect()));
                table.row(row);
                entrants.push(it);
            }
        }
        let is_ranked = leagues.iter().any(|(_, league)| league.places.len() > 1);
        let is_mixed = leagues.iter().any(|(_, league)| league.has_mixed_suites);
        let left_out: u64 = entrants.iter().map(|it| it.left_out).sum();
        let undated: u64 = entrants.iter().map(|it| it.undated).sum();
        let notes = [
            (true, "Means over each model's tasks, with 95% intervals.".to_owned()),
            (
                number > 0,
                "These share too few tasks with the models above to be ranked with them.".into(),
            ),
            (
                is_uneven,
                "The models tried different tasks, so they are ranked on those that all share."
                    .into(),
            ),
            (
                is_ranked,
                "Models with no letter in common differ beyond noise (paired test, p < 0.05)."
                    .into(),
            ),
            (has_dash, "A dash: some task has fewer than k samples.".into()),
            (
                is_mixed,
                "Some tasks were judged under different suites; `refgrade regrade` mends that."
                    .into(),
            ),
            (
                left_out > 0,
                format!("Left out as repairs or partial runs: {}.", count(left_out, "trial")),
            ),
            (undated > 0, format!("Undated: {}.", count(undated, "sample"))),
        ];
        let notes = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note));
        let reviews: Vec<Reviewed> = entrants.iter().flat_map(|it| it.reviews.clone()).collect();
        let mut title = benchmark_title(&leagues[0].0.benchmark).to_owned();
        title.extend(self.field.iter().map(|field| format!(" by {field}")));
        title.extend((number > 0).then(|| format!(", league {}", number + 1)));
        let title = one_line(&(title + &self.span)).into_owned();
        Sheet { title, table, notes: notes.chain(Reviewed::notes(&reviews)).collect() }
    }
}

/// `a` to `z`, then `a2` and so on.
fn letter(&number: &usize) -> String {
    let letter = char::from(b'a' + (number % 26) as u8);
    if number < 26 { letter.into() } else { format!("{letter}{}", number / 26 + 1) }
}

impl Standings {
    fn row(&self, number: usize, league: &League, place: &Place) -> Value {
        let (it, name) = (&self.entrants[place.entrant], |&at: &usize| &self.entrants[at].model);
        let figure = |&k: &u64| {
            let rate =
                it.pass_at(k).map(|it| json!({"value": it.value, "low": it.low, "high": it.high}));
            (k.to_string(), rate.into())
        };
        let rate = it.pass_at(1);
        json!({
            "benchmark": Some(&self.benchmark).filter(|name| !name.is_empty()),
            "model": it.model,
            "group": self.group,
            "tasks": it.tasks(),
            "samples": it.samples(),
            "errors": it.errors,
            "pass_rate": rate.map(|rate| rate.value),
            "low": rate.map(|rate| rate.low),
            "high": rate.map(|rate| rate.high),
            "pass_at": self.ks.iter().map(figure).collect::<Map<_, _>>(),
            "league": number,
            "rank": place.rank,
            "shared_tasks": league.shared,
            "shared_pass_rate": place.rate.map(|rate| rate.value),
            "beats": place.beats.iter().map(name).collect::<Vec<_>>(),
            "suite_changed": league.has_mixed_suites,
            "undated": it.undated,
            "reviewed": it.reviews.len(),
            "reviews": it.reviews,
        })
    }
}
