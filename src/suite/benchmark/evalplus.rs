//! HumanEval+ and MBPP+, with what their files leave out as of evalplus 0.3.1: special comparisons
//! and the types of arguments.

use std::time::Duration;

use serde::de::IgnoredAny;

use super::{Benchmark, BenchmarkRow, function, humaneval};
use crate::base::Fault;
use crate::input::json;
use crate::run::program::Source;
use crate::run::sandbox::Limits;
use crate::suite::Problem;
use crate::suite::function::{Inputs, Published, Rule, Script};

pub const FORMAT: Benchmark = Benchmark { fields: &["task_id", "entry_point", "base_input"], read };

fn read(row: &BenchmarkRow<'_>) -> Result<Problem, Fault> {
    let id = row.id(if row.has("assertion") { "Mbpp" } else { "HumanEval" })?;
    let mbpp = mbpp_number(&id);
    let (base, plus) = (inputs(row, "base_input")?, inputs(row, "plus_input")?);
    let prompt: String = row.required("prompt")?;
    let canonical: String = row.required("canonical_solution")?;
    let entry_point: String = row.required("entry_point")?;
    let reference = prompt.clone() + &canonical;
    let rule = rule(&id, &entry_point, row.optional("atol")?.unwrap_or(0.0));
    let stated = |name| row.optional::<String>(name).map(|t| t.filter(|t| t.contains("assert")));
    let original = match (stated("test")?, stated("assertion")?) {
        // Where any order is right, the original tests may still hold one.
        _ if matches!(rule, Rule::SameMembers) => None,
        (Some(tests), _) if mbpp.is_none() => {
            Some(Script::checking(&entry_point, &prompt, &canonical, tests))
        }
        (_, tests) => tests
            .map(|tests| Script::asserting(vec![entry_point.clone()], reference.clone(), tests)),
    };
    let inputs = Inputs {
        reference: Source::new("python", reference),
        counts: [base.1, plus.1],
        base: base.0,
        plus: plus.0,
        shapes: shapes(mbpp),
        rule,
        contract: row.aside("contract").unwrap_or_default(),
        is_found: false,
        original,
    };
    Ok(Problem {
        id,
        benchmark: if mbpp.is_some() { "MBPP+" } else { "HumanEval+" }.into(),
        statement: Some(if mbpp.is_some() { prompt.clone() } else { humaneval::fenced(&prompt) }),
        // EvalPlus allows a second for each input, and 4 GiB.
        limits: Limits { time: Duration::from_secs(1), memory: 4 << 30, ..Limits::default() },
        code: function(entry_point, prompt, Published::Inputs(inputs.into())),
        ..Problem::default()
    })
}

/// A JSON array of argument lists, and its length. One published row has `{}` for none.
fn inputs(row: &BenchmarkRow<'_>, name: &str) -> Result<(String, usize), Fault> {
    let text = row.raw(name).filter(|text| *text != "{}").unwrap_or("[]");
    let lists: Vec<Vec<IgnoredAny>> = serde_json::from_str(text)
        .or_else(|error| serde_json::from_str(&json::mend(text).ok_or(error)?))
        .map_err(|error| fault!("`{name}` is not a list of argument lists ({error})"))?;
    Ok((text.to_owned(), lists.len()))
}

/// The absolute tolerance for floats where a task states none.
const USUAL_ATOL: f64 = 1e-6;

fn mbpp_number(id: &str) -> Option<u64> {
    id.strip_prefix("Mbpp/")?.parse().ok()
}

/// How a task's values are compared. An `atol` of 0 is none.
pub fn rule(id: &str, entry_point: &str, atol: f64) -> Rule {
    let atol = if atol > 0.0 { atol } else { USUAL_ATOL };
    match (mbpp_number(id).is_some(), entry_point) {
        (false, "find_zero") => Rule::Root { atol },
        (true, "check_str" | "text_match_three" | "text_starta_endb") => Rule::Matched,
        (
            true,
            "similar_elements"
            | "find_char_long"
            | "common_in_nested_lists"
            | "extract_singly"
            | "larg_nnum"
            | "intersection_array"
            | "find_dissimilar"
            | "Diff",
        ) => Rule::SameMembers,
        (true, "surface_Area") => Rule::Pyramid,
        (true, "digit_distance_nums") => Rule::PaddedDigits,
        _ => Rule::Close { atol },
    }
}

/// The types of an MBPP+ task's arguments, which JSON cannot hold: one shape for each argument,
/// the last serving for the rest, and in a shape one letter for each level of nesting.
///
/// `t` tuple, `l` list, `d` dict, `s` set, `f` float, `c` complex, `o` tuple if it is a list, and
/// `r` the same at every further level.
fn shapes(mbpp: Option<u64>) -> &'static [&'static str] {
    match mbpp.unwrap_or(0) {
        2 | 116 | 132 | 143 | 222 | 261 | 273 | 394 | 399 | 421 | 424 | 429 | 470 | 560 | 579
        | 596 | 616 | 630 | 726 | 740 | 744 | 809 => &["t"],
        63 | 64 | 70 | 94 | 120 | 237 | 272 | 299 | 400 | 409 | 417 | 438 | 473 | 614 | 780 => {
            &["lt"]
        }
        75 | 413 | 444 | 753 => &["lt", ""],
        106 | 750 => &["", "t"],
        115 => &["ls"],
        124 => &["f", "c"],
        250 | 307 | 405 | 446 | 617 | 720 | 763 | 808 => &["t", ""],
        252 => &["c"],
        259 | 401 | 445 => &["tt"],
        278 => &["to"],
        580 | 615 | 791 => &["r"],
        722 => &["dt", ""],
        _ => &[],
    }
}
