//! What the two arguments of `compare` mean, and which of their trials are set against which.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::grouping::Grouping;
use super::slices::{Entries, Slice, Slices};
use crate::base::Fault;
use crate::base::text::some_of;
use crate::results::ledger::{Filter, Ledger, benchmark_title, unknown};
use crate::results::report::comparison::{Named, NamedSide};
use crate::results::report::note;
use crate::results::stats::{Comparison, Pairing, Side};

named! {
    pub enum Facet {
        Label = "label",
        Model = "model",
        Date = "date",
    }
}

/// One argument, with its trials.
struct Argument<'a> {
    kind: Facet,
    name: &'a str,
    label: Option<String>,
    slices: Slices,
}

type Models<'a> = Vec<(&'a String, &'a Entries)>;

/// A comparison for each benchmark and group that both sides have. Where they share no model, there
/// is one for each pair of models: a pool of models stands for none of them.
pub fn between(
    ledger: &Ledger,
    filter: &Filter,
    [a, b]: [&str; 2],
    by: Option<&str>,
) -> Result<Vec<Named>, Fault> {
    let (known, grouping) = (Known::read(ledger)?, Grouping::read(ledger, by)?);
    let read = |(kind, name)| {
        let filter = known.narrow(filter, kind, name)?;
        let mut slices = Slices::read(ledger, &filter, &grouping)?;
        if by.is_some() {
            slices.drop_ungrouped();
        }
        if slices.all.is_empty() {
            let cause = fault!("no trial of the {} `{name}` passes the filters", kind.name());
            return Err(cause.remedy("widen them"));
        }
        Ok(Argument { kind, name, label: filter.label, slices })
    };
    let [a, b] = known.resolve(a, b)?.map(read);
    let (a, b, mut all) = (a?, b?, Vec::new());
    for then in &a.slices.all {
        let Some(now) = b.counterpart(then) else { continue };
        let [before, after]: [Models<'_>; 2] = [then, now].map(|it| it.models.iter().collect());
        let pairs = match before.iter().any(|(model, _)| now.models.contains_key(*model)) {
            true => vec![(before, after, true)],
            false => {
                let with = |&one| after.iter().map(move |&other| (vec![one], vec![other], false));
                before.iter().flat_map(with).collect()
            }
        };
        for (before, after, with_itself) in pairs {
            let mut reviews = Vec::new();
            for (argument, models) in [(&a, &before), (&b, &after)] {
                let trials = Vec::from_iter(models.iter().flat_map(|it| it.1.reviewed.clone()));
                reviews.extend(ledger.reviews(
                    &trials,
                    &then.benchmark,
                    argument.label.as_deref(),
                )?);
            }
            all.push(Named {
                comparison: Comparison::new(
                    a.side(&before, with_itself),
                    b.side(&after, with_itself),
                ),
                benchmark: then.benchmark.clone(),
                group: by.map(|field| (field.to_owned(), then.group.clone())),
                sides: [a.named(&before), b.named(&after)],
                left_out: before.iter().chain(&after).map(|(_, it)| it.left_out).sum(),
                reviews,
            });
        }
    }
    a.note_what_is_not_in(&b);
    b.note_what_is_not_in(&a);
    Ok(all)
}

impl Argument<'_> {
    fn counterpart(&self, of: &Slice) -> Option<&Slice> {
        self.slices.all.iter().find(|it| it.benchmark == of.benchmark && it.group == of.group)
    }

    /// `with_itself`: each model is paired with itself.
    fn side(&self, models: &Models<'_>, with_itself: bool) -> Side {
        let mut side = Side::default();
        for (model, entries) in models {
            for sample in &entries.samples {
                let suite = &self.slices.suites[sample.suite as usize];
                let (problem, case) = (suite.problem.clone(), suite.case.clone());
                let unit = Pairing { problem, case, model: with_itself.then(|| model.to_string()) };
                side.add(unit, suite.fingerprint, sample.verdict);
            }
        }
        side
    }

    fn named(&self, models: &Models<'_>) -> NamedSide {
        NamedSide {
            kind: self.kind.name(),
            name: self.name.to_owned(),
            models: models.iter().map(|(model, _)| model.to_string()).collect(),
            undated: models.iter().map(|(_, entries)| entries.undated).sum(),
        }
    }

    fn note_what_is_not_in(&self, other: &Self) {
        let title = |Slice { benchmark, group, .. }: &Slice| {
            let group = group.iter().map(|group| format!(" ({group})"));
            benchmark_title(benchmark).to_owned() + &String::from_iter(group)
        };
        let alone = self.slices.all.iter().filter(|slice| other.counterpart(slice).is_none());
        let alone: Vec<String> = alone.map(title).collect();
        if !alone.is_empty() {
            note(&format!("left out as only in `{}`: {}", self.name, some_of(&alone, 8)));
        }
    }
}

