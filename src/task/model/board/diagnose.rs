//! Reads from a model's tables which lines it leaves out, repeats, invents or counts wrongly.

use std::collections::BTreeMap;

use super::geometry::on_a_line;
use super::tables::{Lookup, Tables};
use crate::oracle::target::{Mask, Target, fillings, place_in};
use crate::task::model::form::{close, shown};
use crate::task::model::scale::Scale;

/// What a part adds to the score on a board, when the solver has its way.
fn worth(tables: &Tables<'_>, table: &Lookup, board: Mask, scale: Scale) -> Option<f64> {
    let row = table.rows[place_in(table.scope, board)].as_ref()?;
    let shares = table.sums.iter().zip(row);
    let objective: f64 =
        shares.map(|(&sum, &r)| tables.slopes[sum] * tables.favoured(sum, r)).sum();
    Some(objective / scale.times)
}

pub fn lines(tables: &Tables<'_>, scale: Scale, target: &dyn Target) -> Vec<String> {
    let goal = target.goal();
    let in_objective = |table: &&Lookup| table.sums.iter().any(|&sum| tables.slopes[sum] != 0.0);
    let scoring: Vec<&Lookup> =
        tables.tables.iter().filter(in_objective).filter(|t| t.scope.count_ones() > 1).collect();
    if scoring.is_empty() {
        return Vec::new();
    }
    let mut faults: BTreeMap<String, Vec<Mask>> = BTreeMap::new();
    for &line in &goal.lines {
        let own: Vec<&&Lookup> = scoring.iter().filter(|t| t.scope & line == t.scope).collect();
        let total = |board| own.iter().map(|table| worth(tables, table, board, scale)).sum();
        let values: Vec<Option<f64>> = fillings(line).map(total).collect();
        let fault = if own.is_empty() {
            Some("leaves out {}".to_owned())
        } else if own.iter().any(|table| table.scope == line) {
            miscount(&values, goal.marks)
        } else {
            None
        };
        if let Some(fault) = fault {
            faults.entry(fault).or_default().push(line);
        }
    }
    let mut findings: Vec<String> = (faults.iter())
        .map(|(fault, lines)| {
            let some = format!("{} of the {} lines", lines.len(), goal.lines.len());
            let all = lines.len() == goal.lines.len();
            let which = if all { String::new() } else { format!(": {}", target.describe(lines)) };
            format!(
                "the model {}{which}",
                fault.replace("{}", if all { "every line" } else { &some })
            )
        })
        .collect();
    let scopes = scoring.iter().map(|table| table.scope);
    let strays =
        crate::task::model::form::distinct(scopes.filter(|&scope| !on_a_line(scope, &goal.lines)));
    if !strays.is_empty() {
        findings.push(format!(
            "the model counts cells that make no line: {}",
            target.describe(&strays)
        ));
    }
    findings
}

/// What is wrong with a line that has these values, one for each filling; `{}` stands for it.
fn miscount(values: &[Option<f64>], marks: [&str; 2]) -> Option<String> {
    let [Some(all_second), mixed @ .., Some(all_first)] = values else { return None };
    let mut mixed = mixed.iter().flatten();
    let base = *mixed.next()?;
    if !mixed.all(|&value| close(value, base)) {
        return Some("counts {} for some fillings that hold both marks".to_owned());
    }
    let (first, second) = (all_first - base, all_second - base);
    let is = |a: f64, b: f64| close(first, a) && close(second, b);
    Some(if is(1.0, 1.0) {
        return None;
    } else if is(0.0, 0.0) && base > 0.5 {
        "can count {} whether complete or not, as nothing forces an indicator down to 0".to_owned()
    } else if is(0.0, 0.0) {
        "need not count {} when complete, as nothing forces an indicator up to 1".to_owned()
    } else if is(1.0, 0.0) || is(0.0, 1.0) {
        format!("counts {{}} only for {}", marks[usize::from(is(0.0, 1.0))])
    } else if is(2.0, 2.0) {
        "counts {} twice".to_owned()
    } else {
        format!(
            "counts {{}} as {} for {} and {} for {}",
            shown(first),
            marks[0],
            shown(second),
            marks[1]
        )
    })
}
