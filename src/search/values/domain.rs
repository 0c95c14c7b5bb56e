//! What the examples show of one place in the arguments, such as "an item of the first".

use std::collections::HashSet;

use super::Value;
use super::habits::Habit;
use super::texts::Letters;

#[derive(Default)]
pub struct Domain {
    /// The values that stood here, without repeats.
    pub shown: Vec<Value>,
    /// They came up again and again, so there may be no others.
    pub is_closed: bool,
    /// The least and the greatest number.
    pub range: Option<(f64, f64)>,
    /// The least and the greatest length.
    pub lengths: (usize, usize),
    pub letters: Letters,
    pub habits: Vec<Habit>,
    /// For sequences of one length whose places differ in meaning: each place.
    pub fields: Vec<Self>,
    /// Otherwise all their items, and a dict's values.
    pub items: Option<Box<Self>>,
    pub keys: Option<Box<Self>>,
}

impl Domain {
    /// `hinted` are values of the types that a signature names. They count only where `shown` has
    /// none of their type.
    pub fn of(shown: &[&Value], hinted: &[&Value]) -> Self {
        let is_news = |hint: &&&Value| !shown.iter().any(|value| value.is_like(hint));
        let all: Vec<&Value> = shown.iter().chain(hinted.iter().filter(is_news)).copied().collect();
        let mut met = HashSet::new();
        let distinct: Vec<Value> =
            all.iter().copied().filter(|&value| met.insert(value)).cloned().collect();
        let numbers = all.iter().filter_map(|value| value.number());
        let lengths = || all.iter().filter_map(|value| value.length());
        let mut domain = Self {
            is_closed: all.len() >= 12 && distinct.len() * 6 <= all.len() && distinct.len() <= 4,
            range: numbers.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))),
            lengths: (lengths().min().unwrap_or(0), lengths().max().unwrap_or(0)),
            letters: Letters::of(distinct.iter().filter_map(Value::text)),
            habits: Habit::of(&all),
            shown: distinct,
            ..Self::default()
        };
        let within = |part: &dyn for<'v> Fn(&'v Value) -> Vec<&'v Value>| {
            let [shown, hinted] = [shown, hinted]
                .map(|values| values.iter().flat_map(|value| part(value)).collect::<Vec<_>>());
            (shown.len() + hinted.len() > 0).then(|| Self::of(&shown, &hinted))
        };
        if let Some(width) = record_width(&all) {
            let field =
                |at| within(&|it| it.items().and_then(|all| all.get(at)).into_iter().collect());
            domain.fields = (0..width).filter_map(field).collect();
        } else {
            domain.items = within(&|value| {
                let values = value.pairs().iter().map(|(_, item)| item);
                value.items().into_iter().flatten().chain(values).collect()
            })
            .map(Box::new);
            let keys = within(&|value| value.pairs().iter().map(|(key, _)| key).collect());
            domain.keys = keys.map(Box::new);
        }
        domain
    }

    /// The domain of the item at `index`.
    pub fn at(&self, index: usize) -> Option<&Self> {
        self.fields.get(index).or(self.items.as_deref())
    }

    /// Zero and negative numbers may mean something else, so they need to have been shown.
    pub fn floor(&self) -> f64 {
        match self.range {
            Some((least, _)) if least >= 0.0 => least.min(1.0),
            _ => f64::NEG_INFINITY,
        }
    }

    /// Whether the value is within what the examples show.
    pub fn holds(&self, value: &Value) -> bool {
        if self.is_closed {
            return self.shown.contains(value);
        }
        let (least, most) = self.lengths;
        // One length, in many different values.
        let is_fixed = least == most && self.shown.len() >= 4;
        let fits = |length| if is_fixed { length == least } else { length >= least.min(1) };
        let within = |domain: Option<&Self>, part| domain.is_some_and(|it| it.holds(part));
        self.shown.iter().any(|shown| shown.is_like(value))
            && value.number().is_none_or(|number| number >= self.floor())
            && value.length().is_none_or(fits)
            && value.text().is_none_or(|text| self.letters.hold(text))
            && self.habits.iter().all(|habit| habit.holds(value))
            && value.items().is_none_or(|items| {
                (self.fields.is_empty() || items.len() == self.fields.len())
                    && items.iter().enumerate().all(|(at, item)| within(self.at(at), item))
            })
            && value.pairs().iter().all(|(key, item)| {
                within(self.keys.as_deref(), key) && within(self.items.as_deref(), item)
            })
    }

    /// Brings the value closer to the habits of the examples.
    pub fn mend(&self, value: &mut Value) {
        for (at, item) in value.items_mut().into_iter().flatten().enumerate() {
            self.at(at).inspect(|domain| domain.mend(item));
        }
        self.habits.iter().for_each(|habit| habit.mend(value));
    }
}

/// The length of sequences that are records: short tuples, or lists with a type for each place.
fn record_width(all: &[&Value]) -> Option<usize> {
    let first = all.first()?.items()?;
    let is_alike = |value: &&Value| value.items().is_some_and(|items| items.len() == first.len());
    let has_layout =
        |value: &&Value| value.items().into_iter().flatten().zip(first).all(|(a, b)| a.is_like(b));
    let is_short_tuple = matches!(all[0], Value::Tuple(_)) && first.len() <= 3;
    let is_mixed = first.iter().any(|item| item.number().is_some() != first[0].number().is_some());
    (!first.is_empty()
        && all.iter().all(is_alike)
        && (is_short_tuple && all.len() > 3 || is_mixed && all.iter().all(has_layout)))
    .then_some(first.len())
}
