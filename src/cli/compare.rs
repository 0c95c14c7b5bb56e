//! `refgrade compare`.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::Exit;
use super::options::LedgerArgs;
use crate::base::{Fault, did_you_mean};
use crate::results::ledger::{Filter, FilterArgs, Ledger};
use crate::results::report::Stdout;
use crate::results::report::comparison::Named;
use crate::results::stats::{Comparison, Outcome, Side, Unit};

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
    format: Format,
    /// List every task, changed or not
    #[arg(long)]
    show_all: bool,
    #[command(flatten)]
    ledger: LedgerArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, Default)]
enum Format {
    #[default]
    Text,
    Jsonl,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Label,
    Model,
    Date,
}

impl Kind {
    const ALL: [Self; 3] = [Self::Label, Self::Model, Self::Date];

    fn name(self) -> &'static str {
        match self {
            Self::Label => "label",
            Self::Model => "model",
            Self::Date => "date",
        }
    }
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let ledger = Ledger::open(&args.ledger.ledger)?;
    let filter = args.filter.filter(args.problem.as_deref())?;
    let known = Known::read(&ledger)?;
    let sides = known.resolve(&args.a, &args.b)?;
    let mut left_out = 0;
    let mut read = |(kind, name): (Kind, &str)| {
        let (mut side, mut is_empty) = (Side::default(), true);
        ledger.entries(&known.narrow(&filter, kind, name)?, |entry| {
            is_empty = false;
            if entry.partial || entry.repair_round > 0 {
                left_out += 1;
                return;
            }
            let (problem, case) = (entry.problem.to_owned(), entry.task.map(str::to_owned));
            let unit = Unit { problem, case, model: Some(entry.model.to_owned()) };
            side.add(unit, entry.benchmark, entry.suite, entry.verdict);
        })?;
        let cause = format!("no trial of the {} `{name}` passes the filters", kind.name());
        if is_empty { Err(Fault::new(cause).remedy("widen them")) } else { Ok(side) }
    };
    let comparison = Comparison::new(read(sides[0])?, read(sides[1])?);
    let sides = sides.map(|(kind, name)| (kind.name(), name));
    let named = Named { comparison: &comparison, sides, left_out };
    let mut stdout = Stdout::open();
    match args.format {
        Format::Text => stdout.text(&named.text(args.show_all))?,
        Format::Jsonl => named.json_lines().iter().try_for_each(|line| stdout.line(line))?,
    }
    stdout.flush()?;
    if comparison.test.is_none() && comparison.count(Outcome::SuiteChanged) == 0 {
        let cause = format!("`{}` and `{}` have no task in common", args.a, args.b);
        return Err(Fault::new(cause).remedy("grade answers to the same problems for both"));
    }
    Ok(Exit::Done)
}

/// The names in a ledger.
struct Known {
    labels: Vec<String>,
    models: Vec<String>,
    dates: Vec<(String, Date)>,
}

impl Known {
    fn read(ledger: &Ledger) -> Result<Self, Fault> {
        let mut dates = BTreeSet::new();
        ledger.entries(&Filter::default(), |entry| _ = dates.insert(entry.date))?;
        let dates = dates.into_iter().map(|date| (date.to_string(), date)).collect();
        Ok(Self { labels: ledger.labels()?, models: ledger.models()?, dates })
    }

    fn names(&self, kind: Kind) -> Vec<&str> {
        match kind {
            Kind::Label => self.labels.iter().map(String::as_str).collect(),
            Kind::Model => self.models.iter().map(String::as_str).collect(),
            Kind::Date => self.dates.iter().map(|(name, _)| name.as_str()).collect(),
        }
    }

    /// The days with trials in a day, month or year, in order.
    fn days(&self, period: &str) -> Vec<Date> {
        let is_within = |day: &str| {
            day.strip_prefix(period).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        };
        self.dates.iter().filter(|(day, _)| is_within(day)).map(|&(_, date)| date).collect()
    }

    /// Everything that an argument could mean: at least one thing.
    fn meanings<'a>(&self, argument: &'a str) -> Result<Vec<(Kind, &'a str)>, Fault> {
        let exists = |&(kind, name): &(Kind, &str)| match kind {
            Kind::Date => !self.days(name).is_empty(),
            _ => self.names(kind).contains(&name),
        };
        let prefixed = argument.split_once(':').and_then(|(prefix, name)| {
            Kind::ALL.into_iter().find(|kind| kind.name() == prefix).map(|kind| (kind, name))
        });
        let found: Vec<_> = match prefixed.filter(exists) {
            Some(meaning) => vec![meaning],
            None => Kind::ALL.map(|kind| (kind, argument)).into_iter().filter(exists).collect(),
        };
        let (what, name, known) = match prefixed {
            _ if !found.is_empty() => return Ok(found),
            Some((kind, name)) => (kind.name(), name, self.names(kind)),
            None => ("label, model or date", argument, Kind::ALL.map(|k| self.names(k)).concat()),
        };
        Err(Fault::new(format!("the ledger has no {what} `{name}`"))
            .remedy(did_you_mean(name, known)))
    }

    /// A name with two meanings takes the one that makes both sides the same kind of thing.
    fn resolve<'a>(&self, a: &'a str, b: &'a str) -> Result<[(Kind, &'a str); 2], Fault> {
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

    fn narrow(&self, filter: &Filter, kind: Kind, name: &str) -> Result<Filter, Fault> {
        let mut filter = filter.clone();
        match kind {
            Kind::Label if filter.label.is_none() => filter.label = Some(name.to_owned()),
            Kind::Model if filter.models.is_empty() => filter.models = vec![name.to_owned()],
            Kind::Date => {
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
