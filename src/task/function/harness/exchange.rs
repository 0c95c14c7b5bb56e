//! Values as the drivers read and write them. Each is a tag, some text and a semicolon:
//!
//! | `N;` `T;` `F;` | nothing, true, false |
//! | `i-12;` `d0.5;` `f0.5;` | an integer; a float of double and of single precision |
//! | `s3;abc` `o3;Map` | a string, and the name of anything else, after its length in bytes |
//! | `[;` `<;` `{;` | a list, a set, and a map's keys and values by turns, each up to `];` |
//! | `n;` | Go's nil slice |
//!
//! Standard input is a list of calls, each a list of its number in the program and its arguments.
//! For each, the driver adds to a file `v;` and the value, or `x;` and an error's name, message and
//! line; and `e;` after the last.

use std::fmt::Write;

use num_bigint::Sign;

use crate::base::marshal::Encoder;
use crate::suite::assertions::Literal;
use crate::task::function::wire::Datum;

const DEEPEST: usize = 200;
/// Reading an integer takes the square of its length.
const LONGEST_NUMBER: usize = 200_000;

/// `None` for what only Python has.
pub fn write(value: &Datum<'_>, out: &mut String) -> Option<()> {
    let mut all = |open: &str, items: &mut dyn Iterator<Item = &Datum<'_>>| {
        out.push_str(open);
        for item in items {
            write(item, out)?;
        }
        out.write_str("];").ok()
    };
    let text = match value {
        Datum::List(items) | Datum::Tuple(items) => return all("[;", &mut items.iter()),
        Datum::Set(items) => return all("<;", &mut items.iter()),
        Datum::Dict(pairs) => return all("{;", &mut pairs.iter().flat_map(|(a, b)| [a, b])),
        Datum::None => "N;".into(),
        Datum::Bool(truth) => if *truth { "T;" } else { "F;" }.into(),
        Datum::Int(number) => format!("i{number};"),
        Datum::Big(number) => format!("i{number};"),
        Datum::Float(number) => format!("d{number:?};").replace("inf", "Infinity"),
        Datum::Str(_) => format!("s{};{}", value.text().len(), value.text()),
        _ => return None,
    };
    out.write_str(&text).ok()
}

pub enum Report {
    Value(Returned),
    Raised { name: String, message: String, line: usize },
    End,
}

pub struct Returned {
    pub value: Literal,
    /// Some empty list in it was Go's nil slice.
    pub has_nil: bool,
}

/// Every report up to the first that is not whole. The writer is not trusted.
pub fn reports(bytes: &[u8]) -> impl Iterator<Item = Report> {
    let mut reader = Reader { bytes, has_nil: false };
    std::iter::from_fn(move || match reader.head()?.0 {
        b'v' => {
            let value = reader.value(0)?;
            Some(Report::Value(Returned { value, has_nil: std::mem::take(&mut reader.has_nil) }))
        }
        b'x' => match [reader.value(0)?, reader.value(0)?, reader.value(0)?] {
            [Literal::Text(name), Literal::Text(message), line] => {
                Some(Report::Raised { name, message, line: line.real()? as usize })
            }
            _ => None,
        },
        b'e' => Some(Report::End),
        _ => None,
    })
}

struct Reader<'a> {
    bytes: &'a [u8],
    has_nil: bool,
}

impl<'a> Reader<'a> {
    fn head(&mut self) -> Option<(u8, &'a str)> {
        let end = self.bytes.iter().take(LONGEST_NUMBER).position(|&byte| byte == b';')?;
        let (&tag, text) = self.bytes.split_off(..=end)?[..end].split_first()?;
        Some((tag, std::str::from_utf8(text).ok()?))
    }

    fn items(&mut self, depth: usize) -> Option<Vec<Literal>> {
        let mut items = Vec::new();
        while *self.bytes.first()? != b']' {
            items.push(self.value(depth + 1)?);
        }
        self.head().map(|_| items)
    }

