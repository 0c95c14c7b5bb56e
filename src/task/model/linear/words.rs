//! Plans and rows as a person would write them, in the reference's names.

use super::frame::Frame;
use super::lp::{Row, same};
use crate::base::text::{clip, some_of};
use crate::task::model::form::distinct;

/// How many variables of a plan, and terms of a row, are spelled out.
const MOST_SHOWN: usize = 10;

/// To eight digits.
pub fn number(value: f64) -> String {
    (format!("{value:.7e}").parse().unwrap_or(value) + 0.0).to_string()
}

pub fn name(frame: &Frame, variable: usize) -> String {
    let name = match variable.checked_sub(frame.reference.lp.width()) {
        Some(helper) => frame.candidate.lp.name(helper),
        None => frame.reference.lp.name(variable),
    };
    clip(&name, 40)
}

/// "`3 tables + chairs <= 40` (wood)".
fn row(frame: &Frame, row: &Row) -> String {
    let is_turned = row.sum.terms.first().is_some_and(|term| term.1 < 0.0);
    let scale = if same(row.sum.unit(), row.sum.largest()) { row.sum.unit() } else { 1.0 };
    let sum = row.sum.times(if is_turned { -1.0 } else { 1.0 } / scale);
    let terms = sum.terms.iter().take(MOST_SHOWN).enumerate().map(|(at, &(variable, c))| {
        let sign = if at == 0 {
            ""
        } else if c < 0.0 {
            " - "
        } else {
            " + "
        };
        let size = Some(number(c.abs()) + " ").filter(|size| size != "1 ").unwrap_or_default();
        format!("{sign}{size}{}", name(frame, variable))
    });
    let left = if sum.terms.is_empty() { "0".to_owned() } else { terms.collect() };
    let more = if sum.terms.len() > MOST_SHOWN { " + …" } else { "" };
    let sign = if row.equal {
        "="
    } else if is_turned {
        ">="
    } else {
        "<="
    };
    let name =
        if row.name.is_empty() { String::new() } else { format!(" ({})", clip(&row.name, 80)) };
    format!("`{left}{more} {sign} {}`{name}", number(-sum.constant))
}

pub fn rows(frame: &Frame, rows: &[Row]) -> String {
    let all: Vec<String> = rows.iter().map(|it| row(frame, it)).collect();
    some_of(&all, 4) + if rows.len() > 1 { " taken together" } else { "" }
}

/// "tables = 45, chairs = 0". Of a long plan, the variables that matter and those that are not 0.
pub fn plan(frame: &Frame, values: &[f64], matter: &[usize]) -> String {
    let mut all = distinct(frame.links.iter().map(|link| link.reference));
    let mut shown = all.clone();
    if all.len() > MOST_SHOWN {
        let live = frame.reference.lp.live();
        all.retain(|v| live.contains(v) || matter.contains(v));
        shown.clone_from(&all);
        shown.retain(|v| values[*v] != 0.0 || matter.len() <= 2 && matter.contains(v));
        shown.sort_by_key(|v| !matter.contains(v));
    }
    let pairs = shown.iter().map(|&v| format!("{} = {}", name(frame, v), number(values[v])));
    let listed = some_of(&pairs.collect::<Vec<_>>(), MOST_SHOWN);
    match shown.len() {
        0 => "the plan in which everything is 0".to_owned(),
        count if count < all.len() => listed + ", with all else 0",
        _ => listed,
    }
}
