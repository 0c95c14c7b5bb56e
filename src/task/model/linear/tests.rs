#![allow(clippy::unwrap_used)]

use super::{Comparison, Options, compare, optimum};
use crate::base::{Acceptor, Audit};
use crate::task::model::form::{Constraint, Law, Model, Polynomial, Variable};

const OPEN: f64 = 1e30;

fn variable(model: &mut Model, name: &str) -> usize {
    model.variables.iter().position(|known| known.name == name).unwrap_or_else(|| {
        model.variables.push(Variable { name: name.into(), low: 0.0, high: OPEN, integer: false });
        model.variables.len() - 1
    })
}

/// "3 x - y + 2 x*y + 7", with spaces between all its parts.
fn polynomial(model: &mut Model, text: &str) -> Polynomial {
    let text = text.replace(" - ", " + -1 ");
    Polynomial::new(text.split(" + ").map(|term| {
        let (numbers, names): (Vec<_>, Vec<_>) =
            term.split([' ', '*']).partition(|word| word.parse::<f64>().is_ok());
        let factors = numbers.iter().map(|number| number.parse::<f64>().unwrap());
        (factors.product(), names.iter().map(|name| variable(model, name)).collect())
    }))
}

/// Statements such as `max x + y`, `x <= 2 y`, `if z: x = 0`, `t is max x, y`, `int x` and `bin z`.
fn model(text: &str) -> Model {
    let mut model = Model::default();
    for statement in text.split(';').map(str::trim).filter(|it| !it.is_empty()) {
        let (word, rest) = statement.split_once(' ').unwrap();
        if matches!(word, "min" | "max") {
            (model.objective, model.maximise) = (polynomial(&mut model, rest), word == "max");
        } else if matches!(word, "int" | "bin" | "free") {
            for name in rest.split(' ') {
                let at = variable(&mut model, name);
                let it = &mut model.variables[at];
                it.integer = word != "free";
                it.low = if word == "free" { -OPEN } else { 0.0 };
                it.high = if word == "bin" { 1.0 } else { OPEN };
            }
        } else if let Some(arguments) = rest.strip_prefix("is max ") {
            let of = [word].into_iter().chain(arguments.split(", "));
            let of = of.map(|text| polynomial(&mut model, text)).collect();
            model.constraints.push(Constraint {
                name: "".into(),
                rule: Law::Max,
                of,
                when: vec![],
            });
        } else {
            let (when, row) = match rest.split_once(": ") {
                Some((switch, row)) => (vec![(variable(&mut model, switch), 1.0)], row),
                None => (Vec::new(), statement),
            };
            let signs = [(" <= ", (-OPEN, 0.0)), (" >= ", (0.0, OPEN)), (" = ", (0.0, 0.0))];
            let (sign, span) = signs.into_iter().find(|(sign, _)| row.contains(sign)).unwrap();
            let (left, right) = row.split_once(sign).unwrap();
            let [left, right] = [left, right].map(|side| polynomial(&mut model, side).0);
            let sum =
                Polynomial::new(left.into_iter().chain(right.into_iter().map(|(c, v)| (-c, v))));
            let rule = Law::Within(vec![span]);
            model.constraints.push(Constraint { name: "".into(), rule, of: vec![sum], when });
        }
    }
    model.check().unwrap();
    model
}

#[track_caller]
fn is(audit: Audit, reference: &str, candidate: &str) -> Comparison {
    let found = compare(&model(reference), &model(candidate), Options::default());
    assert_eq!(found.audit, audit, "{candidate}: {:?}", found.findings);
    found
}

#[track_caller]
fn wrong(reference: &str, candidate: &str, says: &str) -> Comparison {
    let found = is(Audit::Wrong, reference, candidate);
    assert!(found.findings[0].contains(says), "{candidate}: {:?}", found.findings);
    found
}

const SHOP: &str = "max 30 tables + 20 chairs; 2 tables + chairs <= 100; tables + chairs <= 80; \
                    tables <= 40; int tables chairs";
const SACK: &str = "max 60 a + 100 b + 120 c + 10 d + 15 e; 10 a + 20 b + 30 c + 25 d + 35 e <= 50; \
                    bin a b c d e";

