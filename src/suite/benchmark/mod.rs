//! Published benchmarks, whose rows are JSON objects: a file for each format.

mod braced;
mod carried;
pub mod evalplus;
pub mod found;
pub mod humaneval;
pub mod humaneval_x;
pub mod mbpp;
pub mod multipl_e;
mod row;

use self::carried::Set;
pub use self::row::BenchmarkRow;
use self::row::{items, text};
use super::function::{Function, Published};
use super::{Code, Problem};
use crate::base::Fault;

pub struct Benchmark {
    /// The fields by which its rows are known.
    pub fields: &'static [&'static str],
    pub read: fn(&BenchmarkRow<'_>) -> Result<Problem, Fault>,
}

/// A row is of the first whose fields it has.
const BENCHMARKS: [&Benchmark; 6] = [
    &found::FORMAT,
    &multipl_e::FORMAT,
    &humaneval_x::FORMAT,
    &evalplus::FORMAT,
    &mbpp::FORMAT,
    &humaneval::FORMAT,
];

/// Stands for all the sets whose rows carry their tests.
const CARRIED: Benchmark = Benchmark {
    fields: &[],
    read: |row| Set::of(row).ok_or_else(|| Fault::new("the row has no tests"))?.problem(row),
};

impl Benchmark {
    /// `None` for a row that is in none, and so may be a question's. Keys decide, and how values open.
    pub fn of(row: &str) -> Option<&'static Self> {
        BenchmarkRow::read(row).ok()?.benchmark()
    }

    /// A row that is in no benchmark is read as one of this, so that its fault says what it lacks.
    /// The id is empty if the row has none.
    pub fn problem(&self, row: &str) -> Result<Problem, Fault> {
        self.read_as(row, |benchmark, row| (benchmark.read)(row))
    }

    /// At least the id, the benchmark and the fields, for which no packed test is decoded.
    pub fn head(&self, row: &str) -> Result<Problem, Fault> {
        self.read_as(row, |benchmark, row| {
            match Set::of(row).filter(|_| benchmark.fields.is_empty()) {
                Some(set) => Ok(set.head(row)),
                None => (benchmark.read)(row),
            }
        })
    }

    /// The fields of a row that make its problem.
    pub fn asked(&self, row: &str) -> Result<Vec<String>, Fault> {
        let row = BenchmarkRow::read(row)?;
        (row.benchmark().unwrap_or(self).read)(&row).map(|_| row.asked())
    }

    fn read_as(
        &self,
        row: &str,
        read: fn(&Self, &BenchmarkRow<'_>) -> Result<Problem, Fault>,
    ) -> Result<Problem, Fault> {
        let problem =
            BenchmarkRow::read(row).and_then(|row| read(row.benchmark().unwrap_or(self), &row));
        problem.map_err(|fault| fault.remedy("mend the row, or fetch the file again"))
    }
}

impl BenchmarkRow<'_> {
    fn benchmark(&self) -> Option<&'static Benchmark> {
        let fits = |format: &&Benchmark| format.fields.iter().all(|name| self.has(name));
        let plain = BENCHMARKS.into_iter().find(fits).filter(|_| !carried::is_method(self));
        plain.or_else(|| Set::of(self).map(|_| &CARRIED))
    }

    /// `task_id`, with `family` before a bare number and MBPP in one spelling.
    fn id(&self, family: &str) -> Result<String, Fault> {
        let id = match self.required("task_id")? {
            serde_json::Value::String(id) => id,
            number @ serde_json::Value::Number(_) => number.to_string(),
            _ => return Err(Fault::new("`task_id` is neither text nor a number")),
        };
        Ok(match id.split_once('/') {
            Some((stated, number)) if stated.eq_ignore_ascii_case("mbpp") => {
                format!("Mbpp/{number}")
            }
            None if id.parse::<u64>().is_ok() => format!("{family}/{id}"),
            _ => id,
        })
    }
}

fn function(entry_point: String, prompt: String, tests: Published) -> Code {
    let function = Function { entry_point, prompt, published: Some(tests), ..Function::default() };
    Code::Function(function.into())
}
