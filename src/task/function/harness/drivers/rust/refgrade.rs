// Makes the calls that standard input asks for, and reports what each one did. See exchange.rs.
// This process belongs to the answer. It is told no expected value and it decides nothing.
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::io::{Read, Write};
use std::panic;
use std::sync::Mutex;

pub struct Value {
    tag: u8,
    pub text: String,
    pub items: Vec<Value>,
}

fn read(input: &mut &str) -> Value {
    let (head, rest) = input.split_once(';').unwrap();
    *input = rest;
    let mut value = Value { tag: head.as_bytes()[0], text: head[1..].into(), items: Vec::new() };
    if value.tag == b's' {
        let (text, rest) = input.split_at(value.text.parse().unwrap());
        (value.text, *input) = (text.into(), rest);
    }
    while b"[<{".contains(&value.tag) {
        match read(input) {
            Value { tag: b']', .. } => break,
            item => value.items.push(item),
        }
    }
    value
}

pub trait Encode {
    fn write(&self, out: &mut String);
}

pub trait Decode: Sized {
    fn read(value: &Value) -> Option<Self>;
}

pub fn encode(value: impl Encode) -> String {
    let mut out = String::new();
    value.write(&mut out);
    out
}

fn decode<T: Decode>(value: &Value) -> T {
    let given = if b"id".contains(&value.tag) { &value.text } else { "an argument" };
    T::read(value)
        .unwrap_or_else(|| panic!("{} does not fit the type {}", given, std::any::type_name::<T>()))
}

macro_rules! encode {
    ($([$($bounds:tt)*] $kind:ty),+ => |$value:ident, $out:ident| $body:expr) => {
        $(impl<$($bounds)*> Encode for $kind {
            fn write(&self, $out: &mut String) {
                let $value = self;
                $body;
            }
        })+
    };
}

macro_rules! decode {
    ($([$($bounds:tt)*] $kind:ty),+ => $tags:literal, |$value:ident| $body:expr) => {
        $(impl<$($bounds)*> Decode for $kind {
            fn read($value: &Value) -> Option<Self> {
                if $tags.is_empty() || $tags.contains(&$value.tag) { $body } else { None }
            }
        })+
    };
}

fn write_all<T: Encode>(out: &mut String, open: &str, items: impl Iterator<Item = T>) {
    out.push_str(open);
    for item in items {
        item.write(out);
    }
    out.push_str("];");
}

/// A key and its value, with nothing around them.
struct Entry<K, V>(K, V);

macro_rules! integers {
    ($($kind:ty)+) => {
        encode!($([] $kind),+ => |value, out| out.push_str(&format!("i{};", value)));
        decode!($([] $kind),+ => b"i", |value| value.text.parse().ok());
    };
}
integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

encode!([] bool => |value, out| out.push_str(if *value { "T;" } else { "F;" }));
encode!([] () => |_value, out| out.push_str("N;"));
encode!([] f32 => |value, out| out.push_str(&format!("f{:?};", value)));
encode!([] f64 => |value, out| out.push_str(&format!("d{:?};", value)));
encode!([] char => |value, out| value.to_string().write(out));
encode!([] str, [] String, [] std::borrow::Cow<'_, str> => |value, out| {
    out.push_str(&format!("s{};{}", value.len(), value))
});
encode!([T: Encode + ?Sized] &T, [T: Encode + ?Sized] &mut T, [T: Encode + ?Sized] Box<T> => |value, out| {
    (**value).write(out)
});
encode!([T: Encode] Option<T> => |value, out| match value {
    Some(value) => value.write(out),
    None => ().write(out),
});
encode!([T: Encode, E: std::fmt::Debug] Result<T, E> => |value, out| value.as_ref().unwrap().write(out));
encode!([T: Encode] [T], [T: Encode] Vec<T>, [T: Encode] VecDeque<T>, [T: Encode, const N: usize] [T; N]
    => |value, out| write_all(out, "[;", value.iter()));
encode!([T: Encode] HashSet<T>, [T: Encode] BTreeSet<T> => |value, out| write_all(out, "<;", value.iter()));
encode!([K: Encode, V: Encode] Entry<K, V> => |value, out| (value.0.write(out), value.1.write(out)));
encode!([K: Encode, V: Encode] HashMap<K, V>, [K: Encode, V: Encode] BTreeMap<K, V> => |value, out| {
    write_all(out, "{;", value.iter().map(|(key, item)| Entry(key, item)))
});

