//! An object's members as they are written, and a hash of what they say.

use std::borrow::Cow;
use std::fmt;

use serde_json::value::RawValue;

use super::{Object, mend_in_place, span};
use crate::base::{Fingerprint, Fingerprinter};

/// Below this, a value is hashed as it is spelt.
const MAX_DEPTH: usize = 32;

/// As an [`Object`], but Python's `NaN` and `Infinity` are kept, so a value may not be JSON.
#[derive(Clone)]
pub struct Members<'a>(pub Vec<(Cow<'a, str>, &'a str)>);

impl<'a> Members<'a> {
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        Object::parse(text).map(|object| Self::of(&object)).or_else(|error| {
            let mended = mend_in_place(text).ok_or(error)?;
            let members = Object::parse(&mended)?
                .0
                .into_iter()
                .map(|(name, value)| (name.into_owned().into(), &text[span(&mended, value.get())]));
            Ok(Self(members.collect()))
        })
    }

    pub fn of(object: &Object<'a>) -> Self {
        Self(object.0.iter().map(|(name, value)| (name.clone(), value.get())).collect())
    }

    /// A member, unless it is null.
    pub fn get(&self, name: &str) -> Option<&'a str> {
        let (_, value) = self.0.iter().find(|(key, _)| key == name)?;
        Some(*value).filter(|value| *value != "null")
    }

    /// A member that is a text with something in it.
    pub fn text(&self, name: &str) -> Option<String> {
        let text: String = serde_json::from_str(self.get(name)?).ok()?;
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// The same for any order of keys, spacing and escapes, and with or without members that are
    /// null at the top, as a table's empty cells are. Ledgers store it, so the recipe is permanent.
    pub fn fingerprint(&self) -> Fingerprint {
        let filled = self.0.iter().filter(|(_, value)| *value != "null").cloned();
        add_members(Fingerprinter::new("row"), filled.collect(), 0).finish()
    }
}

impl fmt::Display for Members<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("{")?;
        for (at, (name, value)) in self.0.iter().enumerate() {
            let comma = if at == 0 { "" } else { "," };
            write!(f, "{comma}{}:{value}", serde_json::Value::from(&**name))?;
        }
        f.write_str("}")
    }
}

/// An array's elements as they are written.
pub fn items(array: &str) -> Option<Vec<&str>> {
    let parse = |json: &str| {
        let items: Vec<&RawValue> = serde_json::from_str(json).ok()?;
        Some(items.into_iter().map(|item| &array[span(json, item.get())]).collect())
    };
    array.starts_with('[').then(|| parse(array).or_else(|| parse(&mend_in_place(array)?)))?
}

fn add_members(
    all: Fingerprinter,
    mut members: Vec<(Cow<'_, str>, &str)>,
    depth: usize,
) -> Fingerprinter {
    members.sort_unstable();
    let all = all.field("{").number(members.len() as u64);
    members.iter().fold(all, |all, (name, value)| add(all.field(&**name), value, depth + 1))
}

fn add(all: Fingerprinter, value: &str, depth: usize) -> Fingerprinter {
    let nests = depth < MAX_DEPTH;
    if value.starts_with('"')
        && let Ok(text) = serde_json::from_str::<String>(value)
    {
        all.field("\"").field(text)
    } else if nests
        && value.starts_with('{')
        && let Ok(members) = Members::parse(value)
    {
        add_members(all, members.0, depth)
    } else if nests && let Some(items) = items(value) {
        let all = all.field("[").number(items.len() as u64);
        items.into_iter().fold(all, |all, item| add(all, item, depth + 1))
    } else {
        all.field(value)
    }
}
