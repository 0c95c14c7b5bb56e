//! Takes tests apart into calls and the values that they should give.
//!
//! It is all or nothing: one assertion that is not understood, or one use of the function outside
//! them, and the tests are left whole.

use std::collections::{HashMap, HashSet};

use super::Literal;
use crate::reply::code::braces::{Class, Syntax, Token, closing, items, split, tokens};

pub struct Check {
    /// As the test writes them.
    pub arguments: String,
    /// The same as plain data, if they are that.
    pub values: Option<Vec<Literal>>,
    pub expected: Literal,
    pub equality: Equality,
}

/// How a test compares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Equality {
    Exact,
    /// Numbers may differ by this much.
    Within(f64),
    /// JavaScript's `==` on all that is not a collection.
    Loose,
    /// Java's `isEmpty()`, of a collection or of what is optional.
    Empty,
    /// Exact here. The test compares the two as Go prints them.
    Printed,
    /// Exact here. The test also tells Go's nil slice from an empty one.
    Deep,
}

type Tokens<'t, 'a> = &'t [Token<'a>];

/// What a test asserts.
enum Assertion<'t, 'a> {
    Holds(Tokens<'t, 'a>),
    Equal(Tokens<'t, 'a>, Tokens<'t, 'a>, Equality),
}

struct Reader<'t, 'a> {
    text: &'a str,
    syntax: Syntax,
    /// The function's name, and any that the tests give it.
    callees: Vec<&'a str>,
    /// What the tests' variables hold, where that is a literal.
    constants: HashMap<&'a str, Tokens<'t, 'a>>,
    /// All that the tests define.
    defined: HashSet<&'a str>,
    /// That of the tests' own `issame`.
    sameness: Equality,
}

pub fn all(text: &str, syntax: Syntax, entry_point: &str, signature: &str) -> Option<Vec<Check>> {
    let all = tokens(text, syntax);
    let mut reader = Reader {
        text,
        syntax,
        callees: vec![entry_point],
        constants: HashMap::new(),
        defined: items(text, syntax).iter().map(|item| item.name).collect(),
        sameness: sameness(text, syntax),
    };
    let (mut checks, mut at) = (Vec::new(), 0);
    // Whether a loop or a condition has come up, in the function that is being read.
    let (mut depth, mut has_branched) = (0, false);
    while at < all.len() {
        has_branched |= ["for", "while", "loop", "if", "forEach"].contains(&all[at].text);
        match assertions(&all[at..]) {
            Some(_) if has_branched => return None,
            Some((assertions, length)) => {
                let read = assertions.into_iter().map(|assertion| reader.check(assertion));
                checks.extend(read.collect::<Option<Vec<_>>>()?);
                at += length;
            }
            None => {
                depth += all[at].nesting();
                has_branched &= depth > 0 || all[at].text != "}";
                at += reader.pass(&all, at)?;
            }
        }
    }
    let signature = tokens(signature, syntax);
    checks
        .into_iter()
        .map(|check| typed(check, returned(&signature, entry_point, syntax)))
        .collect()
}

/// The assertions that `rest` opens with, and how many tokens they take.
fn assertions<'t, 'a>(rest: Tokens<'t, 'a>) -> Option<(Vec<Assertion<'t, 'a>>, usize)> {
    let opening: Vec<&str> = rest.iter().take(6).map(|token| token.text).collect();
    let (open, equality) = match opening[..] {
        ["assert", "(", ..] => (1, None),
        ["assert", "!", "(", ..] => (2, None),
        ["console", ".", "assert", "(", ..] => (3, None),
        ["assert_eq", "!", "(", ..] => (2, Some(Equality::Exact)),
        ["assert", ".", "deepEqual", "(", ..] => (3, Some(Equality::Loose)),
        ["assert", ".", "deepStrictEqual", "(", ..] => (3, Some(Equality::Exact)),
        ["assert", ".", "Equal", "(", ..] => (3, Some(Equality::Deep)),
        ["{", "actual", ":", ..] => (0, Some(Equality::Printed)),
        ["correct", "=", "Arrays", ".", "asList", "("] => (5, None),
        _ => return None,
    };
    let end = closing(rest, open)?;
    // Java's `assert` is no call, so its condition may go on after the brackets.
    if open == 1 && rest.get(end + 1).is_some_and(|next| next.text != ";") {
        return None;
    }
    let parts = split(&rest[open + 1..end], &[","]);
    let assertions = match (equality, &parts[..]) {
        (None, _) if opening[0] == "correct" => parts.into_iter().map(Assertion::Holds).collect(),
        (None, [condition, ..]) => vec![Assertion::Holds(condition)],
        (Some(Equality::Printed), [actual, expected]) => {
            vec![Assertion::Equal(actual.get(2..)?, expected.get(2..)?, Equality::Printed)]
        }
        (Some(equality), [a, b, ..]) => vec![Assertion::Equal(a, b, equality)],
        _ => return None,
    };
    Some((assertions, end + 1))
}