/// Items of these sizes in as many bins of size 10.
fn packing(sizes: &[u32]) -> String {
    let join = |each: &dyn Fn(usize) -> String, by: &str| {
        (0..sizes.len()).map(each).collect::<Vec<_>>().join(by)
    };
    let load = |b: usize| join(&|i| format!("{} x{i}_{b}", sizes[i]), " + ");
    [
        format!("min {}", join(&|b| format!("y{b}"), " + ")),
        join(&|i| join(&|b| format!("x{i}_{b}"), " + ") + " = 1", "; "),
        join(&|b| format!("{} <= 10 y{b}", load(b)), "; "),
        join(&|b| format!("bin y{b} {}", join(&|i| format!("x{i}_{b}"), " ")), "; "),
    ]
    .join("; ")
}

/// A tour of five cities, with a row of this kind for each leg that does not touch the first.
fn tour(leg: impl Fn(usize, usize) -> String) -> String {
    let legs = || (0..5).flat_map(|i| (0..5).map(move |j| (i, j))).filter(|(i, j)| i != j);
    let sum = |keep: &dyn Fn(usize, usize) -> Option<usize>| {
        let terms = legs().filter_map(|(i, j)| Some(format!("{} x{i}{j}", keep(i, j)?)));
        terms.collect::<Vec<_>>().join(" + ")
    };
    let mut all = vec![format!("min {}", sum(&|i, j| Some(3 + (7 * i + 11 * j + i * j) % 23)))];
    for city in 0..5 {
        all.push(sum(&|i, _| (i == city).then_some(1)) + " = 1");
        all.push(sum(&|_, j| (j == city).then_some(1)) + " = 1");
    }
    all.extend(legs().map(|(i, j)| format!("bin x{i}{j}")));
    all.extend(legs().filter(|&(i, j)| i * j > 0).map(|(i, j)| leg(i, j)));
    all.join("; ")
}

#[test]
fn the_same_plans_in_other_words_are_exact() {
    for candidate in [
        "max 20 y + 30 x; 0.1 x + 0.1 y <= 8; 200 >= 4 x + 2 y; x <= 40; int y x",
        "max 30 x + 20 y; 2 x + y + s = 100; x + y + 3 t = 80; x + r = 40; int x y s",
        "max p; p = 30 x + 20 y; 2 x + y <= 100; x + y <= 80; x <= 40; int x y",
        "max 30 x + 20 y; 2 x + y <= 100.5; x + y <= 80; 2 x <= 81; 3 x + 2 y <= 500; int x y",
    ] {
        assert_eq!(is(Audit::Exact, SHOP, candidate).scale, Some((1.0, 0.0)));
        is(Audit::Exact, candidate, SHOP);
    }
    let negated = "min -3 x - 2 y + 7; 2 x + y <= 100; x + y <= 80; x <= 40; int x y";
    assert_eq!(is(Audit::Exact, SHOP, negated).scale, Some((-10.0, 70.0)));
    let left_out = "min 60 a + 100 b + 120 c + 10 d + 15 e; 10 a + 20 b + 30 c + 25 d + 35 e >= 70; \
                    bin a b c d e";
    assert_eq!(is(Audit::Exact, SACK, left_out).scale, Some((-1.0, 305.0)));
    let diet = "min 2 x + 3 y; x + 2 y >= 10; 3 x + y >= 15";
    is(Audit::Exact, diet, "min 2000 a + 3 b; 1000 a + 2 b >= 10; 3000 a + b >= 15");
    is(Audit::Exact, diet, "min 4 a + 0.6 b; 1000 a + 200 b >= 10; 3000 a + 100 b >= 15");
    is(Audit::Exact, "min 2 x + 3 y; x + y = 10; x <= 7", "min 30 - x; x <= 7");
    is(Audit::Exact, "min 2 x + 3 y; x + y = 10; x <= 7", "min 30 - x; x + y = 10; x <= 7");
}

#[test]
fn a_defect_comes_with_its_plan_and_its_row() {
    let found = wrong(SHOP, &SHOP.replace("tables <= 40;", ""), "which breaks `tables <= 40`");
    let plan = found.plan.unwrap();
    assert_eq!(plan.accepted_by, Acceptor::Candidate);
    assert!(plan.reference["tables"] > 40.0 && plan.reference == plan.candidate);
    let found = wrong(SHOP, "max 20 y + 30 x; 2 x + y <= 100; x + y <= 80; x <= 39; int x y", "");
    assert!(found.findings[0].starts_with("the model refuses tables = 40, chairs = "));
    wrong(SACK, &SACK.replace("15 e", "16 e"), "a unit of `e` counts 16, not 15");
    wrong(SACK, &SACK.replace("+ 15 e", ""), "a unit of `e` counts 0, not 15");
    wrong(SHOP, &SHOP.replace("max", "min"), "minimises what the reference maximises");
    let wide = "max x + y; x + 2 y <= 1000000; x <= 10; int x y";
    wrong(wide, &wide.replace("1000000", "1000001"), "breaks `x + 2 y <= 1000000`");
    let ratio = "min 5 x + 3 y; x >= 2 y; y >= 4";
    wrong(ratio, &ratio.replace("x >= 2", "x = 2"), "refuses");
    wrong(&ratio.replace("x >= 2", "x = 2"), ratio, "breaks `x - 2 y = 0`");
}

