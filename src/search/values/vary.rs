//! Changes a value in one place, or makes a new one, by its type.

use super::constants::Constants;
use super::domain::Domain;
use super::{Dice, Real, Value};

pub struct Varier<'a> {
    pub dice: &'a mut Dice,
    pub constants: &'a Constants,
    /// The numbers, lengths and strings of the arguments that are being changed.
    pub nearby: Constants,
    /// A validator or a contract will refuse what is illegal, so there is no need to be timid.
    pub is_guarded: bool,
}

impl Varier<'_> {
    pub fn length(&mut self, domain: &Domain) -> usize {
        match domain.lengths {
            (least, most) if least == most && !self.dice.one_in(3) => least.min(30),
            (least, most) if self.dice.one_in(3) => {
                least.min(8) + self.dice.below(most.min(12) + 1)
            }
            _ => self.dice.of([0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6]),
        }
    }

    /// Of a type that was shown here.
    pub fn fresh(&mut self, domain: &Domain) -> Option<Value> {
        let mut value = self.dice.pick(&domain.shown)?.clone();
        if domain.is_closed && !(self.is_guarded && self.dice.one_in(8)) {
            return Some(value);
        }
        match &mut value {
            Value::Str(text) if !self.dice.one_in(4) => *text = self.fresh_text(domain),
            Value::List(items) | Value::Tuple(items) | Value::Set(items) => {
                let count = match domain.fields.len() {
                    0 => self.length(domain),
                    width => width,
                };
                items.clear();
                for at in 0..count {
                    let repeats = domain.fields.is_empty() && self.dice.one_in(5);
                    let again = self.dice.pick(items).filter(|_| repeats).cloned();
                    items.extend(again.or_else(|| self.fresh(domain.at(at)?)));
                }
            }
            Value::Dict(pairs) => {
                *pairs = (0..self.length(domain)).filter_map(|_| self.pair(domain)).collect();
            }
            _ if self.dice.one_in(4) => {}
            _ => self.change(&mut value, domain),
        }
        Some(value)
    }

    fn pair(&mut self, domain: &Domain) -> Option<(Value, Value)> {
        Some((self.fresh(domain.keys.as_ref()?)?, self.fresh(domain.items.as_ref()?)?))
    }

    pub fn vary(&mut self, value: &mut Value, domain: &Domain) {
        match domain.is_closed || self.dice.one_in(10) {
            true => *value = self.fresh(domain).unwrap_or_else(|| value.clone()),
            false => self.change(value, domain),
        }
    }

    fn change(&mut self, value: &mut Value, domain: &Domain) {
        match value {
            Value::None => {}
            Value::Bool(truth) => *truth = !*truth,
            Value::Int(number) => *number = self.integer(*number, domain),
            Value::Float(number) => *number = Real(self.float(number.0, domain)),
            Value::Str(text) => *text = self.text(text, domain),
            Value::Bytes(bytes) => self.rearrange(bytes, |it| Some(it.dice.below(256) as u8)),
            Value::List(items) | Value::Tuple(items) | Value::Set(items) => {
                let at = self.dice.below(items.len());
                match domain.at(at) {
                    Some(inner)
                        if at < items.len()
                            && (!domain.fields.is_empty() || self.dice.one_in(2)) =>
                    {
                        self.vary(&mut items[at], inner);
                    }
                    Some(_) if self.dice.one_in(10) => {
                        let rising = self.dice.one_in(2);
                        super::habits::Habit::Sorted.mend(value);
                        value
                            .items_mut()
                            .filter(|_| !rising)
                            .into_iter()
                            .for_each(|it| it.reverse());
                    }
                    inner => self.rearrange(items, |it| it.fresh(inner?)),
                }
            }
            Value::Dict(pairs) => {
                let at = self.dice.below(pairs.len());
                match (pairs.get_mut(at), &domain.keys, &domain.items, self.dice.below(3)) {
                    (Some((key, _)), Some(keys), _, 0) => self.vary(key, keys),
                    (Some((_, item)), _, Some(items), 1) => self.vary(item, items),
                    _ => self.rearrange(pairs, |it| it.pair(domain)),
                }
            }
        }
    }

    /// One edit of any sequence: of items, letters or words.
    pub fn rearrange<T: Clone>(
        &mut self,
        all: &mut Vec<T>,
        fresh: impl Fn(&mut Self) -> Option<T>,
    ) {
        let length = all.len();
        let (span, place) = (self.dice.span(length), self.dice.below(length + 1));
        let (one, other) = (self.dice.below(length), self.dice.below(length));
        let end = self.dice.of([0, length]);
        match if length == 0 { 0 } else { self.dice.below(16) } {
            0 | 1 => _ = all.splice(place..place, fresh(self)),
            2 | 3 => _ = all.splice(end..end, fresh(self)),
            4 | 5 => _ = all.splice(one..=one, fresh(self)),
            6 => _ = all.remove(one),
            7 => _ = all.drain(span),
            8 => *all = all[span].to_vec(),
            9 => all.insert(self.dice.of([one, place]), all[one].clone()),
            10 => all[one] = all[other].clone(),
            11 => all.swap(one, other),
            12 => _ = all.splice(span.end..span.end, all[span].to_vec()),
            13 => all.rotate_left(one),
            14 => all.reverse(),
            _ => {
                let mirrored = all[..=one].iter().chain(all[..one + other % 2].iter().rev());
                *all = mirrored.cloned().collect();
            }
        }
    }

    /// Makes one number in it large, or one sequence long.
    pub fn enlarge(&mut self, value: &mut Value, domain: &Domain) {
        let length = self.dice.of([12, 20, 32, 40, 60, 100, 250]);
        match value {
            Value::Int(number) => {
                *number = self.large_integer(domain) * if *number < 0 { -1 } else { 1 };
            }
            Value::Str(text) => *text = self.large_text(text, domain, length),
            Value::List(items) | Value::Tuple(items) | Value::Set(items) => {
                let at = self.dice.below(items.len());
                let Some(inner) = domain.at(at) else { return };
                if at < items.len() && (!domain.fields.is_empty() || self.dice.one_in(3)) {
                    return self.enlarge(&mut items[at], inner);
                }
                // Rows are mended to one length, which multiplies.
                let length = if inner.items.is_some() { length.min(24) } else { length };
                for _ in items.len()..length {
                    // Among so many, one item that is unlike the examples would spoil every list.
                    items.extend(self.fresh(inner).filter(|it| self.is_guarded || inner.holds(it)));
                }
            }
            Value::Dict(pairs) => pairs.extend((0..length).filter_map(|_| self.pair(domain))),
            _ => self.change(value, domain),
        }
    }
}
