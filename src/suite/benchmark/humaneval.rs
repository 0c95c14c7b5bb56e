//! HumanEval: a prompt to continue, and tests that define `check(candidate)`.

use super::{Benchmark, BenchmarkRow, function};
use crate::base::Fault;
use crate::suite::Problem;
use crate::suite::function::{Published, Script};

pub const FORMAT: Benchmark = Benchmark { fields: &["task_id", "entry_point", "test"], read };

fn read(row: &BenchmarkRow<'_>) -> Result<Problem, Fault> {
    let prompt: String = row.required("prompt")?;
    let canonical: String = row.optional("canonical_solution")?.unwrap_or_default();
    let entry_point: String = row.required("entry_point")?;
    let script = Script::checking(&entry_point, &prompt, &canonical, row.required("test")?);
    Ok(Problem {
        id: row.id("HumanEval")?,
        benchmark: "HumanEval".into(),
        statement: Some(fenced(&prompt)),
        code: function(entry_point, prompt, Published::Script(script)),
        ..Problem::default()
    })
}

pub fn fenced(prompt: &str) -> String {
    format!("```python\n{}\n```", prompt.trim())
}
