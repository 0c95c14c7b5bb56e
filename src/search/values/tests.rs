use super::Value::{Int, List, Str, Tuple};
use super::*;
use crate::search::Supply;

fn ints(all: &[i128]) -> Value {
    List(all.iter().copied().map(Int).collect())
}

fn grown(examples: Vec<Arguments>, code: &str, is_guarded: bool) -> (Grown, Vec<Arguments>) {
    let mut grown = Grown::new(Seeds { examples, hinted: vec![], code: &[code], is_guarded }, 1);
    let drawn: Vec<_> = std::iter::from_fn(|| grown.draw()).take(600).collect();
    assert_eq!(drawn.len(), 600);
    (grown, drawn)
}

#[test]
fn with_no_guard_what_all_examples_share_holds_of_every_input_and_every_step() {
    let examples = vec![
        vec![ints(&[1, 4, 4, 9]), Int(4), Str("0110100".into())],
        vec![ints(&[2, 3, 8]), Int(3), Str("1001".into())],
    ];
    let is_like_them = |input: &Arguments| {
        let [List(items), Int(count), Str(bits)] = &input[..] else { return false };
        items.is_sorted_by_key(Value::number)
            && items.first().is_some_and(|least| least.number() > Some(0.0))
            && *count == items.len() as i128
            && bits.chars().all(|bit| "01".contains(bit))
    };
    let (supply, drawn) = grown(examples.clone(), "", false);
    assert_eq!(drawn.iter().find(|input| !is_like_them(input)), None);
    assert!(drawn.iter().any(|input| input[0].length() > Some(30)));
    let steps: Vec<_> = drawn[..20].iter().flat_map(|input| supply.simpler(input)).collect();
    assert!(steps.len() > 20 && steps.iter().all(is_like_them));

    let (_, drawn) = grown(examples, "", true);
    assert!(drawn.iter().any(|input| input[0] == ints(&[])));
    assert!(drawn.iter().any(|input| input[1].number() < Some(0.0)));
}

#[test]
fn the_constants_of_the_code_come_up() {
    let code = "if n == 2 ** 12 or 7_919 < n: return s.endswith('.exe')  # it's 'rare'";
    let (_, drawn) = grown(vec![vec![Int(3), Str("a.txt".into())]], code, false);
    for wanted in [4096, 7919] {
        assert!(drawn.iter().any(|input| input[0] == Int(wanted)), "{wanted}");
    }
    assert!(drawn.iter().any(|input| input[1].text().is_some_and(|it| it.ends_with(".exe"))));
}

#[test]
fn arguments_are_written_as_json_unless_it_would_lose_something() {
    let plain = [Value::None, Str("a\"\n".into()), Value::Float(Real(2.0))];
    assert_eq!(written(&plain), "[null, \"a\\\"\\n\", 2.0]\n");
    let keyed = Value::Dict(vec![(Int(1), Value::Bool(true))]);
    assert_eq!(written(&[keyed, Tuple(vec![Value::None])]), "[{1: True}, (None,)]\n");
}