#[test]
fn a_remembered_answer_does_not_pass() {
    wrong(SHOP, &format!("{SHOP}; tables = 20; chairs = 60"), "refuses");
    wrong(SHOP, &format!("{SHOP}; 30 tables + 20 chairs >= 1800"), "a bound on its own objective");
    wrong(SHOP, "max 30 x + 20 y; x <= 20; y <= 60; int x y", "refuses");
    is(Audit::NoModel, SHOP, "max x; x <= 1800");
    is(Audit::NoModel, SACK, "max 100 b + 120 c; bin b c");
    is(Audit::NoModel, &packing(&[6, 5, 4]), "min a + b + c; a + b + c >= 2; bin a b c");
    let priced = "max p + q; p = 3 x; q = 4 y; x + y <= 1; bin x y";
    wrong(priced, &format!("{priced}; y = 1"), "refuses");
    wrong(
        SACK,
        "max 60 a + 100 b + 120 c + 10 d; 10 a + 20 b + 30 c + 25 d <= 50; bin a b c d",
        "",
    );
}

#[test]
fn integer_against_continuous_is_named_and_can_be_left_free() {
    let relaxed = SHOP.replace("int tables chairs", "int tables");
    wrong(SHOP, &relaxed, "`chairs` is continuous in the model and integer in the reference");
    wrong(&relaxed, SHOP, "`chairs` is integer in the model and continuous in the reference");
    let free = |candidate: &str| {
        compare(&model(&relaxed), &model(candidate), Options { free_integrality: true }).audit
    };
    assert_eq!([free(SHOP), free(&SHOP.replace("40", "41"))], [Audit::Exact, Audit::Wrong]);
    let implied = "max x + 2 y; x + y = 9; y <= 4; int y";
    is(Audit::Exact, &format!("{implied} x"), implied);
    assert_eq!([false, true].map(|it| optimum(&model(SACK), it).unwrap()), [220.0, 240.0]);
    assert_eq!(optimum(&model("max x; x >= 1"), false).unwrap_err(), "it is unbounded");
}

#[test]
fn only_a_constraint_that_keeps_an_image_of_each_plan_breaks_symmetry() {
    let bins = packing(&[6, 5, 4, 3]);
    for added in ["y0 >= y1; y1 >= y2; y2 >= y3", "x0_0 = 1", "x0_0 = 1; x1_2 + x1_3 = 0"] {
        let found = is(Audit::Restricts, &bins, &format!("{bins}; {added}"));
        assert!(found.findings[0].contains("breaks symmetry"));
    }
    for added in ["x0_0 = 1; x2_1 = 1", "y3 = 0", "x0_0 = 1; x0_0 + x2_0 <= 1"] {
        wrong(&bins, &format!("{bins}; {added}"), "refuses");
    }
    wrong(&bins, &bins.replace("x0_0 + x0_1", "0.5 x0_0 + x0_1"), "refuses");
    wrong(&bins, &bins.replace("<= 10 y2", "<= 11 y2"), "accepts");
    is(Audit::Exact, &bins, &format!("{bins}; x0_0 <= y0; x1_2 <= y2"));
}

#[test]
fn helpers_may_differ_if_the_plans_do_not() {
    let usual = tour(|i, j| format!("u{i} - u{j} + 5 x{i}{j} <= 4"));
    let shifted = tour(|i, j| format!("t{j} >= t{i} + 1 - 4 + 4 x{i}{j}; t{i} >= 2; t{i} <= 5"));
    let pairs = tour(|i, j| format!("x{i}{j} + x{j}{i} <= 1; x0{i} + x{i}0 <= 1"));
    for other in [&shifted, &pairs] {
        is(Audit::Exact, &usual, other);
        is(Audit::Exact, other, &usual);
    }
    wrong(&usual, &tour(|_, _| String::new()), "accepts");
    wrong(&usual, &usual.replace("u1 - u2 + 5 x12 <= 4", ""), "`5 x12 + u1 - u2 <= 4`");
    let batch = "max 3 x + 2 y; x + y <= 50; x <= 100 z; x >= 10 z; bin z";
    is(Audit::Exact, batch, "max 3 x + 2 y; x + y <= 50; if off: x = 0; x + 10 off >= 10; bin off");
    wrong(batch, &batch.replace("10 z", "12 z"), "refuses");
    wrong(batch, "max 3 x + 2 y; x + y <= 50", "accepts");
    let apart = "min t + 0.1 x; t >= x - y; t >= y - x; x + y >= 8; y <= 3; x <= 9";
    is(Audit::Exact, apart, "min p + q + 0.1 x; p - q = x - y; x + y >= 8; y <= 3; x <= 9");
}

