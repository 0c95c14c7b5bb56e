//! Whether a returned value meets a test, and where the benchmark's own grader would say otherwise.

use crate::suite::assertions::{Check, Equality, Literal};
use crate::task::function::harness::Returned;

pub fn meets(check: &Check, got: &Literal) -> bool {
    match (check.equality, got) {
        (Equality::Empty, Literal::List(items) | Literal::Set(items)) => items.is_empty(),
        (Equality::Empty, Literal::Map(pairs)) => pairs.is_empty(),
        (Equality::Empty, Literal::Text(text)) => text.is_empty(),
        _ => equal(&check.expected, got, check.equality),
    }
}

/// A sentence, if the test as it is written gives the other verdict.
pub fn dissent(check: &Check, got: &Returned, is_met: bool) -> Option<&'static str> {
    match check.equality {
        Equality::Deep if is_met && got.has_nil => Some(
            "the benchmark's own grader fails it, since it returned a nil slice for an empty one",
        ),
        Equality::Printed if !is_met && printed(&check.expected) == printed(&got.value) => Some(
            "the benchmark's own grader passes a value that is wrong here, since it compares the \
             two as they are printed",
        ),
        _ => None,
    }
}

fn equal(expected: &Literal, got: &Literal, equality: Equality) -> bool {
    let same = |a, b| equal(a, b, equality);
    match (expected, got) {
        (Literal::List(a), Literal::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Literal::Map(a), Literal::Map(b)) => {
            let within = |all: &[(Literal, Literal)], (key, item): &(Literal, Literal)| {
                let is_key = |other: &Literal| equal(key, other, Equality::Exact);
                all.iter().any(|other| is_key(&other.0) && equal(item, &other.1, equality))
            };
            a.len() == b.len() && a.iter().all(|pair| within(b, pair))
        }
        (Literal::Int(a), Literal::Int(b)) => a == b,
        (Literal::Text(a), Literal::Text(b)) => a == b,
        _ if expected == got => true,
        _ if equality == Equality::Loose => {
            is_absent(expected) && is_absent(got)
                || coerced(expected).is_some_and(|number| Some(number) == coerced(got))
        }
        _ => expected.real().zip(got.real()).is_some_and(|(a, b)| match equality {
            Equality::Within(bound) => (a - b).abs() <= bound,
            _ => a == b,
        }),
    }
}

fn is_absent(value: &Literal) -> bool {
    *value == Literal::Nothing || matches!(value, Literal::Other(name) if name == "undefined")
}

/// The number that JavaScript's `==` takes a value for.
fn coerced(value: &Literal) -> Option<f64> {
    match value {
        Literal::Bool(truth) => Some(f64::from(*truth)),
        Literal::Text(text) if text.trim().is_empty() => Some(0.0),
        Literal::Text(text) => text.trim().parse().ok(),
        _ => value.real(),
    }
}

/// As Go's `%v` prints it, near enough to tell whether two values print alike.
fn printed(value: &Literal) -> String {
    match value {
        Literal::Text(text) => text.clone(),
        Literal::Bool(truth) => truth.to_string(),
        Literal::Int(number) => number.to_string(),
        Literal::Float(number) => number.to_string(),
        Literal::List(items) => {
            format!("[{}]", items.iter().map(printed).collect::<Vec<_>>().join(" "))
        }
        other => format!("{other:?}"),
    }
}
