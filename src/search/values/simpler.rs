//! The values that are one step simpler than a value.

use std::collections::BTreeSet;

use super::{Arguments, Real, Value};

/// Beyond this length a sequence is only cut, and in no more places than this for each size of cut.
const LONG: usize = 24;

/// The values, and the letters of the strings.
pub fn parts(arguments: &[Value]) -> usize {
    let mut parts = 0;
    let mut add = |value: &Value| {
        parts += 1 + if value.items().is_none() { value.length().unwrap_or(0) } else { 0 };
    };
    arguments.iter().for_each(|value| value.walk(&mut add));
    parts
}

/// Falls with every step, so that shrinking ends: first the parts, then how plain each is.
pub fn complexity(arguments: &[Value]) -> (usize, u128) {
    let mut oddness = 0_u128;
    let mut add = |value: &Value| {
        oddness = oddness.saturating_add(match value {
            Value::Bool(truth) => u128::from(*truth),
            Value::Int(number) => number.unsigned_abs().saturating_mul(2) | u128::from(*number < 0),
            Value::Float(Real(number)) => {
                ((number.abs() * 2.0) as u128).saturating_add(4 * number.to_string().len() as u128)
            }
            Value::Str(text) => {
                text.chars().map(|it| u128::from(it != plainest(it)) + u128::from(it != 'a')).sum()
            }
            _ => 0,
        });
    };
    arguments.iter().for_each(|value| value.walk(&mut add));
    (parts(arguments), oddness)
}

/// Boldest first. Some may be no simpler, or outside the domain.
pub fn steps(arguments: &Arguments) -> Vec<(Arguments, usize)> {
    let mut all = Vec::new();
    // Sequences of one length may belong together.
    let longest = arguments.iter().filter_map(Value::length).max().unwrap_or(0);
    if arguments.iter().filter(|value| value.length() == Some(longest)).count() > 1 {
        for cut in cuts(longest) {
            let each = |value: &Value| match value.length() == Some(longest) {
                true => without(value, cut.clone()),
                false => value.clone(),
            };
            all.push((arguments.iter().map(each).collect(), 0));
        }
    }
    for (at, value) in arguments.iter().enumerate() {
        all.extend(simpler(value).into_iter().map(|step| (replaced(arguments, at, step), at)));
    }
    // A bug may need two values to be equal, so they also step together.
    let mut atoms: Vec<&Value> = Vec::new();
    let is_atom = |part: &Value| part.number().is_some() || part.text().is_some();
    arguments
        .iter()
        .for_each(|it| it.walk(&mut |part| atoms.extend(is_atom(part).then_some(part))));
    atoms.truncate(LONG);
    for (at, atom) in atoms.iter().enumerate() {
        if atoms[..at].iter().filter(|earlier| *earlier == atom).count() == 1 {
            for step in simpler(atom) {
                let mut changed = arguments.clone();
                changed.iter_mut().for_each(|value| substitute(value, atom, &step));
                all.push((changed, 0));
            }
        }
    }
    all
}

fn substitute(value: &mut Value, old: &Value, new: &Value) {
    if value == old {
        *value = new.clone();
    }
    value.items_mut().into_iter().flatten().for_each(|item| substitute(item, old, new));
}

fn replaced<T: Clone>(all: &[T], at: usize, new: T) -> Vec<T> {
    let mut all = all.to_vec();
    all[at] = new;
    all
}

/// The whole, its halves, its quarters and so on; in a short sequence, also every two neighbours.
fn cuts(length: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let sizes = std::iter::successors(Some(length), |&size| (size > 1).then(|| size.div_ceil(2)));
    sizes.filter(|&size| size > 0).flat_map(move |size| {
        let stride = if size == 2 && length <= LONG { 1 } else { size };
        (0..length).step_by(stride).take(2 * LONG).map(move |at| at..(at + size).min(length))
    })
}

fn without(value: &Value, cut: std::ops::Range<usize>) -> Value {
    let mut value = value.clone();
    match &mut value {
        Value::Str(text) => {
            *text = text.chars().take(cut.start).chain(text.chars().skip(cut.end)).collect();
        }
        Value::Bytes(bytes) => _ = bytes.drain(cut),
        Value::Dict(pairs) => _ = pairs.drain(cut),
        other => _ = other.items_mut().map(|items| items.drain(cut)),
    }
    value
}

fn plainest(letter: char) -> char {
    match letter {
        'a'..='z' => 'a',
        'A'..='Z' => 'A',
        '1'..='9' => '1',
        other => other,
    }
}

fn simpler(value: &Value) -> Vec<Value> {
    let length = value.length().unwrap_or(0);
    let mut all: Vec<Value> = cuts(length).map(|cut| without(value, cut)).collect();
    match value {
        Value::Bool(true) => all.push(Value::Bool(false)),
        &Value::Int(number) => {
            let sign = number.signum();
            // Ever closer to the number itself, which finds a threshold by halving.
            let nearer = (1..12).map(|shift| number - number / (1 << shift));
            let small = [0, 1, sign, 2 * sign, 3 * sign, number.saturating_abs(), number / 10];
            all.extend(small.into_iter().chain(nearer).chain([number - sign]).map(Value::Int));
        }
        &Value::Float(Real(number)) => {
            let rounded = [1.0, 2.0, 10.0].map(|scale| (number * scale).round() / scale);
            let smaller =
                [0.0, 1.0, 0.5, 2.0, number.abs(), (number / 2.0).trunc(), number.trunc()];
            let steps = smaller.into_iter().chain(rounded).filter(|step| step.is_finite());
            all.extend(steps.map(|step| Value::Float(Real(step + 0.0))));
        }
        Value::Str(text) => {
            let plain = |letter: char| text.replace(letter, &plainest(letter).to_string());
            all.push(Value::Str("a".repeat(length)));
            all.extend(
                text.chars().collect::<BTreeSet<_>>().into_iter().map(plain).map(Value::Str),
            );
        }
        _ if length > 2 * LONG => {}
        Value::Dict(pairs) => {
            for (at, (key, item)) in pairs.iter().enumerate() {
                let keys = simpler(key).into_iter().map(|key| (key, item.clone()));
                let items = simpler(item).into_iter().map(|item| (key.clone(), item));
                all.extend(keys.chain(items).map(|pair| Value::Dict(replaced(pairs, at, pair))));
            }
        }
        _ => {
            for (at, item) in value.items().into_iter().flatten().enumerate() {
                for step in simpler(item).into_iter().take(LONG) {
                    let mut changed = value.clone();
                    changed.items_mut().into_iter().for_each(|items| items[at] = step.clone());
                    all.push(changed);
                }
            }
        }
    }
    all.retain(|step| step != value);
    all.dedup();
    all
}