#[test]
fn variables_that_are_alike_are_paired_consistently() {
    let sites = |order: [usize; 4], kind: &str| {
        let each = |row: &dyn Fn(usize) -> String, by: &str| order.map(row).join(by);
        let served = each(&|j| each(&|i| format!("b{i}{}", (i + j) % 4), "; bin "), "; bin ");
        let once = each(&|j| each(&|i| format!("b{i}{j}"), " + ") + " = 1", "; ");
        let open = each(&|j| each(&|i| format!("b{i}{} <= y{i}", (i + j) % 4), "; "), "; ");
        format!("bin {served}; {once}; {open}; min 3 y0 + 5 y1 + 7 y2 + 9 y3; bin y0 y1 y2; {kind}")
    };
    let relaxed = sites([2, 0, 3, 1], "y3 <= 1").replace('b', "c").replace("cin ", "bin ");
    wrong(&sites([0, 1, 2, 3], "bin y3"), &relaxed, "`y3` is continuous in the model");
}

#[test]
fn a_value_that_only_the_objective_holds_is_one_sided() {
    let rest = "a + b + c >= 2; bin a b c";
    let tight =
        format!("min 3 z + 2 w + c; z >= a + b - 1; z <= a; z <= b; w = a; bin z w; {rest}");
    let loose = tight.replace("z <= a; z <= b;", "");
    assert!(is(Audit::OneSided, &tight, &loose).findings[0].contains("only for minimising"));
    is(Audit::Exact, &loose, &tight);
    is(Audit::Exact, &format!("min 3 a*b + 2 a + c; {rest}"), &tight);
    wrong(&tight, &tight.replace("z >= a + b - 1;", ""), "accepts");
    let rest = "x + y >= 8; x <= 9; y <= 7";
    let (largest, above) = (format!("min t; t is max x, 2 y; {rest}"), "min t; t >= x; t >= 2 y");
    is(Audit::OneSided, &largest, &format!("{above}; {rest}"));
}

#[test]
fn what_cannot_be_compared_is_inconclusive() {
    let why = is(Audit::Inconclusive, SHOP, &format!("{SHOP}; tables*chairs <= 9000")).findings;
    assert!(why[0].contains("a product of variables that are not binary"));
    let patterns = "min p + q + r + s + t; p + s >= 1; q + t >= 1; r + s + t >= 1; bin p q r s t";
    is(Audit::Inconclusive, &packing(&[6, 5, 4]), patterns);
    let (whole, parts) =
        ("min x + 3 y; x + y >= -2; x >= -5; free x", "p - q + y >= -2; p - q >= -5");
    let split =
        compare(&model(whole), &model(&format!("min p - q + 3 y; {parts}")), Options::default());
    assert_ne!(split.audit, Audit::Wrong);
}

#[test]
fn a_model_that_is_right_with_its_names_crossed_is_told_so() {
    let crossed = SHOP.replace("tables", "T").replace("chairs", "tables").replace('T', "chairs");
    let remarks = is(Audit::Exact, SHOP, &crossed).findings;
    assert_eq!(remarks, ["the model's `chairs` is read as the reference's `tables`"]);
}

#[test]
fn a_row_that_leaves_a_priced_choice_one_value_does_not_define_it() {
    let with = |row: &str| format!("max 5 a + 3 b; {row}; z <= b; 9 y + 2 z <= 5; bin a b y z");
    is(Audit::Wrong, &with("y <= a"), &with("y <= a - 0.3"));
    let beside = |rows: &str| {
        format!("{}; x <= 9 u; x <= 9; int x; bin u", with(rows).replace("3 b", "3 b - 2 x - 7 u"))
    };
    is(Audit::Exact, &beside("y <= a"), &beside("y <= a; u <= x"));
    is(Audit::Wrong, &beside("y <= a"), &beside("y <= a - 0.3; u <= x"));
}