/// A tolerance, if the tests' `issame` has one.
fn sameness(text: &str, syntax: Syntax) -> Equality {
    let helper = items(text, syntax).into_iter().find(|item| item.name == "issame");
    let helper = helper.filter(|item| item.mentions("abs") || item.mentions("fabs"));
    let bound = helper.and_then(|item| {
        let bound = item
            .tokens
            .windows(2)
            .rfind(|pair| pair[0].text == ">" && pair[1].class == Class::Number)?;
        Literal::read(&bound[1..], syntax)?.real()
    });
    bound.map_or(Equality::Exact, Equality::Within)
}

/// The part of a signature that holds the type of the value.
fn returned<'t, 'a>(signature: Tokens<'t, 'a>, name: &str, syntax: Syntax) -> Tokens<'t, 'a> {
    let at = signature.iter().rposition(|token| token.text == name).unwrap_or(0);
    let open = (at..signature.len()).find(|&at| signature[at].text == "(");
    match (syntax, open.and_then(|open| closing(signature, open))) {
        (Syntax::Cpp | Syntax::Java, _) => &signature[..at],
        (_, Some(end)) => &signature[end + 1..],
        (_, None) => &[],
    }
}

/// A literal takes its meaning from the type that it is compared with.
fn typed(mut check: Check, returned: Tokens<'_, '_>) -> Option<Check> {
    let words = returned.iter().filter(|token| token.class == Class::Word && token.text != "std");
    let words: Vec<&str> = words.map(|token| token.text).collect();
    // Nothing says which member of a union is in use.
    if words.iter().any(|word| word.starts_with("Union_")) {
        return None;
    }
    if words.iter().any(|word| ["float", "Float", "f32", "float32"].contains(word)) {
        check.expected = check.expected.in_single_precision();
    }
    check.expected = match (words.first(), check.expected) {
        (Some(&"map"), pairs @ Literal::List(_)) => pairs.into_map()?,
        (_, expected) => expected,
    };
    Some(check)
}

fn unbracketed<'t, 'a>(mut tokens: Tokens<'t, 'a>) -> Tokens<'t, 'a> {
    while let Some([within]) = call_of(tokens, &[]).as_deref() {
        tokens = within;
    }
    tokens
}

/// The arguments, if the tokens are wholly a call of `name`.
fn call_of<'t, 'a>(tokens: Tokens<'t, 'a>, name: &[&str]) -> Option<Vec<Tokens<'t, 'a>>> {
    let (named, rest) = tokens.split_at_checked(name.len())?;
    let is_it = named.iter().map(|token| token.text).eq(name.iter().copied())
        && rest.first()?.text == "("
        && closing(rest, 0)? == rest.len() - 1;
    is_it.then(|| split(&rest[1..rest.len() - 1], &[","]))
}

/// The receiver and the arguments, if the tokens end in a call of the method `name`.
fn method_of<'t, 'a>(
    tokens: Tokens<'t, 'a>,
    name: &str,
) -> Option<(Tokens<'t, 'a>, Vec<Tokens<'t, 'a>>)> {
    (1..tokens.len()).find_map(|at| Some((&tokens[..at], call_of(&tokens[at..], &[".", name])?)))
}

impl<'t, 'a> Reader<'t, 'a> {
    /// Passes over what is no assertion, and says how many tokens that was.
    fn pass(&mut self, all: Tokens<'t, 'a>, at: usize) -> Option<usize> {
        let text = |at: usize| all.get(at).map_or("", |token| token.text);
        if self.callees.contains(&text(at))
            || text(at) == "assert" && text(at + 1) == "." && text(at + 2) != "New"
        {
            return None;
        }
        if text(at + 1) == "in" {
            self.defined.insert(text(at));
        }
        // It may be changed, as by `list.push(1)` or `list[0] = 1`.
        if [".", "[", "+", "-", ")", ","].contains(&text(at + 1)) {
            self.constants.remove(text(at));
        }
        if !["=", ":="].contains(&text(at)) {
            return Some(1);
        }
        let opens =
            |at: &usize| [";", "{", "}", "("].contains(&text(*at)) || all[*at + 1].opens_line;
        let target = &all[(0..at).rfind(opens).map_or(0, |before| before + 1)..at];
        let name = split(target, &[":"]).first()?.last()?.text;
        self.defined.insert(name);
        self.constants.remove(name);
        if self.callees.contains(&text(at + 1)) && text(at + 2) != "(" {
            self.callees.push(name);
            return Some(2);
        }
        let length = all[at..].iter().position(|token| token.text == ";");
        let value = length.map(|length| &all[at + 1..at + length]);
        // Only lists: a number may be the counter of a loop.
        let is_data = |value: &Tokens<'_, '_>| {
            matches!(Literal::read(value, self.syntax), Some(Literal::List(_)))
        };
        self.constants.extend(value.filter(is_data).map(|value| (name, value)));
        Some(1)
    }