    fn value(&mut self, depth: usize) -> Option<Literal> {
        let (tag, text) = self.head().filter(|_| depth < DEEPEST)?;
        let mut sized =
            || Some(String::from_utf8_lossy(self.bytes.split_off(..text.parse().ok()?)?).into());
        Some(match tag {
            b'N' => Literal::Nothing,
            b'T' | b'F' => Literal::Bool(tag == b'T'),
            b'i' => Literal::Int(text.parse().ok()?),
            b'd' => Literal::Float(text.parse().ok()?),
            b'f' => Literal::single(text.parse().ok()?),
            b's' => Literal::Text(sized()?),
            b'o' => Literal::Other(sized()?),
            b'[' => Literal::List(self.items(depth)?),
            b'<' => Literal::Set(self.items(depth)?),
            b'{' => {
                let mut items = self.items(depth)?.into_iter();
                Literal::Map(std::iter::from_fn(|| items.next().zip(items.next())).collect())
            }
            b'n' => {
                self.has_nil = true;
                Literal::List(Vec::new())
            }
            _ => return None,
        })
    }
}

/// The value as a Python process would have sent it.
pub fn marshalled(value: &Literal) -> Vec<u8> {
    let mut out = Encoder::default();
    marshal(value, b'[', &mut out);
    out.0
}

/// `sequence` is the tag of a list: among keys and members, that of a tuple.
fn marshal(value: &Literal, sequence: u8, out: &mut Encoder) {
    match value {
        Literal::Nothing => _ = out.optional(None),
        Literal::Bool(truth) => _ = out.flag(*truth),
        Literal::Float(number) => _ = out.number(*number),
        Literal::Text(text) => _ = out.text(text),
        Literal::Int(number) => {
            let bits = number.magnitude().to_radix_le(2);
            let count = bits.len().div_ceil(15) as i32;
            out.0.push(b'l');
            out.0.extend(if number.sign() == Sign::Minus { -count } else { count }.to_le_bytes());
            let digit = |bits: &[u8]| bits.iter().rfold(0, |all, &bit| all << 1 | u16::from(bit));
            out.0.extend(bits.chunks(15).flat_map(|bits| digit(bits).to_le_bytes()));
        }
        Literal::List(items) => {
            out.head(sequence, items.len());
            items.iter().for_each(|item| marshal(item, sequence, out));
        }
        Literal::Set(items) => {
            out.head(b'<', items.len());
            items.iter().for_each(|item| marshal(item, b'(', out));
        }
        Literal::Map(pairs) => {
            out.0.push(b'{');
            for (key, item) in pairs {
                marshal(key, b'(', out);
                marshal(item, sequence, out);
            }
            out.0.push(b'0');
        }
        Literal::Other(name) => {
            out.head(b'(', 6).0.push(b'.');
            out.text(name).0.extend(b"TNNN");
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::task::function::show;

    fn shown(bytes: &[u8]) -> Vec<String> {
        let values = reports(bytes).filter_map(|report| match report {
            Report::Value(returned) => Some(marshalled(&returned.value)),
            _ => None,
        });
        values.map(|bytes| show::value(&Datum::read(&bytes))).collect()
    }

    #[test]
    fn values_are_read_up_to_the_first_that_is_not_whole() {
        let bytes = "v;[;i-1180591620717411303429;i0;f0.100000001;s3;é;n;];\
                     v;{;[;T;];o3;Map];v;s9;cut";
        assert_eq!(
            shown(bytes.as_bytes()),
            ["[-1180591620717411303429, 0, 0.1, 'é;', []]", "{(True,): <Map>}"]
        );
        assert!(shown(format!("v;{}", "[;".repeat(100_000)).as_bytes()).is_empty());
    }

    proptest! {
        #[test]
        fn any_bytes_give_values_that_can_be_shown(text in r"v;(([vx\[<{\]NTn]|[idfso]-?[0-9]);){0,20}") {
            prop_assert!(shown(text.as_bytes()).iter().all(|it| it != "<unreadable value>"));
        }
    }
}
