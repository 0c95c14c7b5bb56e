//! What holds of every example, and so may be required of every input.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::{Arguments, Value};

/// Of one value.
#[derive(Clone, Copy)]
pub enum Habit {
    Sorted,
    Distinct,
    /// Its rows have one length.
    Rectangular,
    Square,
    /// Every bracket in a text is closed.
    Balanced,
    /// A text's spaces stand alone and between words.
    Spaced,
}

impl Habit {
    pub fn of(examples: &[&Value]) -> Vec<Self> {
        use Habit::{Balanced, Distinct, Rectangular, Sorted, Spaced, Square};
        let is_shown = |habit: &Self| {
            let bearing = examples.iter().filter(|value| habit.bears_on(value)).count();
            bearing >= examples.len().clamp(1, 2) && examples.iter().all(|value| habit.holds(value))
        };
        [Distinct, Sorted, Rectangular, Square, Balanced, Spaced]
            .into_iter()
            .filter(is_shown)
            .collect()
    }

    /// Whether the value could have broken it.
    fn bears_on(self, value: &Value) -> bool {
        let items = value.items().map_or(&[][..], |items| items);
        match self {
            Self::Sorted | Self::Distinct => items.len() > 2,
            Self::Rectangular | Self::Square => items.len() > 1 && items[0].items().is_some(),
            Self::Balanced => value.text().is_some_and(|text| text.contains(['(', '[', '{'])),
            Self::Spaced => value.text().is_some_and(|text| text.contains(' ')),
        }
    }

    pub fn holds(self, value: &Value) -> bool {
        let items = value.items().map_or(&[][..], |items| items);
        let text = value.text().unwrap_or_default();
        match self {
            Self::Sorted => items.is_sorted_by(|a, b| a.order(b).is_some_and(Ordering::is_le)),
            Self::Distinct => items.iter().collect::<HashSet<_>>().len() == items.len(),
            Self::Rectangular => items.iter().all(|row| row.length() == items[0].length()),
            Self::Square => items.iter().all(|row| row.length() == Some(items.len())),
            Self::Balanced => {
                let mut open = Vec::new();
                text.chars().all(|letter| match ("([{".find(letter), ")]}".find(letter)) {
                    (Some(kind), _) => {
                        open.push(kind);
                        true
                    }
                    (_, kind) => kind.is_none() || open.pop() == kind,
                }) && open.is_empty()
            }
            Self::Spaced => text.is_empty() || !text.split(' ').any(str::is_empty),
        }
    }

    pub fn mend(self, value: &mut Value) {
        let Some(items) = value.items_mut() else { return };
        match self {
            Self::Sorted if items.iter().all(|item| item.text().is_some()) => {
                items.sort_by(|a, b| a.text().cmp(&b.text()));
            }
            Self::Sorted => {
                let key = |item: &Value| item.number().unwrap_or(0.0);
                items.sort_by(|a, b| key(a).total_cmp(&key(b)));
            }
            Self::Distinct => drop_repeats(items, |item| item),
            Self::Rectangular | Self::Square => {
                let first = items.first().and_then(Value::length).unwrap_or(0);
                let width = if matches!(self, Self::Square) { items.len() } else { first };
                items.iter_mut().for_each(|row| resize(row, width));
            }
            Self::Balanced | Self::Spaced => {}
        }
    }
}

fn drop_repeats<T>(all: &mut Vec<T>, key: impl Fn(&T) -> &Value) {
    let mut met = HashSet::new();
    // To Python, 1 and 1.0 are one key.
    all.retain(|one| match key(one) {
        Value::Float(number) if number.0.fract() == 0.0 => met.insert(Value::Int(number.0 as i128)),
        other => met.insert(other.clone()),
    });
}

/// Leaves no member twice in a set, and no key twice in a dict.
pub fn normalise(value: &mut Value) {
    value.items_mut().into_iter().flatten().for_each(normalise);
    match value {
        Value::Set(members) => drop_repeats(members, |member| member),
        Value::Dict(pairs) => {
            pairs.iter_mut().for_each(|(_, item)| normalise(item));
            drop_repeats(pairs, |(key, _)| key);
        }
        _ => {}
    }
}

/// Cuts a sequence or a text, or lets it start again.
fn resize(value: &mut Value, length: usize) {
    if let Value::Str(text) = value {
        *text = text.chars().cycle().take(length).collect();
    } else if let Some(items) = value.items_mut().filter(|items| items.len() != length) {
        *items = items.iter().cycle().take(length).cloned().collect();
    }
}

/// Between two arguments, by their places.
#[derive(Clone, Copy)]
pub struct Tie(Relation, usize, usize);

#[derive(Clone, Copy)]
enum Relation {
    /// The second is longer by so much.
    Longer(usize),
    /// The second is the first's length.
    Counts,
    /// The second is at most that.
    Within,
    /// The second is below it.
    Indexes,
    Ordered,
}

impl Tie {
    pub fn of(examples: &[Arguments]) -> Vec<Self> {
        use Relation::{Counts, Indexes, Longer, Ordered, Within};
        let places = 0..examples.iter().map(Vec::len).max().unwrap_or(0);
        let pairs = places.clone().flat_map(|a| places.clone().map(move |b| (a, b)));
        let shown = |(a, b)| {
            let ties =
                [Longer(0), Longer(1), Counts, Indexes, Within, Ordered].map(|how| Self(how, a, b));
            ties.into_iter().find(|tie| examples.iter().all(|example| tie.holds(example)))
        };
        let all: Vec<Self> =
            pairs.filter(|(a, b)| a != b && examples.len() > 1).filter_map(shown).collect();
        // A number that counts one argument is within another only by accident.
        let is_count = |place| all.iter().any(|tie| matches!(tie.0, Counts) && tie.2 == place);
        let is_accident = |tie: &Self| matches!(tie.0, Indexes | Within) && is_count(tie.2);
        all.iter().copied().filter(|tie| !is_accident(tie)).collect()
    }

    pub fn holds(self, arguments: &[Value]) -> bool {
        let Self(relation, a, b) = self;
        let (Some(a), Some(b)) = (arguments.get(a), arguments.get(b)) else { return false };
        let counted = match (a.length(), b) {
            (Some(length), Value::Int(number)) => Some(number.cmp(&(length as i128))),
            _ => None,
        };
        match relation {
            Relation::Longer(by) => {
                a.length().is_some_and(|length| Some(length + by) == b.length())
            }
            Relation::Counts => counted.is_some_and(Ordering::is_eq),
            Relation::Within => counted.is_some_and(Ordering::is_le),
            Relation::Indexes => counted.is_some_and(Ordering::is_lt),
            Relation::Ordered => a.number().zip(b.number()).is_some_and(|(a, b)| a <= b),
        }
    }

    /// `changed` is the argument that the other should follow.
    pub fn mend(self, arguments: &mut [Value], changed: usize) {
        let Self(relation, a, b) = self;
        if a.max(b) >= arguments.len() || self.holds(arguments) {
            return;
        }
        let Some(length) = arguments[a].length() else { return };
        match relation {
            Relation::Longer(by) if b != changed || by > 0 => {
                resize(&mut arguments[b], length + by)
            }
            Relation::Counts | Relation::Within => arguments[b] = Value::Int(length as i128),
            Relation::Indexes => arguments[b] = Value::Int(length as i128 - 1),
            Relation::Longer(_) | Relation::Ordered => {}
        }
    }
}
