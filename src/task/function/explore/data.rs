//! Between the values that a search grows and the bytes that a process is given.

use crate::base::marshal::Encoder;
use crate::search::values::{Arguments, Real, Value};
use crate::task::function::wire::Datum;

/// `None` for what cannot be grown from, or written in a case.
pub fn value(datum: &Datum<'_>) -> Option<Value> {
    let all = |items: &[Datum<'_>]| items.iter().map(value).collect::<Option<Vec<_>>>();
    Some(match datum {
        Datum::None => Value::None,
        Datum::Bool(truth) => Value::Bool(*truth),
        Datum::Int(number) => Value::Int((*number).into()),
        Datum::Big(number) => Value::Int(i128::try_from(&**number).ok()?),
        Datum::Float(number) if number.is_finite() => Value::Float(Real(*number)),
        Datum::Str(text) => Value::Str(str::from_utf8(text).ok()?.to_owned()),
        Datum::Bytes(bytes) => Value::Bytes(bytes.to_vec()),
        Datum::List(items) => Value::List(all(items)?),
        Datum::Tuple(items) => Value::Tuple(all(items)?),
        Datum::Set(items) => Value::Set(all(items)?),
        Datum::Dict(pairs) => {
            let pair = |(key, item)| Some((value(key)?, value(item)?));
            Value::Dict(pairs.iter().map(|(key, item)| pair((key, item))).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

/// The arguments of a call of `name` that has no keywords.
pub fn arguments(call: &[u8], name: &str) -> Option<Arguments> {
    let call = Datum::read(call);
    let is_plain = matches!(call.at(2), Datum::Dict(keywords) if keywords.is_empty());
    (is_plain && call.at(0).text() == name).then_some(())?;
    call.at(1).items().iter().map(value).collect()
}

/// The same call, if its keywords are in the order of the parameters. `None` unless it is plain data.
pub fn without_keywords(written: &[u8]) -> Option<Vec<u8>> {
    let written = Datum::read(written);
    let Datum::Dict(keywords) = written.at(2) else { return None };
    let all = written.at(1).items().iter().chain(keywords.iter().map(|pair| &pair.1));
    Some(call(&written.at(0).text(), &all.map(value).collect::<Option<Vec<_>>>()?))
}

pub fn call(name: &str, arguments: &[Value]) -> Vec<u8> {
    let mut call = Encoder::default();
    call.head(b'(', 4).text(name);
    write_all(&mut call, b'(', arguments);
    call.0.extend(b"{0T");
    call.0
}

fn write_all(to: &mut Encoder, tag: u8, items: &[Value]) {
    to.head(tag, items.len());
    items.iter().for_each(|item| write(to, item));
}

fn write(to: &mut Encoder, value: &Value) {
    match value {
        Value::None => _ = to.optional(None),
        Value::Bool(truth) => _ = to.flag(*truth),
        &Value::Int(number) if i32::try_from(number).is_ok() => _ = to.head(b'i', number as usize),
        &Value::Int(number) => {
            // Digits of 15 bits, least significant first; their count carries the sign.
            let size = number.unsigned_abs();
            let count = (u128::BITS - size.leading_zeros()).div_ceil(15);
            to.head(b'l', (i128::from(count) * number.signum()) as usize);
            let digit = |at| ((size >> (15 * at)) as u16 & 0x7fff).to_le_bytes();
            to.0.extend((0..count).flat_map(digit));
        }
        Value::Float(number) => _ = to.number(number.0),
        Value::Str(text) => _ = to.text(text),
        Value::Bytes(bytes) => _ = to.bytes(bytes),
        Value::List(items) => write_all(to, b'[', items),
        Value::Tuple(items) => write_all(to, b'(', items),
        Value::Set(items) => write_all(to, b'<', items),
        Value::Dict(pairs) => {
            to.0.push(b'{');
            pairs.iter().flat_map(|(key, item)| [key, item]).for_each(|part| write(to, part));
            to.0.push(b'0');
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_come_back_from_their_call() {
        let numbers = [0, -1, i32::MAX.into(), 1 << 31, -(1 << 45), i128::MAX, i128::MIN];
        let all = vec![
            Value::Tuple(numbers.map(Value::Int).into()),
            Value::Dict(vec![(Value::Str("é".into()), Value::Set(vec![Value::Float(Real(0.5))]))]),
            Value::List(vec![Value::None, Value::Bool(true), Value::Bytes(vec![0, 255])]),
        ];
        assert_eq!(arguments(&call("f", &all), "f").as_ref(), Some(&all));
        assert_eq!(arguments(&call("g", &all), "f"), None);
    }
}
