//! Python values as plain data: version 2 of marshal's format, read without trusting the writer.

use num_bigint::{BigInt, BigUint, Sign};

/// A description nests three levels for each one that the Python side counts.
const MAX_DEPTH: usize = 800;

/// A Python value. Text is UTF-8 in which lone surrogates may occur.
#[derive(Clone, Debug)]
pub enum Datum<'a> {
    None,
    Ellipsis,
    Bool(bool),
    Int(i64),
    Big(Box<BigInt>),
    Float(f64),
    Complex(f64, f64),
    Str(&'a [u8]),
    Bytes(&'a [u8]),
    List(Box<[Self]>),
    Tuple(Box<[Self]>),
    Set(Box<[Self]>),
    Dict(Box<[(Self, Self)]>),
    Foreign(Box<Foreign<'a>>),
}

/// What is known of a value that is not built-in data.
#[derive(Clone, Debug)]
pub struct Foreign<'a> {
    pub name: &'a [u8],
    /// What iterating over it gave: a tuple, or `None`.
    pub items: Datum<'a>,
    /// A tuple of (name, value) pairs, or `None`.
    pub attributes: Datum<'a>,
    /// The (arguments, keywords) that tests built it from, or `None`.
    pub made: Datum<'a>,
}

impl Foreign<'_> {
    /// With nothing to compare, it equals nothing.
    pub fn is_featureless(&self) -> bool {
        matches!((&self.items, &self.attributes), (Datum::None, Datum::None))
    }
}

impl<'a> Datum<'a> {
    /// Bytes of our own or of a reference's.
    pub fn read(bytes: &'a [u8]) -> Self {
        Self::read_at_most(bytes, usize::MAX)
    }

    /// Malformed bytes, or more than `parts` values, give an object that equals nothing.
    pub fn read_at_most(bytes: &'a [u8], parts: usize) -> Self {
        let mut reader = Decoder { bytes, parts };
        match reader.value(0) {
            Some(value) if reader.bytes.is_empty() => value,
            _ => Self::Foreign(Box::new(Foreign {
                name: if reader.parts == 0 { b"very large value" } else { b"unreadable value" },
                items: Self::None,
                attributes: Self::None,
                made: Self::None,
            })),
        }
    }

    /// The elements of a list, tuple or set; nothing for any other value.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => items,
            _ => &[],
        }
    }

    /// One element, or Python's `None` if there is no such.
    pub fn at(&self, index: usize) -> &Self {
        self.items().get(index).unwrap_or(&Self::None)
    }

    pub fn bytes(&self) -> Option<&'a [u8]> {
        match self {
            Self::Str(bytes) | Self::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The elements of a list of byte strings.
    pub fn blobs(&self) -> Vec<Vec<u8>> {
        self.items().iter().filter_map(Self::bytes).map(Vec::from).collect()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(self.bytes().unwrap_or_default()).into_owned()
    }

    /// The nearest float to a real number.
    pub fn real(&self) -> Option<f64> {
        match self {
            Self::Bool(truth) => Some(f64::from(*truth)),
            Self::Int(number) => Some(*number as f64),
            Self::Big(number) => num_traits::ToPrimitive::to_f64(&**number),
            Self::Float(number) => Some(*number),
            _ => None,
        }
    }
}

struct Decoder<'a> {
    bytes: &'a [u8],
    parts: usize,
}

