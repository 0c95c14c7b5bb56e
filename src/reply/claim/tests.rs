//! What the labelled replies in tests/fixtures/claims cannot show: options, limits and properties.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Claim, Key, Kind, Rules};
use crate::base::{Basis, Tolerance};

const QUESTION: &str = "How many marbles are in the jar?";

fn key(kind: Option<Kind>, expected: &str) -> Key {
    Key::new(QUESTION, expected, &Rules { kind, ..Rules::default() }).unwrap()
}

fn passes(key: &Key, reply: &str) -> bool {
    key.read(reply, false).is_ok_and(|claim| key.accepts(&claim))
}

/// A key of every kind.
fn keys() -> Vec<Key> {
    let expected = ["49", "1/2", "x+1", "yes", "B", "Paris", "[1, 2, 3]", "{red, blue}"];
    Kind::NAMES.iter().zip(expected).map(|((_, kind), value)| key(Some(*kind), value)).collect()
}

#[test]
fn each_rule_names_itself_and_its_span() {
    for (reply, rule) in [
        (r"So \boxed{49}.", "box"),
        ("<answer>49</answer>", "answer tag"),
        ("The answer is 49.", "answer label"),
        (r#"{"answer": 49}"#, "JSON field"),
        ("There are 49 marbles.", "direct statement"),
        ("Red and blue make 49 in total.", "conclusion"),
        ("So the glass holds 49.", "conclusion"),
        ("Tom poured 49 marbles.", "question's words"),
        ("Tom poured 40 + 9 = 49", "last result"),
        ("Tom poured 49.", "only value"),
        ("It is 48. No wait, 49.", "direct statement, after a correction"),
    ] {
        let reading = key(None, "1").read(reply, false).unwrap().reading;
        assert_eq!((&*reading.rule, &*reading.span), (rule, "49"), "{reply}");
    }
}

#[test]
fn each_lack_of_an_answer_has_its_reason() {
    for (reply, reason) in [
        (" ", "is empty"),
        ("<think>49", "inside its reasoning"),
        ("Plenty.", "states no number"),
        ("Not 49.", "rules a value out"),
        ("Over 49.", "only a bound"),
        ("48 or 49.", "hedges"),
        ("Tom poured 48. Ann poured 49.", "commits to none"),
        ("49. Scratch that.", "withdraws"),
        ("I don't know.", "declines"),
        ("Tom poured 49 and", "stops before"),
        ("9^9^9^9", "too large"),
        (r"\boxed{1000000!}", "too large"),
        ("1e999999999", "too large"),
    ] {
        let said = key(None, "49").read(reply, false).unwrap_err().0;
        assert!(said.contains(reason), "{reply}: {said}");
    }
}

#[test]
fn a_reply_that_was_cut_off_must_have_answered_outright() {
    let key = key(None, "49");
    for reply in ["The answer is 49", "Tom poured 40 + 9 = 49.", "49 marbles. Wait, the lid"] {
        assert!(key.read(reply, true).is_err(), "{reply}");
    }
    for reply in ["The answer is 49. To see why", r"\boxed{49}", "There are 49 marbles. Tom"] {
        assert_eq!(key.read(reply, true).unwrap().stated, "49", "{reply}");
    }
}

#[test]
fn a_step_or_a_stray_phrase_is_no_answer_in_a_reply_that_was_cut_off() {
    let count = key(None, "49");
    for reply in [
        "We need to count by colour. There are 49 marbles. Then the",
        "Let us count. So there are 49. Next we add the",
    ] {
        assert!(count.read(reply, true).is_err(), "{reply}");
    }
    assert!(count.read("Let us count. So there are 49 marbles. I hope", true).is_ok());
    let name = Key::new("What was the toy called?", "Gem", &Rules::default()).unwrap();
    assert!(name.read("The toy was sold. Its maker", true).is_err());
    assert!(name.read("The toy was called Gem. Its maker", true).is_ok());
}

#[test]
fn a_pattern_replaces_the_rules() {
    let rules = Rules { pattern: regex::Regex::new(r"GOT (\S+)").ok(), ..Rules::default() };
    let key = Key::new(QUESTION, "1000", &rules).unwrap();
    assert!(passes(&key, "GOT 3 GOT 1,000 The answer is 5."));
    assert!(!passes(&key, "<think>GOT 1000</think>The answer is 1000."));
    let rules = Rules { pattern: regex::Regex::new("GOT (.*)").ok(), ..Rules::default() };
    let key = Key::new(QUESTION, "7", &rules).unwrap();
    assert!(passes(&key, "GOT 7 marbles."));
    for reply in ["GOT 6, or rather 7", "GOT the answer is 7", "GOT 7 at most"] {
        assert!(!passes(&key, reply), "{reply}");
    }
}

#[test]
fn tolerance_applies_to_numbers_and_never_to_integers() {
    let tolerance = Tolerance { absolute: Some(0.01), relative: None };
    let loose = |kind, expected| {
        Key::new(QUESTION, expected, &Rules { kind, tolerance, ..Rules::default() }).unwrap()
    };
    assert!(passes(&loose(None, r"\pi"), "3.14"));
    assert!(!passes(&loose(None, r"\pi"), "3.1"));
    assert!(!passes(&key(None, r"\pi"), "3.141592653589793"));
    assert!(!passes(&loose(None, "3"), "3.001"));
    assert!(passes(&loose(Some(Kind::Number), "3"), "3.001"));
}

#[test]
fn an_expected_value_of_the_wrong_kind_is_refused() {
    for (kind, expected) in [
        (Kind::Integer, "49.5"),
        (Kind::Number, "NaN"),
        (Kind::Number, "1/0"),
        (Kind::Expression, "9^9^9^9"),
        (Kind::Boolean, "maybe"),
        (Kind::Choice, "Paris"),
        (Kind::Text, ""),
    ] {
        let refusal = Key::new(QUESTION, expected, &Rules { kind: Some(kind), ..Rules::default() });
        assert!(refusal.unwrap_err().cause.contains(kind.description()), "{expected}");
    }
}

#[test]
fn choices_may_come_from_the_case() {
    let rules = Rules { choices: vec!["red".into(), "dark red".into()], ..Rules::default() };
    let key = Key::new("Which colour?", "dark red", &rules).unwrap();
    assert!(passes(&key, "B") && passes(&key, "It is dark red.") && !passes(&key, "It is red."));
}

#[test]
fn long_and_deep_replies_are_read_without_blowing_up() {
    let pieces = [
        "(", "{", r"\boxed{", r"\frac{", "-", "9^", "1,", "1 ", "9", "$", "<", "[1,", "a ", "\n",
        "or 2 ", "999! ", "no, ", "(x+y+z)", "wait, 1 ", r"\{", "answer ",
    ];
    for (key, piece) in keys().iter().flat_map(|key| pieces.map(|piece| (key, piece))) {
        assert!(!passes(key, &piece.repeat(500)), "{piece}");
    }
}

#[test]
fn a_marked_answer_passes_after_any_amount_of_working() {
    for piece in ["$x$ ", "999! + 998! = 5.\n", "It is 7. ", "```python\nprint(7)\n```\n"] {
        let reply = piece.repeat(1_000_000 / piece.len()) + "\n\nThe answer is \\boxed{49}.";
        assert!(passes(&key(None, "49"), &reply), "{piece}");
    }
}

/// Text made of the pieces that the tokenizer and the parsers act on.
fn soup() -> impl Strategy<Value = String> {
    const PIECES: &str = "0 1 2 49 1,000 .5 1e3 x i e A B ( ) [ ] { } \\{ \\} + - * / ^ _ ! = < ≤ ± , . : ; ? | & \
        $ $$ ** ` ``` ~~ \\ \\\\ \\( \\) \\boxed{ \\text{ \\frac \\sqrt \\binom \\overline{ \\log \\sin \\pi \\infty \
        \\cup \\begin{pmatrix} \\begin{array} \\end{pmatrix} ½ ² ⁻ − é ’ ' % ° #### <answer> </answer> <think> \
        </think> <sup> {\"answer\": \" answer is not or and but so wait no yes if one half hundred of to \
        isn't Paris cm out none \n \n\n";
    let piece = (prop::sample::select(PIECES.split(' ').collect::<Vec<_>>()), any::<bool>());
    prop::collection::vec(piece, 0..14).prop_map(|pieces| {
        pieces.iter().flat_map(|&(piece, spaced)| [piece, if spaced { " " } else { "" }]).collect()
    })
}

fn grouped(number: u128, separator: &str) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{}{separator}{:03}", grouped(number / 1000, separator), number % 1000),
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_panics(reply in soup(), question in soup(), expected in soup()) {
        let kinds = Kind::NAMES.iter().map(|(_, kind)| Some(*kind)).chain([None]);
        let odd = kinds.filter_map(|kind| Key::new(&question, &expected, &Rules { kind, ..Rules::default() }).ok());
        for key in odd.chain(keys()) {
            if let Ok(claim) = key.read(&reply, false) {
                key.accepts(&claim);
                prop_assert!(!claim.reading.rule.is_empty());
            }
        }
    }

    #[test]
    fn no_reply_earns_a_reward_for_two_texts(before in soup(), between in soup(), after in soup()) {
        let reply = format!("{before} Answer: Lyon {between} Nice {after}");
        let is_rewarded = |expected: &str| {
            let key = key(None, expected);
            let is_sure = |claim: &Claim| claim.reading.basis != Some(Basis::Inferred);
            key.read(&reply, false).is_ok_and(|claim| key.accepts(&claim) && is_sure(&claim))
        };
        prop_assert!(!(is_rewarded("Lyon") && is_rewarded("Nice")), "{}", reply);
    }

    #[test]
    fn an_integer_passes_for_itself_alone(
        number in any::<u128>(),
        shift in 0..128u32,
        separator in prop::sample::select(&["", ",", "{,}", ",\\!", "\\,", "\u{2009}", "_"][..]),
        frame in prop::sample::select(&["@", "There are @ marbles.", "\\boxed{@}", "**@**, not -1."][..]),
    ) {
        let number = number >> shift;
        let reply = frame.replace('@', &grouped(number, separator));
        prop_assert!(passes(&key(None, &number.to_string()), &reply), "{}", reply);
        prop_assert!(!passes(&key(None, &(number ^ 1).to_string()), &reply));
    }

    #[test]
    fn algebra_agrees_with_integer_arithmetic(a in -30..30i32, b in -30..30i32, c in 2..60i32) {
        for (expanded, factored) in [
            (format!("x^2 + ({})x + ({})", a + b, a * b), format!("(x + ({a}))(x + ({b}))")),
            (format!("{} + ({})\\sqrt{{{c}}}", a * a + c, 2 * a), format!("({a} + \\sqrt{{{c}}})^2")),
            (format!("{}", a * a + b * b), format!("({a} + ({b})i)({a} - ({b})i)")),
            (format!("{}/{c}", a + b * c), format!("\\frac{{{a}}}{{{c}}} + ({b})")),
        ] {
            let key = key(Some(Kind::Expression), &expanded);
            prop_assert!(passes(&key, &format!("\\boxed{{{factored}}}")), "{}", factored);
            prop_assert!(!passes(&key, &format!("\\boxed{{{factored} + 10^{{-30}}}}")), "{}", factored);
        }
    }
}