decode!([] bool => b"TF", |value| Some(value.tag == b'T'));
decode!([] f32, [] f64 => b"id", |value| value.text.parse().ok());
decode!([] char, [] String => b"s", |value| value.text.parse().ok());
decode!([] &str => b"s", |value| Some(Box::leak(value.text.clone().into_boxed_str())));
decode!([T: Decode] &T, [T: Decode] &mut T => b"", |value| Some(Box::leak(Box::new(decode(value)))));
decode!([T: Decode] &[T], [T: Decode] &mut [T] => b"", |value| Some(decode::<Vec<T>>(value).leak()));
decode!([T: Decode] Option<T> => b"", |value| Some((value.tag != b'N').then(|| decode(value))));
decode!([T: Decode, const N: usize] [T; N] => b"[", |value| decode::<Vec<T>>(value).try_into().ok());
decode!([T: Decode] Vec<T>, [T: Decode] VecDeque<T>, [T: Decode + Eq + Hash] HashSet<T>, [T: Decode + Ord] BTreeSet<T>
    => b"[<", |value| Some(value.items.iter().map(decode::<T>).collect()));
decode!([K: Decode + Eq + Hash, V: Decode] HashMap<K, V>, [K: Decode + Ord, V: Decode] BTreeMap<K, V> => b"{", |value| {
    Some(value.items.chunks(2).map(|pair| (decode::<K>(&pair[0]), decode::<V>(&pair[1]))).collect())
});

pub trait Function<Arguments> {
    fn apply(self, given: &Value) -> String;
}

pub fn apply<Arguments>(function: impl Function<Arguments>, given: &Value) -> String {
    function.apply(given)
}

impl<Callee: FnOnce() -> R, R: Encode> Function<()> for Callee {
    fn apply(self, given: &Value) -> String {
        assert!(given.items.is_empty(), "it takes no arguments");
        encode(self())
    }
}

/// Tuples of each length, and functions with as many parameters.
macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        tuples!(@one $first $($rest)*);
        tuples!($($rest)*);
    };
    (@one $($name:ident)+) => {
        encode!([$($name: Encode),+] ($($name,)+) => |value, out| {
            let ($($name,)+) = value;
            write_all(out, "[;", [$($name as &dyn Encode),+].iter())
        });
        decode!([$($name: Decode),+] ($($name,)+) => b"[", |value| match &value.items[..] {
            [$($name),+] => Some(($(decode($name),)+)),
            _ => None,
        });
        impl<Callee: FnOnce($($name),+) -> R, R: Encode, $($name: Decode),+> Function<($($name,)+)> for Callee {
            fn apply(self, given: &Value) -> String {
                match &given.items[..] {
                    [$($name),+] => encode(self($(decode($name)),+)),
                    all => panic!("it does not take {} arguments", all.len()),
                }
            }
        }
    };
}
tuples!(A B C D E F G H);

pub fn serve(call: fn(usize, &Value) -> String) {
    static PANIC: Mutex<String> = Mutex::new(String::new());
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let mut reports = std::fs::File::create("refgrade.reports").unwrap();
    panic::set_hook(Box::new(|panic| {
        let (text, cause) = (panic.payload().downcast_ref::<String>(), panic.payload().downcast_ref());
        let message: &str = text.map(String::as_str).or(cause.copied()).unwrap_or("");
        let name = if message.starts_with("assertion") { "AssertionError" } else { "a panic" };
        let line = panic.location().filter(|at| at.file() == "main.rs").map_or(0, |at| at.line());
        *PANIC.lock().unwrap() = format!("x;{}{}i{};", encode(name), encode(message), line);
    }));
    for one in &read(&mut &input[..]).items {
        let report = match panic::catch_unwind(|| call(decode(&one.items[0]), &one.items[1])) {
            Ok(value) => format!("v;{}", value),
            Err(_) => PANIC.lock().unwrap().clone(),
        };
        reports.write_all(report.as_bytes()).unwrap();
    }
    reports.write_all(b"e;").unwrap();
}
