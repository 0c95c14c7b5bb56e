//! `refgrade compare`.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::options::LedgerArgs;
use super::{Exit, Listing};
use crate::base::Fault;
use crate::results::ledger::{Brief, Filter, Ledger, unknown};
use crate::results::report::Stdout;
use crate::results::report::comparison::Named;
use crate::results::stats::{Comparison, Pairing, Shift, Side};

const EXAMPLES: &str = "\
Examples:
  refgrade compare before after                  two labels
  refgrade compare model-a model-b               two models
  refgrade compare 2024-06 2025 --model model-a  one model, then and now
  refgrade compare label:v2 model:v2             a prefix, where a name could mean either";

/// List what was fixed and what broke between two labels, models or dates
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to compare against: a label, a model, or a day, month or year
    a: String,
    /// What to compare with it
    b: String,
    /// Only this problem
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// How to print the comparison
    #[arg(long, value_enum, default_value_t)]
    format: Listing,
    /// List every task, changed or not
    #[arg(long)]
    show_all: bool,
    #[command(flatten)]
    ledger: LedgerArgs,
    #[command(flatten)]
    filter: Filter,
}

named! {
    pub enum Facet {
        Label = "label",
        Model = "model",
        Date = "date",
    }
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let ledger = Ledger::open(&args.ledger.ledger)?;
    let filter = args.filter.on(args.problem.as_deref())?;
    let known = Known::read(&ledger)?;
    let sides = known.resolve(&args.a, &args.b)?;
    let mut left_out = 0;
    let mut read = |(kind, name): (Facet, &str)| {
        let (mut side, mut is_empty) = (Side::default(), true);
        ledger.entries(&known.narrow(&filter, kind, name)?, |&Brief { facts, suite, model }| {
            is_empty = false;
            if facts.partial || facts.round > 0 {
                left_out += 1;
                return;
            }
            let (problem, case) = (suite.problem.clone(), suite.task.clone());
            let unit = Pairing { problem, case, model: Some(model.to_owned()) };
            side.add(unit, &suite.benchmark, suite.fingerprint, facts.verdict);
        })?;
        let cause = format!("no trial of the {} `{name}` passes the filters", kind.name());
        if is_empty { Err(Fault::new(cause).remedy("widen them")) } else { Ok(side) }
    };
    let comparison = Comparison::new(read(sides[0])?, read(sides[1])?);
    let sides = sides.map(|(kind, name)| (kind.name(), name));
    let named = Named { comparison: &comparison, sides, left_out };
    let mut stdout = Stdout::default();
    match args.format {
        Listing::Text => stdout.text(&named.text(args.show_all))?,
        Listing::Jsonl => named.json_lines().iter().try_for_each(|line| stdout.line(line))?,
    }
    stdout.flush()?;
    if comparison.test.is_none() && comparison.count(Shift::SuiteChanged) == 0 {
        let cause = format!("`{}` and `{}` have no task in common", args.a, args.b);
        return Err(Fault::new(cause).remedy("grade answers to the same problems for both"));
    }
    Ok(Exit::Done)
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