    fn check(&self, assertion: Assertion<'t, 'a>) -> Option<Check> {
        match assertion {
            Assertion::Holds(condition) => self.holds(condition),
            Assertion::Equal(a, b, equality) => self
                .equal(a, b, equality)
                .or_else(|| self.holds(b).filter(|_| self.literal(a) == Some(Literal::Bool(true)))),
        }
    }

    fn holds(&self, condition: Tokens<'t, 'a>) -> Option<Check> {
        let condition = match split(unbracketed(condition), &["&&"])[..] {
            [condition] => condition,
            [condition, [message]] if message.class == Class::Quoted => unbracketed(condition),
            _ => return None,
        };
        if let [a, b] = split(condition, &["==="])[..] {
            return self.equal(a, b, Equality::Exact);
        }
        if let [a, b] = split(condition, &["=="])[..] {
            let is_loose = self.syntax == Syntax::JavaScript && a.first()?.text != "JSON";
            return self.equal(a, b, if is_loose { Equality::Loose } else { Equality::Exact });
        }
        if let Some([a, b]) = call_of(condition, &["issame"]).as_deref() {
            return self.equal(a, b, self.sameness);
        }
        if let Some([a, b]) = call_of(condition, &["Objects", ".", "equals"]).as_deref() {
            return self.equal(a, b, Equality::Exact);
        }
        if let Some((a, b)) = method_of(condition, "equals") {
            return self.equal(a, b.first()?, Equality::Exact);
        }
        if let Some((call, _)) = method_of(condition, "isEmpty") {
            return self.call(call, Literal::Nothing, Equality::Empty);
        }
        let truth = |call, truth| self.call(call, Literal::Bool(truth), Equality::Exact);
        match condition.split_first()? {
            // There a value need not be a bool to be true.
            _ if self.syntax == Syntax::JavaScript => self.near(condition),
            (not, call) if ["!", "not"].contains(&not.text) => truth(call, false),
            _ => truth(condition, true).or_else(|| self.near(condition)),
        }
    }

    /// `abs(call - value) < bound`.
    fn near(&self, condition: Tokens<'t, 'a>) -> Option<Check> {
        const NAMES: [&[&str]; 5] = [
            &["abs"],
            &["fabs"],
            &["Math", ".", "abs"],
            &["math", ".", "Abs"],
            &["f64", "::", "abs"],
        ];
        let less = condition.iter().rposition(|token| token.text == "<")?;
        let bound = self.literal(&condition[less + 1..])?.real()?;
        let gap = NAMES.iter().find_map(|name| call_of(&condition[..less], name))?.pop()?;
        let call = *split(gap, &["-", "+"]).first()?;
        let expected = -self.literal(&gap[call.len()..])?.real()?;
        self.call(call, Literal::Float(expected + 0.0), Equality::Within(bound))
    }

    fn equal(&self, a: Tokens<'t, 'a>, b: Tokens<'t, 'a>, equality: Equality) -> Option<Check> {
        let as_json = |side| call_of(side, &["JSON", ".", "stringify"])?.pop();
        let (a, b) = as_json(a).zip(as_json(b)).unwrap_or((a, b));
        let check = |call, expected| self.call(call, self.literal(expected)?, equality);
        check(a, b).or_else(|| check(b, a))
    }

    fn literal(&self, tokens: Tokens<'t, 'a>) -> Option<Literal> {
        Literal::read(self.resolved(tokens), self.syntax)
    }

    fn resolved(&self, tokens: Tokens<'t, 'a>) -> Tokens<'t, 'a> {
        let [only] = tokens else { return tokens };
        self.constants.get(only.text).copied().unwrap_or(tokens)
    }

    fn call(&self, call: Tokens<'t, 'a>, expected: Literal, equality: Equality) -> Option<Check> {
        let call = unbracketed(call);
        let call =
            method_of(call, "get").filter(|(_, given)| given.is_empty()).map_or(call, |it| it.0);
        // Java's tests call it on an instance.
        let call = if call.get(1)?.text == "." { &call[2..] } else { call };
        let given = self.callees.iter().find_map(|callee| call_of(call, &[callee]))?;
        let given: Vec<_> = given.into_iter().map(|argument| self.resolved(argument)).collect();
        let is_own = |token: &Token<'_>| {
            self.defined.contains(token.text) || self.callees.contains(&token.text)
        };
        if given.iter().any(|argument| argument.iter().any(is_own)) {
            return None;
        }
        let written = |it: &Tokens<'_, '_>| Some(&self.text[it.first()?.start..it.last()?.end()]);
        Some(Check {
            arguments: given.iter().map(written).collect::<Option<Vec<_>>>()?.join(", "),
            values: given.iter().map(|argument| self.literal(argument)).collect(),
            expected,
            equality,
        })
    }
}