/// The names in a ledger.
struct Known {
    labels: Vec<String>,
    models: Vec<String>,
    dates: Vec<String>,
}

impl Known {
    fn read(ledger: &Ledger) -> Result<Self, Fault> {
        let mut dates = BTreeSet::new();
        ledger.entries(&Filter::default(), |entry| _ = dates.insert(entry.facts.date))?;
        let dates = dates.iter().map(Date::to_string).collect();
        Ok(Self { labels: ledger.labels()?, models: ledger.models()?, dates })
    }

    fn names(&self, kind: Facet) -> Vec<&str> {
        match kind {
            Facet::Label => self.labels.iter().map(String::as_str).collect(),
            Facet::Model => self.models.iter().map(String::as_str).collect(),
            Facet::Date => self.dates.iter().map(String::as_str).collect(),
        }
    }

    /// The days with trials in a day, month or year, in order.
    fn days(&self, period: &str) -> Vec<Date> {
        let is_within = |day: &str| {
            day.strip_prefix(period).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        };
        self.dates.iter().filter(|day| is_within(day)).filter_map(|day| day.parse().ok()).collect()
    }

    /// Everything that an argument could mean: at least one thing.
    fn meanings<'a>(&self, argument: &'a str) -> Result<Vec<(Facet, &'a str)>, Fault> {
        let exists = |&(kind, name): &(Facet, &str)| match kind {
            Facet::Date => !self.days(name).is_empty(),
            _ => self.names(kind).contains(&name),
        };
        let prefixed =
            argument.split_once(':').and_then(|(kind, name)| Some((Facet::named(kind)?, name)));
        let found: Vec<_> = match prefixed.filter(exists) {
            Some(meaning) => vec![meaning],
            None => Facet::ALL.map(|kind| (kind, argument)).into_iter().filter(exists).collect(),
        };
        let (what, name, known) = match prefixed {
            _ if !found.is_empty() => return Ok(found),
            Some((kind, name)) => (kind.name(), name, self.names(kind)),
            None => ("label, model or date", argument, Facet::ALL.map(|k| self.names(k)).concat()),
        };
        Err(unknown(what, name, known))
    }

    /// A name with two meanings takes the one that makes both sides the same kind of thing.
    fn resolve<'a>(&self, a: &'a str, b: &'a str) -> Result<[(Facet, &'a str); 2], Fault> {
        let (first, second) = (self.meanings(a)?, self.meanings(b)?);
        let mut pairs: Vec<_> =
            first.iter().flat_map(|&a| second.iter().map(move |&b| [a, b])).collect();
        if pairs.len() > 1 {
            pairs.retain(|[a, b]| a.0 == b.0);
        }
        if let [pair] = pairs[..] {
            return Ok(pair);
        }
        let unclear = if first.len() > 1 { first } else { second };
        let ways: Vec<_> =
            unclear.iter().map(|(kind, name)| format!("`{}:{name}`", kind.name())).collect();
        let cause = format!("`{}` could mean more than one thing", unclear[0].1);
        Err(Fault::new(cause).remedy(format!("write {}", ways.join(" or "))))
    }

    fn narrow(&self, filter: &Filter, kind: Facet, name: &str) -> Result<Filter, Fault> {
        let mut filter = filter.clone();
        match kind {
            Facet::Label if filter.label.is_none() => filter.label = Some(name.to_owned()),
            Facet::Model if filter.models.is_empty() => filter.models = vec![name.to_owned()],
            Facet::Date => {
                let days = self.days(name);
                filter.since = filter.since.max(days.first().copied());
                filter.until = filter.until.into_iter().chain(days.last().copied()).min();
            }
            _ => {
                let cause = format!("`{name}` is a {0}, so --{0} cannot narrow it", kind.name());
                return Err(Fault::new(cause).remedy("leave the flag out"));
            }
        }
        Ok(filter)
    }
}
