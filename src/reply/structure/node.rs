//! JSON as it was written: no digit of a number is lost, and no key may come twice.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use num_rational::BigRational;
use serde::de::{Deserializer, Error, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::reply::value::numeral;

const MOST_DEPTH: usize = 64;

#[derive(Debug)]
pub enum Node {
    /// A number, `true`, `false` or `null`.
    Literal(String),
    Text(String),
    List(Vec<Node>),
    Object(BTreeMap<String, Node>),
}

/// Reads the fields of an object at this depth.
struct Fields(usize);

impl<'a> Visitor<'a> for Fields {
    type Value = Node;

    fn expecting(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Node, A::Error> {
        let mut fields = BTreeMap::new();
        while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
            if fields.contains_key(&key) {
                return Err(Error::custom(format!("the key `{key}` comes twice")));
            }
            fields.insert(key, Node::of(value, self.0 + 1).map_err(Error::custom)?);
        }
        Ok(Node::Object(fields))
    }
}

impl Node {
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        Self::of(serde_json::from_str(text)?, 0)
    }

    fn of(raw: &RawValue, depth: usize) -> serde_json::Result<Self> {
        let text = raw.get();
        match text.as_bytes() {
            _ if depth > MOST_DEPTH => Err(Error::custom("it is nested too deeply")),
            [b'{', ..] => serde_json::Deserializer::from_str(text).deserialize_map(Fields(depth)),
            [b'[', ..] => {
                let items = serde_json::from_str::<Vec<&RawValue>>(text)?.into_iter();
                items
                    .map(|item| Self::of(item, depth + 1))
                    .collect::<Result<_, _>>()
                    .map(Self::List)
            }
            [b'"', ..] => serde_json::from_str(text).map(Self::Text),
            _ => Ok(Self::Literal(text.to_ascii_lowercase())),
        }
    }

    pub fn number(&self) -> Option<BigRational> {
        let Self::Literal(text) = self else { return None };
        let digits = text.strip_prefix('-').unwrap_or(text);
        let size =
            digits.starts_with(|c: char| c.is_ascii_digit()).then(|| numeral::value(digits))??;
        Some(if digits.len() < text.len() { -size } else { size })
    }
}

/// On one line, with the keys in order.
impl Display for Node {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let quoted = |text: &str| serde_json::Value::from(text);
        match self {
            Self::Literal(text) => out.write_str(text),
            Self::Text(text) => write!(out, "{}", quoted(text)),
            Self::List(items) => {
                write!(out, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(","))
            }
            Self::Object(fields) => {
                let fields = fields.iter().map(|(key, value)| format!("{}:{value}", quoted(key)));
                write!(out, "{{{}}}", fields.collect::<Vec<_>>().join(","))
            }
        }
    }
}