impl<'a> Decoder<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        let (taken, rest) = self.bytes.split_at_checked(length)?;
        self.bytes = rest;
        Some(taken)
    }

    fn int(&mut self) -> Option<i32> {
        Some(i32::from_le_bytes(self.take(4)?.try_into().ok()?))
    }

    fn float(&mut self) -> Option<f64> {
        Some(f64::from_le_bytes(self.take(8)?.try_into().ok()?))
    }

    fn sized(&mut self) -> Option<&'a [u8]> {
        let length = self.int()?.try_into().ok()?;
        self.take(length)
    }

    /// Digits of 15 bits, least significant first; their count carries the sign.
    fn long(&mut self) -> Option<Datum<'a>> {
        let count = self.int()?;
        let digits = self.take((count.unsigned_abs() as usize).checked_mul(2)?)?;
        let (mut words, mut pending, mut bits) = (Vec::new(), 0_u64, 0);
        for digit in digits.chunks_exact(2) {
            pending |= u64::from(u16::from_le_bytes([digit[0], digit[1] & 0x7f])) << bits;
            bits += 15;
            if bits >= 32 {
                words.push(pending as u32);
                (pending, bits) = (pending >> 32, bits - 32);
            }
        }
        words.push(pending as u32);
        let sign = if count < 0 { Sign::Minus } else { Sign::Plus };
        let number = BigInt::from_biguint(sign, BigUint::new(words));
        Some(i64::try_from(&number).map_or_else(|_| Datum::Big(Box::new(number)), Datum::Int))
    }

    fn items(&mut self, depth: usize) -> Option<Box<[Datum<'a>]>> {
        let count = usize::try_from(self.int()?).ok().filter(|&n| n <= self.bytes.len())?;
        self.parts = self.parts.saturating_sub(count);
        let mut items = Vec::with_capacity((self.parts > 0).then_some(count)?);
        for _ in 0..count {
            items.push(self.value(depth + 1)?);
        }
        Some(items.into())
    }

    fn pairs(&mut self, depth: usize) -> Option<Datum<'a>> {
        let mut pairs = Vec::new();
        while *self.bytes.first()? != b'0' {
            self.parts = self.parts.saturating_sub(2);
            (self.parts > 0).then_some(())?;
            pairs.push((self.value(depth + 1)?, self.value(depth + 1)?));
        }
        self.take(1)?;
        Some(Datum::Dict(pairs.into()))
    }

    fn value(&mut self, depth: usize) -> Option<Datum<'a>> {
        match self.take(1).filter(|_| depth < MAX_DEPTH)?[0] {
            b'[' => self.items(depth).map(Datum::List),
            b'(' => self.items(depth).map(tuple_or_object),
            b'<' | b'>' => self.items(depth).map(Datum::Set),
            b'{' => self.pairs(depth),
            tag => self.atom(tag),
        }
    }

    fn atom(&mut self, tag: u8) -> Option<Datum<'a>> {
        Some(match tag {
            b'N' => Datum::None,
            b'.' => Datum::Ellipsis,
            b'T' | b'F' => Datum::Bool(tag == b'T'),
            b'i' => Datum::Int(self.int()?.into()),
            b'l' => self.long()?,
            b'g' => Datum::Float(self.float()?),
            b'y' => Datum::Complex(self.float()?, self.float()?),
            b'u' => Datum::Str(self.sized()?),
            b's' => Datum::Bytes(self.sized()?),
            _ => return None,
        })
    }
}

fn tuple_or_object(mut items: Box<[Datum<'_>]>) -> Datum<'_> {
    let [Datum::Ellipsis, Datum::Str(name), _, held, attributes, made] = &mut *items else {
        return Datum::Tuple(items);
    };
    let [held, attributes, made] =
        [held, attributes, made].map(|part| std::mem::replace(part, Datum::None));
    match held {
        // A dict's keys and items compare as sets do.
        Datum::Tuple(members) if *name == b"view" => Datum::Set(members),
        items => Datum::Foreign(Box::new(Foreign { name, items, attributes, made })),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::{compare, show};
    use super::*;

    #[test]
    fn long_integers_are_whole() {
        // marshal.dumps(-(2**70 + 5), 2)
        let value = Datum::read(b"l\xfb\xff\xff\xff\x05\0\0\0\0\0\0\0\0\x04");
        assert_eq!(show::value(&value), "-1180591620717411303429");
    }

    #[test]
    fn hostile_sizes_and_depths_are_refused() {
        let nested = |depth| [b"[\x01\0\0\0".repeat(depth), b"N".to_vec()].concat();
        for bytes in [nested(100_000), b"[\xff\xff\xff\x7fN".to_vec(), b"c".to_vec()] {
            assert_eq!(show::value(&Datum::read(&bytes)), "<unreadable value>");
        }
        let deepest = nested(MAX_DEPTH - 1);
        assert!(compare::equal(&Datum::read(&deepest), &Datum::read(&deepest)));
        assert_eq!(show::value(&Datum::read_at_most(b"[\x03\0\0\0NNN", 2)), "<very large value>");
    }

    proptest! {
        #[test]
        fn any_bytes_show_as_a_short_text(
            bytes in prop::collection::vec(prop::sample::select(&b"[({<0N.Tilgyus\0\0\0\0\x01\x06\xff"[..]), 0..60),
        ) {
            let shown = show::value(&Datum::read(&bytes));
            prop_assert!(!shown.is_empty() && shown.len() < 2000);
        }
    }
}
