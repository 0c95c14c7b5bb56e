//! The inputs that were saved for a benchmark's functions: a suite of its own, in rows like a plus
//! set's.

use std::time::Duration;

use serde_json::json;

use super::{Benchmark, BenchmarkRow, evalplus, function};
use crate::base::Fault;
use crate::run::program::Source;
use crate::run::sandbox::Limits;
use crate::suite::Problem;
use crate::suite::function::{Inputs, Published, Rule};

pub const FORMAT: Benchmark = Benchmark { fields: &[INPUTS, "found_in", "task_id"], read };

/// Argument lists, each as the text of a case.
pub const INPUTS: &str = "found_input";
const SUFFIX: &str = " found";

fn read(row: &BenchmarkRow<'_>) -> Result<Problem, Fault> {
    let (id, entry_point): (String, String) =
        (row.required("task_id")?, row.required("entry_point")?);
    let found: Vec<String> = row.required(INPUTS)?;
    let inputs = Inputs {
        reference: Source::new("python", row.required::<String>("reference")?),
        counts: [found.len(), 0],
        base: json!(found).to_string(),
        plus: "[]".into(),
        shapes: &[],
        rule: evalplus::rule(&id, &entry_point, row.optional("atol")?.unwrap_or(0.0)),
        contract: row.optional("contract")?.unwrap_or_default(),
        original: None,
        is_found: true,
    };
    let time = Duration::try_from_secs_f64(row.required("seconds")?)
        .map_err(|_| Fault::new("`seconds` is not a time limit"))?;
    Ok(Problem {
        id,
        benchmark: row.required::<String>("found_in")? + SUFFIX,
        statement: row.optional("statement")?,
        limits: Limits { time, memory: row.required("bytes")?, ..Limits::default() },
        code: function(entry_point, row.required("prompt")?, Published::Inputs(inputs.into())),
        ..Problem::default()
    })
}

/// A row for the problem, with no input yet. `None` unless it is a benchmark's Python function.
pub fn row_of(problem: &Problem) -> Option<serde_json::Value> {
    let function = problem.function()?;
    let (reference, contract, atol) = match function.published.as_ref()? {
        Published::Script(script) => (script.solution()?, "", 0.0),
        Published::Inputs(inputs) => {
            let atol = match inputs.rule {
                Rule::Close { atol } | Rule::Root { atol } => atol,
                _ => 0.0,
            };
            (&inputs.reference.text[..], &inputs.contract[..], atol)
        }
        Published::Assertions(_) => return None,
    };
    Some(json!({
        "task_id": problem.id,
        "found_in": problem.benchmark.strip_suffix(SUFFIX).unwrap_or(&problem.benchmark),
        INPUTS: [],
        "entry_point": function.entry_point,
        "statement": problem.statement,
        "prompt": function.prompt,
        "reference": reference,
        "contract": contract,
        "atol": atol,
        "seconds": problem.limits.time.as_secs_f64(),
        "bytes": problem.limits.memory,
    }))
}
